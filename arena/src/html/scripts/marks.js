// Reads the stream that game.rs writes and describes.

/** @import { EncodedMarks } from "./data.js" */
import { decodeBytes } from "./data.js";

/** @typedef {{tile: number, value: number}} Entry */
/** @typedef {{tile: number, text: string}} Caption */
/** @typedef {{route: number[], cycle: number[], rings: Entry[], numbers: Caption[], notes: Caption[]}} Marks */

const LAYERS = 5;
const PATH_LAYERS = 2;
const [UNCHANGED, FIRST_DROPPED, LISTED] = [0, 1, 2];

export class MarkStream {
  #cursor = 0;
  /** For each move and layer, where its latest list starts. @type {number[]} */
  #starts = [];
  /** For each move and layer, how many entries that list has lost since. @type {number[]} */
  #dropped = [];

  /** @param {EncodedMarks} encoded */
  constructor({ first, stream, texts }) {
    this.first = first;
    this.bytes = decodeBytes(stream);
    this.texts = texts;
    for (let slot = 0; this.#cursor < this.bytes.length; slot++) {
      const start = this.#cursor;
      const change = this.#number();
      if (change >= LISTED) this.#entries(slot % LAYERS, change - LISTED);
      this.#starts.push(change >= LISTED ? start : this.#starts[slot - LAYERS]);
      const lost = change === UNCHANGED ? 0 : FIRST_DROPPED;
      this.#dropped.push(change >= LISTED ? 0 : this.#dropped[slot - LAYERS] + lost);
    }
  }

  /**
   * What the solver marked in position `at`, if it was asked.
   * @param {number} at
   * @returns {?Marks}
   */
  marks(at) {
    const slot = (at - this.first) * LAYERS;
    if (slot < 0 || slot >= this.#starts.length) return null;
    const layer = (/** @type {number} */ index) => {
      this.#cursor = this.#starts[slot + index];
      return this.#entries(index, this.#number() - LISTED).slice(this.#dropped[slot + index]);
    };
    const path = (/** @type {number} */ index) => layer(index).map(({ tile }) => tile);
    const captions = (/** @type {number} */ index) =>
      layer(index).map(({ tile, value }) => ({ tile, text: this.texts[value] }));
    return { route: path(0), cycle: path(1), rings: layer(2), numbers: captions(3), notes: captions(4) };
  }

  /**
   * @param {number} layer
   * @param {number} count
   */
  #entries(layer, count) {
    const entries = [];
    for (let tile = 0; entries.length < count;) {
      const zigzag = this.#number();
      tile += (zigzag >>> 1) ^ -(zigzag & 1);
      entries.push({ tile, value: layer < PATH_LAYERS ? 0 : this.#number() });
    }
    return entries;
  }

  #number() {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.#cursor++];
      value += (byte & 127) * weight;
      if (!(byte & 128)) return value;
    }
  }
}

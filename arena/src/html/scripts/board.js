// Draws a position. One unit is one tile, and a tile's centre has whole coordinates.

/** @import { Board } from "./data.js" */
/** @import { Caption, Entry, Marks } from "./marks.js" */
import { svg } from "./dom.js";
import { greatest, times } from "./numbers.js";

/**
 * @typedef {object} Scene
 * @property {number[]} body Tail first.
 * @property {number} heading
 * @property {number | undefined} fruit
 * @property {?number} fatal The direction of the move that kills.
 * @property {?Marks} marks
 * @property {number[]} escape From the head on, or empty.
 * @property {number[]} loop
 */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const WALL = 0.3;
const STRIP_GAP = 1;
/** A strip may be this many tiles long, or this many times its breadth if that is more. */
const STRIP_TILES = 40;
const STRIP_RATIO = 6;
const BODY_SHADES = 24;
const RING_SHADES = 10;

/**
 * @param {Board} board
 * @param {number} tile
 */
export const coordinates = ({ width }, tile) => [tile % width, Math.floor(tile / width)];

/**
 * Where the board goes in its picture. Drawn in one piece, a long and thin board would be a mere line on the screen, so
 * it is cut into strips that lie side by side. Any other board is a single strip.
 * @param {Board} board
 */
export function boardLayout({ width, height }) {
  const isTall = height > width;
  const length = Math.max(width, height);
  const breadth = Math.min(width, height);
  const count = Math.ceil(length / Math.max(STRIP_TILES, STRIP_RATIO * breadth));
  const tiles = Math.ceil(length / count);
  const pitch = breadth + 2 * WALL + STRIP_GAP;

  /** @type {(along: number, across: number, length: number, breadth: number) => Box} */
  const box = (along, across, length, breadth) =>
    isTall
      ? { x: across, y: along, width: breadth, height: length }
      : { x: along, y: across, width: length, height: breadth };
  const edge = -0.5 - WALL;
  const strips = times(count, (index) => {
    // Only the two ends of the whole board have a wall.
    const start = index === 0 ? edge : index * tiles - 0.5;
    const end = index === count - 1 ? length - 0.5 + WALL : (index + 1) * tiles - 0.5;
    return {
      shows: box(start, edge, end - start, breadth + 2 * WALL),
      place: box(start - index * tiles, edge + index * pitch, end - start, breadth + 2 * WALL),
    };
  });
  const picture = box(edge, edge, tiles + 2 * WALL, count * pitch - STRIP_GAP);
  return { strips, picture, aspect: picture.width / picture.height };
}

/** @param {Box} box */
const viewBox = ({ x, y, width, height }) => `${x} ${y} ${width} ${height}`;

export class BoardView {
  /** What moves on the board, once for each strip. @type {SVGGElement[]} */
  #scenes;

  /** @param {Board} board */
  constructor(board) {
    const { width, height } = (this.board = board);
    const outer = { x: -0.5 - WALL, y: -0.5 - WALL, width: width + 2 * WALL, height: height + 2 * WALL };
    const columns = times(width - 1, (x) => `M${x + 0.5} -.5v${height}`);
    const rows = times(height - 1, (y) => `M-.5 ${y + 0.5}h${width}`);
    const { strips, picture } = boardLayout(board);
    this.#scenes = strips.map(() => svg("g"));
    const pieces = strips.map(({ shows, place }, index) =>
      svg("svg", { class: "strip", viewBox: viewBox(shows), ...place }, [
        svg("rect", { class: "wall", rx: WALL, ...outer }),
        svg("rect", { class: "floor", x: -0.5, y: -0.5, width, height, rx: 0.1 }),
        svg("path", { class: "lattice", d: columns.concat(rows).join("") }),
        this.#scenes[index],
      ]),
    );
    this.element = svg("svg", { class: "board", role: "img", viewBox: viewBox(picture) }, pieces);
  }

  /** @param {Scene} scene */
  draw({ body, heading, fruit, fatal, marks, escape, loop }) {
    const head = body[body.length - 1];
    const layers = [
      marks && this.#rings(marks.rings),
      marks && this.#path("cycle", marks.cycle.concat(marks.cycle.slice(0, 1))),
      this.#snake(body),
      marks && this.#path("route", [head].concat(marks.route)),
      this.#path("loop", loop),
      fruit !== undefined && this.#place("fruit", fruit, 0, fruitShapes()),
      escape.length > 1 && this.#escape(escape),
      this.#place("head", head, heading, headShapes()),
      fatal !== null && this.#place("fatal", head, fatal, crossShapes()),
      marks && this.#captions(marks.numbers, marks.notes),
    ];
    const shapes = layers.flatMap((layer) => layer || []);
    const [first, ...others] = this.#scenes;
    first.replaceChildren(...shapes);
    for (const scene of others) scene.replaceChildren(...shapes.map((shape) => shape.cloneNode(true)));
  }

  /**
   * A line through the tiles, broken where they are not neighbours.
   * @param {string} name
   * @param {number[]} tiles
   */
  #path(name, tiles) {
    let [lastX, lastY] = [NaN, NaN];
    const commands = tiles.map((tile) => {
      const [x, y] = coordinates(this.board, tile);
      const joined = Math.abs(x - lastX) + Math.abs(y - lastY) <= 1;
      [lastX, lastY] = [x, y];
      return joined ? `L${x} ${y}` : `M${x} ${y}h0`;
    });
    return svg("path", { class: name, d: commands.join("") });
  }

  /**
   * @param {string} name
   * @param {number} tile
   * @param {number} direction Where the top of the shapes is to point.
   * @param {SVGElement[]} shapes
   */
  #place(name, tile, direction, shapes) {
    const transform = `translate(${coordinates(this.board, tile).join(" ")}) rotate(${90 * direction})`;
    return svg("g", { class: name, transform }, shapes);
  }

  /**
   * The body deepens in colour from tail to head, so that it can be followed on a full board.
   * @param {number[]} body
   */
  #snake(body) {
    const stretch = Math.ceil(body.length / BODY_SHADES);
    const count = Math.ceil((body.length - 1) / stretch);
    const pieces = times(count, (index) => {
      const piece = this.#path("body", body.slice(index * stretch, (index + 1) * stretch + 1));
      piece.style.setProperty("--along", String((index + 1) / count));
      return piece;
    });
    return svg("g", { class: "snake" }, pieces);
  }

  /** @param {number[]} tiles */
  #escape(tiles) {
    const [before, last] = tiles.slice(-2);
    const direction = [-this.board.width, 1, this.board.width, -1].indexOf(last - before);
    const arrow = this.#place("arrow", last, direction, [svg("path", { d: "M0 -.26L.24 .18H-.24z" })]);
    return svg("g", { class: "escape" }, [this.#path("halo", tiles), this.#path("line", tiles), arrow]);
  }

  /** @param {Entry[]} rings */
  #rings(rings) {
    const farthest = greatest(rings.map(({ value }) => value));
    const shades = times(RING_SHADES, () => "");
    for (const { tile, value } of rings) {
      const [x, y] = coordinates(this.board, tile);
      shades[Math.floor((value * RING_SHADES) / (farthest + 1))] += `M${x - 0.45} ${y - 0.45}h.9v.9h-.9z`;
    }
    const paths = shades.map((d, shade) => svg("path", { d, opacity: 1 - (0.8 * shade) / RING_SHADES }));
    return svg("g", { class: "rings" }, paths);
  }

  /**
   * @param {Caption[]} numbers
   * @param {Caption[]} notes
   */
  #captions(numbers, notes) {
    // Browsers lay out text badly at sizes under one unit, so it is set large and scaled down.
    const written = numbers.map(({ tile, text }) => {
      const transform = `scale(${Math.min(0.04, 0.14 / text.length)})`;
      return this.#place("number", tile, 0, [svg("text", { transform }, [text])]);
    });
    const flags = notes.map(({ tile }) => this.#place("note", tile, 0, [svg("path", { d: "M.2 -.5h.3v.3z" })]));
    return svg("g", {}, written.concat(flags));
  }
}

function headShapes() {
  const eyes = [-0.17, 0.17].flatMap((cx) => [
    svg("circle", { class: "eye", cx, cy: -0.1, r: 0.125 }),
    svg("circle", { class: "pupil", cx, cy: -0.14, r: 0.065 }),
  ]);
  return [svg("circle", { r: 0.43 }), ...eyes];
}

function fruitShapes() {
  const leaf = svg("path", { class: "leaf", d: "M0 -.22q0 -.22 .24 -.22q0 .22 -.24 .22z" });
  return [svg("circle", { cy: 0.05, r: 0.31 }), leaf];
}

function crossShapes() {
  return ["halo", "line"].map((name) => svg("path", { class: name, d: "M-.17 -.78l.34 .34m0 -.34l-.34 .34" }));
}

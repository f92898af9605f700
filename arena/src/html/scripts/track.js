/** @import { Board, Game, Line } from "./data.js" */
import { decodeBytes } from "./data.js";

const MOVES_PER_CHECKPOINT = 1024;

/**
 * @param {Line} line
 * @returns {(move: number) => number}
 */
function unpack(line) {
  const bytes = decodeBytes(line.moves);
  return (move) => (bytes[move >>> 2] >> ((move & 3) * 2)) & 3;
}

/** The positions of one line of play. Position `at` follows `at` moves, and takes as long to find as the snake is. */
export class Track {
  /** The head's tile at every checkpoint. @type {number[]} */
  #heads = [];
  /** The position that follows each meal. @type {number[]} */
  meals = [];

  /**
   * @param {Board} board
   * @param {Game} game
   * @param {{length: number, direction: (move: number) => number, fruits: number[]}} line
   */
  constructor(board, game, { length, direction, fruits } = { ...game.line, direction: unpack(game.line) }) {
    this.board = board;
    this.game = game;
    this.length = length;
    this.direction = direction;
    this.fruits = fruits;
    this.steps = [-board.width, 1, board.width, -1];

    let head = game.start;
    for (let at = 0; at <= length; at++) {
      if (at % MOVES_PER_CHECKPOINT === 0) this.#heads.push(head);
      if (head === fruits[this.meals.length]) this.meals.push(at);
      if (at < length) head += this.steps[direction(at)];
    }
  }

  /**
   * The track that leaves this one after `at` moves.
   * @param {{at: number, line: Line}} fork
   */
  branch({ at, line }) {
    const onward = unpack(line);
    return new Track(this.board, this.game, {
      length: at + line.length,
      direction: (move) => (move < at ? this.direction(move) : onward(move - at)),
      fruits: this.fruits.slice(0, this.eaten(at)).concat(line.fruits),
    });
  }

  /** @param {number} at */
  score(at) {
    return this.game.behind.length + this.eaten(at);
  }

  /** @param {number} at */
  eaten(at) {
    let [low, high] = [0, this.meals.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.meals[middle] <= at) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /**
   * @param {number} at
   * @returns {number | undefined}
   */
  fruit(at) {
    return this.fruits[this.eaten(at)];
  }

  /** @param {number} at */
  heading(at) {
    return at === 0 ? this.game.heading : this.direction(at - 1);
  }

  /**
   * The head's tile in each position from `first` to `last`.
   * @param {number} first
   * @param {number} last
   */
  trail(first, last) {
    const checkpoint = Math.floor(first / MOVES_PER_CHECKPOINT);
    let head = this.#heads[checkpoint];
    const tiles = [];
    for (let at = checkpoint * MOVES_PER_CHECKPOINT; at < last; at++) {
      if (at >= first) tiles.push(head);
      head += this.steps[this.direction(at)];
    }
    tiles.push(head);
    return tiles;
  }

  /**
   * The snake, tail first.
   * @param {number} at
   */
  body(at) {
    // Until the tail has moved as far as the head's first tile, some of the snake lies where it started.
    const first = at - this.score(at);
    return first < 0 ? this.game.behind.slice(first).concat(this.trail(0, at)) : this.trail(first, at);
  }
}

/**
 * The position after the first move on which the tracks differ, unless they are the same throughout. If that move ends
 * every game, this is one past their last position.
 * @param {Track[]} tracks
 */
export function firstDifference([first, ...others]) {
  /** @type {(track: Track, move: number) => ?number} */
  const choice = (track, move) => (move < track.length ? track.direction(move) : track.game.fatal);
  for (let move = 0; others.length > 0 && move <= first.length; move++) {
    if (others.some((other) => choice(other, move) !== choice(first, move))) return move + 1;
  }
  return null;
}

// The board and a position on it. `snake-arena update` replaces this file, so keep your own code out of it.

/** @typedef {"U" | "R" | "D" | "L"} Direction */

/**
 * The moves, clockwise from up.
 * @type {readonly Direction[]}
 */
export const DIRECTIONS = Object.freeze(["U", "R", "D", "L"]);

const STEPS = { U: { x: 0, y: -1 }, R: { x: 1, y: 0 }, D: { x: 0, y: 1 }, L: { x: -1, y: 0 } };
const ARROWS = { U: "^", R: ">", D: "v", L: "<" };

/** @type {(quarters: number) => (direction: Direction) => Direction} */
const turn = (quarters) => (direction) => DIRECTIONS[(DIRECTIONS.indexOf(direction) + quarters) % 4];
export const turn_right = turn(1);
export const opposite = turn(2);
export const turn_left = turn(3);

/** A place on the board. (0, 0) is at the top left. */
export class Tile {
  /**
   * @param {number} x
   * @param {number} y
   */
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }

  /** @param {Direction} direction */
  step(direction) {
    return new Tile(this.x + STEPS[direction].x, this.y + STEPS[direction].y);
  }

  /** @param {Tile} other */
  equals(other) {
    return this.x === other.x && this.y === other.y;
  }

  /**
   * The number of steps to `other` on an empty board.
   * @param {Tile} other
   */
  distance(other) {
    return Math.abs(this.x - other.x) + Math.abs(this.y - other.y);
  }
}

/** The board's size, and the layout of a view's mask: row by row, with a border of one tile on every side. */
export class Board {
  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.stride = width + 2;
  }

  /** @param {Tile} tile */
  contains({ x, y }) {
    return x >= 0 && x < this.width && y >= 0 && y < this.height;
  }

  /**
   * The place in the mask of a tile on the board or in its border.
   * @param {Tile} tile
   */
  index({ x, y }) {
    return (y + 1) * this.stride + x + 1;
  }

  /** @param {number} index */
  tile_at(index) {
    return new Tile((index % this.stride) - 1, Math.floor(index / this.stride) - 1);
  }

  /**
   * @param {number} index
   * @param {Direction} direction
   */
  neighbour(index, direction) {
    return index + STEPS[direction].y * this.stride + STEPS[direction].x;
  }
}

/**
 * A position as a solver sees it. As a string it is a diagram, in which `*` is the fruit, a letter is the head and its
 * heading, and arrows lead to the head.
 */
export class View {
  /**
   * @param {Board} board
   * @param {readonly Tile[]} body head first
   * @param {Direction} heading
   * @param {Tile} fruit
   * @param {number} tick the number of moves so far
   */
  constructor(board, body, heading, fruit, tick = 0) {
    this.board = board;
    this.body = body;
    this.head = body[0];
    this.tail = body[body.length - 1];
    this.heading = heading;
    this.fruit = fruit;
    this.tick = tick;
    this.stride = board.stride;
    /** By `Board.index`, 1 for an open tile (empty or fruit) and 0 for the border and the body, tail too. */
    this.mask = new Uint8Array(board.stride * (board.height + 2));
    for (let y = 1; y <= board.height; y++) this.mask.fill(1, y * board.stride + 1, (y + 1) * board.stride - 1);
    for (const tile of body) this.mask[board.index(tile)] = 0;
  }

  /** The mask as one number, whose bit `i` is entry `i`. */
  get packed_mask() {
    return BigInt(`0b${[...this.mask].reverse().join("")}`);
  }

  /** @param {Tile} tile */
  is_open(tile) {
    return this.board.contains(tile) && this.mask[this.board.index(tile)] === 1;
  }

  /** The moves that do not end the game at once. The head may take the tile that the tail is leaving. */
  legal_moves() {
    return DIRECTIONS.filter((move) => {
      const tile = this.head.step(move);
      return move !== opposite(this.heading) && (this.is_open(tile) || tile.equals(this.tail));
    });
  }

  /**
   * The position in a diagram, for tests. Without a fruit, `fruit` is the head.
   * @param {string} diagram
   */
  static parse(diagram) {
    const rows = rows_of(diagram);
    const tiles = rows.flatMap((row, y) => [...row].map((_, x) => new Tile(x, y)));
    const at = (/** @type {Tile} */ { x, y }) => rows[y]?.[x];
    const body = tiles.filter((tile) => "URDL".includes(at(tile)));
    if (body.length !== 1) throw new Error(`bad diagram: there must be one head (U, R, D or L), not ${body.length}`);
    const heading = /** @type {Direction} */ (at(body[0]));
    for (const tile of body) {
      const move = DIRECTIONS.find((move) => at(tile.step(opposite(move))) === ARROWS[move]);
      if (move) body.push(tile.step(opposite(move)));
    }
    const fruit = tiles.find((tile) => at(tile) === "*") ?? body[0];
    const view = new View(new Board(rows[0].length, rows.length), body, heading, fruit);
    if (rows_of(String(view)).join() !== rows.join()) {
      throw new Error(`bad diagram: only this much of it is a position:\n${view}`);
    }
    if (body.length > 1 && !body[1].step(heading).equals(body[0])) {
      throw new Error("bad diagram: the head must face away from the tile behind it");
    }
    return view;
  }

  toString() {
    const rows = Array.from({ length: this.board.height }, () => Array(this.board.width).fill("."));
    rows[this.fruit.y][this.fruit.x] = "*";
    this.body.forEach((tile, place) => {
      const move = DIRECTIONS.find((move) => place > 0 && tile.step(move).equals(this.body[place - 1]));
      rows[tile.y][tile.x] = move ? ARROWS[move] : this.heading;
    });
    return rows.map((row) => `${row.join(" ")}\n`).join("");
  }
}

/** @param {string} diagram */
function rows_of(diagram) {
  const lines = diagram.split("\n").map((line) => line.replace(/\s/g, ""));
  return lines.filter((line) => line !== "");
}

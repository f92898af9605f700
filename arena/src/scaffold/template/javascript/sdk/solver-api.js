// What a solver for snake-arena needs. `snake-arena update` replaces this file, so keep your own code out of it.

import process from "node:process";
import { createInterface } from "node:readline";

import { Rng } from "./rng.js";
import { Board, Tile, View } from "./view.js";

export * from "./rng.js";
export * from "./view.js";

/** @typedef {import("./view.js").Direction} Direction */

/**
 * One move, or several, which are played until one eats the fruit. Null or an empty list gives up.
 * @typedef {Direction | readonly Direction[] | null} Moves
 */

/**
 * A Snake player. A fresh one is made for each game, and its moves should depend on its setup and views alone.
 * @typedef {object} Solver
 * @property {(view: View) => Moves | Promise<Moves>} next_move
 * @property {(view: View, marks: Marks) => void} [mark] called after `next_move`, only while somebody watches
 */

/**
 * A solver's static fields. Users give an option as `./mine,NAME=VALUE`.
 * @typedef {object} Info
 * @property {string} NAME
 * @property {string} [VERSION]
 * @property {string} [DESCRIPTION]
 * @property {readonly {name: string, default: string, help?: string}[]} [OPTIONS]
 */

/** Throw this from a solver's constructor to refuse the board or an option. */
export class SetupError extends Error {}

/** What a solver knows before a game. */
export class Setup {
  /**
   * @param {Board} board
   * @param {bigint} seed
   * @param {Record<string, string>} options
   */
  constructor(board, seed = 0n, options = {}) {
    this.board = board;
    this.seed = seed;
    this.options = options;
  }

  /**
   * Makes a solver, with the defaults of the options that are not given.
   * @template {Solver} S
   * @param {Info & (new (setup: Setup) => S)} solver
   */
  build(solver) {
    const defaults = Object.fromEntries((solver.OPTIONS ?? []).map((option) => [option.name, option.default]));
    const unknown = Object.keys(this.options).find((name) => !Object.hasOwn(defaults, name));
    if (unknown !== undefined) throw new SetupError(`${solver.NAME} has no option \`${unknown}\``);
    return new solver(new Setup(this.board, this.seed, { ...defaults, ...this.options }));
  }

  /** The game's random numbers. Each call starts them afresh, so keep the result. */
  rng() {
    return new Rng(this.seed);
  }

  /** @param {string} name */
  option(name) {
    if (Object.hasOwn(this.options, name)) return this.options[name];
    throw new SetupError(`the solver reads the option \`${name}\`, which its OPTIONS lack`);
  }

  /**
   * An option that is a number.
   * @param {string} name
   */
  number(name) {
    const value = this.option(name);
    if (value.trim() !== "" && !Number.isNaN(Number(value))) return Number(value);
    throw new SetupError(`bad option ${name}=${value}: it is not a number`);
  }

  /**
   * The meaning of an option that is one of a few words.
   * @template T
   * @param {string} name
   * @param {Record<string, T>} choices
   */
  choice(name, choices) {
    const value = this.option(name);
    if (Object.hasOwn(choices, value)) return choices[value];
    throw new SetupError(`bad option ${name}=${value}: choose from ${Object.keys(choices).join(", ")}`);
  }
}

/** What `snake-arena watch` draws on the board. */
export class Marks {
  /** @type {Record<string, (number | string)[][]>} */
  lists = { route: [], cycle: [], rings: [], numbers: [], notes: [] };

  /**
   * The planned route, in order, from the tile after the head.
   * @param {Iterable<Tile>} tiles
   */
  route(tiles) {
    for (const { x, y } of tiles) this.lists.route.push([x, y]);
  }

  /** @param {Iterable<Tile>} tiles */
  cycle(tiles) {
    for (const { x, y } of tiles) this.lists.cycle.push([x, y]);
  }

  /**
   * Says that a search reached `tile` in `steps` steps.
   * @param {Tile} tile
   * @param {number} steps
   */
  ring({ x, y }, steps) {
    this.lists.rings.push([x, y, Math.trunc(steps)]);
  }

  /**
   * @param {Tile} tile
   * @param {number} number shown without its fraction
   */
  number({ x, y }, number) {
    this.lists.numbers.push([x, y, Math.trunc(number)]);
  }

  /**
   * @param {Tile} tile
   * @param {string} text
   */
  note({ x, y }, text) {
    this.lists.notes.push([x, y, String(text)]);
  }
}

/**
 * Plays the arena's games until it has no more. From here on, whatever is printed goes to stderr.
 * @param {Info & (new (setup: Setup) => Solver)} solver
 */
export async function serve(solver) {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const send = (/** @type {object} */ message) => write(`${JSON.stringify(message)}\n`);

  write("\n"); // This ends any line that has been printed in part.
  const { NAME: name, VERSION: version = "0.1.0", DESCRIPTION: description, OPTIONS: options } = solver;
  send({ protocol: 1, name, version, description, options });
  let game;
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.type === "game") {
      const board = new Board(message.width, message.height);
      try {
        game = { board, player: new Setup(board, BigInt(message.seed), message.options).build(solver) };
        send({ ready: true });
      } catch (error) {
        if (!(error instanceof SetupError)) throw error;
        send({ refuse: error.message });
      }
    } else if (message.type === "turn" && game) {
      send(await answer(game.player, game.board, message));
    }
  }
}

/**
 * @param {Solver} player
 * @param {Board} board
 * @param {{tick: number, body: number[][], heading: Direction, fruit: number[], watched?: boolean}} turn
 */
async function answer(player, board, turn) {
  const tile = (/** @type {number[]} */ [x, y]) => new Tile(x, y);
  const view = new View(board, turn.body.map(tile), turn.heading, tile(turn.fruit), turn.tick);
  const chosen = await player.next_move(view);
  const list = chosen === null ? [] : [chosen].flat();
  if (list.some((move) => typeof move !== "string")) {
    throw new TypeError(`next_move must return a direction, a list of them or null, not ${JSON.stringify(chosen)}`);
  }
  if (!turn.watched) return { moves: list.join("") };
  const marks = new Marks();
  player.mark?.(view, marks);
  return { moves: list.join(""), marks: marks.lists };
}

// A Snake player for snake-arena.

import { DIRECTIONS } from "./sdk/solver-api.js";

/** @import { Direction, Marks, Moves, Setup, View } from "./sdk/solver-api.js" */

/** Takes a shortest route to the fruit. The arena makes a fresh one for each game. */
export class Player {
  static NAME = "{{solver}}";
  static OPTIONS = [{ name: "straight", default: "true", help: "with no route to the fruit, turn only when blocked" }];

  /** @param {Setup} setup */
  constructor(setup) {
    this.rng = setup.rng();
    this.straight = setup.choice("straight", { true: true, false: false });
    /** @type {Direction[]} */
    this.route = [];
  }

  /**
   * Chooses one move or several. Null gives up.
   * @param {View} view
   * @returns {Moves}
   */
  next_move(view) {
    this.route = this.route_to_fruit(view);
    if (this.route.length > 0) return this.route;
    if (this.straight && view.legal_moves().includes(view.heading)) return view.heading;
    return this.rng.choose(view.legal_moves());
  }

  /**
   * Searches breadth first. The route is empty if there is none.
   * @param {View} view
   */
  route_to_fruit(view) {
    const { board } = view;
    const first_moves = view.legal_moves();
    this.rng.shuffle(first_moves);
    const routes = new Map(first_moves.map((move) => [board.index(view.head.step(move)), [move]]));
    // A map is walked in the order of its entries, new ones included, so it is the queue too.
    for (const [index, route] of routes) {
      if (index === board.index(view.fruit)) return route;
      for (const move of DIRECTIONS) {
        const neighbour = board.neighbour(index, move);
        if (view.mask[neighbour] && !routes.has(neighbour)) routes.set(neighbour, [...route, move]);
      }
    }
    return [];
  }

  /**
   * What `snake-arena watch` draws on the board.
   * @param {View} view
   * @param {Marks} marks
   */
  mark(view, marks) {
    let tile = view.head;
    marks.route(this.route.map((move) => (tile = tile.step(move))));
    if (this.route.length === 0) marks.note(view.head, "no route to the fruit");
  }
}

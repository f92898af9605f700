// The starter, with a late answer, every kind of mark, and printing that would break the protocol.

import process from "node:process";

import { Player } from "./player.js";
import { serve } from "./sdk/solver-api.js";

/** @import { Marks, Setup, View } from "./sdk/solver-api.js" */

class Noisy {
  static NAME = Player.NAME;
  static OPTIONS = Player.OPTIONS;

  /** @param {Setup} setup */
  constructor(setup) {
    this.player = new Player(setup);
  }

  /** @param {View} view */
  async next_move(view) {
    console.log('{"moves": ""}');
    process.stdout.write("no newline");
    return this.player.next_move(view);
  }

  /**
   * @param {View} view
   * @param {Marks} marks
   */
  mark(view, marks) {
    marks.route([view.fruit]);
    marks.cycle(view.body);
    marks.ring(view.fruit, 3);
    marks.number(view.tail, -7);
    marks.note(view.head, 'a "żmija" \\');
  }
}

process.stdout.write("starting");
await serve(Noisy);

// Run these with `node --test`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Player } from "./player.js";
import { Setup, View } from "./sdk/solver-api.js";

// `*` is the fruit, a letter is the head and its heading, and arrows lead to the head.
test("goes round its body to the fruit", () => {
  const view = View.parse(`
    . v . .
    * v . .
    . > R .
    . . . .`);
  const player = new Setup(view.board).build(Player);
  assert.deepEqual(player.next_move(view), ["D", "L", "L", "U", "U"]);
});

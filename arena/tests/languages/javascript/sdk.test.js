// What the starter's games do not reach.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Player } from "./player.js";
import { Board, Setup, Tile, View, turn_left, turn_right } from "./sdk/solver-api.js";

const DIAGRAM = "v < *\n> R .\n";

test("a view has a bordered mask", () => {
  const view = View.parse(DIAGRAM);
  assert.deepEqual(view.body, [new Tile(1, 1), new Tile(0, 1), new Tile(0, 0), new Tile(1, 0)]);
  const open = [...view.mask.keys()].filter((index) => view.mask[index]);
  assert.deepEqual(open, [8, 13]);
  assert.deepEqual([view.mask.length, view.stride, view.packed_mask], [20, 5, (1n << 8n) | (1n << 13n)]);
  assert.deepEqual(view.board.tile_at(view.board.neighbour(13, "U")), view.fruit);
  assert.deepEqual(view.legal_moves(), ["U", "R"]);
  assert.deepEqual([turn_left(view.heading), turn_right(view.heading)], ["U", "D"]);
  assert.deepEqual([view.head.distance(view.fruit), String(view)], [2, DIAGRAM]);
});

test("a bad diagram is refused", () => {
  for (const diagram of ["", "R R\n. .", "R .\n.", "R *\n* .", "R .\n. v", "R x\n. .", "> U\n. ."]) {
    assert.throws(() => View.parse(diagram), /bad diagram/, diagram);
  }
});

test("a bad option is refused", () => {
  const setup = new Setup(new Board(2, 2), 0n, { depth: "12", hug: "1x" });
  assert.equal(setup.number("depth"), 12);
  assert.throws(() => setup.number("hug"), /hug=1x/);
  assert.throws(() => setup.build(Player), /no option `depth`/);
});

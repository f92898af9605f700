// Pages of games under other rules, held against the diagrams that the arena prints of the same games.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, arena, drawnTiles, shown, visit } from "./support.js";

arena("run shortest --size 7x6 -n 12 -o lost.jsonl");
arena("positions lost.jsonl -o hard.txt");

/**
 * The snake of the first diagram in `text`, tail first.
 * @param {string} text
 */
function snakeIn(text) {
  const [diagram] = /(^ *([.*URDL^>v<] )+[.*URDL^>v<]\n)+/m.exec(text) ?? [""];
  const rows = diagram.split("\n").map((row) => row.replaceAll(" ", ""));
  const y = rows.findIndex((row) => /[URDL]/.test(row));
  const body = [[rows[y].search(/[URDL]/), y]];
  const arrows = Object.entries({ ">": [-1, 0], "<": [1, 0], v: [0, -1], "^": [0, 1] });
  for (const [x, y] of body) {
    const behind = arrows.find(([arrow, [right, down]]) => rows[y + down]?.[x + right] === arrow);
    if (behind) body.push([x + behind[1][0], y + behind[1][1]]);
  }
  return body.map(String).reverse();
}

for (const start of ["--size 7x6 --start-length 5", "--start hard.txt"]) {
  test(`the snake is where the arena has it, before and after it leaves its start: ${start}`, async () => {
    for (const moves of [1, 3, 4, 40]) {
      const watch = `watch safe ${start} --game ${moves} --max-moves ${moves}`;
      const snake = snakeIn(arena(`${watch} --format text`));
      await visit(arena(`${watch} --format html`), async (page) => {
        await page.keyboard.press("End");
        assert.deepEqual(await drawnTiles(page, ".body"), snake);
        assert.deepEqual(await shown(page, "score"), [snake.length - 1]);
      });
    }
  });
}

test("a report draws the positions that it names, and its charts begin where the snakes do", () =>
  visit(
    arena("run safe shortest --start hard.txt -n 48 -o suite.jsonl --format html"),
    async (page) => {
      assert.equal(await page.locator(".position .board").count(), 6);
      const item = "section.extra:has-text('hardest') li:first-child";
      const [, name] = /“(.+)”/.exec((await page.textContent(item)) ?? "") ?? [];
      const positions = arena("positions lost.jsonl");
      const snake = snakeIn(positions.slice(positions.indexOf(`# ${name}\n`)));
      assert.deepEqual(await drawnTiles(page, `${item} .body`), snake);

      await page.press("#pace .chart", "Home");
      assert.equal(await page.locator("#pace .legend b").first().innerText(), "–");
    },
    PHONE,
  ));

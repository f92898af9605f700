// Where things land on the screen's board.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DESKTOP, PHONE, arena, edit, recorded, snakeAfter, visit } from "./support.js";

/** The arena's own tests check that it writes this. It has a number at (29, 29) and a note at (0, 0). */
const EVERY_MARK = readFileSync(new URL("marks.json", import.meta.url), "utf8");
/** @type {Record<string, number[]>} */
const STEPS = { U: [0, -1], R: [1, 0], D: [0, 1], L: [-1, 0] };

/**
 * The box that a shape covers on a square board, in tiles. A tile's centre has whole coordinates.
 * @param {Page} page
 * @param {string} selector
 * @param {number} side
 */
async function placeOf(page, selector, side) {
  const [floor, shape] = await Promise.all([".floor", selector].map((name) => page.locator(name).boundingBox()));
  assert.ok(floor && shape && shape.width > 0 && shape.height > 0, `${selector} is not drawn`);
  const tile = floor.width / side;
  return {
    x: (shape.x + shape.width / 2 - floor.x) / tile - 0.5,
    y: (shape.y + shape.height / 2 - floor.y) / tile - 0.5,
    width: shape.width / tile,
  };
}

test("a number and a note's flag lie on their tiles, and go with the other marks", () => {
  arena("run greedy --size 30 -n 1 -o plain.jsonl");
  const html = arena("replay plain.jsonl --format html").replace('"marks":null', `"marks":${EVERY_MARK}`);
  return visit(html, async (page) => {
    for (const [selector, centre] of Object.entries({ ".number": 29, ".note": 0 })) {
      const { x, y } = await placeOf(page, selector, 30);
      assert.ok(Math.abs(x - centre) < 0.5 && Math.abs(y - centre) < 0.5, `${selector} is at ${x}, ${y}`);
    }
    const width = await page.locator(".number").evaluate((it) => /** @type {SVGGElement} */ (it).getBBox().width);
    assert.ok(width <= 1, "the number is wider than its tile");

    const marked = page.locator(".number, .note, .notes li");
    for (const [key, count] of /** @type {const} */ ([
      ["m", 0],
      ["m", 3],
      ["ArrowRight", 3],
      ["ArrowRight", 0],
    ])) {
      await page.keyboard.press(key);
      assert.equal(await marked.count(), count);
    }
  });
});

for (const [fatal, [across, down]] of Object.entries(STEPS)) {
  test(`a cross lies between the head and the tile that the fatal move ${fatal} hits, at the end only`, () => {
    // No stock solver makes a fatal move. This one gives up when every move is fatal, so any can be put in its record.
    const file = `fatal-${fatal}.jsonl`;
    arena(`run greedy -n 1 -o ${file}`);
    const game = recorded(file);
    const body = snakeAfter(game, game.moves);
    const [x, y] = body[body.length - 1].split(",").map(Number);
    const hit = `${x + across},${y + down}`;
    const cause = hit === body.at(-2) ? "reversed" : body.includes(hit) ? "body" : "wall";
    edit(file, (text) => text.replace('"cause":"gave-up"', `"cause":"${cause}","fatal":"${fatal}"`));

    return visit(arena(`replay ${file} --format html`), async (page) => {
      await page.keyboard.press("End");
      const cross = await placeOf(page, ".fatal .line", 10);
      assert.ok(Math.hypot(cross.x - x - across / 2, cross.y - y - down / 2) < 0.2, JSON.stringify(cross));
      await page.keyboard.press("ArrowLeft");
      assert.equal(await page.locator(".fatal").count(), 0);
    });
  });
}

for (const size of ["2x128", "128x2", "3x101"]) {
  test(`a ${size} board is drawn large enough to follow, with every tile in sight`, async () => {
    const html = arena(`watch hamiltonian --size ${size} --format html`);
    const [width, height] = size.split("x").map(Number);
    for (const device of [PHONE, DESKTOP]) {
      await visit(
        html,
        async (page) => {
          assert.ok(await page.isVisible("#strips"));
          const floor = await page.locator(".floor").first().boundingBox();
          assert.ok(floor && floor.width / width >= 8, `the floor is ${floor?.width} pixels wide`);

          // A strip clips its copy of the board, so a tile is in sight where a pointer would find that strip.
          await page.fill("#slider", "5000");
          const inSight = await page.locator(".board").evaluate(
            (board, [width, height]) => {
              board.scrollIntoView();
              const strips = Array.from(board.querySelectorAll(".strip"));
              const showing = (/** @type {number} */ x, /** @type {number} */ y) =>
                strips.filter((strip) => {
                  const matrix = strip.querySelector("g")?.getScreenCTM() ?? undefined;
                  const point = new DOMPoint(x, y).matrixTransform(matrix);
                  return strip.contains(document.elementFromPoint(point.x, point.y));
                });
              const copies = Array.from({ length: width * height }, (_, tile) =>
                showing(tile % width, Math.floor(tile / width)),
              );
              return {
                copies: [...new Set(copies.map(({ length }) => length))],
                scenes: new Set(strips.map((strip) => strip.getHTML())).size,
              };
            },
            [width, height],
          );
          assert.deepEqual(inSight, { copies: [1], scenes: 1 });
        },
        device,
      );
    }
  });
}

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { MarkStream } from "../../src/html/scripts/marks.js";
import { HOSTILE_LABEL, PHONE, arena, drawnTiles, recorded, shown, snakeAfter, visit } from "./support.js";

arena("run greedy shortest -n 5 -o pair.jsonl");
const GREEDY = "pair.jsonl --solver greedy --game 3";
const greedy = recorded(GREEDY);

/** The arena's own tests check that it writes this. */
const EVERY_MARK = readFileSync(new URL("marks.json", import.meta.url), "utf8");

const replayPage = (/** @type {string} */ choice) => arena(`replay ${choice} --format html`);

test("stepping to the end shows the recorded score and the snake", () =>
  visit(replayPage(GREEDY), async (page) => {
    assert.deepEqual(await shown(page, "score"), [0]);
    for (let step = 0; step <= greedy.moves.length; step++) await page.keyboard.press("ArrowRight");
    assert.deepEqual(await shown(page, "score"), [greedy.score]);
    assert.deepEqual(await shown(page, "move"), [greedy.moves.length]);
    assert.deepEqual(await drawnTiles(page, ".body"), snakeAfter(greedy, greedy.moves));
    assert.equal(await page.textContent(".state"), "died");
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await drawnTiles(page, ".body"), snakeAfter(greedy, greedy.moves.slice(0, -1)));
  }));

test("keys go from fruit to fruit, and play to the end", () =>
  visit(replayPage(GREEDY), async (page) => {
    for (const key of "fffF") await page.keyboard.press(key);
    assert.deepEqual(await shown(page, "score"), [2]);
    for (const key of ["+", "+", "+", "Space"]) await page.keyboard.press(key);
    await page.waitForSelector('.state[data-state="died"]');
    assert.deepEqual(await shown(page, "score"), [greedy.score]);
    assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
  }));

test("Space plays after a button is clicked, and presses one that the keyboard has reached", () =>
  visit(replayPage(GREEDY), async (page) => {
    await page.focus("#forward");
    await page.keyboard.press("Space");
    assert.deepEqual(await shown(page, "move"), [1]);
    await page.click("#lost");
    await page.keyboard.press("Space");
    await page.waitForSelector('.state[data-state="died"]');
  }));

test("the escape is drawn at its move, and can be played", () =>
  visit(replayPage(GREEDY), async (page) => {
    const { at, moves, fruits } = greedy.escape;
    await page.keyboard.press("e");
    assert.deepEqual(await shown(page, "move"), [at]);
    assert.equal((await drawnTiles(page, ".escape .line")).length, moves.length + 1);

    await page.getByText("Play the escape", { exact: true }).click();
    await page.waitForSelector('#play[aria-label="Play"]');
    const eaten = snakeAfter(greedy, greedy.moves.slice(0, at)).length - 1;
    const escaped = { ...greedy, fruits: greedy.fruits.slice(0, eaten).concat(fruits) };
    assert.deepEqual(await drawnTiles(page, ".body"), snakeAfter(escaped, greedy.moves.slice(0, at) + moves));

    for (const key of ["x", "End"]) await page.keyboard.press(key);
    assert.deepEqual(await drawnTiles(page, ".body"), snakeAfter(greedy, greedy.moves));
  }));

test("two solvers stand side by side on a phone, and part at their first difference", () =>
  visit(
    replayPage(`${GREEDY} --solver shortest`),
    async (page) => {
      const shortest = recorded("pair.jsonl --solver shortest --game 3");
      const parting = [...greedy.moves].findIndex((move, index) => move !== shortest.moves[index]);
      const [left, right] = await Promise.all([0, 1].map((index) => page.locator(".board").nth(index).boundingBox()));
      assert.equal(left?.y, right?.y);
      await page.tap("#end");
      assert.deepEqual(await shown(page, "score"), [greedy.score, shortest.score]);
      await page.tap("#difference");
      assert.deepEqual(await shown(page, "move"), [parting + 1, parting + 1]);
    },
    PHONE,
  ));

test("several games get a chooser", () =>
  visit(replayPage("pair.jsonl --solver greedy --game all"), async (page) => {
    assert.equal(await page.locator("#game option").count(), 5);
    for (const key of ["n", "n", "n", "End"]) await page.keyboard.press(key);
    assert.deepEqual(await drawnTiles(page, ".body"), snakeAfter(greedy, greedy.moves));
  }));

test("any move of a 200,000-move game can be sought", () => {
  arena("run hamiltonian --size 30 -n 8 -o long.jsonl");
  const game = recorded("long.jsonl --game worst");
  assert.ok(game.moves.length > 200_000);
  return visit(replayPage("long.jsonl --game worst"), async (page) => {
    for (const at of [199_999, 1023, 1024, 102_400, game.moves.length]) {
      await page.fill("#slider", String(at));
      assert.deepEqual(await drawnTiles(page, ".body"), snakeAfter(game, game.moves.slice(0, at)));
    }
    assert.deepEqual(await shown(page, "score"), [899]);
  });
});

test("a stalled game shows its loop", () => {
  arena("run random --size 4 --stall 12 -n 100 -o stalled.jsonl");
  return visit(replayPage("stalled.jsonl --game all"), async (page) => {
    const jump = page.getByRole("button", { name: "The loop" });
    for (let game = 0; game < 100 && (await jump.isHidden()); game++) await page.keyboard.press("n");
    await jump.click();
    const [, start, lap] =
      /From move (\d+) it went round a loop of (\d+)/.exec(await page.innerText(".sentence")) ?? [];
    assert.deepEqual(await shown(page, "move"), [Number(start) - 1]);
    const loop = await drawnTiles(page, ".loop");
    assert.deepEqual([loop.length, loop[0]], [Number(lap) + 1, loop.at(-1)]);
  });
});

test("a hostile label stays text, and the largest seed keeps its digits", () => {
  arena(`run greedy,as=${HOSTILE_LABEL} -n 1 --seed 18446744073709551615 -o hostile.jsonl`);
  return visit(replayPage("hostile.jsonl"), async (page) => {
    assert.equal(await page.textContent(".panel h3"), HOSTILE_LABEL);
    assert.equal(await page.textContent("h1"), `Game 0: ${HOSTILE_LABEL}`);
    assert.match(await page.innerText("body > header"), /seed 18446744073709551615/);
  });
});

test("a watched game shows the route that its solver then takes", () => {
  const game = recorded("pair.jsonl --solver shortest --game 3");
  return visit(arena("watch shortest --game 3 --format html"), async (page) => {
    for (const at of [0, 1, 20]) {
      await page.fill("#slider", String(at));
      const route = await drawnTiles(page, ".route");
      const body = snakeAfter(game, game.moves.slice(0, at));
      assert.equal(route[1], snakeAfter(game, game.moves.slice(0, at + 1)).at(-1));
      assert.equal(route.at(-1), String(game.fruits[body.length - 1]));
    }
    await page.keyboard.press("m");
    assert.deepEqual(await drawnTiles(page, ".route"), []);
  });
});

test("every kind of mark is read as the arena writes it", () => {
  const stream = new MarkStream(JSON.parse(EVERY_MARK));
  const captions = { numbers: [{ tile: 899, text: "-9223372036854775808" }], notes: [{ tile: 0, text: "<b>\\n" }] };
  assert.deepEqual(stream.marks(1), { route: [1], cycle: [], rings: [], ...captions });
  const rings = [{ tile: 35, value: 2 ** 32 - 1 }];
  assert.deepEqual(stream.marks(0), { route: [2, 1], cycle: [3], rings, ...captions });
  assert.equal(stream.marks(2), null);
});

test("numbers and notes are shown as text", () => {
  arena("run greedy --size 30 -n 1 -o plain.jsonl");
  return visit(replayPage("plain.jsonl").replace('"marks":null', `"marks":${EVERY_MARK}`), async (page) => {
    assert.equal(await page.textContent(".number"), "-9223372036854775808");
    assert.equal(await page.textContent(".notes"), "(0, 0) <b>\\n");
  });
});

// What a page says and shows where a solver failed, after Back, and on a small screen.

/** @import { Locator } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, arena, edit, leaveAndReturn, recorded, shown, visit } from "./support.js";

/**
 * The elements that are off the screen or covered, by their text or id.
 * @param {Locator} elements
 */
const outOfSight = (elements) =>
  elements.evaluateAll((all) =>
    all.flatMap((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const isSeen = [2, height - 2].every((down) =>
        element.contains(document.elementFromPoint(x + width / 2, y + down)),
      );
      return isSeen ? [] : [element.id || element.textContent];
    }),
  );

test("a solver that was withdrawn, or has no games, is not passed off as beaten or as alive", async () => {
  arena("run shortest greedy random -n 14 -o withdrawn.jsonl");
  const crash = (/** @type {string} */ line) =>
    line.replace('"outcome":"died","cause":"gave-up"', '"outcome":"fault","cause":"crash"');
  edit("withdrawn.jsonl", (text) => text.replaceAll(/^{"solver":"shortest".*/gm, crash));
  await visit(arena("report withdrawn.jsonl --format html", 1), async (page) => {
    assert.equal(await page.textContent("h1"), "greedy is the best of 2 ranked solvers");
    assert.deepEqual(await page.locator("#results tbody th").allInnerTexts(), [
      "shortest (withdrawn)",
      "greedy",
      "random",
    ]);
    assert.deepEqual(await page.locator("#deaths > p").allInnerTexts(), [
      "shortest (withdrawn) has no map, but faulted in 10 games.",
    ]);
    const { solvers } = JSON.parse((await page.textContent("#data")) ?? "");
    assert.equal(
      solvers[0].games_by_score.reduce((/** @type {number} */ a, /** @type {number} */ b) => a + b),
      10,
    );
  });
  edit("withdrawn.jsonl", (text) => text.replaceAll(/^{"solver":"shortest".*\n/gm, ""));
  await visit(arena("report withdrawn.jsonl --format html"), async (page) => {
    assert.equal(await page.textContent("h1"), "greedy is the best of 2 ranked solvers");
    assert.doesNotMatch(await page.innerText("#deaths"), /shortest/);
  });
});

arena("run greedy shortest -n 41 -o games.jsonl");

test("after Back, the chooser, the slider and the box agree with the board", async () => {
  await visit(arena("replay games.jsonl --game all --format html"), async (page) => {
    await page.selectOption("#game", { index: 37 });
    await page.keyboard.press("End");
    await leaveAndReturn(page);
    const [game] = /\d+/.exec(await page.inputValue("#game")) ?? [];
    const { moves } = recorded(`games.jsonl --solver greedy --game ${game}`);
    assert.match(await page.locator(".sentence").first().innerText(), new RegExp(`after ${moves.length} moves`));
    assert.equal(Math.max(...(await shown(page, "move"))), Number(await page.inputValue("#slider")));
  });
  await visit(arena("report games.jsonl --format html"), async (page) => {
    await page.selectOption("#solver", "greedy");
    await leaveAndReturn(page);
    assert.equal(await page.inputValue("#solver"), await page.textContent(".panel h3"));
  });
  await visit(arena("watch shortest --format html"), async (page) => {
    await page.keyboard.press("m");
    await leaveAndReturn(page);
    assert.equal(await page.isChecked("#marks"), (await page.locator(".route").count()) > 0);
  });
});

test("the games of two winners are told apart by their moves", () => {
  arena("run hamiltonian shortcut --size 4 -n 2 -o wins.jsonl");
  const [slow, quick] = ["hamiltonian", "shortcut"].map(
    (it) => recorded(`wins.jsonl --solver ${it} --game 0`).moves.length,
  );
  return visit(arena("replay wins.jsonl --game all --format html"), async (page) => {
    assert.equal(await page.inputValue("#game"), `Game 0: won in ${slow} moves, won in ${quick} moves`);
  });
});

test("each game that Why names is played by its button", () =>
  visit(
    arena("report games.jsonl --why --format html"),
    async (page) => {
      const items = await page.locator(".extra li").all();
      assert.equal(items.length, 6);
      for (const item of items) {
        const [, solver, game] = /--solver (\w+) --game (\d+)/.exec(await item.innerText()) ?? [];
        const { moves } = recorded(`games.jsonl --solver ${solver} --game ${game}`);
        await item.getByRole("button").click();
        assert.deepEqual([await page.textContent(".panel h3"), await shown(page, "move")], [solver, [moves.length]]);
        assert.deepEqual(await outOfSight(page.locator("#play")), []);
      }
    },
    PHONE,
  ));

const STOCK = "random greedy shortest astar longest safe hamiltonian shortcut cell-tree champion grandmaster";
const stock = arena(`run ${STOCK} --size 4 -n 3 --format html`);

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  test(`each stock solver has its own ${colorScheme} colour`, () =>
    visit(
      stock,
      async (page) => {
        const fills = await page.locator(".bars").evaluateAll((all) => all.map((it) => getComputedStyle(it).fill));
        assert.equal(new Set(fills).size, STOCK.split(" ").length);
      },
      { colorScheme },
    ));
}

test("the focus never hides behind a chart that stays in place", () => {
  const crowd = Array.from({ length: 25 }, (_, index) => `greedy,as=one-of-a-large-crowd-${index}`);
  return visit(
    arena(`run ${crowd.join(" ")} --size 4 -n 2 --format html`),
    async (page) => {
      await page.locator("#survival .legend button").last().focus();
      for (let step = 1; step < crowd.length; step++) {
        await page.keyboard.press("Shift+Tab");
        await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
        assert.deepEqual(await outOfSight(page.locator("#survival :focus")), []);
      }
    },
    { viewport: { width: 390, height: 620 } },
  );
});

/** The page of a game with an escape, as if its solver had left `count` notes on the first position. */
function withNotes(/** @type {number} */ count) {
  const notes = Array.from({ length: count }, (_, index) => [2, index]).flat();
  const stream = Buffer.from([2, 2, 2, 2, 2 + count, ...notes]).toString("base64");
  const marks = { first: 0, stream, texts: Array.from({ length: count }, (_, index) => `note ${index}`) };
  return arena("watch greedy --format html").replace('"marks":null', `"marks":${JSON.stringify(marks)}`);
}

test("notes that do not fit are announced", async () => {
  for (const [count, sign] of Object.entries({ 2: "", 5: "Scroll for more: 5 notes" })) {
    await visit(withNotes(Number(count)), async (page) => assert.equal(await page.textContent(".more"), sign), DESKTOP);
  }
});

for (const [width, height] of [
  [1280, 800],
  [390, 720],
]) {
  test(`a watched game with notes opens with its board and controls in sight at ${width}×${height}`, () =>
    visit(
      withNotes(1),
      async (page) => assert.deepEqual(await outOfSight(page.locator(".board, #play, #marks-switch, #speed")), []),
      { viewport: { width, height } },
    ));
}

for (const [width, height] of [
  [667, 375],
  [740, 360],
  [844, 390],
]) {
  test(`a phone on its side shows two boards and their buttons at ${width}×${height}`, () =>
    visit(
      arena("watch greedy shortest --format html"),
      async (page) =>
        assert.deepEqual(await outOfSight(page.locator(".board, #player button:visible, #marks-switch")), []),
      { viewport: { width, height } },
    ));
}

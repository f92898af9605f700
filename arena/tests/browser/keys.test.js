// Which control gets a key, and where the player's jumps lead.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { arena, drawnTiles, recorded, shown, visit } from "./support.js";

const GAMES = 5;
const report = arena(`run greedy shortest -n ${GAMES} -o pair.jsonl --format html`);
const allGames = arena("replay pair.jsonl --solver greedy --game all --format html");
const greedy = (/** @type {number} */ game) => recorded(`pair.jsonl --solver greedy --game ${game}`);

/**
 * @param {Page} page
 * @param {string[]} keys
 */
async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/**
 * Uses a drop-down, and leaves the focus on it as a person does.
 * @param {Page} page
 * @param {string} selector
 * @param {number} index
 */
async function choose(page, selector, index) {
  await page.focus(selector);
  await page.selectOption(selector, { index });
}

const paused = (/** @type {Page} */ page) => page.waitForSelector('#play[aria-label="Play"]');

test("after a drop-down is used, the keys move through the game and leave the drop-down alone", () =>
  visit(allGames, async (page) => {
    for (const selector of ["#game", "#speed"]) {
      await choose(page, selector, 1);
      const chosen = await page.inputValue(selector);
      await press(page, "Home", "ArrowRight", "ArrowRight", "ArrowLeft");
      assert.deepEqual(await shown(page, "move"), [1]);
      await press(page, "End");
      assert.deepEqual(await shown(page, "move"), [greedy(1).moves.length]);
      await press(page, "Space");
      assert.equal(await page.getAttribute("#play", "aria-label"), "Pause");
      assert.equal(await page.inputValue(selector), chosen);
    }
  }));

test("the keyboard can still work a drop-down", () =>
  visit(allGames, async (page) => {
    await page.focus("#game");
    await press(page, "ArrowDown", "ArrowDown", "End");
    assert.deepEqual(await shown(page, "move"), [greedy(2).moves.length]);
  }));

test("Space plays after a click on the marks' switch or the help", () =>
  visit(arena("watch hamiltonian --format html"), async (page) => {
    for (const selector of ["#marks", "#marks-switch", ".help summary"]) {
      await page.click(selector);
      await press(page, "Space");
      assert.equal(await page.getAttribute("#play", "aria-label"), "Pause", selector);
      await press(page, "Home");
    }
    assert.ok(await page.isChecked("#marks"));
  }));

test("a game that was just opened in a report gets the keys", () =>
  visit(report, async (page) => {
    const ways = [
      () => page.getByRole("button", { name: "Worst" }).click(),
      () => page.getByRole("button", { name: "Median" }).press("Enter"),
      () => choose(page, "#solver", 0),
    ];
    for (const open of ways) {
      await open();
      await press(page, "Home", "ArrowRight");
      assert.deepEqual(await shown(page, "move"), [1]);
    }
    assert.equal(await page.inputValue("#solver"), "greedy");
  }));

for (const [solvers, situation] of [
  ["greedy shortest", "are at different moves"],
  ["greedy greedy,as=twin", "are at the same move"],
]) {
  test(`e x e x plays both escapes when they ${situation}`, async () => {
    for (const game of [0, 1]) {
      const watch = `watch ${solvers} --game ${game} --format`;
      const lines = arena(`${watch} json`).trim().split("\n");
      const escapes = lines.map((line) => JSON.parse(line).escape).sort((a, b) => a.at - b.at);
      await visit(arena(`${watch} html`), async (page) => {
        await page.selectOption("#speed", "5000");
        for (const { at, moves } of escapes) {
          await press(page, "e");
          assert.equal(await page.inputValue("#slider"), String(at));
          await press(page, "x");
          await paused(page);
          assert.equal(await page.inputValue("#slider"), String(at + moves.length));
        }
        assert.deepEqual(await page.locator(".fork").allTextContents(), ["Back to the game", "Back to the game"]);
        await press(page, "x");
        assert.equal(await page.inputValue("#slider"), String(escapes[1].at));
        assert.equal(await page.getByRole("button", { name: "Back to the game" }).count(), 1);
      });
    }
  });
}

test("the first difference is the first position in which the boards differ", () =>
  visit(arena("replay pair.jsonl --game all --format html"), async (page) => {
    const heads = () =>
      page.locator(".head").evaluateAll((all) => new Set(all.map((head) => head.getAttribute("transform"))).size);
    for (let game = 0; game < GAMES; game++) {
      await press(page, "d");
      assert.equal(await heads(), 2);
      await press(page, "ArrowLeft");
      assert.equal(await heads(), 1);
      assert.deepEqual(
        await drawnTiles(page, ".panel:first-child .body"),
        await drawnTiles(page, ".panel:last-child .body"),
      );
      await press(page, "n");
    }
  }));

test("a chosen speed holds for an escape, and for the next game", async () => {
  for (const chooseSpeed of [
    (/** @type {Page} */ page) => choose(page, "#speed", 1),
    (/** @type {Page} */ page) => press(page, "-"),
  ]) {
    await visit(allGames, async (page) => {
      await chooseSpeed(page);
      for (const key of "xxn") {
        await press(page, key);
        assert.equal(await page.inputValue("#speed"), "5", key);
      }
    });
  }
});

test("with no speed chosen, a long game slows down for its escape alone", () =>
  visit(arena("watch random --size 30 --format html"), async (page) => {
    const speed = async () => Number(await page.inputValue("#speed"));
    const forGame = await speed();
    await press(page, "x");
    assert.ok((await speed()) < forGame);
    await press(page, "x");
    assert.equal(await speed(), forGame);
  }));

test("the chooser says that its numbers are scores", () =>
  visit(allGames, async (page) => {
    assert.equal(
      await page.locator("#game option").first().textContent(),
      `Game 0: died with score ${greedy(0).score}`,
    );
  }));

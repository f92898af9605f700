// Pages with long labels, with many of them, and with right-to-left ones.

/** @import { Locator } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, arena, edit, visit } from "./support.js";

const RUN = "experiments/2026/network_with_a_very_long_name_and_no_spaces/checkpoint_00012";
const LABELS = ["shortest,regen=fruit", "shortest,regen=never", `${RUN}0`, `${RUN}1`];
const SOLVERS = LABELS.map((label) => (label.startsWith(RUN) ? `greedy,as=${label}` : label)).join(" ");

/**
 * The characters of each element that a reader can see: those that are neither clipped nor covered.
 * @param {Locator} elements
 */
const textInSight = (elements) =>
  elements.evaluateAll((all) =>
    all.map((element) => {
      element.scrollIntoView({ block: "center" });
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const range = document.createRange();
      let seen = "";
      for (let node; (node = walker.nextNode());) {
        for (const [index, character] of [...(node.textContent ?? "")].entries()) {
          range.setStart(node, index);
          range.setEnd(node, index + 1);
          const { x, y, width, height } = range.getBoundingClientRect();
          if (element.contains(document.elementFromPoint(x + width / 2, y + height / 2))) seen += character;
        }
      }
      return seen;
    }),
  );

/** @param {Locator} element */
const isOnScreen = (element) =>
  element.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });

const report = arena(`run ${SOLVERS} -n 5 --format html`);
const watched = arena(`watch ${SOLVERS} --format html`);
const crowd = Array.from({ length: 25 }, (_, index) => `greedy,as=one-of-a-large-crowd-${index}`);
const crowded = arena(`run ${crowd.join(" ")} -n 5 --format html`);

for (const [name, device] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  test(`a report shows long labels whole on a ${name}`, () =>
    visit(
      report,
      async (page) => {
        assert.deepEqual(await textInSight(page.locator("tbody th")), [...LABELS, ...LABELS]);
        for (const selector of ["#scores b", "#survival .legend span", "#pace .legend span", "#deaths b"]) {
          assert.deepEqual(await textInSight(page.locator(selector)), LABELS, selector);
        }
      },
      device,
    ));

  test(`the player shows long labels whole on a ${name}, above boards that are level and stay put`, () =>
    visit(
      watched,
      async (page) => {
        const boards = () =>
          page.locator(".board").evaluateAll((all) => all.map((board) => board.getBoundingClientRect().toJSON()));
        const before = await boards();
        assert.ok(before.every(({ width, height }) => width > 140 && Math.abs(width - height) < 1));
        assert.deepEqual([before[0].y, before[2].y], [before[1].y, before[3].y]);
        await page.keyboard.press("End");
        assert.deepEqual((await boards()).slice(0, 2), before.slice(0, 2));
        assert.deepEqual(await textInSight(page.locator(".panel h3")), LABELS);
      },
      device,
    ));

  test(`with 25 solvers on a ${name}, a chart's axis and values are on screen together`, () =>
    visit(
      crowded,
      async (page) => {
        for (const row of [0, 12, 24]) {
          const bars = page.locator(".histogram .chart").nth(row);
          await bars.evaluate((chart) => chart.scrollIntoView({ block: "center" }));
          // Firefox reports no move to a point where the pointer already is.
          await page.mouse.move(0, 0);
          await bars.hover();
          assert.match(await page.innerText("#scores .readout"), new RegExp(`crowd-${row} scored \\d+ in \\d+ game`));
          for (const part of [".readout", ".axis"]) assert.ok(await isOnScreen(page.locator(`#scores ${part}`)), part);
        }

        await page.locator("#survival .chart").hover();
        const lastValue = page.locator("#survival .legend b").last();
        await lastValue.evaluate((value) => value.scrollIntoView({ block: "end" }));
        assert.match((await textInSight(lastValue))[0], /^\d+%$/);
        assert.ok(await isOnScreen(page.locator("#survival .readout")));
      },
      device,
    ));
}

/**
 * The text of each element in which some word is drawn to the left of the word before it.
 * @param {Locator} elements
 */
const reordered = (elements) =>
  elements.evaluateAll((all) =>
    all.flatMap((element) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const range = document.createRange();
      /** @type {DOMRect[]} */
      const words = [];
      for (let node; (node = walker.nextNode());) {
        for (const { 0: word, index } of (node.textContent ?? "").matchAll(/[^\s\p{Cf}]+/gu)) {
          range.setStart(node, index);
          range.setEnd(node, index + word.length);
          words.push(...range.getClientRects());
        }
      }
      const isReordered = words.slice(1).some((word, before) => {
        const { y, x } = words[before];
        return Math.abs(word.y - y) < 8 && word.x < x;
      });
      return isReordered ? [element.textContent] : [];
    }),
  );

for (const [script, [first, second, third, fourth]] of Object.entries({
  Hebrew: ["אב", "גד", "הו", "זח"],
  "Arabic digits": ["١", "٢", "٣", "٤"],
})) {
  test(`labels in ${script} reorder no ranking and no sentence`, async () => {
    const file = `${first}.jsonl`;
    const mortal = `shortest,as=${first} random,as=${second}`;
    arena(`run ${mortal} hamiltonian,as=${third} shortcut,as=${fourth} --size 6 -n 20 -o ${file}`);
    edit(file, (text) => text.replaceAll(/^.*"game":19,.*\n/gm, ""));
    const lines = "h1, p, li, figcaption, .legend button";

    await visit(arena(`report ${file} --format html`), async (page) => {
      await page.locator(".histogram .chart").first().hover();
      await page.locator("#survival .chart").hover();
      const ranking = await page.innerText("#verdicts b");
      assert.equal(ranking.replaceAll(/\p{Cf}/gu, ""), `${fourth} > ${third} > ${first} > ${second}`);
      assert.match(await page.innerText("main"), /Missing for[^]*Never died/);
      assert.deepEqual(await reordered(page.locator(lines)), []);
    });
    for (const command of [`run ${mortal} -n 2`, `watch ${mortal}`]) {
      await visit(arena(`${command} --format html`), async (page) => {
        assert.deepEqual(await reordered(page.locator(lines)), []);
        // A tab takes its direction from the first character that has one.
        assert.match(await page.title(), /^(Game|\u200e)/);
      });
    }
  });
}

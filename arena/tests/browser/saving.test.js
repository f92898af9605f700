// Saving a report's charts.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, arena, recorded, savedBy, visit } from "./support.js";

/**
 * The text of the file that a chart's button saves.
 * @param {Page} page
 * @param {string} chart
 * @param {"SVG" | "CSV"} format
 */
const saved = (page, chart, format) =>
  savedBy(page.locator(`section:has(> #${chart}) .savers button`, { hasText: format }));

const LABEL = '=<b>"&';
const charts = arena(`run greedy,as=${LABEL} shortest,regen=fruit -n 1 -o one.jsonl --format html`);

test("each chart is saved as CSV, with its labels as text", () =>
  visit(charts, async (page) => {
    const { score, moves } = recorded(`one.jsonl --solver ${LABEL}`);
    const rows = async (/** @type {string} */ chart, /** @type {string} */ headings) => {
      const lines = (await saved(page, chart, "CSV")).split("\n");
      assert.equal(lines[0], headings);
      assert.ok(lines.at(-2)?.startsWith('"shortest,regen=fruit",'));
      return lines.filter((line) => line.startsWith(`"'=<b>""&",`)).map((line) => line.split(",").slice(1).map(Number));
    };
    assert.deepEqual((await rows("scores", "solver,score,games")).at(-1), [score, 1]);
    assert.deepEqual((await rows("survival", "solver,length,games,percent")).at(-1), [score + 1, 1, 100]);
    const pace = await rows("pace", "solver,length,fruit,moves_per_fruit");
    assert.equal(pace.length, score);
    assert.ok(pace.reduce((total, row) => total + row[2], 0) <= moves.length);
    assert.deepEqual(
      (await rows("deaths", "solver,x,y,deaths")).map((row) => row[2]),
      [1],
    );
  }));

test("each chart is saved as an SVG that stands alone, and is light even on a dark page", () =>
  visit(
    charts,
    async (page) => {
      for (const chart of ["scores", "survival", "pace", "deaths"]) {
        const file = await saved(page, chart, "SVG");
        assert.doesNotMatch(file, /var\(|oklab|class=|Point at/);
        assert.match(file, /"#1b2228"/);
        const texts = await page.evaluate((file) => {
          const picture = new DOMParser().parseFromString(file, "image/svg+xml");
          return Array.from(picture.querySelectorAll("text"), ({ textContent }) => textContent);
        }, file);
        assert.ok(texts.includes(LABEL) && texts.includes(await page.innerText(`section:has(> #${chart}) h2`)), chart);
      }
    },
    { ...DESKTOP, colorScheme: "dark" },
  ));

import assert from "node:assert/strict";
import { test } from "node:test";
import { HOSTILE_LABEL, PHONE, arena, edit, recorded, shown, snakeAfter, visit } from "./support.js";

const GAMES = 41;
const html = arena(`run greedy,as=${HOSTILE_LABEL} shortest hamiltonian -n ${GAMES} -o three.jsonl --format html`);
const shortest = Array.from({ length: GAMES }, (_, game) => recorded(`three.jsonl --solver shortest --game ${game}`));

test("the table and the verdicts are the report's, and a hostile label stays text", () =>
  visit(html, async (page) => {
    const { solvers } = JSON.parse(arena("report three.jsonl --format json"));
    const cells = await page.locator("#results tbody tr:first-child > *").allTextContents();
    assert.deepEqual(cells.slice(0, 5), [HOSTILE_LABEL, String(GAMES), "0", "0", solvers[0].avg_score.toFixed(1)]);
    const [, printed] = /Ranking: (.+?)\n\n/s.exec(arena("report three.jsonl")) ?? [];
    const verdicts = await page.locator("#verdicts :is(b, li)").allTextContents();
    assert.equal(verdicts.join(" "), printed.replace(/\s+/g, " "));
    await page.selectOption("#solver", { index: 0 });
    for (const selector of ["#pace .legend span", "#deaths figcaption b", "#solver option", ".panel h3"]) {
      assert.equal(await page.locator(selector).first().textContent(), HOSTILE_LABEL);
    }
  }));

test("the line charts give the figures of the games", () =>
  visit(html, async (page) => {
    const readout = async (/** @type {string} */ chart, /** @type {number} */ length) => {
      for (const key of ["Home", ...Array(length - 1).fill("ArrowRight")]) await page.press(`${chart} .chart`, key);
      return parseFloat(await page.locator(`${chart} .legend b`).nth(1).innerText());
    };
    const survivors = shortest.filter(({ score }) => score + 1 >= 30).length;
    assert.equal(await readout("#survival", 30), Number(((100 * survivors) / GAMES).toFixed(1)));

    const firstMeal = (/** @type {import("./support.js").Recorded} */ game) =>
      [...game.moves].findIndex((_, made) => snakeAfter(game, game.moves.slice(0, made)).length > 1);
    const moves = shortest.reduce((total, game) => total + firstMeal(game), 0);
    assert.equal(await readout("#pace", 1), Number((moves / GAMES).toFixed(1)));
  }));

test("the map counts deaths at the head's last tile", () =>
  visit(html, async (page) => {
    const ends = shortest.map((game) => snakeAfter(game, game.moves).at(-1) ?? "");
    const [x, y] = ends[0].split(",").map(Number);
    const map = page.locator("#deaths figure").nth(1);
    await map
      .locator(".heat path")
      .nth(10 * y + x)
      .hover();
    const deaths = ends.filter((end) => end === ends[0]).length;
    assert.match(await map.locator(".readout").innerText(), new RegExp(`^\\(${x}, ${y}\\): ${deaths} death`));
    assert.match(await page.innerText("#deaths"), /Never died: hamiltonian\./);
  }));

test("the best, median and worst games play back on a phone in the dark", () =>
  visit(
    html,
    async (page) => {
      const scores = shortest.map(({ score }) => score).sort((a, b) => b - a);
      await page.selectOption("#solver", "shortest");
      for (const [title, rank] of Object.entries({ Best: 0, Median: (GAMES - 1) / 2, Worst: GAMES - 1 })) {
        await page.getByRole("button", { name: title }).tap();
        await page.tap("#start");
        assert.deepEqual(await shown(page, "score"), [0]);
        await page.tap("#end");
        assert.deepEqual(await shown(page, "score"), [scores[rank]]);
      }
    },
    { ...PHONE, colorScheme: "dark" },
  ));

for (const batch of [
  "hamiltonian -n 1",
  "random hamiltonian --size 2 -n 20",
  "greedy hamiltonian --size 128x2 -n 5",
  "greedy --size 2x128 -n 5",
  "greedy --size 128 -n 5",
  "greedy --size 128 --stall 1 -n 2",
]) {
  test(`the report of \`run ${batch}\` is drawn`, () =>
    visit(
      arena(`run ${batch} --format html`),
      async (page) => {
        for (const chart of await page.locator(".chart").all()) await chart.tap();
        assert.equal((await shown(page, "score")).length, 1);
      },
      PHONE,
    ));
}

test("a game that is too long is left out, and the page says how to see it", () =>
  visit(arena("run hamiltonian --size 80 -n 1 --format html"), async (page) => {
    assert.ok(await page.isHidden("#player"));
    assert.match(await page.innerText("#left-out"), /snake-arena replay FILE --solver=hamiltonian --game 0/);
  }));

test("a fault's message stays text, and a solver without games is said to have none", () => {
  arena("run greedy random -n 1 -o fault.jsonl");
  const fault = `"outcome":"fault","cause":"panic","message":${JSON.stringify(HOSTILE_LABEL)}`;
  edit("fault.jsonl", (text) =>
    text.replace(/^{"solver":"random".*\n/m, "").replace('"outcome":"died","cause":"gave-up"', fault),
  );
  return visit(arena("report fault.jsonl --format html", 1), async (page) => {
    await page.selectOption("#solver", "greedy");
    for (const selector of ["#faults", ".sentence"])
      assert.ok((await page.innerText(selector)).includes(HOSTILE_LABEL));
    assert.equal(await page.textContent(".state"), "fault");
    await page.selectOption("#solver", "random");
    assert.deepEqual([await page.isVisible("#no-games"), await page.isVisible("#player")], [true, false]);
  });
});

test("the endings account for every game, stalls included", () =>
  visit(arena("run random --size 4 --stall 12 -n 50 -o stalls.jsonl --format html"), async (page) => {
    const [{ stalled, died }] = JSON.parse(arena("report stalls.jsonl --format json")).solvers;
    assert.ok(stalled > 0 && stalled + died === 50);
    const table = page.getByRole("region", { name: "Endings" });
    const headings = await table.locator("thead th").allTextContents();
    const cells = await table.locator("tbody tr > *").allTextContents();
    const counts = ["stalled", "trapped"].map((heading) => Number(cells[headings.indexOf(heading)]));
    assert.deepEqual(counts, [stalled, died]);
  }));

test("a false game is refused by name", () => {
  arena("run greedy -n 1 -o false.jsonl");
  edit("false.jsonl", (text) => text.replace(/"score":\d+/, '"score":1'));
  assert.match(arena("report false.jsonl --format html", 2), /game 0 of greedy is false: its moves score \d+, not 1/);
});

test("ten solvers at 2,000 games take under 5 MB", () => {
  const solvers = Array.from({ length: 10 }, (_, index) => `${index < 5 ? "greedy" : "hamiltonian"},as=s${index}`);
  assert.ok(Buffer.byteLength(arena(`run ${solvers.join(" ")} -n 2000 --format html`)) < 5_000_000);
});

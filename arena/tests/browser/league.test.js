// The site of a league with 200 entries.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import {
  arena,
  DESKTOP,
  drawnTiles,
  folder,
  leaveAndReturn,
  PHONE,
  recorded,
  shown,
  snakeAfter,
  visitFile,
} from "./support.js";

/** @typedef {{name: string, rank: ?number, merit: number, best_rank: number, worst_rank: number}} Entrant */

const HOSTILE = "<img src=x onerror=alert(1)>&amp;\"'{{ 1 }}";
const LONG_NAMES = [
  "Donaudampfschifffahrtsgesellschaftskapitän".repeat(4),
  "贪吃蛇冠军队".repeat(8),
  "فريق الثعبان السريع جدا رقم 2",
  "קבוצת הנחש (גרסה 3)",
  "ทีมงูที่เร็วที่สุดในโลกและยาวที่สุด",
  "साँप की सबसे तेज़ टीम 🐍",
  HOSTILE,
];

/** A solver that heads for the fruit, and gives up after `patience` moves. */
const script = (/** @type {number} */ patience) => `#!/bin/sh
echo '{"protocol": 1, "name": "mine", "version": "<i>${patience}"}'
IFS='[]:,}'
answer() {
  while [ "$1" != '"tick"' ]; do shift; done
  tick=$2 x=$6 y=$7
  while [ "$1" != '"fruit"' ]; do shift; done
  if [ $tick -gt ${patience} ]; then move=
  elif [ $x -lt $3 ]; then move=R; elif [ $y -lt $4 ]; then move=D; elif [ $x -gt $3 ]; then move=L; else move=U; fi
  printf '{"moves": "%s"}\\n' "$move"
}
while read -r line; do
  case $line in
    *'"type":"game"'*) echo '{"ready": true}' ;;
    *'"type":"turn"'*) answer $line ;;
  esac
done
`;

mkdirSync(join(folder, "entries"));
const names = [...LONG_NAMES, ...Array.from({ length: 200 - LONG_NAMES.length }, (_, number) => `team-${number}`)];
names.forEach((name, number) => writeFileSync(join(folder, "entries", name), script(number % 40), { mode: 0o755 }));
writeFileSync(join(folder, "entries", `${"broken".repeat(20)}.so`), "no library");

/**
 * @param {string} flags
 * @returns {{seed: ?number, entrants: Entrant[]}}
 */
const league = (flags) => JSON.parse(arena(`league entries --site site --format json ${flags}`));
const { entrants } = league("--size 6 -n 24 --with greedy,hamiltonian");
const ranked = entrants.filter(({ rank }) => rank !== null);

for (const [kind, device] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    test(`the leaderboard has every entry, by name, on a ${colorScheme} ${kind}`, () =>
      visitFile(
        "site/index.html",
        async (page) => {
          const column = (/** @type {string} */ cell) => page.locator(`#leaderboard tbody ${cell}`).allTextContents();
          assert.equal(ranked.length, 202);
          assert.deepEqual(
            await column("bdi"),
            ranked.map(({ name }) => name),
          );
          assert.deepEqual(
            await column(".rank b"),
            ranked.map(({ rank }) => String(rank)),
          );
          const merits = (await column(".merit b")).map(Number);
          assert.ok(ranked.every(({ merit }, place) => Math.abs(merit - merits[place]) < 0.051));
          assert.equal(
            (await column(".rank small")).length,
            ranked.filter((it) => it.best_rank < it.worst_rank).length,
          );
          assert.equal(await page.innerText("#leaderboard tbody .rank"), "1");
          assert.deepEqual((await column(".yardstick bdi")).sort(), ["greedy", "hamiltonian"]);
          assert.match(await page.innerText("#not-ranked"), /broken: it is not a shared library/);

          // Every merit can be seen without scrolling sideways, in ink that stands out from the page.
          const edges = await page
            .locator(".merit")
            .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().right));
          assert.ok(Math.max(...edges) <= device.viewport.width);
          const ink = await page.locator("body").evaluate((body) => getComputedStyle(body).color);
          assert.equal(Number(ink.match(/\d+/)) > 128, colorScheme === "dark");
        },
        { ...device, colorScheme },
      ));
  }
}

test("the page of an entry with a long name in any script is a link away, and fits a phone", () =>
  visitFile(
    "site/index.html",
    async (page) => {
      for (const name of LONG_NAMES) {
        await page.getByText(name, { exact: true }).click();
        assert.equal(await page.textContent("h1"), name);
        assert.match(await page.innerText("#summary"), /<i>\d+[^]*sha256:[0-9a-f]{64}/);
        assert.equal(await page.locator("main img, main i").count(), 0);
        assert.equal(await page.locator("html").evaluate(({ scrollWidth }) => scrollWidth), PHONE.viewport.width);
        await page.getByText("Leaderboard", { exact: true }).click();
      }
    },
    PHONE,
  ));

test("the rules and the history fit a phone", async () => {
  const says = (/** @type {RegExp} */ words) => async (/** @type {import("playwright-core").Page} */ page) =>
    assert.match(await page.innerText("main"), words);
  await visitFile("site/rules.html", says(/How to enter[^]*24 games[^]*at most 10s/), PHONE);
  await visitFile("site/history.html", says(/team-192/), PHONE);
});

test("an entry's page plays back a show game on each board", async () => {
  names.slice(LONG_NAMES.length).forEach((name) => rmSync(join(folder, "entries", name)));
  league("--size 6,12x8");
  arena("run greedy --size 12x8 -n 3 --out shows.jsonl");
  await visitFile("site/board-12x8.html", async (page) => {
    await page.getByRole("link", { name: "greedy" }).click();
    await page.selectOption("#size", "12×8");
    const game = recorded("shows.jsonl --game best");
    assert.deepEqual(await drawnTiles(page, ".panel .body"), snakeAfter(game, game.moves));
    await page.click("#start");
    await page.click("#next-fruit");
    assert.deepEqual(await shown(page, "score"), [1]);
    await leaveAndReturn(page);
    const floor = page.locator(".floor");
    assert.equal(
      await page.inputValue("#size"),
      `${await floor.getAttribute("width")}×${await floor.getAttribute("height")}`,
    );
  });
});

test("the final shows its seed and its own games, and every link leads to a file", async () => {
  const { seed } = league("--final");
  await visitFile(
    "site/entries/greedy.html",
    async (page) => {
      const game = recorded("site/results/6x6/greedy.jsonl --game best");
      assert.deepEqual(await drawnTiles(page, ".panel .body"), snakeAfter(game, game.moves));
      await page.getByRole("link", { name: "Check", exact: true }).click();
      assert.equal(await page.textContent("#seed"), String(seed));
    },
    PHONE,
  );
  const site = join(folder, "site");
  const pages = readdirSync(site, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".html"));
  const links = pages.flatMap((name) => {
    const paths = readFileSync(join(site, name), "utf8").matchAll(/<a href="([^"]*)"/g);
    return Array.from(paths, ([, path]) => join(site, dirname(name), path.replaceAll("&#x2f;", "/")));
  });
  assert.ok(links.includes(join(site, "results/12x8/greedy.jsonl")));
  assert.deepEqual(
    links.filter((link) => !existsSync(link)),
    [],
  );
});

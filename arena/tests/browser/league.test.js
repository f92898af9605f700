// The site of a league with 200 entries.

import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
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
          assert.match(await page.innerText("#not-ranked"), /broken: it cannot play; its page says why$/);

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
        assert.ok((await page.locator("html").evaluate(({ scrollWidth }) => scrollWidth)) <= PHONE.viewport.width);
        await page.getByText("Leaderboard", { exact: true }).click();
      }
    },
    PHONE,
  ));

test("the front page leads with a game that plays, unless the reader wants no motion", async () => {
  await visitFile(
    "site/index.html",
    async (page) => {
      const board = await page.locator(".floor").boundingBox();
      assert.ok(board && board.y + board.height < PHONE.viewport.height);
      await page.waitForSelector("#play[aria-label=Pause]");
      assert.match(await page.innerText("#updated"), /^Updated \d{4}-\d\d-\d\d \d\d:\d\d UTC$/);
    },
    PHONE,
  );
  const isStill = async (/** @type {import("playwright-core").Page} */ page) =>
    assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
  await visitFile("site/index.html", isStill, { reducedMotion: "reduce" });
});

test("a long leaderboard keeps its headings in sight, and has a filter", () =>
  visitFile(
    "site/index.html",
    async (page) => {
      await page.locator("#leaderboard tbody tr").nth(150).scrollIntoViewIfNeeded();
      assert.equal(Math.round(Number((await page.locator("thead .rank").boundingBox())?.y)), 0);
      const visible = () => page.locator("#leaderboard bdi:visible, #not-ranked bdi:visible").allTextContents();
      await page.fill("#filter", "KAPITAN");
      assert.deepEqual(await visible(), [LONG_NAMES[0]]);
      await page.fill("#filter", "nobody");
      assert.ok(await page.isVisible("#no-match"));
      await page.fill("#filter", "team-192");
      await page.getByRole("link", { name: "team-192" }).last().click();
      assert.match(await page.innerText(".headline"), /\d+ of 202/);
    },
    PHONE,
  ));

test("a failed entry's page gives the reason and a next step", () =>
  visitFile(
    "site/index.html",
    async (page) => {
      await page.click("#not-ranked a");
      assert.match(await page.innerText("#summary"), /it is not a shared library/);
      assert.match(await page.innerText("#next-step"), /snake-arena check \.\/broken\w+\.so --size 6x6/);
    },
    PHONE,
  ));

test("the rules and the history fit a phone", async () => {
  const says = (/** @type {RegExp} */ words) => async (/** @type {import("playwright-core").Page} */ page) =>
    assert.match(await page.innerText("main"), words);
  await visitFile(
    "site/rules.html",
    says(/How to enter[^]*24 games[^]*at most 10s[^]*Node.js\s+\d+\.[^]*35 on 6×6/),
    PHONE,
  );
  await visitFile("site/history.html", says(/team-192[^]*provisional/), PHONE);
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

test("the rules' steps for Rust make entries, as a crate and as a portable plugin, whose pages play games", async () => {
  league("--tool-url https://example.org/arena");
  /** @type {string[]} */
  let commands = [];
  await visitFile("site/rules.html", async (page) => {
    assert.equal(await page.getAttribute("#tool", "href"), "https://example.org/arena");
    assert.doesNotMatch(String(await page.textContent("main")), /--sealed/);
    commands = (await page.locator("#rust pre").allTextContents()).join("\n").split("\n");
  });
  commands.forEach((command) => arena(command.replace("snake-arena ", "")));
  renameSync(join(folder, "my-rust.wasm"), join(folder, "entries/portable.wasm"));
  symlinkSync(join(folder, "my-rust"), join(folder, "entries/crate"));
  const { entrants } = league("--build");
  const [crate, portable] = ["crate", "portable"].map((name) => entrants.find((it) => it.name === name));
  assert.ok(crate?.rank && crate.merit === portable?.merit);
  for (const name of ["crate", "portable"]) {
    await visitFile(`site/entries/${name}.html`, async (page) => {
      assert.equal(await page.title(), `${name} · Snake league`);
      assert.ok((await drawnTiles(page, ".panel .body")).length > 3);
    });
  }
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
      assert.ok(
        await page
          .locator(".listing code")
          .first()
          .evaluate((it) => parseFloat(getComputedStyle(it).fontSize) >= 12),
      );
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("a[download]")]);
      await download.saveAs(join(folder, download.suggestedFilename()));
      assert.match(arena((await page.innerText("#verify")).replace("snake-arena ", "")), /^Verified/);
      await page.getByRole("link", { name: "Overall" }).click();
      assert.deepEqual(await page.locator("#winner bdi").allTextContents(), ["crate", "portable"]);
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

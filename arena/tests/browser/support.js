// Running the arena, and opening the pages that it writes.

/** @import { Browser, BrowserContextOptions, Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/**
 * A line of `replay --format json`.
 * @typedef {object} Recorded
 * @property {[number, number]} start
 * @property {[number, number][]} fruits
 * @property {string} moves
 * @property {string} outcome
 * @property {number} score
 * @property {{at: number, moves: string, fruits: [number, number][]}} escape
 */

export const HOSTILE_LABEL = "</script><b>&amp;<!--\"'";
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 720 } };

/** The tests use Firefox if it is named, and otherwise Chromium. */
const { SNAKE_ARENA = "", CHROMIUM = "", FIREFOX = "" } = process.env;
assert.ok(SNAKE_ARENA && (CHROMIUM || FIREFOX), "run these tests through .ci/browser");

/** The arena's working directory. */
export const folder = mkdtempSync(join(tmpdir(), "snake-arena-browser-"));
const downloadsPath = join(folder, "downloads");
mkdirSync(downloadsPath);

/** @type {Map<boolean, Browser>} */
const browsers = new Map();
after(async () => {
  for (const browser of browsers.values()) await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Playwright cannot set a page's theme in a stock Firefox, so dark pages get a Firefox of their own.
 * @param {BrowserContextOptions} device
 */
async function browserFor({ colorScheme }) {
  const isDarkFirefox = FIREFOX !== "" && colorScheme === "dark";
  const firefoxUserPrefs = {
    "layout.css.prefers-color-scheme.content-override": isDarkFirefox ? 0 : 1,
    // Back then loads a page again, as it does in Chromium here. Playwright loses track of one that is only woken.
    "browser.sessionhistory.max_total_viewers": 0,
  };
  const launch = () =>
    FIREFOX
      ? firefox.launch({ executablePath: FIREFOX, downloadsPath, channel: "moz-firefox", firefoxUserPrefs })
      : chromium.launch({ executablePath: CHROMIUM, downloadsPath, args: ["--disable-gpu", "--disable-quic"] });
  const browser = browsers.get(isDarkFirefox) ?? (await launch());
  browsers.set(isDarkFirefox, browser);
  return browser;
}

/**
 * What the arena prints: on stdout, or on stderr if it is to refuse.
 * @param {string} command Its arguments, none of which holds a space.
 */
export function arena(command, status = 0) {
  const finished = spawnSync(SNAKE_ARENA, command.split(" "), { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(finished.status, status, `${command}\n${finished.error ?? finished.stderr}`);
  return status === 2 ? finished.stderr : finished.stdout;
}

/**
 * Changes a file that the arena wrote.
 * @param {string} name
 * @param {(text: string) => string} change
 */
export function edit(name, change) {
  writeFileSync(join(folder, name), change(readFileSync(join(folder, name), "utf8")));
}

/**
 * @param {string} choice The arguments of `replay`, which pick one game.
 * @returns {Recorded}
 */
export const recorded = (choice) => JSON.parse(arena(`replay ${choice} --format json`));

/**
 * Opens `html` as a file. Fails if the page logs anything, throws, or asks for anything besides itself.
 * @param {string} html
 * @param {(page: Page) => Promise<void>} drive
 * @param {BrowserContextOptions} device
 */
export function visit(html, drive, device = {}) {
  writeFileSync(join(folder, "page.html"), html);
  return visitFile("page.html", drive, device);
}

/**
 * Like `visit`, for a page that the arena has written. Its links to other files may be followed.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} drive
 * @param {BrowserContextOptions} device
 */
export async function visitFile(name, drive, device = {}) {
  const url = pathToFileURL(join(folder, name));
  const page = await (await browserFor(device)).newPage({ offline: true, ...device });
  /** @type {string[]} */
  const complaints = [];
  page.on("console", (message) => complaints.push(`${message.type()}: ${message.text()}`));
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on("request", (request) => {
    const isFollowedLink = request.isNavigationRequest() && request.url().startsWith(pathToFileURL(folder).href);
    if (!isFollowedLink) complaints.push(`request: ${request.url()}`);
  });
  try {
    await page.goto(url.href);
    assert.deepEqual(complaints, []);
    await drive(page);
    assert.doesNotMatch(await page.locator("main").evaluate((main) => main.getHTML()), /NaN|Infinity|undefined/);
    const widths = await page.locator("html").evaluate(({ scrollWidth, clientWidth }) => [scrollWidth, clientWidth]);
    assert.equal(widths[0], widths[1], "the page is wider than the screen");
    assert.deepEqual(complaints, []);
  } finally {
    await page.close();
  }
}

/**
 * Follows a link to another page, and presses Back.
 * @param {Page} page
 */
export async function leaveAndReturn(page) {
  writeFileSync(join(folder, "elsewhere.html"), '<!doctype html><meta charset="utf-8">');
  await page.goto(pathToFileURL(join(folder, "elsewhere.html")).href);
  await page.goBack();
}

/**
 * The text of the file that a button saves. Playwright hears of no download in Firefox, so this watches the folder.
 * @param {Locator} button
 */
export async function savedBy(button) {
  const before = readdirSync(downloadsPath);
  await button.click();
  for (let tries = 0; tries < 600; tries++) {
    await setTimeout(50);
    const [name, unfinished] = readdirSync(downloadsPath).filter((name) => !before.includes(name));
    const isWhole = name && !unfinished && !/^\.|\.(part|crdownload)$/.test(name);
    const text = isWhole && readFileSync(join(downloadsPath, name), "utf8");
    if (text) return text;
  }
  assert.fail("nothing was saved");
}

/**
 * The number that each board's panel shows.
 * @param {Page} page
 * @param {"score" | "move"} name
 */
export async function shown(page, name) {
  const texts = await page.locator(`.panel .${name}`).allTextContents();
  return texts.map((text) => Number(text.replaceAll(",", "")));
}

/**
 * The tiles that some paths join, in order.
 * @param {Page} page
 * @param {string} selector
 */
export async function drawnTiles(page, selector) {
  const paths = await page.locator(selector).evaluateAll((all) => all.map((path) => path.getAttribute("d")).join(""));
  const tiles = Array.from(paths.matchAll(/[ML](\d+) (\d+)/g), ([, x, y]) => `${x},${y}`);
  return tiles.filter((tile, index) => tile !== tiles[index - 1]);
}

/**
 * The snake after `moves`, tail first, worked out by the rules alone.
 * @param {Recorded} game
 * @param {string} moves
 */
export function snakeAfter({ start, fruits }, moves) {
  let [x, y] = start;
  const body = [`${x},${y}`];
  for (const move of moves) {
    x += Number(move === "R") - Number(move === "L");
    y += Number(move === "D") - Number(move === "U");
    const eats = String(fruits[body.length - 1]) === `${x},${y}`;
    body.push(`${x},${y}`);
    if (!eats) body.shift();
  }
  return body;
}

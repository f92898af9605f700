// The pages of a league: the games that they play back, and the filter on their lists of entries.

/** @import { LeagueData } from "./data.js" */
import { pageData } from "./data.js";
import { byId } from "./dom.js";
import { offerGames } from "./featured.js";

/** Nobody should need to type a name's capitals or accents. */
const simplified = (/** @type {string} */ text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** @param {HTMLInputElement} filter */
function offerFilter(filter) {
  const rows = Array.from(document.querySelectorAll(".listing tbody tr, #not-ranked li"), (row) => ({
    row,
    name: simplified(row.querySelector("bdi")?.textContent ?? ""),
  }));
  filter.oninput = () => {
    const wanted = simplified(filter.value);
    const hidden = rows.map(({ row, name }) => row.toggleAttribute("hidden", !name.includes(wanted)));
    byId("no-match", HTMLElement).hidden = hidden.includes(false);
  };
  filter.autocomplete = "off";
  filter.hidden = false;
}

/** Plays the game over and over, until the reader takes the controls. */
function playUntilTouched() {
  const slider = byId("slider", HTMLInputElement);
  const playIfOver = () => slider.value === slider.max && byId("play", HTMLElement).click();
  const timer = setInterval(playIfOver, 3000);
  for (const kind of ["pointerdown", "focusin"]) {
    byId("playback", HTMLElement).addEventListener(kind, () => clearInterval(timer));
  }
  playIfOver();
}

const { boards } = /** @type {LeagueData} */ (pageData());
if (boards.length > 0) {
  const chooser = byId("size", HTMLSelectElement);
  offerGames(chooser, boards, 0);
  chooser.hidden = boards.length === 1;
  const mayMove = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (mayMove && document.querySelector("[data-autoplay] #player:not([hidden])")) playUntilTouched();
}
if (document.getElementById("filter")) offerFilter(byId("filter", HTMLInputElement));

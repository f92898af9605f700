// The page of `replay` and `watch`.

/** @import { ReplayData } from "./data.js" */
import { pageData } from "./data.js";
import { byId, html } from "./dom.js";
import { clamp, counted, figure } from "./numbers.js";
import { Player } from "./player.js";

function showReplay() {
  const { board, games } = /** @type {ReplayData} */ (pageData());
  const player = new Player(board, document.documentElement);
  const labels = [...new Set(games.flat().map(({ label }) => label))];
  const chooser = byId("game", HTMLSelectElement);
  for (const sides of games) {
    const endings = sides.map(({ outcome, score, line }) =>
      outcome === "won" ? `won in ${counted(line.length, "move")}` : `${outcome} with score ${figure(score)}`,
    );
    chooser.append(html("option", {}, [`Game ${sides[0].number}: ${endings.join(", ")}`]));
  }

  const choose = (/** @type {number} */ index) => {
    chooser.selectedIndex = clamp(index, 0, games.length - 1);
    const sides = games[chooser.selectedIndex].map((game) => ({ game, colour: labels.indexOf(game.label) }));
    player.load(sides, "start");
  };
  chooser.onchange = () => choose(chooser.selectedIndex);
  byId("previous-game", HTMLElement).onclick = () => choose(chooser.selectedIndex - 1);
  byId("next-game", HTMLElement).onclick = () => choose(chooser.selectedIndex + 1);
  byId("chooser", HTMLElement).hidden = games.length === 1;
  choose(0);
}

showReplay();

// The page of `run` and `report`.

/** @import { ReportData, Solver } from "./data.js" */
import { linearScale, logScale } from "./axes.js";
import { pageData } from "./data.js";
import { drawDeaths } from "./deaths.js";
import { byId, html } from "./dom.js";
import { drawLines } from "./lines.js";
import { binned, counted, figure, greatest, percent, sum, times } from "./numbers.js";
import { Player } from "./player.js";
import { drawScores } from "./scores.js";

/** An average over fewer is mostly noise, and is not drawn. A small batch needs only one for every ten games. */
const ENOUGH_MEALS = 30;

/**
 * For each score, the games that reached it. A snake is one tile longer than its score.
 * @param {Solver} solver
 */
function gamesReaching({ games_by_score }) {
  let left = sum(games_by_score);
  return games_by_score.map((ended) => (left -= ended) + ended);
}

/** @param {Solver[]} solvers */
function drawSurvival(solvers) {
  const reaching = solvers.map(gamesReaching);
  const longest = greatest(reaching.map(({ length }) => length));
  const step = Math.ceil(longest / 400);
  const lengths =
    longest === 0 ? [] : times(Math.ceil((longest - 1) / step) + 1, (n) => Math.min(1 + n * step, longest));
  drawLines(byId("survival", HTMLElement), {
    series: reaching.map((games, index) => ({
      label: solvers[index].label,
      // Each line goes one point past its longest snake, to meet the axis.
      values: lengths
        .filter((length) => games.length > 0 && length <= games.length + step)
        .map((length) => (100 * (games[length - 1] ?? 0)) / games[0]),
    })),
    lengths: lengths.map((length) => [length, length]),
    title: "games that got this long (%)",
    scale: (pixels) => linearScale([0, 100], pixels, 25),
    describe: (value) => percent(value ?? 0),
  });
}

/** @param {Solver[]} solvers */
function drawPace(solvers) {
  const longest = greatest(solvers.map(({ moves_by_score }) => moves_by_score.length));
  const size = Math.max(1, Math.ceil(longest / 100));
  const series = solvers.map((solver) => {
    const [games = 0, ...eaters] = gamesReaching(solver);
    const meals = binned(eaters, size).filter((count) => count >= Math.min(ENOUGH_MEALS, games / 10));
    const moves = binned(solver.moves_by_score, size);
    return { label: solver.label, values: meals.map((count, bin) => moves[bin] / count) };
  });
  drawLines(byId("pace", HTMLElement), {
    series,
    lengths: times(Math.ceil(longest / size), (bin) => [bin * size + 1, Math.min((bin + 1) * size, longest)]),
    title: "average moves per fruit (log scale)",
    scale: (pixels) => logScale(greatest(series.flatMap(({ values }) => values)), pixels),
    describe: (value) => (value === undefined ? "–" : figure(value)),
  });
}

/** @param {ReportData} data */
function offerGames({ board, solvers, leader }) {
  const player = new Player(board, byId("playback", HTMLElement));
  const chooser = byId("solver", HTMLSelectElement);
  chooser.append(...solvers.map(({ label }) => html("option", {}, [label])));
  chooser.selectedIndex = leader ?? 0;
  let kind = 0;
  const show = () => {
    const { featured } = solvers[chooser.selectedIndex];
    const tabs = featured.map(({ title, number, score, moves }, index) => {
      const figures = `score ${figure(score)} in ${counted(moves, "move")}`;
      const content = [html("b", {}, [title]), ` game ${number}`, html("small", {}, [figures])];
      const tab = html("button", { type: "button", "aria-pressed": "false" }, content);
      tab.onclick = () => select((kind = index));
      return tab;
    });
    const select = (/** @type {number} */ index) => {
      const { game, command } = featured[index] ?? {};
      tabs.forEach((tab, other) => (tab.ariaPressed = String(other === index)));
      byId("player", HTMLElement).hidden = !game;
      byId("left-out", HTMLElement).hidden = game !== null;
      byId("command", HTMLElement).textContent = command ?? "";
      byId("no-games", HTMLElement).hidden = featured.length > 0;
      if (game) player.load([{ game, colour: chooser.selectedIndex }], "end");
      else player.pause();
    };
    byId("featured", HTMLElement).replaceChildren(...tabs);
    select(kind < featured.length ? kind : 0);
  };
  chooser.onchange = show;
  show();
}

function showReport() {
  const data = /** @type {ReportData} */ (pageData());
  const { board, solvers } = data;
  drawScores(byId("scores", HTMLElement), solvers);
  drawSurvival(solvers);
  drawPace(solvers);
  drawDeaths(byId("deaths", HTMLElement), board, solvers);
  offerGames(data);
}

showReport();

// The page of `run` and `report`.

/** @import { Board, ReportData, Solver, Start } from "./data.js" */
import { linearScale, logScale } from "./axes.js";
import { BoardView } from "./board.js";
import { pageData } from "./data.js";
import { drawDeaths } from "./deaths.js";
import { byId } from "./dom.js";
import { offerGames } from "./featured.js";
import { drawLines } from "./lines.js";
import { binned, figure, greatest, percent, sum, times } from "./numbers.js";
import { offerFiles } from "./saving.js";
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
  offerFiles(byId("survival", HTMLElement), () => [
    ["solver", "length", "games", "percent"],
    ...reaching.flatMap((counts, index) =>
      counts.map((games, score) => [solvers[index].csv_label, score + 1, games, (100 * games) / counts[0]]),
    ),
  ]);
}

/** @param {Solver[]} solvers */
function drawPace(solvers) {
  const longest = greatest(solvers.map(({ moves_by_score }) => moves_by_score.length));
  const size = Math.max(1, Math.ceil(longest / 100));
  const series = solvers.map((solver) => {
    const enough = Math.min(ENOUGH_MEALS, sum(solver.games_by_score) / 10);
    const moves = binned(solver.moves_by_score, size);
    const values = binned(solver.meals_by_score, size).map((meals, bin) =>
      meals >= enough ? moves[bin] / meals : undefined,
    );
    return { label: solver.label, values };
  });
  drawLines(byId("pace", HTMLElement), {
    series,
    lengths: times(Math.ceil(longest / size), (bin) => [bin * size + 1, Math.min((bin + 1) * size, longest)]),
    title: "average moves per fruit (log scale)",
    scale: (pixels) => logScale(greatest(series.flatMap(({ values }) => values.map((value) => value ?? 1))), pixels),
    describe: (value) => (value === undefined ? "–" : figure(value)),
  });
  offerFiles(byId("pace", HTMLElement), () => [
    ["solver", "length", "fruit", "moves_per_fruit"],
    ...solvers.flatMap((solver) => {
      const meals = solver.meals_by_score;
      const rows = solver.moves_by_score.map((moves, score) => [
        solver.csv_label,
        score + 1,
        meals[score],
        moves / meals[score],
      ]);
      // A snake that starts long eats nothing at the lengths before its first.
      return rows.filter((_, score) => meals[score] > 0);
    }),
  ]);
}

/**
 * @param {Board} board
 * @param {Start[]} starts
 */
function drawStarts(board, starts) {
  document.querySelectorAll(".position").forEach((place, index) => {
    const { body, heading, fruit } = starts[index];
    const view = new BoardView(board);
    view.draw({ body, heading, fruit: fruit ?? undefined, fatal: null, marks: null, escape: [], loop: [] });
    view.element.setAttribute("aria-label", `A snake of length ${body.length}`);
    place.append(view.element);
  });
}

function showReport() {
  const { board, solvers, leader, starts } = /** @type {ReportData} */ (pageData());
  drawStarts(board, starts);
  drawScores(byId("scores", HTMLElement), solvers);
  drawSurvival(solvers);
  drawPace(solvers);
  drawDeaths(byId("deaths", HTMLElement), board, solvers);
  const choices = solvers.map(({ label, featured }) => ({ label, board, featured }));
  const showGame = offerGames(byId("solver", HTMLSelectElement), choices, leader ?? 0);
  for (const button of document.querySelectorAll("button")) {
    const { solver, game } = button.dataset;
    if (game === undefined) continue;
    button.onclick = () => {
      showGame(Number(solver), game);
      byId("playback", HTMLElement).scrollIntoView();
      byId("player", HTMLElement).focus({ preventScroll: true });
    };
  }
}

showReport();

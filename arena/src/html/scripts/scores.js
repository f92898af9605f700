// One histogram of scores a solver, below a common axis that stays in sight however many they are.

/** @import { Solver } from "./data.js" */
import { followPointer, linearScale, topAxis } from "./axes.js";
import { drawToWidth, html, svg, tint, wrappable } from "./dom.js";
import { binned, clamp, counted, greatest, percent, span, sum } from "./numbers.js";
import { offerFiles } from "./saving.js";

const MOST_BARS = 128;

/**
 * @param {HTMLElement} container
 * @param {Solver[]} solvers
 */
export function drawScores(container, solvers) {
  const scores = Math.max(1, greatest(solvers.map(({ games_by_score }) => games_by_score.length)));
  const size = Math.ceil(scores / MOST_BARS);
  const lastBar = Math.ceil(scores / size) - 1;
  const height = clamp(240 / solvers.length, 26, 90);

  const axis = svg("svg", { class: "chart", "aria-hidden": "true" });
  const readout = html("p", { class: "readout" }, ["Point at a bar for its count."]);
  container.append(html("header", {}, [readout, axis]));

  const rows = solvers.map(({ label, games_by_score }, index) => {
    const bars = binned(games_by_score, size);
    const tallest = greatest(bars);
    const peak = tallest > 0 ? `tallest bar ${percent((100 * tallest) / sum(bars))} of games` : "no games";
    const caption = html("figcaption", {}, [html("b", {}, wrappable(label)), html("small", {}, [peak])]);
    const chart = svg("svg", { class: "chart", role: "img", "aria-label": `The games of ${label}, by score` });
    container.append(html("figure", { class: "histogram", style: tint(index) }, [caption, chart]));
    return { label, bars, tallest, chart };
  });

  offerFiles(container, () => [
    ["solver", "score", "games"],
    ...solvers.flatMap(({ csv_label, games_by_score }) =>
      games_by_score.map((games, score) => [csv_label, score, games]),
    ),
  ]);

  drawToWidth(container, (width) => {
    const x = linearScale([-0.5, (lastBar + 1) * size - 0.5], [8, width - 14]);
    const pitch = x.place(size) - x.place(0);
    const gap = pitch > 5 ? 1 : 0;
    axis.setAttribute("viewBox", `0 0 ${width} 38`);
    axis.replaceChildren(topAxis(x, 38, "score (length less one)"));

    for (const { label, bars, tallest, chart } of rows) {
      const outlines = bars.map((games, bar) => {
        const rise = Math.max(1.5, (height * games) / tallest);
        return games === 0 ? "" : `M${x.from + bar * pitch + gap / 2} ${height}v${-rise}h${pitch - gap}v${rise}z`;
      });
      chart.setAttribute("viewBox", `0 0 ${width} ${height}`);
      chart.replaceChildren(
        svg("path", { class: "grid", d: x.ticks.map((tick) => `M${x.place(tick)} 0V${height}`).join("") }),
        svg("path", { class: "base", d: `M${x.from} ${height}H${x.to}` }),
        svg("path", { class: "bars", d: outlines.join("") }),
      );
      followPointer(chart, (across) => {
        const bar = clamp(Math.floor((across - x.from) / pitch), 0, lastBar);
        const range = span(bar * size, Math.min(scores, (bar + 1) * size) - 1);
        readout.textContent = `${label} scored ${range} in ${counted(bars[bar] ?? 0, "game")}.`;
      });
    }
  });
}

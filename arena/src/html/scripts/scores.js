// One histogram of scores a solver, above a common axis.

/** @import { Solver } from "./data.js" */
import { followPointer, horizontalAxis, linearScale } from "./axes.js";
import { drawToWidth, html, svg, tint } from "./dom.js";
import { binned, clamp, counted, greatest, percent, span, sum } from "./numbers.js";

const MOST_BARS = 128;
const NAME_HEIGHT = 26;

/**
 * @param {HTMLElement} container
 * @param {Solver[]} solvers
 */
export function drawScores(container, solvers) {
  const scores = Math.max(1, greatest(solvers.map(({ games_by_score }) => games_by_score.length)));
  const size = Math.ceil(scores / MOST_BARS);
  const rows = solvers.map(({ label, games_by_score }) => ({ label, bars: binned(games_by_score, size) }));
  const rowHeight = NAME_HEIGHT + clamp(240 / rows.length, 26, 90);
  const chart = svg("svg", { class: "chart", role: "img", "aria-label": "Each solver's games, by score" });
  const readout = html("p", { class: "readout" }, ["Point at a bar for its count."]);
  container.append(chart, readout);

  drawToWidth(container, (width) => {
    const plot = { top: 0, bottom: rows.length * rowHeight };
    const x = linearScale([-0.5, Math.ceil(scores / size) * size - 0.5], [8, width - 14]);
    const pitch = x.place(size) - x.place(0);
    const gap = pitch > 5 ? 1 : 0;
    const histograms = rows.map(({ label, bars }, row) => {
      const [base, tallest] = [(row + 1) * rowHeight, greatest(bars)];
      const outlines = bars.map((games, bar) => {
        const height = Math.max(1.5, ((rowHeight - NAME_HEIGHT) * games) / tallest);
        return games === 0 ? "" : `M${x.from + bar * pitch + gap / 2} ${base}v${-height}h${pitch - gap}v${height}z`;
      });
      const peak = tallest > 0 ? `tallest bar ${percent((100 * tallest) / sum(bars))} of games` : "no games";
      return svg("g", { class: "histogram", style: tint(row) }, [
        svg("path", { class: "base", d: `M${x.from} ${base}H${x.to}` }),
        svg("path", { class: "bars", d: outlines.join("") }),
        svg("text", { x: x.from, y: base - rowHeight + 20 }, [label, svg("tspan", { dx: 8 }, [peak])]),
      ]);
    });
    chart.setAttribute("viewBox", `0 0 ${width} ${plot.bottom + 40}`);
    chart.replaceChildren(horizontalAxis(x, plot, "score (fruit eaten)"), ...histograms);

    followPointer(chart, (across, down) => {
      const { label, bars } = rows[clamp(Math.floor(down / rowHeight), 0, rows.length - 1)];
      const bar = clamp(Math.floor((across - x.from) / pitch), 0, Math.ceil(scores / size) - 1);
      const range = span(bar * size, Math.min(scores, (bar + 1) * size) - 1);
      readout.textContent = `${label} scored ${range} in ${counted(bars[bar] ?? 0, "game")}.`;
    });
  });
}

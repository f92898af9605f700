// One map a solver of where its head was when it died.

/** @import { Board, Solver } from "./data.js" */
import { followPointer, horizontalAxis, linearScale, roundStep, verticalAxis } from "./axes.js";
import { coordinates } from "./board.js";
import { drawToWidth, html, svg, tint, wrappable } from "./dom.js";
import { clamp, counted, figure, greatest, span, sum, times } from "./numbers.js";
import { offerFiles } from "./saving.js";

/** A longer side is counted in blocks of several tiles, which would be too small to see. */
const MOST_BLOCKS = 32;
const LEAST_MAP_SIDE = 32;
const RAMP_STEPS = 24;

/**
 * @param {HTMLElement} container
 * @param {Board} board
 * @param {Solver[]} solvers
 */
export function drawDeaths(container, board, solvers) {
  const maps = html("div", { class: "maps" });
  container.append(maps);
  const figures = solvers.flatMap(({ label, deaths }, index) => {
    if (deaths.length === 0) return [];
    const total = counted(sum(deaths.map(([, count]) => count)), "death");
    const caption = html("figcaption", {}, [html("b", {}, wrappable(label)), total]);
    return [{ deaths, element: maps.appendChild(html("figure", { style: tint(index) }, [caption])) }];
  });
  for (const { element, deaths } of figures) drawMap(element, board, deaths);

  const spared = solvers.filter(({ deaths, games_by_score }) => deaths.length === 0 && games_by_score.length > 0);
  const sound = spared.filter(({ faults }) => faults === 0).map(({ label }) => label);
  const sentences = spared
    .filter(({ faults }) => faults > 0)
    .map(({ label, faults }) => `${label} has no map, but faulted in ${counted(faults, "game")}.`);
  if (sound.length > 0) sentences.unshift(`Never died: ${sound.join(", ")}.`);
  container.append(...sentences.map((sentence) => html("p", {}, [sentence])));

  offerFiles(container, () => [
    ["solver", "x", "y", "deaths"],
    ...solvers.flatMap(({ csv_label, deaths }) =>
      deaths.map(([tile, count]) => [csv_label, ...coordinates(board, tile), count]),
    ),
  ]);
}

/** The colours of a map, from no deaths to the most. */
function ramp() {
  const steps = times(RAMP_STEPS, (step) =>
    svg("path", { d: `M${step} 0h1v1h-1z`, style: `--share: ${step / (RAMP_STEPS - 1)}` }),
  );
  return svg("svg", { viewBox: `0 0 ${RAMP_STEPS} 1`, preserveAspectRatio: "none", "aria-hidden": "true" }, steps);
}

/**
 * @param {HTMLElement} container
 * @param {Board} board
 * @param {[number, number][]} deaths
 */
function drawMap(container, board, deaths) {
  const [across, down] = [board.width, board.height].map((tiles) => {
    const size = Math.ceil(tiles / MOST_BLOCKS);
    const last = (/** @type {number} */ block) => Math.min(tiles, (block + 1) * size) - 1;
    return { size, blocks: Math.ceil(tiles / size), last };
  });
  const counts = times(down.blocks, () => times(across.blocks, () => 0));
  for (const [tile, count] of deaths) {
    const [x, y] = coordinates(board, tile);
    counts[Math.floor(y / down.size)][Math.floor(x / across.size)] += count;
  }
  const most = greatest(counts.flat());
  const unit = across.size * down.size === 1 ? "a tile" : `per ${across.size}×${down.size} tiles`;
  const chart = svg("svg", { class: "chart", role: "img", "aria-label": `Deaths by place: at most ${most} ${unit}` });
  const readout = html("p", { class: "readout" });
  container.append(chart, html("p", { class: "ramp" }, ["0", ramp(), `${figure(most)} ${unit}`]), readout);

  drawToWidth(container, (width) => {
    const tile = (width - 44) / Math.max(board.width, board.height);
    const side = (/** @type {number} */ tiles) => Math.max(LEAST_MAP_SIDE, tiles * tile);
    const plot = { left: 38, right: 38 + side(board.width), top: 4, bottom: 4 + side(board.height) };
    /** @type {(tiles: number, from: number, to: number) => import("./axes.js").Scale} */
    const scale = (tiles, from, to) => linearScale([-0.5, tiles - 0.5], [from, to], roundStep(tiles, (to - from) / 22));
    const [x, y] = [scale(board.width, plot.left, plot.right), scale(board.height, plot.top, plot.bottom)];
    const blocks = counts.flatMap((line, row) =>
      line.map((count, column) => {
        const [left, top] = [x.place(column * across.size - 0.5), y.place(row * down.size - 0.5)];
        const d = `M${left} ${top}H${x.place(across.last(column) + 0.5)}V${y.place(down.last(row) + 0.5)}H${left}z`;
        return svg("path", { d, style: `--share: ${count === 0 ? 0 : 0.08 + (0.92 * count) / most}` });
      }),
    );
    chart.setAttribute("viewBox", `0 0 ${width} ${plot.bottom + 40}`);
    chart.replaceChildren(
      horizontalAxis(x, plot, "x"),
      verticalAxis(y, plot, "y"),
      svg("g", { class: "heat" }, blocks),
    );

    followPointer(chart, (atX, atY) => {
      const column = clamp(
        Math.floor(((atX - x.from) * board.width) / (x.to - x.from) / across.size),
        0,
        across.blocks - 1,
      );
      const row = clamp(Math.floor(((atY - y.from) * board.height) / (y.to - y.from) / down.size), 0, down.blocks - 1);
      const place = `${span(column * across.size, across.last(column))}, ${span(row * down.size, down.last(row))}`;
      readout.textContent = `(${place}): ${counted(counts[row][column], "death")}`;
    });
  });
}

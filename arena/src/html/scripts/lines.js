// A chart of one line a solver, by the snake's length. Its legend gives the values under the cursor.

/** @import { Scale } from "./axes.js" */
import { followPointer, horizontalAxis, linearScale, verticalAxis } from "./axes.js";
import { drawToWidth, html, svg, tint, wrappable } from "./dom.js";
import { clamp, greatest, span } from "./numbers.js";

/**
 * @typedef {object} LineChart
 * @property {{label: string, values: (number | undefined)[]}[]} series For each of `lengths`, a value if there is one.
 * @property {[number, number][]} lengths The least and the greatest length that each point stands for.
 * @property {string} title Of the vertical axis.
 * @property {(pixels: [number, number]) => Scale} scale
 * @property {(value: number | undefined) => string} describe
 */

// These counts share no factor: the first 20 solvers differ even with no colour at all.
const MARKERS = [
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
  "m-3.6-3.6h7.2v7.2h-7.2z",
  "m0-5l5 9h-10z",
  "m0-5.2l5.2 5.2l-5.2 5.2l-5.2-5.2z",
  "m0 5l5-9h-10z",
];
const DASHES = ["none", "8 4", "2 4", "10 4 2 4"];
const MARKER_SPACING = 150;

/**
 * @param {number} index The solver's place.
 * @param {number[][]} points
 * @param {number[][]} marked
 */
function seriesLine(index, points, marked) {
  const d = points.length > 0 ? `M${points.join("L")}` : "";
  return svg("g", { class: "series", style: tint(index) }, [
    svg("path", { class: "line", d, "stroke-dasharray": DASHES[index % DASHES.length] }),
    svg("path", { class: "marker", d: marked.map((point) => `M${point}${MARKERS[index % MARKERS.length]}`).join("") }),
  ]);
}

/**
 * The points that get a marker: the last, and others staggered by solver, so that lines that coincide all show.
 * @param {number[][]} points
 * @param {number} phase From 0 to 1.
 */
function markedPoints(points, phase) {
  const stretch = (/** @type {number} */ index) =>
    Math.floor((points[index][0] - points[0][0]) / MARKER_SPACING - phase);
  return points.filter((_, index) => index === points.length - 1 || (index > 0 && stretch(index) > stretch(index - 1)));
}

/**
 * @param {HTMLElement} container
 * @param {LineChart} chart
 */
export function drawLines(container, { series, lengths, title, scale, describe }) {
  const label = `${title}, by length. The arrow keys move a cursor, and the legend gives the values under it.`;
  const chart = svg("svg", { class: "chart", tabindex: 0, role: "img", "aria-label": label });
  const cursor = svg("path", { class: "cursor" });
  const heading = html("p", { class: "readout", "aria-live": "polite" }, ["Point at the chart for its values."]);
  const readouts = series.map(() => html("b"));
  const keys = series.map(({ label }, index) => {
    const ends = [1, 39].map((x) => [x, 6]);
    const sample = svg("svg", { width: 40, height: 12 }, [seriesLine(index, ends, [[20, 6]])]);
    const content = [sample, html("span", {}, wrappable(label)), readouts[index]];
    return html("button", { type: "button", "aria-pressed": "false", title: `Pick out ${label}` }, content);
  });
  const longestLabel = greatest(series.map(({ label }) => label.length));
  const legend = html("div", { class: "legend", style: `--longest-label: ${longestLabel}ch` }, keys);
  container.append(html("div", { class: "plot" }, [chart, heading]), legend);

  /** @type {SVGElement[]} */
  let lines = [];
  const dimOthers = () => {
    const picked = keys.map(({ ariaPressed }) => ariaPressed === "true");
    lines.forEach((line, index) => line.classList.toggle("dim", picked.includes(true) && !picked[index]));
  };
  for (const key of keys) {
    key.onclick = () => {
      key.ariaPressed = String(key.ariaPressed !== "true");
      dimOthers();
    };
  }

  drawToWidth(container, (width) => {
    const plot = { left: 48, right: width - 14, top: 10, bottom: clamp(width * 0.55, 220, 300) };
    const x = linearScale([0, Math.max(1, greatest(lengths.flat()))], [plot.left, plot.right]);
    const y = scale([plot.bottom, plot.top]);
    const columns = lengths.map(([least, most]) => x.place((least + most) / 2));
    lines = series.map(({ values }, index) => {
      const points = values.flatMap((value, point) => (value === undefined ? [] : [[columns[point], y.place(value)]]));
      return seriesLine(index, points, markedPoints(points, (index + 0.5) / series.length));
    });
    cursor.removeAttribute("d");
    chart.setAttribute("viewBox", `0 0 ${width} ${plot.bottom + 40}`);
    const axes = [horizontalAxis(x, plot, "length of the snake (tiles)"), verticalAxis(y, plot, title)];
    chart.replaceChildren(...axes, cursor, ...lines);
    dimOthers();

    let current = -1;
    const select = (/** @type {number} */ point) => {
      if (lengths.length === 0) return;
      current = clamp(point, 0, lengths.length - 1);
      cursor.setAttribute("d", `M${columns[current]} ${plot.top}V${plot.bottom}`);
      heading.textContent = `At length ${span(...lengths[current])}:`;
      series.forEach(({ values }, index) => (readouts[index].textContent = describe(values[current])));
    };
    followPointer(chart, (at) => {
      const distances = columns.map((column) => Math.abs(column - at));
      select(distances.indexOf(Math.min(...distances)));
    });
    chart.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      select(current + step);
    };
  });
}

// Scales and labelled axes. Charts are drawn in pixels, so that their text is the same size on any screen.

import { svg } from "./dom.js";
import { figure, times } from "./numbers.js";

/**
 * @typedef {object} Scale
 * @property {(value: number) => number} place
 * @property {number[]} ticks
 * @property {number} from The pixel of the least value.
 * @property {number} to
 */

/**
 * A whole step of 1, 2 or 5 times a power of ten that divides `extent` into at most `count` parts.
 * @param {number} extent
 * @param {number} count
 */
export function roundStep(extent, count) {
  const least = Math.max(1, extent / Math.max(1, count));
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * @param {[number, number]} values
 * @param {[number, number]} pixels
 * @returns {Scale}
 */
export function linearScale([low, high], [from, to], step = roundStep(high - low, Math.abs(to - from) / 44)) {
  const first = Math.ceil(low / step);
  const ticks = times(Math.floor(high / step) - first + 1, (index) => (first + index) * step);
  return { from, to, ticks, place: (value) => from + ((to - from) * (value - low)) / (high - low) };
}

/**
 * From 1 to the first round number that is at least `most`.
 * @param {number} most
 * @param {[number, number]} pixels
 * @returns {Scale}
 */
export function logScale(most, [from, to]) {
  const factors = most > 2000 ? [1] : [1, 2, 5];
  const round = times(20, (power) => factors.map((factor) => factor * 10 ** power)).flat();
  const ticks = round.slice(0, round.findIndex((tick) => tick >= Math.max(2, most)) + 1);
  const top = Math.log(ticks[ticks.length - 1]);
  return { from, to, ticks, place: (value) => from + ((to - from) * Math.log(value)) / top };
}

/**
 * @param {Scale} x
 * @param {{top: number, bottom: number}} plot
 * @param {string} title
 */
export function horizontalAxis(x, { top, bottom }, title) {
  return svg("g", { class: "axis", "text-anchor": "middle" }, [
    svg("path", { d: x.ticks.map((tick) => `M${x.place(tick)} ${top}V${bottom + 4}`).join("") }),
    ...x.ticks.map((tick) => svg("text", { x: x.place(tick), y: bottom + 17 }, [figure(tick)])),
    svg("text", { class: "title", x: (x.from + x.to) / 2, y: bottom + 35 }, [title]),
  ]);
}

/**
 * A horizontal axis for a plot that lies below it.
 * @param {Scale} x
 * @param {number} bottom
 * @param {string} title
 */
export function topAxis(x, bottom, title) {
  return svg("g", { class: "axis", "text-anchor": "middle" }, [
    svg("text", { class: "title", x: (x.from + x.to) / 2, y: bottom - 26 }, [title]),
    ...x.ticks.map((tick) => svg("text", { x: x.place(tick), y: bottom - 9 }, [figure(tick)])),
    svg("path", {
      d: `M${x.from} ${bottom}H${x.to}` + x.ticks.map((tick) => `M${x.place(tick)} ${bottom}v-5`).join(""),
    }),
  ]);
}

/**
 * @param {Scale} y
 * @param {{left: number, right: number}} plot
 * @param {string} title
 */
export function verticalAxis(y, { left, right }, title) {
  const short = new Intl.NumberFormat("en", { notation: "compact" });
  return svg("g", { class: "axis", "text-anchor": "end" }, [
    svg("path", { d: y.ticks.map((tick) => `M${left - 4} ${y.place(tick)}H${right}`).join("") }),
    ...y.ticks.map((tick) => svg("text", { x: left - 7, y: y.place(tick) + 4 }, [short.format(tick)])),
    svg("text", { class: "title", transform: `translate(11 ${(y.from + y.to) / 2}) rotate(-90)` }, [title]),
  ]);
}

/**
 * Calls `point` with the place in `chart` of a mouse or a finger.
 * @param {SVGSVGElement} chart
 * @param {(x: number, y: number) => void} point
 */
export function followPointer(chart, point) {
  chart.onpointermove = chart.onpointerdown = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM()?.inverse());
    point(x, y);
  };
}

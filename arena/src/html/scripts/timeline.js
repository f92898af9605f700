/** @import { Panel } from "./panel.js" */
import { svg, tint } from "./dom.js";
import { greatest, times } from "./numbers.js";

const TIMELINE_SAMPLES = 600;

/**
 * What lies behind the slider: each snake's fruit by move, and a rule where its game was lost.
 * @param {Panel[]} panels
 * @param {number} length
 */
export function timelineChart(panels, length) {
  const top = Math.max(1, greatest(panels.map(({ track }) => track.meals.length)));
  const x = (/** @type {number} */ at) => (100 * at) / Math.max(1, length);
  const curves = panels.map(({ track, colour, turningPoint }) => {
    const samples = Math.min(TIMELINE_SAMPLES, track.length);
    const steps = times(samples, (sample) => {
      const at = Math.round(((sample + 1) * track.length) / samples);
      return `H${x(at)}V${100 - (92 * track.eaten(at)) / top}`;
    });
    const d = `M0 100${steps.join("")}`;
    return svg("g", { style: tint(colour) }, [
      svg("path", { class: "area", d: `${d}V100z` }),
      svg("path", { class: "curve", d }),
      svg("path", { class: "lost", d: turningPoint === null ? "" : `M${x(turningPoint)} 0V100` }),
    ]);
  });
  return svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" }, curves);
}

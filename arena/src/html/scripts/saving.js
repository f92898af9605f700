// Saving a chart as a picture or as its figures.

import { html, svg } from "./dom.js";

/** What a saved shape takes from the page's styles, which the file does not have. */
const COLOURS = ["fill", "stroke"];
const TYPE = ["font-size", "font-weight"];
const LOOKS = ["stroke-width", "stroke-linejoin", "opacity", "paint-order", "shape-rendering", "text-anchor"];
const PICTURE_MARGIN = 12;

/**
 * Adds two buttons to the heading of the section that holds `chart`.
 * @param {HTMLElement} chart Its id names the files.
 * @param {() => (string | number)[][]} rows The CSV, headings first.
 */
export function offerFiles(chart, rows) {
  const section = /** @type {HTMLElement} */ (chart.closest("section"));
  const heading = /** @type {HTMLElement} */ (section.querySelector("h2"));
  /** @type {(format: string, type: string, content: () => string) => HTMLElement} */
  const saver = (format, type, content) => {
    const label = `Save “${heading.textContent}” as ${format}`;
    const button = html("button", { type: "button", "aria-label": label, title: label }, [format]);
    button.onclick = () => {
      const href = URL.createObjectURL(new Blob([content()], { type }));
      html("a", { href, download: `${chart.id}.${format.toLowerCase()}` }).click();
    };
    return button;
  };
  const buttons = [saver("SVG", "image/svg+xml", () => picture(section)), saver("CSV", "text/csv", () => csv(rows()))];
  section.prepend(html("div", { class: "row savers" }, [heading, ...buttons]));
}

/** @param {(string | number)[][]} rows */
function csv(rows) {
  const cell = (/** @type {string} */ text) => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((row) => `${row.map(String).map(cell).join(",")}\n`).join("");
}

/**
 * The drawings and the text of a section as one SVG, each where the page has put it.
 * @param {HTMLElement} section
 */
function picture(section) {
  // The styles of this class make the section light, and hide what only serves a pointer.
  section.classList.add("saving");
  const { x, y, width, height } = section.getBoundingClientRect();
  const drawings = Array.from(section.querySelectorAll("svg"), (drawing) => {
    const { x, y, width, height } = drawing.getBoundingClientRect();
    const copy = styledCopy(drawing);
    for (const [name, value] of Object.entries({ x, y, width, height })) copy.setAttribute(name, String(value));
    copy.setAttribute("overflow", "visible");
    return copy;
  });
  const words = [];
  for (const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    const parent = walker.currentNode.parentElement;
    if (parent?.checkVisibility() && !parent.closest("svg")) words.push(...textLines(walker.currentNode, parent));
  }
  section.classList.remove("saving");

  const frame = { x: x - PICTURE_MARGIN, y, width: width + 2 * PICTURE_MARGIN, height };
  const viewBox = Object.values(frame).join(" ");
  const whole = svg("svg", { viewBox, width: frame.width, height, "font-family": "system-ui, sans-serif" }, [
    svg("rect", { ...frame, fill: "#ffffff" }),
    ...drawings,
    ...words,
  ]);
  return new XMLSerializer().serializeToString(whole);
}

/**
 * A copy of a drawing that has its styles as attributes.
 * @param {Element} element
 * @returns {Element}
 */
function styledCopy(element) {
  const copy = /** @type {Element} */ (element.cloneNode());
  for (const name of ["class", "style", "tabindex", "role", "aria-label"]) copy.removeAttribute(name);
  const style = getComputedStyle(element);
  for (const name of COLOURS) copy.setAttribute(name, plainColour(style.getPropertyValue(name)));
  for (const name of [...TYPE, ...LOOKS]) copy.setAttribute(name, style.getPropertyValue(name));
  const shown = [...element.childNodes].filter((it) => !(it instanceof Element && it.matches(".cursor")));
  copy.append(...shown.map((child) => (child instanceof Element ? styledCopy(child) : child.cloneNode())));
  return copy;
}

/**
 * A text element for each line that the page has made of `node`.
 * @param {Node} node
 * @param {Element} parent
 */
function textLines(node, parent) {
  /** @type {{x: number, y: number, text: string}[]} */
  const lines = [];
  const range = document.createRange();
  for (const { 0: character, index } of (node.textContent ?? "").matchAll(/./gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const { left, top, bottom, width } = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (line && (width === 0 || top < line.y)) line.text += character;
    else lines.push({ x: left, y: top + 0.8 * (bottom - top), text: character });
  }
  const style = getComputedStyle(parent);
  const type = Object.fromEntries(TYPE.map((name) => [name, style.getPropertyValue(name)]));
  const written = lines.filter(({ text }) => text.trim() !== "");
  return written.map(({ x, y, text }) => svg("text", { x, y, fill: plainColour(style.color), ...type }, [text]));
}

/** The pixel that `plainColour` paints. */
const swatch = html("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true });

/**
 * A colour as `#rrggbb`. The page mixes its own in a notation that few drawing programs read.
 * @param {string} colour
 */
function plainColour(colour) {
  if (colour === "none" || !swatch) return colour;
  swatch.fillStyle = colour;
  swatch.fillRect(0, 0, 1, 1);
  const channels = swatch.getImageData(0, 0, 1, 1).data.slice(0, 3);
  return `#${Array.from(channels, (channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

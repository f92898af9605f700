// Building elements. Strings become text nodes, never markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, children = []) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, children = []) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A solver's label, free to wrap after each comma. Labels often differ only in their last option, so none is cut short.
 * @param {string} label
 */
export const wrappable = (label) => label.split(/(?<=,)/).flatMap((part) => [part, html("wbr")]);

/**
 * The element that a template has to provide.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/**
 * Calls `draw` now, and whenever the width of `element` changes.
 * @param {HTMLElement} element
 * @param {(width: number) => void} draw
 */
export function drawToWidth(element, draw) {
  let width = element.clientWidth;
  draw(width);
  const redraw = () => {
    if (element.clientWidth !== width) draw((width = element.clientWidth));
  };
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(element);
}

/** A browser does not scroll to a focused control that lies behind something sticky, since it is on the screen. */
export function keepFocusInSight() {
  const uncover = () => {
    const focused = document.querySelector("main :focus-visible:not(#player)");
    if (!focused) return;
    for (const sticky of focused.closest("section")?.querySelectorAll(".plot, .deck") ?? []) {
      const [control, cover] = [focused, sticky].map((element) => element.getBoundingClientRect());
      const overlaps = control.top < cover.bottom && control.bottom > cover.top && control.right > cover.left;
      if (!overlaps || sticky.contains(focused)) continue;
      scrollBy(0, sticky.matches(".plot") ? control.top - cover.bottom - 4 : control.bottom - cover.top + 4);
    }
  };
  addEventListener("focusin", () => requestAnimationFrame(uncover));
}

/**
 * Gives an element and all within it the colour of the `index`th solver.
 * @param {number} index
 */
export const tint = (index) => `--tint: var(--series-${index % 12})`;

/** @import { Board, Game } from "./data.js" */
import { byId } from "./dom.js";
import { clamp, counted, figure, greatest } from "./numbers.js";
import { Panel } from "./panel.js";
import { timelineChart } from "./timeline.js";
import { firstDifference } from "./track.js";

/** The id of the control that each key presses. @type {Record<string, string | undefined>} */
const KEYS = {
  " ": "play",
  ArrowLeft: "back",
  ArrowRight: "forward",
  F: "previous-fruit",
  f: "next-fruit",
  Home: "start",
  End: "end",
  e: "lost",
  d: "difference",
  m: "marks",
  p: "previous-game",
  n: "next-game",
};

/** Unless told otherwise, a game plays at the lowest speed that ends it in this time. */
const PLAYING_SECONDS = 90;
const USUAL_SPEED = 15;

const button = (/** @type {string} */ id) => byId(id, HTMLButtonElement);

/** Drives player.html: one clock for the games that stand side by side. */
export class Player {
  /** @type {Panel[]} */
  #panels = [];
  #at = 0;
  /** @type {?number} */
  #difference = null;
  /** The pending animation frame, while playing. @type {?number} */
  #frame = null;
  #slider = byId("slider", HTMLInputElement);
  #speed = byId("speed", HTMLSelectElement);
  #marks = byId("marks", HTMLInputElement);

  /**
   * @param {Board} board
   * @param {HTMLElement} keyboard Keys act while the focus is within this.
   */
  constructor(board, keyboard) {
    this.board = board;
    byId("panels", HTMLElement).style.setProperty("--aspect", String(board.width / board.height));
    const targets = {
      start: () => 0,
      "previous-fruit": () => greatest(this.#meals().filter((at) => at < this.#at)),
      back: () => this.#at - 1,
      forward: () => this.#at + 1,
      "next-fruit": () => this.#meals().find((at) => at > this.#at) ?? this.#length,
      end: () => this.#length,
      lost: () => this.#turningPoints().find((at) => at > this.#at) ?? this.#turningPoints()[0],
      difference: () => this.#difference ?? this.#at,
    };
    for (const [id, target] of Object.entries(targets)) button(id).onclick = () => this.#jump(target());
    button("play").onclick = () => (this.#frame === null ? this.play() : this.pause());
    this.#slider.oninput = () => this.#jump(this.#slider.valueAsNumber);
    this.#marks.onchange = () => this.#seek(this.#at);
    keyboard.addEventListener("keydown", (event) => this.#press(event));
    keyboard.addEventListener("click", ({ detail, target }) => {
      // Left with the focus, a button that a pointer pressed would take Space for itself.
      const isPointed = detail > 0 && target instanceof Element && target.closest("button");
      if (isPointed) byId("player", HTMLElement).focus({ preventScroll: true });
    });
  }

  /**
   * Shows the games, paused at their end or their start.
   * @param {{game: Game, colour: number}[]} games
   * @param {"start" | "end"} where
   */
  load(games, where) {
    this.#panels = games.map(({ game, colour }) => new Panel(this.board, game, colour));
    for (const panel of this.#panels) panel.fork.onclick = () => this.#fork(panel);
    byId("panels", HTMLElement).replaceChildren(...this.#panels.map(({ element }) => element));
    this.#difference = firstDifference(this.#panels.map(({ played }) => played));

    button("difference").hidden = this.#difference === null;
    button("lost").hidden = this.#turningPoints().length === 0;
    button("lost").textContent = games.some(({ game }) => game.escape) ? "Last escape" : "The loop";
    byId("marks-switch", HTMLElement).hidden = !games.some(({ game }) => game.marks);
    const speeds = Array.from(this.#speed.options, ({ value }) => Number(value));
    const needed = Math.max(USUAL_SPEED, this.#length / PLAYING_SECONDS);
    this.#speed.value = String(speeds.find((speed) => speed >= needed) ?? greatest(speeds));
    this.#drawTimeline();
    this.#jump(where === "start" ? 0 : this.#length);
  }

  /** Plays up to `end`, from the start if it is there already. */
  play(end = this.#length) {
    this.#jump(this.#at < end ? this.#at : 0);
    let exact = this.#at;
    let before = performance.now();
    const advance = (/** @type {number} */ now) => {
      // A hidden tab gets no frames, and should not leap ahead when it returns.
      exact += (clamp(now - before, 0, 250) / 1000) * Number(this.#speed.value);
      before = now;
      if (exact >= end) return this.#jump(end);
      if (Math.floor(exact) !== this.#at) this.#seek(Math.floor(exact));
      this.#frame = requestAnimationFrame(advance);
    };
    this.#frame = requestAnimationFrame(advance);
    button("play").ariaLabel = "Pause";
  }

  pause() {
    if (this.#frame !== null) cancelAnimationFrame(this.#frame);
    this.#frame = null;
    button("play").ariaLabel = "Play";
  }

  get #length() {
    return greatest(this.#panels.map(({ track }) => track.length));
  }

  #meals() {
    return this.#panels.flatMap(({ track }) => track.meals).sort((a, b) => a - b);
  }

  #turningPoints() {
    return this.#panels.flatMap(({ turningPoint }) => turningPoint ?? []).sort((a, b) => a - b);
  }

  /** @param {number} at */
  #jump(at) {
    this.pause();
    this.#seek(at);
  }

  /** @param {number} at */
  #seek(at) {
    this.#at = this.#slider.valueAsNumber = clamp(at, 0, this.#length);
    byId("clock", HTMLElement).textContent = `${figure(this.#at)} of ${counted(this.#length, "move")}`;
    for (const panel of this.#panels) panel.draw(this.#at, this.#marks.checked);
  }

  #drawTimeline() {
    this.#slider.max = String(this.#length);
    byId("progress", HTMLElement).replaceChildren(timelineChart(this.#panels, this.#length));
  }

  /** @param {Panel} panel */
  #fork(panel) {
    panel.track = panel.isEscaping ? panel.played : (panel.escape ?? panel.played);
    this.#drawTimeline();
    this.#jump(panel.turningPoint ?? 0);
    if (!panel.isEscaping) return;
    this.#speed.value = String(USUAL_SPEED);
    this.play(panel.track.length);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target } = event;
    const isTaken =
      target instanceof Element && target.matches(key === " " ? "select, button, summary, #marks" : "select");
    if (isTaken || event.ctrlKey || event.altKey || event.metaKey) return;
    const control = document.getElementById(KEYS[key] ?? "");
    if (control) {
      if (!control.closest("[hidden]")) control.click();
    } else if (key === "x") {
      const escapable = this.#panels.filter(({ escape }) => escape);
      const current = escapable.find(({ isEscaping, turningPoint }) => isEscaping || turningPoint === this.#at);
      (current ?? escapable[0])?.fork.click();
    } else if (["+", "=", "-"].includes(key)) {
      this.#speed.selectedIndex = clamp(this.#speed.selectedIndex + (key === "-" ? -1 : 1), 0, this.#speed.length - 1);
    } else {
      return;
    }
    event.preventDefault();
  }
}

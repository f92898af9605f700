/** @import { Board, Game } from "./data.js" */
import { boardLayout } from "./board.js";
import { byId, keepFocusInSight } from "./dom.js";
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

/** Until a speed is chosen, a game or an escape plays at the lowest speed that ends it in this time. */
const PLAYING_SECONDS = 90;
const USUAL_SPEED = 15;

const PRESSED_BY_SPACE = "button, summary, #marks";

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
  /** The panel whose turning point or escape was last asked for. @type {?Panel} */
  #selected = null;
  #isSpeedChosen = false;
  #element = byId("player", HTMLElement);
  #slider = byId("slider", HTMLInputElement);
  #speed = byId("speed", HTMLSelectElement);
  #marks = byId("marks", HTMLInputElement);

  /**
   * @param {Board} board
   * @param {HTMLElement} keyboard Keys act while the focus is within this.
   */
  constructor(board, keyboard) {
    this.board = board;
    this.useBoard(board);
    // After Back, a browser would restore the controls without an event, and they would not match what is drawn.
    for (const control of document.querySelectorAll("select, input")) control.setAttribute("autocomplete", "off");
    keepFocusInSight();
    const targets = {
      start: () => 0,
      "previous-fruit": () => greatest(this.#meals().filter((at) => at < this.#at)),
      back: () => this.#at - 1,
      forward: () => this.#at + 1,
      "next-fruit": () => this.#meals().find((at) => at > this.#at) ?? this.#length,
      end: () => this.#length,
      difference: () => this.#difference ?? this.#at,
    };
    for (const [id, target] of Object.entries(targets)) button(id).onclick = () => this.#jump(target());
    button("lost").onclick = () => this.#goToNextTurningPoint();
    button("play").onclick = () => (this.#frame === null ? this.play() : this.pause());
    this.#slider.oninput = () => this.#jump(this.#slider.valueAsNumber);
    this.#speed.onchange = () => (this.#isSpeedChosen = true);
    this.#marks.onchange = () => this.#seek(this.#at);
    keyboard.addEventListener("keydown", (event) => this.#press(event));
    keyboard.addEventListener("click", ({ detail, target }) => {
      // Left with the focus, a control that a pointer pressed would take Space for itself.
      const isPointed = detail > 0 && target instanceof Element && target.closest(PRESSED_BY_SPACE);
      if (isPointed) this.#element.focus({ preventScroll: true });
    });
  }

  /**
   * Makes room for the games that are loaded from now on.
   * @param {Board} board
   */
  useBoard(board) {
    this.board = board;
    const { aspect, strips } = boardLayout(board);
    byId("panels", HTMLElement).style.setProperty("--aspect", String(aspect));
    byId("strips", HTMLElement).hidden = strips.length === 1;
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
    this.#selected = null;
    this.#difference = firstDifference(this.#panels.map(({ played }) => played));

    button("difference").hidden = this.#difference === null;
    button("lost").hidden = this.#lostPanels().length === 0;
    button("lost").textContent = games.some(({ game }) => game.escape) ? "Last escape" : "The loop";
    byId("marks-switch", HTMLElement).hidden = !games.some(({ game }) => game.marks);
    this.#suggestSpeed(this.#length);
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

  /** The panels that have a turning point, the earliest first. */
  #lostPanels() {
    const lost = this.#panels.filter(({ turningPoint }) => turningPoint !== null);
    return lost.sort((a, b) => Number(a.turningPoint) - Number(b.turningPoint));
  }

  /** The selected panel, for as long as the clock is at its turning point or in its escape. */
  get #current() {
    const panel = this.#selected;
    const isInEscape = panel?.isEscaping && this.#at > Number(panel.turningPoint);
    return isInEscape || panel?.turningPoint === this.#at ? panel : null;
  }

  /** Goes from panel to panel rather than by the clock, since playing one escape may run past the next. */
  #goToNextTurningPoint() {
    const lost = this.#lostPanels();
    const current = this.#current;
    const next = current
      ? lost[lost.indexOf(current) + 1]
      : lost.find(({ turningPoint }) => Number(turningPoint) > this.#at);
    this.#selected = next ?? lost[0];
    this.#jump(Number(this.#selected.turningPoint));
  }

  /** @param {number} moves How many are about to be played. */
  #suggestSpeed(moves) {
    if (this.#isSpeedChosen) return;
    const speeds = Array.from(this.#speed.options, ({ value }) => Number(value));
    const needed = Math.max(USUAL_SPEED, moves / PLAYING_SECONDS);
    this.#speed.value = String(speeds.find((speed) => speed >= needed) ?? greatest(speeds));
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
    this.#selected = panel;
    this.#drawTimeline();
    this.#jump(panel.turningPoint ?? 0);
    this.#suggestSpeed(panel.isEscaping ? panel.track.length - this.#at : this.#length);
    if (panel.isEscaping) this.play(panel.track.length);
  }

  /** The panel whose escape the `x` key plays or leaves. */
  #panelToFork() {
    const escapable = this.#panels.filter(({ escape }) => escape);
    return (
      escapable.find((panel) => panel === this.#current) ??
      escapable.find(({ turningPoint }) => turningPoint === this.#at) ??
      escapable.find(({ isEscaping }) => isEscaping) ??
      escapable.at(0)
    );
  }

  /**
   * A drop-down keeps the focus after it is used, so these keys act there too. It still has ↑, ↓ and Enter.
   * @param {KeyboardEvent} event
   */
  #press(event) {
    const { key, target } = event;
    const isTaken = key === " " && target instanceof Element && target.matches(PRESSED_BY_SPACE);
    if (isTaken || this.#element.hidden || event.ctrlKey || event.altKey || event.metaKey) return;
    const control = document.getElementById(KEYS[key] ?? "");
    if (control) {
      if (!control.closest("[hidden]")) control.click();
    } else if (key === "x") {
      this.#panelToFork()?.fork.click();
    } else if (["+", "=", "-"].includes(key)) {
      this.#speed.selectedIndex = clamp(this.#speed.selectedIndex + (key === "-" ? -1 : 1), 0, this.#speed.length - 1);
      this.#isSpeedChosen = true;
    } else {
      return;
    }
    event.preventDefault();
  }
}

/** @import { Board, Game } from "./data.js" */
import { BoardView, coordinates } from "./board.js";
import { html, tint, wrappable } from "./dom.js";
import { MarkStream } from "./marks.js";
import { counted, figure } from "./numbers.js";
import { Track } from "./track.js";

/** A loop is drawn no further than this, which keeps a frame quick. */
const MOST_LOOP_MOVES = 50_000;

/** One solver's game: its board, its figures and how it ended. */
export class Panel {
  #score = html("b", { class: "score" });
  #move = html("b", { class: "move" });
  #state = html("span", { class: "state" });
  #notes = html("ul", { class: "notes" });
  #more = html("p", { class: "more" });
  /** Switches between the game and its escape. */
  fork = html("button", { class: "fork", type: "button" });

  /**
   * @param {Board} board
   * @param {Game} game
   * @param {number} colour
   */
  constructor(board, game, colour) {
    this.game = game;
    this.colour = colour;
    this.played = new Track(board, game);
    this.escape = game.escape && this.played.branch(game.escape);
    /** The line on show. */
    this.track = this.played;
    this.marks = game.marks && new MarkStream(game.marks);
    this.view = new BoardView(board);
    this.fork.hidden = !this.escape;
    this.#notes.hidden = this.#more.hidden = !this.marks?.texts.length && !this.marks?.first;
    this.element = html("article", { class: "panel", style: tint(colour) }, [
      html("header", {}, [html("h3", {}, wrappable(game.label)), this.#state]),
      this.view.element,
      html("div", { class: "details" }, [
        html("p", { class: "figures" }, [
          html("span", {}, ["score ", this.#score]),
          html("span", {}, ["moves ", this.#move]),
        ]),
        html("p", { class: "sentence" }, [game.sentence]),
        this.fork,
        this.#notes,
        this.#more,
      ]),
    ]);
  }

  get isEscaping() {
    return this.track === this.escape;
  }

  /** Where the game was lost: its last escape, or the start of its loop. */
  get turningPoint() {
    return this.game.escape?.at ?? this.game.stall_loop?.start ?? null;
  }

  /**
   * @param {number} position May lie past the end of this game, in a longer one beside it.
   * @param {boolean} withMarks
   */
  draw(position, withMarks) {
    const { game, track } = this;
    const at = Math.min(position, track.length);
    const hasForked = this.isEscaping && at >= (game.escape?.at ?? 0);
    const isOver = at === track.length && !this.isEscaping;
    const marks = withMarks && !hasForked ? (this.marks?.marks(at) ?? null) : null;
    this.view.draw({
      body: track.body(at),
      heading: track.heading(at),
      fruit: track.fruit(at),
      fatal: isOver ? game.fatal : null,
      marks,
      escape: this.escape && (hasForked || at === game.escape?.at) ? this.escape.trail(at, this.escape.length) : [],
      loop: this.#loop(at),
    });

    const score = figure(track.score(at));
    this.view.element.setAttribute("aria-label", `${game.label} after ${counted(at, "move")}, score ${score}`);
    this.#score.textContent = score;
    this.#move.textContent = figure(at);
    this.#state.textContent = this.#state.dataset.state = hasForked ? "escape" : isOver ? game.outcome : "";
    this.fork.textContent = this.isEscaping ? "Back to the game" : "Play the escape";
    const notes = (marks?.notes ?? []).map(
      ({ tile, text }) => `(${coordinates(track.board, tile).join(", ")}) ${text}`,
    );
    if (withMarks && this.marks && at < this.marks.first)
      notes.push(`Marks were kept from move ${figure(this.marks.first)} on.`);
    this.#notes.replaceChildren(...notes.map((note) => html("li", {}, [note])));
    const isCut = notes.length > 0 && this.#notes.scrollHeight > this.#notes.clientHeight;
    this.#more.textContent = isCut ? `Scroll for more: ${counted(notes.length, "note")}` : "";
  }

  /** @param {number} at */
  #loop(at) {
    const loop = this.game.stall_loop;
    if (!loop || at < loop.start) return [];
    return this.played.trail(loop.start, Math.min(loop.end, loop.start + MOST_LOOP_MOVES));
  }
}

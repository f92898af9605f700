// The "Games to play back" of a report or of a league's entry.

/** @import { GameChoice } from "./data.js" */
import { byId, html } from "./dom.js";
import { counted, figure } from "./numbers.js";
import { Player } from "./player.js";

/**
 * @param {HTMLSelectElement} chooser Gets an option for each choice.
 * @param {GameChoice[]} choices
 * @param {number} first The choice to show at first.
 * @returns {(choice: number, number: string) => void} Shows the game of that number.
 */
export function offerGames(chooser, choices, first) {
  const player = new Player(choices[first].board, byId("playback", HTMLElement));
  chooser.append(...choices.map(({ label }) => html("option", {}, [label])));
  chooser.selectedIndex = first;
  let kind = 0;
  const show = () => {
    const { board, featured } = choices[chooser.selectedIndex];
    player.useBoard(board);
    const tabs = featured.map(({ title, number, score, moves }, index) => {
      const figures = `score ${figure(score)} in ${counted(moves, "move")}`;
      const content = [html("b", {}, [title]), ` game ${number}`, html("small", {}, [figures])];
      const tab = html("button", { type: "button", "aria-pressed": "false" }, content);
      tab.onclick = () => select((kind = index));
      return tab;
    });
    const select = (/** @type {number} */ index) => {
      const { game, command } = featured[index] ?? {};
      tabs.forEach((tab, other) => (tab.ariaPressed = String(other === index)));
      byId("player", HTMLElement).hidden = !game;
      byId("left-out", HTMLElement).hidden = game !== null;
      byId("command", HTMLElement).textContent = command ?? "";
      byId("no-games", HTMLElement).hidden = featured.length > 0;
      if (game) player.load([{ game, colour: chooser.selectedIndex }], "end");
      else player.pause();
    };
    byId("featured", HTMLElement).replaceChildren(...tabs);
    select(kind < featured.length ? kind : 0);
  };
  chooser.onchange = show;
  show();
  return (choice, number) => {
    chooser.selectedIndex = choice;
    kind = choices[choice].featured.findIndex((game) => game.number === number);
    show();
  };
}

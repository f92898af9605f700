// What the arena writes into a page. A tile is `y * width + x`, and a direction is 0 to 3, clockwise from up.

/** @typedef {{width: number, height: number}} Board */

/**
 * @typedef {object} Line
 * @property {number} length The number of moves.
 * @property {string} moves Base64, at two bits a move, the first in the lowest bits.
 * @property {number[]} fruits Each fruit that the line meets.
 */

/** @typedef {{first: number, stream: string, texts: string[]}} EncodedMarks */

/**
 * @typedef {object} Game
 * @property {string} label
 * @property {string} number In decimal, as it may exceed the safe integers.
 * @property {string} outcome
 * @property {string} sentence How it ended, in words.
 * @property {number} score
 * @property {number} start The head's first tile.
 * @property {number[]} behind The rest of the first snake, tail first.
 * @property {number} heading
 * @property {Line} line
 * @property {?number} fatal
 * @property {?{at: number, line: Line}} escape
 * @property {?{start: number, end: number}} stall_loop
 * @property {?EncodedMarks} marks
 */

/**
 * @typedef {object} Featured
 * @property {string} title
 * @property {string} number
 * @property {number} score
 * @property {number} moves
 * @property {?Game} game Null if it was too long to include.
 * @property {string} command Replays it from a results file.
 */

/**
 * @typedef {object} Solver
 * @property {string} label
 * @property {string} csv_label The label, made safe for a spreadsheet.
 * @property {number} faults
 * @property {number[]} games_by_score
 * @property {number[]} moves_by_score Over all games, the moves from reaching that score to the next fruit.
 * @property {number[]} meals_by_score
 * @property {[number, number][]} deaths The head's tile, and how many games died there.
 * @property {Featured[]} featured
 */

/** @typedef {{label: string, board: Board, featured: Featured[]}} GameChoice */

/** @typedef {{body: number[], heading: number, fruit: ?number}} Start */
/** @typedef {{boards: GameChoice[]}} LeagueData */
/** @typedef {{board: Board, games: Game[][]}} ReplayData */
/** @typedef {{board: Board, solvers: Solver[], leader: ?number, starts: Start[]}} ReportData */

/** @returns {unknown} */
export function pageData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}

/** @param {string} base64 */
export function decodeBytes(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

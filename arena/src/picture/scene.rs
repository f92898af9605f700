//! Games side by side on one clock, as shapes.
//!
//! A [`Scene`] has a [`Panel`] for each solver, whose [`Grid`] draws the board as `html/scripts/board.js` does.

use std::borrow::Cow;
use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use arena_analysis::{Timeline, Trace, TurnMarks};
use arena_game::Outcome;
use arena_results::text;
use solver_api::{Board, Direction, Mark, Tile};

use super::shapes::{
    ALARM, Anchor, CARD, CHARACTER_WIDTH, Colour, FAINT, FRUIT, INK, LEAF, LINE_HEIGHT, Point, RULE, Rectangle, Shape,
    Text, WELL,
};
use crate::report::numbers::{board_name, grouped};

const MOST_BOARDS: usize = 24;
const MARGIN: f32 = 16.0;
const COLUMN_GAP: f32 = 32.0;
/// Boards go on in another row where a picture would be wider than this.
const WIDEST_ROW: f32 = 1200.0;
/// The score and the moves of any game fit in this width.
const NARROWEST_PANEL: f32 = 28.0 * CHARACTER_WIDTH;
const MOST_LABEL_LINES: usize = 4;
const NOTE_LINES: usize = 2;
/// A label leaves room for the longest outcome, `stalled`, and a space.
const OUTCOME_CHARACTERS: usize = 8;

/// Puts printable text into the characters that a format can show.
pub(super) type Spelling = fn(&str) -> String;

pub(super) struct Scene<'a> {
    pub size: Point,
    panels: Vec<Panel<'a>>,
    panel_width: f32,
    caption: Vec<String>,
    spelling: Spelling,
}

/// One solver's label, board and figures.
struct Panel<'a> {
    trace: &'a Trace,
    timeline: Timeline,
    tint: Colour,
    label: Vec<String>,
    left: f32,
    grid: Grid,
}

impl<'a> Scene<'a> {
    /// The traces are of one game.
    pub fn new(traces: &'a [Trace], spelling: Spelling) -> Result<Self> {
        let Trace { rules, record, .. } = traces.first().context("there is no game to show")?;
        let count = traces.len();
        ensure!(count <= MOST_BOARDS, "a picture holds at most {MOST_BOARDS} solvers, and these are {count}");
        let grid = Grid::new(rules.board, if count == 1 { 400.0 } else { 300.0 });
        let [board_width, board_height] = grid.outer_size();
        let panel_width = board_width.max(NARROWEST_PANEL);

        let room = characters(panel_width) - OUTCOME_CHARACTERS;
        let label = |trace: &Trace| wrap(&spelling(&text::isolated(&trace.label)), room, MOST_LABEL_LINES);
        let above = traces.iter().map(|trace| label(trace).len()).max().unwrap_or(1) as f32 * LINE_HEIGHT + 4.0;
        let has_notes = traces.iter().flat_map(|it| it.marks.iter()).any(|(_, turn)| turn.notes().next().is_some());
        let below = (1 + if has_notes { NOTE_LINES } else { 0 }) as f32 * LINE_HEIGHT + 4.0;

        let pitch = [panel_width + COLUMN_GAP, above + board_height + below + MARGIN];
        let rows = count.div_ceil(((WIDEST_ROW / pitch[0]) as usize).max(1));
        let columns = count.div_ceil(rows);
        let panels = traces.iter().enumerate().map(|(place, trace)| {
            let left = MARGIN + (place % columns) as f32 * pitch[0];
            let top = MARGIN + (place / columns) as f32 * pitch[1];
            let grid = Grid { centre: [left + panel_width / 2.0, top + above + board_height / 2.0], ..grid };
            Panel { trace, timeline: trace.timeline(), tint: Colour::of_solver(place), label: label(trace), left, grid }
        });

        let width = 2.0 * MARGIN + columns as f32 * pitch[0] - COLUMN_GAP;
        let others = rules.unusual().listed(", ");
        let caption = format!("{}, seed {}, game {}{others}", board_name(rules.board), rules.seed, record.game);
        let caption = wrap(&spelling(&text::printable(&caption)), characters(width - 2.0 * MARGIN), usize::MAX);
        let height = MARGIN + rows as f32 * pitch[1] + caption.len() as f32 * LINE_HEIGHT;
        Ok(Self { size: [width, height], panels: panels.collect(), panel_width, caption, spelling })
    }

    /// The moves of the longest game.
    pub fn length(&self) -> u64 {
        self.panels.iter().map(|panel| panel.trace.record.moves.len()).max().unwrap_or(0)
    }

    /// What is the same in every position.
    pub fn backdrop(&self) -> Vec<Shape> {
        let whole = Rectangle { centre: self.size.map(|side| side / 2.0), size: self.size, radius: 0.0 };
        let mut shapes = vec![Shape::Rectangle(whole, CARD)];
        for Panel { label, left, grid, .. } in &self.panels {
            shapes.extend(grid.empty_board());
            let lines = (0..).zip(label.iter().rev());
            shapes.extend(lines.map(|(line, text)| bold(text, [*left, grid.line_above(line)], Anchor::Start, INK)));
        }
        let lines = (1u8..).zip(self.caption.iter().rev());
        shapes.extend(lines.map(|(line, text)| {
            plain(text, [MARGIN, self.size[1] - f32::from(line) * LINE_HEIGHT], Anchor::Start, FAINT)
        }));
        shapes
    }

    /// What goes on the backdrop after `made` moves. A game that is over stays at its end. Only a position that stands
    /// still shows an escape or a loop, since a moving one would only flash it.
    pub fn position(&self, made: u64, is_still: bool) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for panel in &self.panels {
            let made = made.min(panel.trace.record.moves.len());
            let score = panel.draw_board(made, is_still, &mut shapes);
            self.draw_words(panel, made, score, &mut shapes);
        }
        shapes
    }

    fn draw_words(&self, &Panel { trace, left, grid, .. }: &Panel, made: u64, score: usize, shapes: &mut Vec<Shape>) {
        let right = left + self.panel_width;
        shapes.push(plain(&format!("score {}", grouped(score as u64)), [left, grid.line_below(0)], Anchor::Start, INK));
        shapes.push(plain(&format!("moves {}", grouped(made)), [right, grid.line_below(0)], Anchor::End, INK));
        if made == trace.record.moves.len() {
            let outcome = trace.record.outcome;
            let colour = if matches!(outcome, Outcome::Died(_) | Outcome::Fault(_)) { ALARM } else { INK };
            shapes.push(bold(outcome.name(), [right, grid.line_above(0)], Anchor::End, colour));
        }
        let notes = trace.marks.at(made).into_iter().flat_map(TurnMarks::notes);
        let notes: Vec<_> = notes.map(|(tile, note)| format!("{tile} {}", text::printable(note))).collect();
        let lines = wrap(&(self.spelling)(&notes.join("; ")), characters(self.panel_width), NOTE_LINES);
        let lines = (1..).zip(lines).filter(|(_, text)| !text.is_empty());
        shapes.extend(lines.map(|(line, text)| plain(&text, [left, grid.line_below(line)], Anchor::Start, FAINT)));
    }
}

impl Panel<'_> {
    /// Returns the score.
    fn draw_board(&self, made: u64, is_still: bool, shapes: &mut Vec<Shape>) -> usize {
        let Self { trace, tint, grid, .. } = *self;
        let game = self.timeline.at(made);
        let view = game.position().view();
        let head = view.head();
        let marks = trace.marks.at(made);
        let tile_marks = marks.map_or(&[][..], |marks| &marks.others);

        shapes.extend(grid.rings(tile_marks, tint));
        let cycle = marks.map(TurnMarks::closed_cycle).unwrap_or_default();
        shapes.push(grid.path(&cycle, &[[0.0, 1.0]], 0.05, WELL.towards(FAINT, 0.75)));
        shapes.extend(grid.snake(view.body(), tint));
        let route = marks.map(|marks| marks.route_from(head)).unwrap_or_default();
        shapes.push(grid.path(&route, &[[1.0 / 3.0; 2], [2.0 / 3.0; 2], [1.0; 2]], 0.16, INK));
        if view.body().len() < grid.board.area() {
            shapes.push(grid.figure(view.fruit(), Direction::Up, &[[[0.0, 0.05]; 2]], 0.62, FRUIT));
            shapes.push(grid.figure(view.fruit(), Direction::Up, &[[[0.07, -0.28], [0.17, -0.37]]], 0.14, LEAF));
        }
        if is_still {
            shapes.push(grid.path(&self.explanation(made), &[[0.0, 0.15], [0.33, 0.48], [0.67, 0.82]], 0.09, INK));
        }

        let eyes = |ahead: f32| [-0.17, 0.17].map(|across| [[across, -ahead]; 2]);
        shapes.push(grid.figure(head, view.heading(), &[[[0.0; 2]; 2]], 0.86, tint));
        shapes.push(grid.figure(head, view.heading(), &eyes(0.1), 0.25, CARD));
        shapes.push(grid.figure(head, view.heading(), &eyes(0.14), 0.13, INK));
        if let Some(fatal) = trace.record.fatal.filter(|_| made == trace.record.moves.len()) {
            let cross = [-0.17, 0.17].map(|across| [[across, -0.78], [-across, -0.44]]);
            shapes.extend([(0.22, CARD), (0.12, ALARM)].map(|(width, it)| grid.figure(head, fatal, &cross, width, it)));
        }
        shapes.extend(tile_marks.iter().filter_map(|(tile, mark)| grid.caption(*tile, mark)));
        game.position().score()
    }

    /// The tiles of the escape that starts after `made` moves, or of the loop that the snake is in.
    fn explanation(&self, made: u64) -> Vec<Tile> {
        let (start, moves) = match self.trace {
            Trace { escape: Some(escape), .. } if made == escape.at => (made, escape.moves.clone()),
            Trace { stall_loop: Some(lap), record, .. } if made >= lap.start => {
                (lap.start, lap.clone().filter_map(|index| record.moves.get(index)).collect())
            }
            _ => return Vec::new(),
        };
        let mut tiles = vec![self.timeline.at(start).position().view().head()];
        moves.into_iter().for_each(|direction| tiles.push(tiles[tiles.len() - 1].step(direction)));
        tiles
    }
}

fn plain(text: &str, at: Point, anchor: Anchor, colour: Colour) -> Shape {
    Shape::Text(Text { text: text.into(), at, anchor, scale: 1.0, is_bold: false, colour })
}

fn bold(text: &str, at: Point, anchor: Anchor, colour: Colour) -> Shape {
    Shape::Text(Text { text: text.into(), at, anchor, scale: 1.0, is_bold: true, colour })
}

fn characters(width: f32) -> usize {
    (width / CHARACTER_WIDTH) as usize
}

/// At most `most` lines of at most `room` characters. Three dots end the last if the text goes on.
fn wrap(text: &str, room: usize, most: usize) -> Vec<String> {
    let mut lines: Vec<_> = textwrap::wrap(text, room).into_iter().map(Cow::into_owned).collect();
    if lines.len() > most {
        lines.truncate(most);
        lines[most - 1] = textwrap::wrap(&lines[most - 1], room - 3)[0].to_string() + "...";
    }
    lines
}

const LONGEST_SIDE: f32 = 960.0;
/// This is half as many as a page has. Each border between shades moves in every frame, and makes a GIF larger.
const BODY_SHADES: usize = 12;
const RING_SHADES: u64 = 4;

/// Where a board's tiles lie. A tile is an even number of pixels wide, so that straight edges can be sharp.
#[derive(Clone, Copy)]
struct Grid {
    board: Board,
    centre: Point,
    tile: f32,
}

impl Grid {
    /// A square board is about `side` pixels wide, and another has as large an area, unless it is very long.
    fn new(board: Board, side: f32) -> Self {
        let longest = board.width().max(board.height()) as f32;
        let tile = (side / (board.area() as f32).sqrt()).min(LONGEST_SIDE / longest);
        Self { board, centre: [0.0; 2], tile: even(tile).clamp(4.0, 64.0) }
    }

    fn floor_size(self) -> Point {
        [self.board.width(), self.board.height()].map(|tiles| tiles as f32 * self.tile)
    }

    fn wall(self) -> f32 {
        (0.3 * self.tile).round().max(3.0)
    }

    fn outer_size(self) -> Point {
        self.floor_size().map(|side| side + 2.0 * self.wall())
    }

    /// The height of a line of text, counting from 0 next to the board.
    fn line_above(self, line: u8) -> f32 {
        self.centre[1] - self.outer_size()[1] / 2.0 - 4.0 - (f32::from(line) + 0.5) * LINE_HEIGHT
    }

    fn line_below(self, line: u8) -> f32 {
        2.0 * self.centre[1] - self.line_above(line)
    }

    /// The point that lies `offset` tiles from the centre of `tile`.
    fn point(self, tile: Tile, offset: Point) -> Point {
        let (place, floor) = ([tile.x, tile.y], self.floor_size());
        [0, 1].map(|axis| self.centre[axis] - floor[axis] / 2.0 + (place[axis] as f32 + 0.5 + offset[axis]) * self.tile)
    }

    fn empty_board(self) -> Vec<Shape> {
        let [x, y] = self.centre;
        let [width, height] = self.floor_size();
        let rectangle = |centre, size, radius, colour| Shape::Rectangle(Rectangle { centre, size, radius }, colour);
        let mut shapes = vec![
            rectangle([x, y], self.outer_size(), self.wall(), RULE),
            rectangle([x, y], [width, height], 0.1 * self.tile, WELL),
        ];
        // Lines between smaller tiles would hide the floor.
        if self.tile >= 10.0 {
            let corner = |n| self.point(Tile::new(n, n), [-0.5; 2]).map(|edge| edge + 0.5);
            shapes.extend((1..self.board.width()).map(|n| rectangle([corner(n)[0], y], [1.0, height], 0.0, RULE)));
            shapes.extend((1..self.board.height()).map(|n| rectangle([x, corner(n)[1]], [width, 1.0], 0.0, RULE)));
        }
        shapes
    }

    /// Strokes along each step between neighbouring `tiles`. `dashes` gives their ends, as shares of a step.
    fn path(self, tiles: &[Tile], dashes: &[[f32; 2]], width: f32, colour: Colour) -> Shape {
        let steps = tiles.windows(2).map(|step| (step[0], step[1]));
        let mut seen = BTreeSet::new();
        let steps = steps.filter(|&(from, to)| from.distance(to) == 1 && seen.insert((from, to)));
        let ends = steps.flat_map(|(from, to)| {
            let along = move |share| self.point(from, [to.x - from.x, to.y - from.y].map(|it| it as f32 * share));
            dashes.iter().map(move |dash| dash.map(along))
        });
        let width = width * self.tile;
        Shape::Strokes { ends: ends.collect(), width: if width < 2.0 { width.max(1.0) } else { even(width) }, colour }
    }

    /// Strokes about the centre of `tile`, given in tiles, and turned so that their top points to `facing`.
    fn figure(self, tile: Tile, facing: Direction, strokes: &[[Point; 2]], width: f32, colour: Colour) -> Shape {
        let turned = |point: Point| (0..facing as u8).fold(point, |[x, y], _| [-y, x]);
        let ends = strokes.iter().map(|ends| ends.map(|end| self.point(tile, turned(end))));
        Shape::Strokes { ends: ends.collect(), width: width * self.tile, colour }
    }

    /// The body deepens in colour from tail to head, so that it can be followed on a full board.
    fn snake(self, head_first: &[Tile], tint: Colour) -> impl Iterator<Item = Shape> {
        let stretch = head_first.len().div_ceil(BODY_SHADES);
        let count = (head_first.len() - 1).div_ceil(stretch);
        (0..count).rev().map(move |piece| {
            let tiles = &head_first[piece * stretch..head_first.len().min((piece + 1) * stretch + 1)];
            self.path(tiles, &[[0.0, 1.0]], 0.66, tint.towards(WELL, 0.58 * piece as f32 / count as f32))
        })
    }

    fn rings(self, marks: &[(Tile, Mark)], tint: Colour) -> impl Iterator<Item = Shape> {
        let rings = marks.iter().filter_map(|(tile, mark)| match mark {
            Mark::Ring(steps) => Some((*tile, u64::from(*steps))),
            _ => None,
        });
        let farthest = rings.clone().map(|(_, steps)| steps).max().unwrap_or(0);
        rings.map(move |(tile, steps)| {
            let fading = (steps * RING_SHADES / (farthest + 1)) as f32 / RING_SHADES as f32;
            let square = Rectangle { centre: self.point(tile, [0.0; 2]), size: [self.tile - 2.0; 2], radius: 0.0 };
            Shape::Rectangle(square, WELL.towards(tint, 0.24 * (1.0 - 0.8 * fading)))
        })
    }

    /// A number, or the flag of a note.
    fn caption(self, tile: Tile, mark: &Mark) -> Option<Shape> {
        match mark {
            Mark::Number(number) => {
                let text = number.to_string();
                let scale = self.tile * (0.6 / LINE_HEIGHT).min(0.9 / (text.len() as f32 * CHARACTER_WIDTH));
                let at = self.point(tile, [0.0; 2]);
                Some(Shape::Text(Text { text, at, anchor: Anchor::Middle, scale, is_bold: false, colour: INK }))
            }
            Mark::Note(_) => {
                let [left, corner, below] = [[0.28, -0.44], [0.44, -0.44], [0.44, -0.28]];
                Some(self.figure(tile, Direction::Up, &[[left, corner], [corner, below], [below, left]], 0.12, INK))
            }
            _ => None,
        }
    }
}

fn even(pixels: f32) -> f32 {
    2.0 * (pixels / 2.0).round()
}

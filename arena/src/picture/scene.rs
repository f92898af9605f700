//! Games side by side on one clock, as shapes.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use arena_analysis::{Timeline, Trace, TurnMarks};
use arena_game::Outcome;
use arena_results::text;
use solver_api::{Direction, Mark, Tile};

use super::colours::{ALARM, CARD, Colour, FAINT, FRUIT, INK, LEAF, WELL};
use super::grid::Grid;
use super::shapes::{Anchor, CHARACTER_WIDTH, LINE_HEIGHT, Point, Rectangle, Shape, Text};
use crate::report::numbers::grouped;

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
        let has_notes = traces.iter().flat_map(|it| it.marks.iter()).any(|(_, turn)| notes(turn).next().is_some());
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
        let (board, others) = (rules.board, rules.unusual().listed(", "));
        let caption =
            format!("{}×{}, seed {}, game {}{others}", board.width(), board.height(), rules.seed, record.game);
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
        let notes = trace.marks.at(made).into_iter().flat_map(notes);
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
        let cycle = marks.map_or(&[][..], |marks| &marks.cycle);
        let cycle: Vec<_> = cycle.iter().chain(cycle.first()).copied().collect();
        shapes.push(grid.path(&cycle, &[[0.0, 1.0]], 0.05, WELL.towards(FAINT, 0.75)));
        shapes.extend(grid.snake(view.body(), tint));
        let route = tile_marks.iter().filter(|(_, mark)| *mark == Mark::Route).map(|&(tile, _)| tile);
        let route: Vec<_> = [head].into_iter().chain(route).collect();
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

fn notes(turn: &TurnMarks) -> impl Iterator<Item = (Tile, &str)> {
    turn.others.iter().filter_map(|(tile, mark)| match mark {
        Mark::Note(note) => Some((*tile, note.as_str())),
        _ => None,
    })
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

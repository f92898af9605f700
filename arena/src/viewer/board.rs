//! A position, drawn with its marks.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect, Size};
use ratatui::style::{Color, Style};
use solver_api::{Board, Direction, Mark, Tile};

use super::dense;
use super::scene::{FAINT, FRUIT, LINE, RINGS, ROUTE, Scene, body_colour};

/// The room that a tile gets. A character is about twice as high as it is wide, so each is near a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    /// Four columns and two rows.
    Large,
    /// Two columns.
    Normal,
    /// Half a character.
    Halves,
    /// One of a character's eight Braille dots.
    Dots,
}

impl Scale {
    pub const LARGEST_FIRST: [Self; 4] = [Self::Large, Self::Normal, Self::Halves, Self::Dots];

    pub fn size(self, board: Board) -> Size {
        let (width, height) = (board.width() as u16, board.height() as u16);
        match self {
            Self::Large => Size::new(4 * width, 2 * height - 1),
            Self::Normal => Size::new(2 * width + 1, height),
            Self::Halves => Size::new(width, height.div_ceil(2)),
            Self::Dots => Size::new(width.div_ceil(2), height.div_ceil(4)),
        }
    }

    /// `area` has this scale's [`size`](Self::size).
    pub fn draw(self, scene: &Scene, area: Rect, buffer: &mut Buffer, has_colour: bool) {
        match self {
            Self::Large => Grid { buffer, area, zoom: 2 }.draw(scene),
            Self::Normal => Grid { buffer, area, zoom: 1 }.draw(scene),
            Self::Halves => dense::halves(scene, area, buffer, has_colour),
            Self::Dots => dense::dots(scene, area, buffer, has_colour),
        }
    }
}

/// Upright, level, and the corners that open up and right, right and down, down and left, left and up.
type Stroke = [&'static str; 6];

const SOLID: Stroke = ["██"; 6];
const HEAVY: Stroke = ["┃", "━", "┗", "┏", "┓", "┛"];
const DOUBLE: Stroke = ["║", "═", "╚", "╔", "╗", "╝"];
const LIGHT: Stroke = ["│", "─", "└", "┌", "┐", "┘"];
const DASHED: Stroke = ["╎", "╌", "╰", "╭", "╮", "╯"];

/// The two scales that have room for a symbol on each tile and a link to the next.
struct Grid<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    zoom: u16,
}

impl Grid<'_> {
    fn draw(mut self, scene: &Scene) {
        let view = scene.game.position().view();
        let is_large = self.zoom > 1;
        for tile in view.board().tiles() {
            self.put(tile, "·", FAINT);
        }
        for (tile, mark) in scene.tile_marks() {
            if let Mark::Ring(steps) = *mark {
                let digits = steps % if is_large { 100 } else { 10 };
                self.put(*tile, &digits.to_string(), Color::Indexed(RINGS[steps as usize % RINGS.len()]));
            }
        }
        if let Some(marks) = scene.marks {
            let cycle: Vec<_> = marks.cycle.iter().chain(marks.cycle.first()).copied().collect();
            self.path(&cycle, DASHED, |_| FAINT);
        }
        self.path(&scene.route_tiles(), LIGHT, |_| ROUTE);
        self.path(&scene.line_tiles(), DOUBLE, |_| LINE);
        let body = view.body();
        self.path(body, if is_large { SOLID } else { HEAVY }, |index| body_colour(index, body.len()));
        self.annotate(scene);

        if let Some(fruit) = scene.game.position().fruit() {
            self.put(fruit, if is_large { "▓▓" } else { "●" }, FRUIT);
        }
        let (head, colour) = scene.head();
        let style = Style::new().fg(colour).bold();
        self.put(view.head(), &head.repeat(self.zoom.into()), if is_large { style.reversed() } else { style });
    }

    fn annotate(&mut self, scene: &Scene) {
        for (tile, mark) in scene.tile_marks() {
            if let Mark::Number(number) = mark {
                let digits = number.to_string();
                let fits = digits.len() <= usize::from(self.zoom + 1);
                self.put(*tile, if fits { &digits } else { "#" }, Style::reset().bold());
            }
        }
        for (letter, tile, _) in scene.notes() {
            self.put(tile, &letter.to_string(), Style::new().fg(ROUTE).reversed());
        }
    }

    fn cell(&self, tile: Tile) -> Cell {
        Cell::new(self.area.x + 1 + tile.x as u16 * 2 * self.zoom, self.area.y + tile.y as u16 * self.zoom)
    }

    fn put(&mut self, tile: Tile, text: &str, style: impl Into<Style>) {
        let Cell { x, y } = self.cell(tile);
        self.buffer.set_string(x, y, text, style);
    }

    /// Joins those of `tiles` that follow a neighbour. A path that ends where it began is closed.
    fn path(&mut self, tiles: &[Tile], stroke: Stroke, colour: impl Fn(usize) -> Color) {
        let is_closed = tiles.len() > 2 && tiles.first() == tiles.last();
        let count = tiles.len() - usize::from(is_closed);
        for (index, &tile) in tiles[..count].iter().enumerate() {
            let previous = index.checked_sub(1).or(is_closed.then(|| count - 1));
            let side = |other: Option<usize>| tile.direction_to(*tiles.get(other?)?);
            let back = side(previous);
            let on = side(Some(index + 1));
            if let Some(on) = on {
                self.link(tile, on, stroke, colour(index));
            }
            let shape = match (back, on) {
                (Some(back), Some(on)) if back.turn_right() == on => 2 + back as usize,
                (Some(back), Some(on)) if on.turn_right() == back => 2 + on as usize,
                _ => back.or(on).map_or(1, |side| side as usize % 2),
            };
            self.put(tile, stroke[shape], colour(index));
        }
    }

    /// Fills the gap between `tile` and its neighbour.
    fn link(&mut self, tile: Tile, side: Direction, stroke: Stroke, colour: Color) {
        let Cell { x, y } = self.cell(tile.min(tile.step(side)));
        if matches!(side, Direction::Left | Direction::Right) {
            let width = stroke[1].chars().count();
            for column in (x..x + 2 * self.zoom).step_by(width).skip(1) {
                self.buffer.set_string(column, y, stroke[1], colour);
            }
        } else if self.zoom > 1 {
            self.buffer.set_string(x, y + 1, stroke[0], colour);
        }
    }
}

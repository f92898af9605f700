//! One position with its marks ([`Scene`]), drawn in the terminal at one of four [`Scale`]s.
//!
//! The two larger scales have a symbol for each tile. The two smaller have only pixels. They show the snake and the fruit
//! and, in colour, the route and the line.

use arena_analysis::TurnMarks;
use arena_game::Game;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect, Size};
use ratatui::style::{Color, Style};
use solver_api::{Board, Direction, Mark, Tile};

// These are mid tones, which show on light and dark backgrounds. Without colour, shapes tell the same things apart.
const BODY: [u8; 6] = [34, 35, 36, 31, 32, 26];
const RINGS: [u8; 6] = [67, 104, 97, 132, 138, 101];
const FRUIT: Color = Color::Indexed(203);
pub(super) const ROUTE: Color = Color::Indexed(136);
pub(super) const LINE: Color = Color::Indexed(165);
pub(super) const FAINT: Color = Color::Indexed(244);

/// The colour of the tile at `index` from the head, fading towards the tail.
fn body_colour(index: usize, length: usize) -> Color {
    Color::Indexed(BODY[index * BODY.len() / length.max(BODY.len())])
}

/// All that is drawn on one board.
pub(crate) struct Scene<'a> {
    pub game: Game,
    pub marks: Option<&'a TurnMarks>,
    /// Moves from the head: an escape or a loop.
    pub line: Vec<Direction>,
    pub is_dead: bool,
}

impl Scene<'_> {
    fn line_tiles(&self) -> Vec<Tile> {
        let mut tiles = vec![self.game.position().view().head()];
        for &direction in &self.line {
            tiles.push(tiles[tiles.len() - 1].step(direction));
        }
        tiles
    }

    fn route_tiles(&self) -> Vec<Tile> {
        let head = self.game.position().view().head();
        self.marks.map_or(vec![head], |marks| marks.route_from(head))
    }

    pub(super) fn tile_marks(&self) -> impl Iterator<Item = &(Tile, Mark)> {
        self.marks.into_iter().flat_map(|marks| &marks.others)
    }

    /// Each note, with the letter that stands for it on the board.
    pub(super) fn notes(&self) -> impl Iterator<Item = (char, Tile, &str)> {
        let notes = self.marks.into_iter().flat_map(TurnMarks::notes);
        ('a'..='z').zip(notes).map(|(letter, (tile, note))| (letter, tile, note))
    }

    fn head(&self) -> (&'static str, Color) {
        let heading = self.game.position().view().heading();
        if self.is_dead { ("×", FRUIT) } else { (["▲", "►", "▼", "◄"][heading as usize], body_colour(0, 1)) }
    }
}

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
            Self::Halves => draw_halves(scene, area, buffer, has_colour),
            Self::Dots => draw_dots(scene, area, buffer, has_colour),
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
        self.path(&scene.marks.map(TurnMarks::closed_cycle).unwrap_or_default(), DASHED, |_| FAINT);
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

/// A pixel has no shape, so the head's needs a colour of its own: that of text, which stands out in any theme.
const HEAD: Color = Color::Reset;

/// A colour for each tile that has something on it.
struct Pixels {
    board: Board,
    colours: Vec<Option<Color>>,
}

impl Pixels {
    fn of(scene: &Scene, has_colour: bool) -> Self {
        let view = scene.game.position().view();
        let board = view.board();
        let body = view.body();
        let mut colours = vec![None; board.mask_len()];
        let mut paint = |tile, colour| colours[board.index(tile)] = Some(colour);
        if has_colour {
            scene.route_tiles().into_iter().for_each(|tile| paint(tile, ROUTE));
            scene.line_tiles().into_iter().for_each(|tile| paint(tile, LINE));
        }
        body.iter().enumerate().for_each(|(index, &tile)| paint(tile, body_colour(index, body.len())));
        paint(view.fruit(), FRUIT);
        paint(view.head(), HEAD);
        Self { board, colours }
    }

    fn at(&self, x: u16, y: u16) -> Option<Color> {
        let tile = Tile::new(x.into(), y.into());
        if self.board.contains(tile) { self.colours[self.board.index(tile)] } else { None }
    }
}

fn draw_halves(scene: &Scene, area: Rect, buffer: &mut Buffer, has_colour: bool) {
    let pixels = Pixels::of(scene, has_colour);
    for cell in area.positions() {
        let (x, y) = (cell.x - area.x, 2 * (cell.y - area.y));
        match (pixels.at(x, y), pixels.at(x, y + 1)) {
            (None, None) => continue,
            (Some(upper), None) => buffer[cell].set_char('▀').set_fg(upper),
            (None, Some(lower)) => buffer[cell].set_char('▄').set_fg(lower),
            // As a background, the head's colour would be the terminal's background.
            (Some(upper), Some(HEAD)) if has_colour => buffer[cell].set_char('▄').set_fg(HEAD).set_bg(upper),
            (Some(upper), Some(lower)) if has_colour => buffer[cell].set_char('▀').set_fg(upper).set_bg(lower),
            (Some(_), Some(_)) => buffer[cell].set_char('█'),
        };
    }
    if !has_colour {
        point_out(scene, area, buffer, (1, 2));
    }
}

fn draw_dots(scene: &Scene, area: Rect, buffer: &mut Buffer, has_colour: bool) {
    /// The column and row of each bit of a Braille pattern.
    const DOTS: [(u16, u16); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let pixels = Pixels::of(scene, has_colour);
    for cell in area.positions() {
        let colours = DOTS.map(|(x, y)| pixels.at(2 * (cell.x - area.x) + x, 4 * (cell.y - area.y) + y));
        let bits = colours.iter().rev().fold(0, |bits, colour| bits << 1 | u32::from(colour.is_some()));
        if let Some((pattern, colour)) = char::from_u32(0x2800 + bits).zip(colours.into_iter().flatten().next()) {
            buffer[cell].set_char(pattern).set_fg(colour);
        }
    }
    point_out(scene, area, buffer, (2, 4));
}

/// Gives the fruit and the head the whole of their characters, each of which spans `columns` × `rows` tiles.
fn point_out(scene: &Scene, area: Rect, buffer: &mut Buffer, (columns, rows): (u16, u16)) {
    let view = scene.game.position().view();
    for (tile, (symbol, colour)) in [(view.fruit(), ("●", FRUIT)), (view.head(), scene.head())] {
        let (x, y) = (area.x + tile.x as u16 / columns, area.y + tile.y as u16 / rows);
        buffer.set_string(x, y, symbol, Style::new().fg(colour).bold());
    }
}

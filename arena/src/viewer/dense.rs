//! Boards too large for a symbol a tile. They show the snake and the fruit and, in colour, the route and the line.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use solver_api::{Board, Tile};

use super::scene::{FRUIT, LINE, ROUTE, Scene, body_colour};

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

pub(super) fn halves(scene: &Scene, area: Rect, buffer: &mut Buffer, has_colour: bool) {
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

pub(super) fn dots(scene: &Scene, area: Rect, buffer: &mut Buffer, has_colour: bool) {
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

//! What is drawn on a board, and in which colours.

use arena_analysis::TurnMarks;
use arena_game::Game;
use ratatui::style::Color;
use solver_api::{Direction, Mark, Tile};

// These are mid tones, which show on light and dark backgrounds. Without colour, shapes tell the same things apart.
const BODY: [u8; 6] = [34, 35, 36, 31, 32, 26];
pub(super) const RINGS: [u8; 6] = [67, 104, 97, 132, 138, 101];
pub(super) const FRUIT: Color = Color::Indexed(203);
pub(super) const ROUTE: Color = Color::Indexed(136);
pub(super) const LINE: Color = Color::Indexed(165);
pub(super) const FAINT: Color = Color::Indexed(244);

/// The colour of the tile at `index` from the head, fading towards the tail.
pub(super) fn body_colour(index: usize, length: usize) -> Color {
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
    pub(super) fn line_tiles(&self) -> Vec<Tile> {
        let mut tiles = vec![self.game.position().view().head()];
        for &direction in &self.line {
            tiles.push(tiles[tiles.len() - 1].step(direction));
        }
        tiles
    }

    pub(super) fn route_tiles(&self) -> Vec<Tile> {
        let route = self.tile_marks().filter(|(_, mark)| *mark == Mark::Route).map(|&(tile, _)| tile);
        [self.game.position().view().head()].into_iter().chain(route).collect()
    }

    pub(super) fn tile_marks(&self) -> impl Iterator<Item = &(Tile, Mark)> {
        self.marks.into_iter().flat_map(|marks| &marks.others)
    }

    /// Each note, with the letter that stands for it on the board.
    pub(super) fn notes(&self) -> impl Iterator<Item = (char, Tile, &str)> {
        let notes = self.tile_marks().filter_map(|(tile, mark)| match mark {
            Mark::Note(note) => Some((*tile, note.as_str())),
            _ => None,
        });
        ('a'..='z').zip(notes).map(|(letter, (tile, note))| (letter, tile, note))
    }

    pub(super) fn head(&self) -> (&'static str, Color) {
        let heading = self.game.position().view().heading();
        if self.is_dead { ("×", FRUIT) } else { (["▲", "►", "▼", "◄"][heading as usize], body_colour(0, 1)) }
    }
}

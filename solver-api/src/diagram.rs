//! Positions as text. The format is described at [`Position`].

use std::fmt;
use std::str::FromStr;

use crate::{Board, Direction, Position, Tile, View};

const EMPTY: char = '.';
const FRUIT: char = '*';
const ARROWS: [char; 4] = ['^', '>', 'v', '<'];

/// Why a diagram is not a position.
///
/// ```
/// # use solver_api::*;
/// let error = ". . \n . *".parse::<Position>().unwrap_err();
/// assert!(error.to_string().contains("head"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiagramError(String);

fn fail<T>(message: impl ToString) -> Result<T, DiagramError> {
    Err(DiagramError(message.to_string()))
}

struct Diagram {
    board: Board,
    rows: Vec<Vec<char>>,
}

impl Diagram {
    fn read(text: &str) -> Result<Self, DiagramError> {
        let symbols = |line: &str| line.chars().filter(|symbol| !symbol.is_whitespace()).collect::<Vec<_>>();
        let rows: Vec<_> = text.lines().map(symbols).filter(|row| !row.is_empty()).collect();
        let width = rows.first().map_or(0, Vec::len);
        if let Some(y) = rows.iter().position(|row| row.len() != width) {
            return fail(format!("row {y} has {} tiles, but row 0 has {width}", rows[y].len()));
        }
        let side = |length: usize| i32::try_from(length).unwrap_or(i32::MAX);
        Ok(Self { board: Board::new(side(width), side(rows.len())).or_else(fail)?, rows })
    }

    fn at(&self, tile: Tile) -> Option<char> {
        self.board.contains(tile).then(|| self.rows[tile.y as usize][tile.x as usize])
    }

    /// The body from `head` backwards. Each arrow points one way only, so no tile comes twice.
    fn body(&self, head: Tile) -> Result<Vec<Tile>, DiagramError> {
        let mut body = vec![head];
        loop {
            let last = body[body.len() - 1];
            let points_here = |&side: &Direction| self.at(last.step(side)) == Some(ARROWS[side.opposite() as usize]);
            let mut behind = Direction::ALL.into_iter().filter(points_here);
            match (behind.next(), behind.next()) {
                (None, _) => return Ok(body),
                (Some(side), None) => body.push(last.step(side)),
                _ => return fail(format!("two arrows point at {last}")),
            }
        }
    }
}

impl FromStr for Position {
    type Err = DiagramError;

    fn from_str(text: &str) -> Result<Self, DiagramError> {
        let diagram = Diagram::read(text)?;
        let (mut heads, mut fruits, mut arrows) = (Vec::new(), Vec::new(), Vec::new());
        for (tile, &symbol) in diagram.board.tiles().zip(diagram.rows.iter().flatten()) {
            match (symbol, Direction::from_letter(symbol)) {
                (_, Some(heading)) => heads.push((tile, heading)),
                (FRUIT, _) => fruits.push(tile),
                (EMPTY, _) => {}
                _ if ARROWS.contains(&symbol) => arrows.push(tile),
                _ => return fail(format!("{symbol:?} at {tile} is none of . * U R D L ^ > v <")),
            }
        }
        let [(head, heading)] = heads[..] else {
            return fail(format!("there must be one head (U, R, D or L), not {}", heads.len()));
        };
        if fruits.len() > 1 {
            return fail(format!("there are {} fruits", fruits.len()));
        }
        let body = diagram.body(head)?;
        if body.get(1).is_some_and(|neck| neck.step(heading) != head) {
            return fail(format!("the head at {head} must face away from the tile behind it"));
        }
        let position = Self::with_body(diagram.board, &body, heading, fruits.pop());
        match arrows.into_iter().find(|&tile| position.view().is_open(tile)) {
            Some(stray) => fail(format!("the arrow at {stray} does not lead to the head")),
            None => Ok(position),
        }
    }
}

impl fmt::Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = self.board();
        let mut symbols = vec![EMPTY; board.mask_len()];
        symbols[board.index(self.fruit())] = FRUIT;
        symbols[board.index(self.head())] = self.heading().letter();
        for pair in self.body().windows(2) {
            let towards_head = pair[1].direction_to(pair[0]).ok_or(fmt::Error)?;
            symbols[board.index(pair[1])] = ARROWS[towards_head as usize];
        }
        board.tiles().try_for_each(|tile| {
            let gap = if tile.x + 1 == board.width() { '\n' } else { ' ' };
            write!(f, "{}{gap}", symbols[board.index(tile)])
        })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

impl fmt::Display for DiagramError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bad diagram: {}", self.0)
    }
}

impl std::error::Error for DiagramError {}

//! Where a game begins: on a straight line that the rules lay, or in a position from a file.
//!
//! A file of positions is a [`Suite`], and `docs/positions.md` describes its text. Saved results rely on every random draw
//! that is made here, so none of them may change.

use std::fmt::{self, Display};
use std::iter;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use solver_api::{Board, Direction, Directions, Position, Rng, Tile};

use crate::seeds::Seeds;

/// How the snake is laid on the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// Any straight line whose head faces a tile of the board.
    Random,
    /// The head is in the middle, and faces right.
    Centre,
    /// The tail is at the top left, and the head faces right.
    Corner,
    Positions(Suite),
}

/// A start that cannot be laid as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    #[error("a {start} start of length {length} does not fit a {board} board, {}", room(*longest))]
    Line { start: Start, length: u64, board: Board, longest: u64 },
    #[error("the positions of {file} are on a {own} board, which contradicts the size {board}")]
    Size { file: String, own: Board, board: Board },
    #[error("the position `{name}` of {file} has length {own}, which contradicts the start length {length}")]
    Length { file: String, name: String, own: usize, length: u64 },
}

fn room(longest: u64) -> String {
    match longest {
        0 => "where it would face the wall".into(),
        _ => format!("which has room for a length of {longest} and a free tile ahead"),
    }
}

impl Start {
    /// The start that this word stands for, in any letter case.
    pub fn named(word: &str) -> Option<Self> {
        match &*word.to_ascii_lowercase() {
            "random" => Some(Self::Random),
            "centre" | "center" => Some(Self::Centre),
            "corner" => Some(Self::Corner),
            _ => None,
        }
    }

    #[inline]
    pub fn suite(&self) -> Option<&Suite> {
        if let Self::Positions(suite) = self { Some(suite) } else { None }
    }

    pub(crate) fn ensure_fits(&self, length: u64, board: Board) -> Result<(), Misfit> {
        let (width, height) = (board.width() as u64, board.height() as u64);
        let longest = match self {
            Self::Random => width.max(height) - 1,
            Self::Centre if width == 2 => 0,
            Self::Centre => width / 2 + 1,
            Self::Corner => width - 1,
            Self::Positions(suite) if suite.board() == board => return Ok(()),
            Self::Positions(suite) => {
                return Err(Misfit::Size { file: suite.file().into(), own: suite.board(), board });
            }
        };
        if length <= longest { Ok(()) } else { Err(Misfit::Line { start: self.clone(), length, board, longest }) }
    }

    /// The length must [fit](Self::ensure_fits).
    #[inline]
    pub(crate) fn snake(&self, length: usize, board: Board, seeds: Seeds) -> Snake {
        match self {
            Self::Random if length == 1 => random_tile(board, &mut seeds.start()),
            Self::Random => random_line(length, board, &mut seeds.start()),
            Self::Centre => Snake::straight(Tile::new(board.width() / 2, board.height() / 2), Direction::Right, length),
            Self::Corner => Snake::straight(Tile::new(length as i32 - 1, 0), Direction::Right, length),
            Self::Positions(suite) => suite.position_of(seeds.game()).snake.clone(),
        }
    }
}

/// Every tile is equally likely, and then every heading that faces the board.
#[inline]
fn random_tile(board: Board, rng: &mut Rng) -> Snake {
    let head = board.random_tile(rng);
    let inwards = Directions::matching(|direction| board.contains(head.step(direction)));
    Snake { head, heading: rng.choose(inwards).expect("every tile has a neighbour"), behind: Vec::new() }
}

/// A head and a heading are drawn until their line fits, so every line that fits is equally likely.
fn random_line(length: usize, board: Board, rng: &mut Rng) -> Snake {
    loop {
        let head = board.random_tile(rng);
        let heading = rng.choose(Direction::ALL).expect("there are directions");
        let snake = Snake::straight(head, heading, length);
        if board.contains(head.step(heading)) && snake.body().all(|tile| board.contains(tile)) {
            return snake;
        }
    }
}

/// It prints as the value of `--start`.
impl Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random => "random",
            Self::Centre => "centre",
            Self::Corner => "corner",
            Self::Positions(suite) => suite.file(),
        })
    }
}

/// A snake of any shape, before its first move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snake {
    pub head: Tile,
    pub heading: Direction,
    /// The rest of the body, from the neck to the tail. With the head apart, a classic start allocates nothing.
    pub behind: Vec<Tile>,
}

impl Snake {
    pub(crate) fn straight(head: Tile, heading: Direction, length: usize) -> Self {
        let line = iter::successors(Some(head), |tile| Some(tile.step(heading.opposite())));
        Self { head, heading, behind: line.take(length).skip(1).collect() }
    }

    /// Its tiles, from the head to the tail.
    #[inline]
    pub fn body(&self) -> impl DoubleEndedIterator<Item = Tile> {
        iter::once(self.head).chain(self.behind.iter().copied())
    }

    pub fn length(&self) -> usize {
        1 + self.behind.len()
    }
}

/// The positions of one file. There is at least one, and all are on one board that they do not fill.
///
/// It is cheap to clone, and prints as such a file. Two are equal if they give the same games, whatever they and their
/// positions are called.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(into = "StoredSuite", try_from = "StoredSuite")]
pub struct Suite {
    file: Arc<str>,
    board: Board,
    positions: Arc<[NamedPosition]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPosition {
    /// It comes from a user, so it may not be printable.
    pub name: String,
    pub snake: Snake,
    /// Without one, the seed places the first fruit too.
    pub fruit: Option<Tile>,
}

/// Why a text is no suite. Lines are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SuiteError {
    #[error("line {line}: {reason}{}", if line == first { String::new() } else { format!("; row 0 is line {first}") })]
    Diagram { line: usize, first: usize, reason: solver_api::DiagramError },
    #[error("line {line}: this board is {board}, but the first is {first}, and all must have one size")]
    SecondSize { line: usize, board: Board, first: Board },
    #[error("line {0}: the snake fills the board, so there is no game to play")]
    FullBoard(usize),
    #[error("line {0}: the file ends without any position")]
    Empty(usize),
    #[error("line {0}: a file may hold at most {most} positions", most = Suite::MOST_POSITIONS)]
    TooMany(usize),
}

impl Suite {
    pub const MOST_POSITIONS: usize = 50_000;

    /// `file` is where the text came from, as the user wrote it.
    pub fn parse(file: &str, text: &str) -> Result<Self, SuiteError> {
        let mut board = None;
        let mut positions = Vec::new();
        let mut name = None;
        let mut rows = Vec::new();
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        for (number, line) in (1..).zip(text.lines().chain([""])) {
            // Files that `cat` has joined have a byte order mark each.
            let line = line.trim_start_matches('\u{feff}').trim();
            let comment = line.strip_prefix('#');
            let row = if comment.is_some() { "" } else { without_rust(line) };
            if !row.is_empty() {
                rows.push(row);
            } else if !rows.is_empty() {
                let first = number - rows.len();
                let position = read_diagram(&std::mem::take(&mut rows), first)?;
                ensure_playable(&position, *board.get_or_insert(position.board()), first)?;
                if positions.len() == Self::MOST_POSITIONS {
                    return Err(SuiteError::TooMany(first));
                }
                let name = name.take().map_or_else(|| positions.len().to_string(), String::from);
                positions.push(NamedPosition::new(name, &position));
            }
            name = comment.map(|text| text.trim_start_matches('#').trim()).filter(|text| !text.is_empty()).or(name);
        }
        let board = board.ok_or_else(|| SuiteError::Empty(text.lines().count().max(1)))?;
        Ok(Self { file: file.into(), board, positions: positions.into() })
    }

    pub fn renamed(&self, file: &str) -> Self {
        Self { file: file.into(), ..self.clone() }
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    pub fn board(&self) -> Board {
        self.board
    }

    pub fn positions(&self) -> &[NamedPosition] {
        &self.positions
    }

    /// The games take the positions in turn.
    pub fn position_of(&self, game: u64) -> &NamedPosition {
        &self.positions[(game % self.positions.len() as u64) as usize]
    }
}

/// `replay` prints a diagram inside a Rust statement, and people copy some or all of that with it.
fn without_rust(line: &str) -> &str {
    match line {
        "let position: Position = \"" | ".parse()" | ".unwrap();" => "",
        row => row.trim_end_matches('"'),
    }
}

/// `first` is the number of the first row's line.
fn read_diagram(rows: &[&str], first: usize) -> Result<Position, SuiteError> {
    rows.join("\n").parse().map_err(|reason| {
        let width = |row: &str| row.chars().filter(|symbol| !symbol.is_whitespace()).count();
        let is_foreign = |symbol: char| !symbol.is_whitespace() && !".*URDL^>v<".contains(symbol);
        let first_width = width(rows[0]);
        let at_fault = rows.iter().position(|row| width(row) != first_width || row.contains(is_foreign));
        SuiteError::Diagram { line: first + at_fault.unwrap_or(0), first, reason }
    })
}

fn ensure_playable(position: &Position, first: Board, line: usize) -> Result<(), SuiteError> {
    match position.board() {
        board if board != first => Err(SuiteError::SecondSize { line, board, first }),
        _ if position.is_won() => Err(SuiteError::FullBoard(line)),
        _ => Ok(()),
    }
}

impl NamedPosition {
    fn new(name: String, position: &Position) -> Self {
        let view = position.view();
        let snake = Snake { head: view.head(), heading: view.heading(), behind: view.body()[1..].to_vec() };
        Self { name, snake, fruit: position.fruit() }
    }

    /// `board` is its suite's.
    fn on(&self, board: Board) -> Position {
        let mut position = Position::new(board, self.snake.head, self.snake.heading);
        position.restart_as(self.snake.body().rev(), self.snake.heading);
        assert!(self.fruit.is_none_or(|fruit| position.place_fruit(fruit)), "a diagram's fruit is on an open tile");
        position
    }
}

impl Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.positions.iter().try_for_each(|named| writeln!(f, "# {}\n{}", named.name, named.on(self.board)))
    }
}

impl PartialEq for Suite {
    fn eq(&self, other: &Self) -> bool {
        let alike =
            |(ours, theirs): (&NamedPosition, &NamedPosition)| ours.snake == theirs.snake && ours.fruit == theirs.fruit;
        (self.board, self.positions.len()) == (other.board, other.positions.len())
            && self.positions.iter().zip(other.positions()).all(alike)
    }
}

/// A suite as JSON holds it, so that a results file or a league needs no other file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSuite {
    file: String,
    text: String,
}

impl From<Suite> for StoredSuite {
    fn from(suite: Suite) -> Self {
        Self { text: suite.to_string(), file: suite.file().into() }
    }
}

impl TryFrom<StoredSuite> for Suite {
    type Error = SuiteError;

    fn try_from(StoredSuite { file, text }: StoredSuite) -> Result<Self, SuiteError> {
        Self::parse(&file, &text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "# a dead end\n* U . .\n> ^ . .\n^ < < .\n\n# 1\n. . . .\n> > R .\n. . . .\n\n";

    fn parse(text: &str) -> Result<String, String> {
        Suite::parse("file", text).map(|suite| suite.to_string()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_typed() {
        let unnamed = CLEAN.replace("# 1\n", "");
        let as_rust = "let position: Position = \"\n  . . . .\n  > > R .\n  . . . .\"\n  .parse()\n  .unwrap();";
        for text in [
            CLEAN.into(),
            unnamed.trim().replace('\n', "\r\n"),
            unnamed.replace('\n', "\r"),
            unnamed.replace('\n', " \t\n\u{a0}   "),
            CLEAN.replace("\n\n", "\n").replace('#', "\u{feff}##"),
            CLEAN.replace(". ", ".").replace("end\n", "end\n#\n\n"),
            format!("# a title\n\n{unnamed}# the end"),
            CLEAN.replace(". . . .\n> > R .\n. . . .", as_rust),
        ] {
            assert_eq!(parse(&text).as_deref(), Ok(CLEAN), "{text:?}");
        }
    }

    #[test]
    fn a_bad_file_is_refused_with_its_line() {
        for (text, words) in [
            (String::new(), "line 1: the file ends without"),
            ("# only\n# words\n".into(), "line 2: the file ends without"),
            (
                CLEAN.replace("> > R .", "> > R"),
                "line 8: bad diagram: row 1 has 3 tiles, but row 0 has 4; row 0 is line 7",
            ),
            (CLEAN.replace("> > R .", "> o R ."), "line 8: bad diagram: 'o'"),
            (CLEAN.replace("> > R .", "> > > ."), "line 7: bad diagram: there must be one head"),
            (format!("{CLEAN}R .\n. ."), "line 11: this board is 2x2, but the first is 4x3"),
            ("\n> v\nL <".into(), "line 2: the snake fills the board"),
            ("R .\n. .\n\n".repeat(Suite::MOST_POSITIONS + 1), "line 150001: a file may hold at most 50000"),
        ] {
            let refusal = parse(&text).unwrap_err();
            assert!(refusal.starts_with(words), "{refusal}");
        }
    }

    #[test]
    fn only_the_games_decide_whether_two_are_equal() {
        let suite = |file: &str, text: &str| Suite::parse(file, text).unwrap();
        assert_eq!(suite("a", CLEAN), suite("b", &CLEAN.replace("dead", "blind")));
        for other in [CLEAN.replace('*', "."), CLEAN.replace("> > R", ". > R"), CLEAN.repeat(2)] {
            assert_ne!(suite("a", CLEAN), suite("a", &other));
        }
    }
}

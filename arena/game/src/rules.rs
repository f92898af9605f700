//! The rules of a batch as one value, which checks, names, compares and serialises itself.
//!
//! Whatever must know of every rule takes [`Variant`] apart without `..`, so a new rule does not compile until it is
//! handled.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use solver_api::{Board, Collision, Direction, Position, Step, View};

use crate::seeds::Seeds;
use crate::start::{Misfit, NamedPosition, Snake, Start, Suite};

/// Everything that a game depends on, apart from its number and its player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    #[serde(with = "board_as_text")]
    pub board: Board,
    pub seed: u64,
    /// The number of moves in a row without a fruit that ends a game; at least 1.
    pub stall: u64,
    /// Its start fits the board.
    pub variant: Variant,
}

/// The rules in which one Snake differs from another. The default is the classic game.
///
/// It serialises as the `rules` of a saved file. An unknown key is refused, since it would be a rule that is not kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub start: Start,
    /// It is 1 for positions, which have lengths of their own.
    pub start_length: u64,
    pub reverse: Reverse,
    /// A game that is still going after this many moves is capped.
    pub max_moves: Option<u64>,
}

/// The `rules` of a report, which names a file of positions and does not hold them.
#[derive(Serialize)]
pub struct ReportedVariant {
    pub start: String,
    /// There is none for positions.
    pub start_length: Option<u64>,
    pub reverse: Reverse,
    pub max_moves: Option<u64>,
}

/// One rule as a flag gives it. It prints in words, like `start length 3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The flag's name, without the dashes before it.
    pub flag: &'static str,
    /// It may be a file's name, and so not printable.
    pub value: String,
    words: String,
}

#[derive(Clone, Debug)]
pub struct RuleList(pub Vec<Rule>);

/// Why no game can be played under some rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    #[error("`{0}` must be at least 1")]
    Zero(&'static str),
    #[error(transparent)]
    Misfit(#[from] Misfit),
}

impl Rules {
    /// The classic rules, with the board's default stall limit.
    pub fn new(board: Board, seed: u64) -> Self {
        Self { board, seed, stall: Self::usual_stall(board), variant: Variant::default() }
    }

    /// Rules from a user or a file. Without a stall limit, they have the board's default.
    pub fn checked(board: Board, seed: u64, stall: Option<u64>, variant: Variant) -> Result<Self, RulesError> {
        let Variant { ref start, start_length, reverse: _, max_moves } = variant;
        let counts = [("stall", stall), ("start_length", Some(start_length)), ("max_moves", max_moves)];
        if let Some((name, _)) = counts.into_iter().find(|&(_, count)| count == Some(0)) {
            return Err(RulesError::Zero(name));
        }
        start.ensure_fits(start_length, board)?;
        Ok(Self { board, seed, stall: stall.unwrap_or(Self::usual_stall(board)), variant })
    }

    fn usual_stall(board: Board) -> u64 {
        50 * board.area() as u64
    }

    /// The stall limit, unless it is the board's default.
    pub fn unusual_stall(&self) -> Option<u64> {
        (self.stall != Self::usual_stall(self.board)).then_some(self.stall)
    }

    /// The rules besides the board and the seed that are not the defaults.
    pub fn unusual(&self) -> RuleList {
        let Self { board: _, seed: _, stall: _, variant } = self;
        variant.unusual_with_stall(self.unusual_stall())
    }

    #[inline]
    pub fn suite(&self) -> Option<&Suite> {
        self.variant.start.suite()
    }

    /// The position of a file from which this game begins.
    #[inline]
    pub fn position(&self, game: u64) -> Option<&NamedPosition> {
        Some(self.suite()?.position_of(game))
    }

    /// The games of one *pass*, which plays each position of a suite once. Only whole passes are a fair sample of it.
    pub fn games_per_pass(&self) -> u64 {
        self.variant.games_per_pass()
    }

    /// The snake with which this game begins.
    #[inline]
    pub fn start(&self, game: u64) -> Snake {
        self.variant.start.snake(self.variant.start_length as usize, self.board, Seeds::new(self.seed, game))
    }

    /// The length of [that snake](Self::start), which is quicker to find.
    #[inline]
    pub fn start_length(&self, game: u64) -> usize {
        self.position(game).map_or(self.variant.start_length as usize, |position| position.snake.length())
    }
}

impl Default for Variant {
    fn default() -> Self {
        Self { start: Start::Random, start_length: 1, reverse: Reverse::Fatal, max_moves: None }
    }
}

impl Variant {
    /// See [`Rules::games_per_pass`].
    pub fn games_per_pass(&self) -> u64 {
        self.start.suite().map_or(1, |suite| suite.positions().len() as u64)
    }

    pub fn is_classic(&self) -> bool {
        *self == Self::default()
    }

    /// These rules with another start or start length, where one is given. Positions may be given a length that all have.
    pub fn starting(self, start: Option<Start>, length: Option<u64>) -> Result<Self, RulesError> {
        let start = start.unwrap_or(self.start);
        let Some(suite) = start.suite() else {
            return Ok(Self { start, start_length: length.unwrap_or(self.start_length), ..self });
        };
        if let Some(length) = length
            && let Some(other) = suite.positions().iter().find(|position| position.snake.length() as u64 != length)
        {
            let (file, name) = (suite.file().into(), other.name.clone());
            return Err(Misfit::Length { file, name, own: other.snake.length(), length }.into());
        }
        Ok(Self { start, start_length: 1, ..self })
    }

    /// Whether some game begins with more than one tile.
    pub fn has_long_start(&self) -> bool {
        let positions = self.start.suite().map_or(&[][..], Suite::positions);
        self.start_length > 1 || positions.iter().any(|position| position.snake.length() > 1)
    }

    pub fn reported(&self) -> ReportedVariant {
        let Self { ref start, start_length, reverse, max_moves } = *self;
        let start_length = start.suite().is_none().then_some(start_length);
        ReportedVariant { start: start.to_string(), start_length, reverse, max_moves }
    }

    /// Each rule in which this differs from `other`: first as it is here, and then as it is there.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = (Rule, Rule)> + use<> {
        // A file's name does not tell what it holds.
        let starts_differ = self.start != other.start;
        let differs =
            move |(here, there): &(Rule, Rule)| if here.flag == "start" { starts_differ } else { here != there };
        self.each_rule().into_iter().zip(other.each_rule()).filter(differs)
    }

    /// The rules that are not classic, and before them the stall limit if one is given.
    pub fn unusual_with_stall(&self, stall: Option<u64>) -> RuleList {
        let stall = stall.map(|moves| Rule { words: format!("stall limit {moves}"), ..Rule::new("stall", moves) });
        RuleList(stall.into_iter().chain(self.differences(&Self::default()).map(|(rule, _)| rule)).collect())
    }

    fn each_rule(&self) -> [Rule; 4] {
        let Self { start, start_length, reverse, max_moves } = self;
        let words = match start.suite().map(|suite| suite.positions().len()) {
            None => format!("start {start}"),
            Some(1) => "start from 1 position".into(),
            Some(count) => format!("start from {count} positions"),
        };
        [
            Rule { words, ..Rule::new("start", start) },
            Rule::new("start-length", start_length),
            Rule::new("reverse", reverse),
            Rule::new("max-moves", max_moves.map_or("none".into(), |moves| moves.to_string())),
        ]
    }
}

impl Rule {
    fn new(flag: &'static str, value: impl Display) -> Self {
        Self { flag, value: value.to_string(), words: format!("{} {value}", flag.replace('-', " ")) }
    }
}

impl RuleList {
    /// The words that continue a caption: each rule, after a `separator`.
    pub fn listed(&self, separator: &str) -> String {
        self.0.iter().map(|rule| format!("{separator}{rule}")).collect()
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}

mod board_as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};
    use solver_api::Board;

    pub fn serialize<S: Serializer>(board: &Board, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(board)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Board, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// What a move against the heading does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reverse {
    Fatal,
    /// The snake goes straight on in its place.
    Ignored,
    /// It is judged like any other move.
    Allowed,
}

impl Reverse {
    /// Plays a player's answer. Returns the move that was made or tried for it, and what that did.
    #[inline(always)]
    pub fn advance(self, position: &mut Position, answer: Direction) -> (Direction, Result<Step, Collision>) {
        match position.advance(answer) {
            Err(Collision::Reversed) => self.advance_backwards(position, answer),
            step => (answer, step),
        }
    }

    #[cold]
    #[inline(never)]
    fn advance_backwards(self, position: &mut Position, answer: Direction) -> (Direction, Result<Step, Collision>) {
        let direction = self.move_for(answer, answer.opposite());
        (direction, if self == Self::Fatal { Err(Collision::Reversed) } else { position.advance_any_way(direction) })
    }

    /// The move that is made, and recorded, when a snake with this heading gives this answer.
    pub fn move_for(self, answer: Direction, heading: Direction) -> Direction {
        if self == Self::Ignored && answer == heading.opposite() { heading } else { answer }
    }

    /// Whether the snake can move against its heading and live. A longer one than two tiles would meet its neck.
    #[inline]
    pub fn can_go_back(self, view: &View) -> bool {
        self == Self::Allowed
            && view.body().len() <= 2
            && view.board().contains(view.head().step(view.heading().opposite()))
    }
}

impl FromStr for Reverse {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_named = |rule: &Self| rule.to_string().eq_ignore_ascii_case(text);
        [Self::Fatal, Self::Ignored, Self::Allowed]
            .into_iter()
            .find(is_named)
            .ok_or("expected fatal, ignored or allowed")
    }
}

impl Display for Reverse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fatal => "fatal",
            Self::Ignored => "ignored",
            Self::Allowed => "allowed",
        })
    }
}

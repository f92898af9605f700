//! The rules of a batch as one value, which checks, names, compares and serialises itself.
//!
//! Whatever must know of every rule takes [`Variant`] apart without `..`, so a new rule does not compile until it is
//! handled.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use solver_api::Board;

use crate::reverse::Reverse;
use crate::seeds::Seeds;
use crate::start::{Misfit, Snake, Start};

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
/// It serialises as the `rules` of the JSON formats. An unknown key is refused, since it would be a rule that is not kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub start: Start,
    pub start_length: u64,
    pub reverse: Reverse,
    /// A game that is still going after this many moves is capped.
    pub max_moves: Option<u64>,
}

/// One rule as a flag gives it. It prints in words, like `start length 3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The flag's name, without the dashes before it.
    pub flag: &'static str,
    pub value: String,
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

    /// The snake with which this game begins.
    #[inline]
    pub fn start(&self, game: u64) -> Snake {
        self.variant.start.snake(self.start_length(game), self.board, Seeds::new(self.seed, game))
    }

    /// The length of [that snake](Self::start), which is quicker to find.
    #[inline]
    pub fn start_length(&self, _game: u64) -> usize {
        self.variant.start_length as usize
    }
}

impl Default for Variant {
    fn default() -> Self {
        Self { start: Start::Random, start_length: 1, reverse: Reverse::Fatal, max_moves: None }
    }
}

impl Variant {
    pub fn is_classic(&self) -> bool {
        *self == Self::default()
    }

    /// Each rule in which this differs from `other`: first as it is here, and then as it is there.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = (Rule, Rule)> + use<> {
        self.each_rule().into_iter().zip(other.each_rule()).filter(|(here, there)| here != there)
    }

    /// The rules that are not classic, and before them the stall limit if one is given.
    pub fn unusual_with_stall(&self, stall: Option<u64>) -> RuleList {
        let stall = stall.map(|moves| Rule::new("stall", moves));
        RuleList(stall.into_iter().chain(self.differences(&Self::default()).map(|(rule, _)| rule)).collect())
    }

    fn each_rule(&self) -> [Rule; 4] {
        let Self { start, start_length, reverse, max_moves } = self;
        [
            Rule::new("start", start),
            Rule::new("start-length", start_length),
            Rule::new("reverse", reverse),
            Rule::new("max-moves", max_moves.map_or("none".into(), |moves| moves.to_string())),
        ]
    }
}

impl Rule {
    fn new(flag: &'static str, value: impl Display) -> Self {
        Self { flag, value: value.to_string() }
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
        match self.flag {
            "stall" => write!(f, "stall limit {}", self.value),
            flag => write!(f, "{} {}", flag.replace('-', " "), self.value),
        }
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

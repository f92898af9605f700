//! The rules of Snake as the arena plays it: starts, fruit and endings, the game loop, and the record of a game.
//!
//! Movement itself is [`solver_api::Position::advance`]. This crate does no I/O. It is an internal part of
//! `snake-arena`, and its interface may change in any release.

#![allow(missing_docs)]

mod game;
mod merit;
mod moves;
mod outcome;
mod player;
mod record;
mod replay;
mod rules;
mod seeds;
mod start;
#[cfg(test)]
mod tests;
mod verify;

pub use self::game::Game;
pub use self::moves::{MoveLog, Moves};
pub use self::outcome::{Death, Ending, Fault, FaultStreak, Outcome};
pub use self::player::{Player, play};
pub use self::record::{GameRecord, GameSummary};
pub use self::replay::Replay;
pub use self::rules::{ReportedVariant, Reverse, Rule, RuleList, Rules, RulesError, Variant};
pub use self::seeds::Seeds;
pub use self::start::{NamedPosition, Snake, Start, Suite, SuiteError};
pub use self::verify::{Flaw, verify};

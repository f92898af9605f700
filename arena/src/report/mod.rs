//! What a batch showed, in each format of text.

mod columns;
mod data;
mod faults;
mod format;
mod markdown;
mod missing;
pub(crate) mod numbers;
mod ranking;
mod scoreboard;
mod screen;
mod sentences;
mod summary;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use self::columns::Column;
pub(crate) use self::format::{TextFormat, write};
pub(crate) use self::scoreboard::Scoreboard;
pub(crate) use self::summary::{Report, Solver};

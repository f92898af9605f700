//! What a batch showed, in each format of text.

mod boards;
mod columns;
mod data;
mod escaping;
mod extras;
mod faults;
mod format;
mod gate;
mod losses;
mod markdown;
mod missing;
pub(crate) mod numbers;
mod origins;
mod per_game;
mod positions;
mod profile;
mod ranking;
mod scoreboard;
mod screen;
mod section;
mod sentences;
mod summary;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use self::boards::Boards;
pub(crate) use self::escaping::{printable_json, printable_json_line, spreadsheet_label, without_formulas};
pub(crate) use self::format::{TextFormat, sections_as_markdown, sections_as_text, write};
pub(crate) use self::positions::unplayed_positions_note;
pub(crate) use self::scoreboard::Scoreboard;
pub(crate) use self::section::{Column, Item, Row, Section, Table};
pub(crate) use self::summary::Report;

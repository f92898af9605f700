//! What a batch showed, in each format of text.
//!
//! The `scoreboard` turns games into a [`Report`], which `summary` words and `sections` adds to. Then `format` lays it
//! out for people, or `data` writes it for programs. The web page is in `crate::html`.

mod boards;
mod data;
mod format;
mod gate;
pub(crate) mod numbers;
mod parts;
mod positions;
mod scoreboard;
mod sections;
mod summary;
#[cfg(test)]
mod tests;

pub(crate) use self::boards::Boards;
pub(crate) use self::data::{RulesObject, csv_text, printable_json, printable_json_line, spreadsheet_label};
pub(crate) use self::format::{TextFormat, plain_table, sections_as_markdown, sections_as_text, write};
pub(crate) use self::gate::fails_gate;
pub(crate) use self::parts::{Column, Item, Section, Table};
pub(crate) use self::scoreboard::Scoreboard;
pub(crate) use self::sections::{loss_sections, sections};
pub(crate) use self::summary::{Baseline, Report, unplayed_positions_note};

//! Web pages of one file each, which fetch nothing.
//!
//! Rust fills a template and embeds the data as JSON, whose shape `scripts/data.js` states; the scripts draw it.

mod featured;
mod game;
mod league;
mod page;
mod replay;
mod report;

pub(crate) use self::league::{BoardGames, LeaguePage};
pub(crate) use self::page::table;
pub(crate) use self::replay::replay;
pub(crate) use self::report::report;

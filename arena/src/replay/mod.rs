//! A finished game in words, as text and as JSON.

mod checked;
mod json;
mod plain;
mod words;

pub(crate) use self::checked::{ensure_true, trace};
pub(crate) use self::json::write_json;
pub(crate) use self::plain::{named_position, write_text};
pub(crate) use self::words::{moves, post_mortem, sentence};

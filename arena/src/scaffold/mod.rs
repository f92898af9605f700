//! The starters that `snake-arena new` writes, and `snake-arena update` keeps up to date.
//!
//! In every language, `sdk/` holds the copy of our code and all else belongs to the author.

mod create;
mod files;
mod language;
mod name;
mod rust;
mod sdk;
mod update;
mod workspace;

pub(crate) use self::create::create;
pub(crate) use self::language::Language;
pub(crate) use self::update::update;

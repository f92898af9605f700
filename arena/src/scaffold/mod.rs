//! The starters that `snake-arena new` writes ([`create()`]), and `snake-arena update` keeps up to date ([`update()`]).
//!
//! A starter is a crate in Rust, and a program in any other language. Its files come from `template/`. In every
//! language, `sdk/` holds the copy of our code and all else belongs to the author.

mod create;
mod files;
mod update;

pub(crate) use self::create::create;
pub(crate) use self::files::Language;
pub(crate) use self::update::update;

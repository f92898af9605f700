//! Games in the terminal: stored, live, or played by a person.

mod board;
mod dense;
mod feed;
mod human;
mod lane;
mod page;
mod playback;
mod screen;
#[cfg(test)]
mod tests;

pub(crate) use self::feed::Feed;
pub(crate) use self::human::Human;
pub(crate) use self::lane::Lane;
pub(crate) use self::playback::{Playback, Shelf};
pub(crate) use self::screen::{has_terminal, require_terminal, show};

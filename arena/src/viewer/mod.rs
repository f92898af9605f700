//! Games in the terminal: stored, live, or played by a person.

mod board;
mod human;
mod layout;
mod playback;
mod screen;
mod shown_game;
#[cfg(test)]
mod tests;

pub(crate) use self::human::Human;
pub(crate) use self::playback::{GameList, Playback};
pub(crate) use self::screen::{has_terminal, require_terminal, show};
pub(crate) use self::shown_game::{LiveGame, ShownGame};

//! Programs: the arena's side of the protocol that `docs/programs.md` describes.

mod answers;
mod connection;
mod last_words;
mod marks;
mod messages;
mod player;

pub(super) use self::player::RunningProgram;

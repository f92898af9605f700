//! A finished game, replayed and explained. No solver is needed.

mod escape;
mod losses;
mod marks;
mod trace;

pub use self::escape::Escape;
pub use self::losses::{LossGroup, LossKind, Losses};
pub use self::marks::{MarkLog, TurnMarks};
pub use self::trace::{Timeline, Trace};

//! A finished game, replayed and explained. No solver is needed.

mod escape;
mod marks;
mod search;
mod stall;
mod timeline;
mod trace;

pub use self::escape::Escape;
pub use self::marks::{MarkLog, TurnMarks};
pub use self::timeline::Timeline;
pub use self::trace::Trace;

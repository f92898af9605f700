//! What a move against the heading does.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use solver_api::{Collision, Direction, Position, Step, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reverse {
    Fatal,
    /// The snake goes straight on in its place.
    Ignored,
    /// It is judged like any other move.
    Allowed,
}

impl Reverse {
    /// Plays a player's answer. Returns the move that was made or tried for it, and what that did.
    #[inline(always)]
    pub fn advance(self, position: &mut Position, answer: Direction) -> (Direction, Result<Step, Collision>) {
        match position.advance(answer) {
            Err(Collision::Reversed) => self.advance_backwards(position, answer),
            step => (answer, step),
        }
    }

    #[cold]
    #[inline(never)]
    fn advance_backwards(self, position: &mut Position, answer: Direction) -> (Direction, Result<Step, Collision>) {
        let direction = self.move_for(answer, answer.opposite());
        (direction, if self == Self::Fatal { Err(Collision::Reversed) } else { position.advance_any_way(direction) })
    }

    /// The move that is made, and recorded, when a snake with this heading gives this answer.
    pub fn move_for(self, answer: Direction, heading: Direction) -> Direction {
        if self == Self::Ignored && answer == heading.opposite() { heading } else { answer }
    }

    /// Whether the snake can move against its heading and live. A longer one than two tiles would meet its neck.
    #[inline]
    pub fn can_go_back(self, view: &View) -> bool {
        self == Self::Allowed
            && view.body().len() <= 2
            && view.board().contains(view.head().step(view.heading().opposite()))
    }
}

impl FromStr for Reverse {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_named = |rule: &Self| rule.to_string().eq_ignore_ascii_case(text);
        [Self::Fatal, Self::Ignored, Self::Allowed]
            .into_iter()
            .find(is_named)
            .ok_or("expected fatal, ignored or allowed")
    }
}

impl Display for Reverse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fatal => "fatal",
            Self::Ignored => "ignored",
            Self::Allowed => "allowed",
        })
    }
}

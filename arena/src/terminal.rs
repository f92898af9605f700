//! What the environment says of the user's terminal.

use std::env;

/// It cannot move its cursor or show colour.
pub(crate) fn is_dumb() -> bool {
    env::var_os("TERM").is_some_and(|name| name == "dumb")
}

pub(crate) fn has_colour() -> bool {
    !is_dumb() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

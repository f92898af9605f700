//! The search for a solver's best options, and the test of what it found. Start at [`tune`].
//!
//! The search goes in rounds. In each, some settings play the same fresh games. A model of merit is then fitted to all
//! rounds so far, and chooses the settings of the next. Rounds get narrower and longer, so a poor setting plays few games.
//!
//! This crate does no I/O, and plays through [`Games`]. It is an internal part of `snake-arena`, and its interface may
//! change in any release.

#![allow(missing_docs)]

mod choose;
mod games;
mod model;
mod search;
mod space;

pub use self::games::{Confirmation, Games, Played};
pub use self::search::{BUDGETS, Best, CONFIRMATION_DIVISOR, MOST_OPTIONS, Problem, Tuning, tune};
pub use self::space::{Range, RangeError, Setting};

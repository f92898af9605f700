//! `snake-arena check`: plays a solver on boards of several shapes, and judges what it did.

mod boards;
mod metadata;
mod properties;
mod request;
mod trial;

pub(crate) use self::boards::{Attempt, attempt_boards, shortfall};
pub(crate) use self::properties::{Finding, Judgement, judge};
pub(crate) use self::request::Request;

//! The `snake-arena` command, as users run it. One binary, because each costs a link.

#![allow(dead_code)]

mod ladder;
mod support;

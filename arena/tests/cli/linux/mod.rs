//! What the arena does on Linux alone.

mod sandbox;
mod sealed;
mod timing;

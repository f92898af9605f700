//! What the arena does on Linux alone.

mod runtimes;
mod sandbox;
mod sealed;
mod timing;

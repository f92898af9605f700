//! Portable plugins: the arena's side of the interface that `docs/portable-interface.md` specifies.

mod engine;
mod exposure;
mod instance;
mod memory;
mod plugin;
mod serve;
mod snapshot;

pub(super) use self::serve::serve;

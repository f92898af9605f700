//! Sealed plugins. The plugin runs in a child of the worker, which keeps its own copy of the position but has no seed.
//!
//! The child plays ahead as far as the next fruit and sends those moves together, so a round trip is paid for each fruit
//! and not for each move. The worker plays them in the real game, and takes nothing else on trust.

mod messages;
mod plugin_side;
mod worker_side;

pub(super) use self::plugin_side::serve_plugin;
pub(super) use self::worker_side::SealedPlugin;

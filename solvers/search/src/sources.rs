//! This library's own text, which `snake-arena new` copies into a solver crate. No part of the library's interface.

macro_rules! files {
    ($($path:literal,)*) => { &[$(($path, include_str!($path))),*] };
}

/// Each file under `src/`, with its path there. Being a constant, it adds nothing to a plugin.
#[rustfmt::skip]
pub const SOURCES: &[(&str, &str)] = files![
    "astar.rs",
    "cell_tree/lanes.rs",
    "cell_tree/mod.rs",
    "cell_tree/planner.rs",
    "cell_tree/trail.rs",
    "cycle.rs",
    "flood.rs",
    "follower.rs",
    "generator.rs",
    "homing/circuit.rs",
    "homing/mod.rs",
    "homing/walk.rs",
    "lib.rs",
    "longest.rs",
    "owners.rs",
    "queue.rs",
    "rings/mod.rs",
    "rings/narrow.rs",
    "rings/wide.rs",
    "scout.rs",
    "sources.rs",
];

//! This library's own text, which `snake-arena new` copies into a solver crate. No part of the library's interface.

macro_rules! files {
    ($($path:literal,)*) => { &[$(($path, include_str!($path))),*] };
}

/// Each file under `src/`, with its path there. Being a constant, it adds nothing to a plugin.
#[rustfmt::skip]
pub const SOURCES: &[(&str, &str)] = files![
    "abi/export.rs",
    "abi/mod.rs",
    "board.rs",
    "boundary.rs",
    "diagram.rs",
    "direction.rs",
    "lib.rs",
    "marks.rs",
    "portable.rs",
    "position.rs",
    "print.rs",
    "rng.rs",
    "setup.rs",
    "solver.rs",
    "sources.rs",
    "tile.rs",
    "view.rs",
];

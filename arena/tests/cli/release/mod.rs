//! What the releases did, and programs may rely on. Later releases may add to it, but take nothing away.
//!
//! The files in `tests/fixtures/release-1` and `release-2` were recorded from those releases' binaries, which both call
//! themselves 1.0.0. If a test here fails, mend the arena.

mod commands;
mod formats;
mod games;
mod recorded;
#[cfg(all(target_os = "linux", feature = "portable", not(feature = "test-generic-os")))]
mod sealed;

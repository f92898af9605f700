//! What release 1.0.0 did, and programs may rely on. Later releases may add to it, but take nothing away.
//!
//! The files in `tests/fixtures/release-1` were recorded from that release's binary. If a test here fails, mend the arena.

mod commands;
mod formats;
mod games;
mod recorded;

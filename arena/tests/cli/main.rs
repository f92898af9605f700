//! The `snake-arena` command, as users run it. One binary, because each costs a link.

mod batch;
mod build_command;
mod builds;
mod check;
mod crates;
mod faults;
mod fixtures;
mod flags;
mod frozen_abi;
#[cfg(any(not(target_os = "linux"), feature = "test-generic-os"))]
mod generic_os;
mod guide;
mod ladder;
#[cfg(all(target_os = "linux", feature = "portable", not(feature = "test-generic-os")))]
mod league;
mod lifeline;
mod limits;
#[cfg(all(target_os = "linux", not(feature = "test-generic-os")))]
mod linux;
mod loading;
mod pictures;
#[cfg(feature = "portable")]
mod portable;
mod positions;
mod programs;
#[cfg(unix)]
mod pty;
mod release;
mod replay;
mod results;
mod rules;
mod starters;
mod support;
#[cfg(unix)]
mod terminal;
mod tune;
mod verdicts;

//! What supervisor and worker say to each other, one JSON line at a time. Both are the same build, so it may change freely.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::GameSet;
use super::journal::Pulse;
use crate::game::Rules;
use crate::plugin::{Breakage, Location, PluginInfo, WireMark};

/// Room for several marks on each tile of the largest board. A plugin can scribble on the pipe, so there is a limit.
const LONGEST_LINE: u64 = 64 << 20;

/// The first line to a worker, which answers `Loaded` or `Unloadable`.
#[derive(Serialize, Deserialize)]
pub(super) struct Brief {
    pub plugin: Location,
    pub journal: PathBuf,
    pub sandbox: bool,
    pub setting: Setting,
}

/// What all of a worker's games have in common.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Setting {
    pub rules: Rules,
    pub options: BTreeMap<String, String>,
    /// Whether a panic also prints its usual message, and a backtrace if `RUST_BACKTRACE` asks for one.
    pub print_panics: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// Make a solver, to see whether it refuses, and play nothing.
    Audition,
    Play(GameSet),
    /// Play this game, and report each turn.
    Perform(u64),
    /// Go on after `Full` or `Turn`.
    Resume,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Loaded {
        info: PluginInfo,
        sandbox_gap: Option<String>,
    },
    Unloadable(String),
    /// The order is carried out, and its games are in the journal.
    Done,
    /// The journal has no more room, and must be read before `Resume`.
    Full,
    Turn {
        direction: Option<u32>,
        marks: Vec<WireMark>,
    },
    /// The text of a panic, which the plugin may yet catch.
    Panic {
        text: String,
        at: Pulse,
    },
    /// The worker's last words.
    Broke(Breakage),
}

pub(super) fn send(mut pipe: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    pipe.write_all(&line)
}

/// The next message, unless the other side has gone or talks nonsense.
pub(super) fn receive<T: DeserializeOwned>(pipe: &mut impl BufRead) -> Option<T> {
    let mut line = Vec::new();
    pipe.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
    serde_json::from_slice(&line).ok()
}

//! The start of a worker's child: it confines itself, and then becomes a program or loads a sealed plugin.

use std::env;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::sealed;
use crate::os::{self, Confinement, Policy};
use crate::protocol::{self, Confined, Launch};
use crate::solver::{Location, ProgramCommand};

const TEMPORARY_VARIABLES: [&str; 3] = ["TMPDIR", "TMP", "TEMP"];

/// A confined program cannot write to its usual caches, so these name its scratch folder too.
#[rustfmt::skip]
const CACHE_VARIABLES: &[&str] = &[
    "XDG_CACHE_HOME", "MPLCONFIGDIR", "NUMBA_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR",
    "GOCACHE", "GOTMPDIR", "DOTNET_CLI_HOME", "DOTNET_BUNDLE_EXTRACT_BASE_DIR",
];

/// Downloaded models lie in these folders of the user's cache. They must not move with it, since none can be fetched again.
const MODEL_FOLDERS: [(&str, &str); 2] = [("HF_HOME", "huggingface"), ("TORCH_HOME", "torch")];

/// The worker sends nothing more until the solver has spoken, so `input` has nothing in its buffer.
pub(super) fn launch(Launch { solver, policy }: Launch, input: BufReader<File>, output: File) -> io::Result<()> {
    let solver = solver.adopt()?;
    let sandbox_gap = os::confine(&policy).err();
    let must_not_run = policy.is_sealed() && sandbox_gap.is_some();
    protocol::send(&output, &Confined { sandbox_gap })?;
    match solver {
        _ if must_not_run => Ok(()),
        Location::Program(command) => become_program(&command, &policy, input.into_inner(), output),
        plugin => sealed::serve_plugin(&plugin, input, output),
    }
}

fn become_program(program: &ProgramCommand, policy: &Policy, input: File, output: File) -> io::Result<()> {
    let mut command = program.to_command();
    command.stdin(input).stdout(output.try_clone()?);
    set_default(&mut command, "PYTHONHASHSEED", "0".as_ref());
    if let Some(scratch) = &policy.scratch {
        command.envs(TEMPORARY_VARIABLES.map(|name| (name, scratch)));
        if policy.confinement != Confinement::Unconfined {
            move_caches(&mut command, scratch.as_ref());
        }
    }
    let error = os::replace_process(&mut command);
    let name = program.executable.display();
    let reason = match error.kind() {
        // The file itself has been seen to exist.
        io::ErrorKind::NotFound => format!("the interpreter that {name} names is missing; check its `#!` line"),
        _ => format!("cannot start {name}: {error}"),
    };
    protocol::send(&output, &json!({ "refuse": reason }))
}

fn move_caches(command: &mut Command, scratch: &Path) {
    command.envs(CACHE_VARIABLES.iter().map(|name| (name, scratch)));
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    if let Some(cache) = cache {
        MODEL_FOLDERS.into_iter().for_each(|(name, folder)| set_default(command, name, &cache.join(folder)));
    }
}

fn set_default(command: &mut Command, name: &str, value: &Path) {
    if env::var_os(name).is_none() {
        command.env(name, value);
    }
}

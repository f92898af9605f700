//! The start of a worker's child: it confines itself, and then becomes a program or loads a sealed plugin.

use std::env;
use std::fs::File;
use std::io::{self, BufReader};

use serde_json::json;

use super::sealed;
use crate::os;
use crate::protocol::{self, Confined, Launch};
use crate::solver::{Location, ProgramCommand};

/// The worker sends nothing more until the solver has spoken, so `input` has nothing in its buffer.
pub(super) fn launch(launch: Launch, input: BufReader<File>, output: File) -> io::Result<()> {
    let is_sealed = launch.is_sealed();
    let solver = launch.solver.adopt()?;
    let sandbox_gap = launch.policy.and_then(|policy| os::confine(&policy).err());
    let must_not_run = is_sealed && sandbox_gap.is_some();
    protocol::send(&output, &Confined { sandbox_gap })?;
    match solver {
        _ if must_not_run => Ok(()),
        Location::Program(command) => become_program(&command, input.into_inner(), output),
        plugin => sealed::serve_plugin(&plugin, input, output),
    }
}

fn become_program(program: &ProgramCommand, input: File, output: File) -> io::Result<()> {
    let mut command = program.to_command();
    command.stdin(input).stdout(output.try_clone()?);
    if env::var_os("PYTHONHASHSEED").is_none() {
        command.env("PYTHONHASHSEED", "0");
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

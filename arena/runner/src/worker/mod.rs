//! What runs inside a worker process. This is the only code that calls a solver.
//!
//! [`serve`] connects to the supervisor over a `link`, and loads or starts the solver. That is `native`, `portable`, `sealed`
//! or a `program`, and the last two run in a `child`. Every kind fits the `seam`, through which `games` plays it.

mod child;
mod games;
mod launch;
mod link;
mod native;
#[cfg(feature = "portable")]
mod portable;
mod program;
mod sealed;
mod seam;
mod timed;
mod watched;

use std::fs::File;
use std::io::{self, BufReader};
use std::process::Stdio;
use std::sync::Arc;

use signal_hook::consts::{SIGINT, SIGTERM};

use self::child::Child;
use self::games::serve_solver;
use self::launch::launch;
use self::link::Link;
use self::native::Library;
use self::program::RunningProgram;
use self::sealed::SealedPlugin;
use crate::journal::Heartbeat;
use crate::os::{self, Policy, SharedWords};
use crate::protocol::{self, CallError, Loaded, Reply, Role, Startup, WorkerConfig};
use crate::solver::Location;

/// Why a worker could not get as far as loading its solver.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("only snake-arena itself starts workers")]
    NoSupervisor,
    #[error("cannot open the supervisor's shared memory")]
    Journal(#[source] io::Error),
    #[error("cannot open the supervisor's copy of the plugin")]
    Plugin(#[source] io::Error),
    #[error("cannot start the solver's process")]
    Child(#[source] io::Error),
}

/// The whole life of a worker or of a worker's child. Its stdin and stdout lead to the process that started it.
pub fn serve() -> Result<(), ServeError> {
    os::tie_to_parent()?;
    survive_interrupts()?;
    let (input, output) = os::take_standard_streams()?;
    let mut input = BufReader::new(input);
    match protocol::receive(&mut input).ok_or(ServeError::NoSupervisor)? {
        Role::Worker(startup) => os::with_solver_stack(move || work(*startup, input, output))?,
        Role::Child(what) => Ok(launch(what, input, output)?),
    }
}

fn work(
    Startup { launch, journal, config }: Startup,
    orders: BufReader<File>,
    replies: File,
) -> Result<(), ServeError> {
    let journal = File::options().read(true).write(true).open(journal).and_then(|file| SharedWords::map(&file));
    let link: &Link = Box::leak(Link::new(orders, replies, journal.map_err(ServeError::Journal)?).into());
    #[cfg(feature = "portable")]
    if let Location::Portable(path) = &launch.solver {
        return portable::serve(path, &launch.policy, &config, link).map_err(ServeError::Plugin);
    }
    let loading = if launch.needs_child() {
        let is_sealed = launch.policy.is_sealed();
        let is_program = matches!(launch.solver, Location::Program(_));
        let stderr = if is_program { Stdio::piped() } else { Stdio::inherit() };
        let on_trace = config.trace_denials.then_some(|trace| link.reply(&Reply::Traced(trace)));
        let child = Child::spawn(launch, stderr, on_trace).map_err(ServeError::Child)?;
        match &child.sandbox_gap {
            Some(gap) if is_sealed => Err(CallError::Refused(format!("this system cannot seal it: {gap}"))),
            _ if is_program => serve_program(child, &config, link),
            _ => serve_sealed_plugin(child, &config, link),
        }
    } else {
        serve_plugin(&launch.solver.adopt().map_err(ServeError::Plugin)?, &launch.policy, &config, link)
    };
    link.reply_if_failed(loading);
    Ok(())
}

/// This and the next two fail only if the solver does not load. [`serve_solver`] reports any later failure itself.
fn serve_plugin(
    plugin: &Location,
    policy: &Policy,
    config: &WorkerConfig,
    link: &'static Link,
) -> Result<(), CallError> {
    let sandbox_gap = os::confine(policy).err();
    let library = Library::load(plugin).map_err(CallError::Refused)?;
    let print_panics = config.print_panics;
    library.listen_for_panics(move |text| {
        report_panic(text, link);
        print_panics
    });
    serve_solver(&library, Loaded { info: library.info(), sandbox_gap }, config, link);
    Ok(())
}

fn serve_sealed_plugin(child: Child, config: &WorkerConfig, link: &'static Link) -> Result<(), CallError> {
    let on_panic = move |text| report_panic(text, link);
    let (plugin, info) = SealedPlugin::load(child, config, on_panic).map_err(CallError::Refused)?;
    serve_solver(&&plugin, Loaded { info, sandbox_gap: None }, config, link);
    plugin.close();
    Ok(())
}

fn serve_program(child: Child, config: &WorkerConfig, link: &'static Link) -> Result<(), CallError> {
    let sandbox_gap = child.sandbox_gap.clone();
    let program = RunningProgram::greet(child, config, link)?;
    if serve_solver(&&program, Loaded { info: program.info.clone(), sandbox_gap }, config, link) {
        program.close();
    }
    Ok(())
}

fn report_panic(text: String, link: &Link) {
    link.reply(&Reply::Panic { text, at: Heartbeat::of(&link.journal) });
}

/// Ctrl-C and a job scheduler's SIGTERM reach workers too. Dying of them would look like the solver's fault.
fn survive_interrupts() -> io::Result<()> {
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| signal_hook::flag::register(signal, Arc::default()).map(drop))
}

//! From command-line arguments to solvers that are ready to play.
//!
//! Each solver is found, and built if need be. A portable plugin is compiled. Then a worker loads the solver, to learn its
//! name and options and whether it accepts the rules. That worker plays no game, so the questions leave no trace in a batch.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, mem};

use arena_game::Rules;
use arena_results::text::{printable, printable_path};
use arena_results::{Limits, SolverEntry};
use solver_api::Board;

use crate::error::RunError;
use crate::host::{Host, Warning};
use crate::os::{Scratch, SharedFile};
use crate::pool::{Assignment, Event, SingleWorker};
use crate::protocol::{Loaded, WorkerConfig};
use crate::solver::{
    self, Argument, ArgumentError, Entrant, FUEL_METER, FindError, Found, SolverInfo, Source, UnknownOption,
};

/// This holds even under `--move-timeout off`.
const COMPILE_TIME: Duration = Duration::from_secs(30);

/// Why a solver cannot play. Each message names the solver.
#[derive(Debug, thiserror::Error)]
pub enum AdmissionError {
    #[error(transparent)]
    Argument(#[from] ArgumentError),
    #[error(transparent)]
    Find(#[from] FindError),
    #[error("cannot load {}", printable(name))]
    Load { name: String, source: RunError },
    #[error(transparent)]
    UnknownOption(#[from] UnknownOption),
    #[error("{} will not play: {reason}", printable(label))]
    Refused { label: String, reason: String },
    #[error(
        "cannot seal {}: it could read other programs' scratch folders in {}; allow less, or set TMPDIR to another folder",
        printable(name),
        printable_path(temporary)
    )]
    ScratchExposed { name: String, temporary: PathBuf },
}

impl AdmissionError {
    /// Whether the same files might play on another machine, or under another `PATH`.
    pub fn may_be_the_machines(&self) -> bool {
        match self {
            Self::Find(error) => error.may_be_the_machines(),
            Self::Load { .. } | Self::ScratchExposed { .. } => true,
            Self::Argument(_) | Self::UnknownOption(_) | Self::Refused { .. } => false,
        }
    }

    /// Whether the cause is in what a build has printed, and not in this error.
    pub fn refers_to_build_messages(&self) -> bool {
        matches!(self, Self::Find(error) if error.refers_to_build_messages())
    }
}

/// The checks that all the solvers of one command go through.
pub(crate) struct Admission<'a> {
    host: &'a Arc<dyn Host>,
    rules: Option<Rules>,
    limits: Limits,
    has_warned_of_sandbox: bool,
    has_warned_of_fuel: bool,
}

impl<'a> Admission<'a> {
    pub fn new(host: &'a Arc<dyn Host>, rules: Option<&Rules>, limits: Limits) -> Self {
        Self { host, rules: rules.cloned(), limits, has_warned_of_sandbox: false, has_warned_of_fuel: false }
    }

    /// A result for each solver, worked out as it is taken. One argument gives several if it names a folder of plugins.
    pub fn admit(mut self, arguments: &[OsString]) -> impl Iterator<Item = Result<Entrant, AdmissionError>> + use<'a> {
        let mut arguments: Vec<_> = arguments.iter().map(|argument| Argument::parse(argument)).collect();
        arguments.sort_by_key(Result::is_ok);
        let host = self.host;
        let find = move |argument: Result<Argument, ArgumentError>| -> Result<Vec<_>, AdmissionError> {
            let argument = argument?;
            let found = solver::find(&argument.target, &**host)?;
            Ok(found.into_iter().map(|found| Ok((argument.clone(), found))).collect())
        };
        let solvers = arguments.into_iter().flat_map(move |it| find(it).unwrap_or_else(|error| vec![Err(error)]));
        solvers.map(move |solver| solver.and_then(|(argument, found)| self.examine(&argument, found)))
    }

    /// Loads the solver in a worker, and checks its options and, if there are rules, that it accepts them.
    pub fn examine(
        &mut self,
        argument: &Argument,
        Found { name, mut source }: Found,
    ) -> Result<Entrant, AdmissionError> {
        let limits = self.limits;
        // Without rules no solver is made, so any board will do.
        let rules = self.rules.clone().unwrap_or_else(|| Rules::new(Board::new(10, 10).expect("a valid size"), 0));
        let config = WorkerConfig::new(rules, argument.options.clone(), limits);
        let load_error = |source| AdmissionError::Load { name: name.clone(), source };
        let temporary = Scratch::parent();
        if limits.sealed && source.can_read_when_sealed(&temporary, limits) {
            return Err(AdmissionError::ScratchExposed { name, temporary });
        }
        if let Source::Portable(file) = &source {
            let code = compile(self.host, Assignment { source: &source, config: config.clone(), limits });
            source = Source::Portable(file.compiled(code.map_err(load_error)?).into());
        }
        let assignment = Assignment { source: &source, config, limits };
        let (worker, loaded) = SingleWorker::start(self.host, &assignment).map_err(load_error)?;
        let info = loaded.info.clone();
        info.check_options(argument.options.keys())?;
        if !matches!(source, Source::Stock(_)) {
            self.warn_about(&name, &loaded);
        }
        if limits.fuel.is_some() && !source.is_portable() && !mem::replace(&mut self.has_warned_of_fuel, true) {
            self.host.warn(Warning::FuelNotCounted { name: name.clone() });
        }
        let entry = entry(argument, &name, &source, &info);
        if self.rules.is_some()
            && let Some(reason) = worker.refusal().map_err(load_error)?
        {
            let reason = if reason.trim().is_empty() { "it gives no reason".into() } else { reason };
            return Err(AdmissionError::Refused { label: entry.label, reason });
        }
        Ok(Entrant { entry, info, source })
    }

    fn warn_about(&mut self, name: &str, loaded: &Loaded) {
        if loaded.info.debug_build {
            self.host.warn(Warning::DebugBuild { name: name.into() });
        }
        if let Some(gap) = loaded.sandbox_gap.clone().filter(|_| !self.has_warned_of_sandbox) {
            self.has_warned_of_sandbox = true;
            self.host.warn(Warning::IncompleteSandbox { gap });
        }
    }
}

/// How a results file will know the solver. `name` is the word that names it on a command line.
fn entry(argument: &Argument, name: &str, source: &Source, info: &SolverInfo) -> SolverEntry {
    let options = SolverEntry::spell(&argument.options);
    let declared = if info.name.trim().is_empty() { name } else { &info.name };
    SolverEntry {
        label: argument.label.clone().unwrap_or_else(|| format!("{declared}{options}")),
        name: info.name.clone(),
        version: info.version.clone(),
        options: argument.options.clone(),
        defaults: info.options.iter().map(|option| (option.name.clone(), option.default.clone())).collect(),
        identity: source.identity().unwrap_or_else(|| format!("stock:{name}@{}", info.version)),
        argument: format!("{name}{options}"),
        fuel_meter: source.is_portable().then(|| FUEL_METER.into()),
    }
}

/// Has a worker compile a portable plugin, once for all its games. In a worker a compile can be limited, and stopped.
fn compile(host: &Arc<dyn Host>, mut assignment: Assignment) -> Result<SharedFile, RunError> {
    let no_room = |error| RunError::Unloadable(format!("the arena cannot keep its machine code: {error}"));
    let output = SharedFile::new().map_err(no_room)?;
    assignment.config.compile_into = Some(output.path());
    assignment.limits = Limits { move_timeout: Some(COMPILE_TIME), game_timeout: None, ..assignment.limits };
    match SingleWorker::spawn(host, &assignment)?.next_event()? {
        Event::Finished { .. } => fs::read(output.path()).and_then(|code| SharedFile::frozen(&code)).map_err(no_room),
        Event::Failed { failure, .. } => Err(failure.into_load_error("its compiler")),
        other => unreachable!("a worker that only compiles cannot report {other:?}"),
    }
}

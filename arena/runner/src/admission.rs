//! From command-line arguments to solvers that are ready to play.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use arena_game::Rules;
use arena_results::text::{printable, printable_path};
use arena_results::{Limits, SolverEntry};
use solver_api::Board;

use crate::compile::compile;
use crate::error::RunError;
use crate::host::{Host, Warning};
use crate::os::Scratch;
use crate::pool::Assignment;
use crate::probe::Probe;
use crate::protocol::{Loaded, WorkerConfig};
use crate::solver::{
    self, Argument, ArgumentError, Entrant, FUEL_METER, FindError, Found, SolverInfo, Source, Target, UnknownOption,
};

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

/// The results for a list of arguments. One argument gives several if it names a folder of plugins.
pub(crate) struct Admission<'a> {
    host: &'a Arc<dyn Host>,
    rules: Option<Rules>,
    limits: Limits,
    arguments: VecDeque<Result<Argument, ArgumentError>>,
    /// The solvers of the current argument that are yet to be examined.
    found: VecDeque<(Argument, Found)>,
    has_warned_of_sandbox: bool,
    has_warned_of_fuel: bool,
}

impl<'a> Admission<'a> {
    pub fn new(host: &'a Arc<dyn Host>, arguments: &[OsString], rules: Option<&Rules>, limits: Limits) -> Self {
        let mut arguments: Vec<_> = arguments.iter().map(|argument| Argument::parse(argument)).collect();
        arguments.sort_by_key(Result::is_ok);
        Self {
            host,
            rules: rules.cloned(),
            limits,
            arguments: arguments.into(),
            found: VecDeque::new(),
            has_warned_of_sandbox: false,
            has_warned_of_fuel: false,
        }
    }

    fn find(&mut self, argument: Result<Argument, ArgumentError>) -> Result<(), AdmissionError> {
        let argument = argument?;
        let found = solver::find(&argument.target, &**self.host)?;
        self.found.extend(found.into_iter().map(|found| (argument.clone(), found)));
        Ok(())
    }

    /// Loads the solver in a worker, and checks its options and, if there are rules, that it accepts them.
    fn examine(&mut self, argument: &Argument, Found { name, source }: Found) -> Result<Entrant, AdmissionError> {
        // Without rules no solver is made, so any board will do.
        let rules = self.rules.clone().unwrap_or_else(|| Rules::new(Board::new(10, 10).expect("a valid size"), 0));
        let config = WorkerConfig::new(rules, argument.options.clone(), self.limits);
        let load_error = |source| AdmissionError::Load { name: name.clone(), source };
        let temporary = Scratch::parent();
        if self.limits.sealed && source.can_read_when_sealed(&temporary, self.limits) {
            return Err(AdmissionError::ScratchExposed { name, temporary });
        }
        let source = self.compiled(source, &config).map_err(load_error)?;
        let probe = Probe::start(self.host, &Assignment { source: &source, config, limits: self.limits })
            .map_err(load_error)?;
        let info = probe.loaded.info.clone();
        info.check_options(argument.options.keys())?;
        if !matches!(source, Source::Stock(_)) {
            self.warn_about(&name, &probe.loaded);
        }
        if self.limits.fuel.is_some() && !source.is_portable() && !mem::replace(&mut self.has_warned_of_fuel, true) {
            self.host.warn(Warning::FuelNotCounted { name: printable(&name).into() });
        }
        let entry = entry(argument, &name, &source, &info);
        if self.rules.is_some()
            && let Some(reason) = probe.refusal().map_err(load_error)?
        {
            let reason = if reason.trim().is_empty() { "it gives no reason".into() } else { reason };
            return Err(AdmissionError::Refused { label: entry.label, reason });
        }
        Ok(Entrant { entry, info, source })
    }

    /// Examines a solver that has been found already, and gives it no options.
    pub fn load(&mut self, name: &str, source: Source) -> Result<Entrant, AdmissionError> {
        let argument = Argument { target: Target::Path(name.into()), options: BTreeMap::new(), label: None };
        self.examine(&argument, Found { name: name.into(), source })
    }

    /// The source in the form in which workers load it.
    fn compiled(&self, source: Source, config: &WorkerConfig) -> Result<Source, RunError> {
        let Source::Portable(file) = &source else { return Ok(source) };
        let code = compile(self.host, &Assignment { source: &source, config: config.clone(), limits: self.limits })?;
        Ok(Source::Portable(file.compiled(code).into()))
    }

    fn warn_about(&mut self, name: &str, loaded: &Loaded) {
        if loaded.info.debug_build {
            self.host.warn(Warning::DebugBuild { name: printable(name).into() });
        }
        if let Some(gap) = loaded.sandbox_gap.clone().filter(|_| !self.has_warned_of_sandbox) {
            self.has_warned_of_sandbox = true;
            self.host.warn(Warning::IncompleteSandbox { gap });
        }
    }
}

impl Iterator for Admission<'_> {
    type Item = Result<Entrant, AdmissionError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((argument, found)) = self.found.pop_front() {
                return Some(self.examine(&argument, found));
            }
            let argument = self.arguments.pop_front()?;
            if let Err(error) = self.find(argument) {
                return Some(Err(error));
            }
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

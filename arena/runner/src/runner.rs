//! The way into this crate: admitting solvers, playing a batch, and playing one game on its own.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use arena_game::{GameRecord, Rules};
use arena_plugin_files::cargo::{self, BuildError, PluginKind, SharedPlugin};
use arena_results::{GameSet, Limits};

use crate::admission::{Admission, AdmissionError};
use crate::batch::{BatchEnd, Observer, Plan, Supervisor};
use crate::error::RunError;
use crate::host::Host;
use crate::pool::{Assignment, Event, Failure, ProcessPool, SingleWorker, Turn};
use crate::protocol::Order;
use crate::solver::{self, Argument, Entrant, Found, Source};

/// Admits solvers and plays their games. No worker outlives the call that started it.
#[derive(Clone)]
pub struct Runner {
    host: Arc<dyn Host>,
}

impl Runner {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { host }
    }

    /// Finds, builds and loads the solvers that command-line `arguments` name, and gives a result for each.
    ///
    /// With `rules`, a solver that refuses them or its options is an error. The work is done as the results are taken,
    /// and arguments that name nothing come first, so that a typo does not wait for a build. Labels may repeat until
    /// `SolverEntry::distinguish` is called.
    pub fn admit(
        &self,
        arguments: &[OsString],
        rules: Option<&Rules>,
        limits: Limits,
    ) -> impl Iterator<Item = Result<Entrant, AdmissionError>> + use<'_> {
        Admission::new(&self.host, rules, limits).admit(arguments)
    }

    /// The first step of [`Self::admit`] on its own: runs the build at `path`, unconfined. A crate's plugin is copied
    /// to `plugin`.
    pub fn build(&self, path: &Path, plugin: &Path) -> Result<(), AdmissionError> {
        Ok(solver::build(path, plugin, &*self.host)?)
    }

    /// The second step: the solvers at `path`. It runs no build, and none of their code.
    pub fn find_built(&self, path: &Path) -> Result<Vec<Source>, AdmissionError> {
        Ok(solver::find_built(path, &*self.host)?)
    }

    /// The last step: loads a solver in a worker. `name` is the word that names it on a command line.
    pub fn load(&self, name: &str, source: Source, limits: Limits) -> Result<Entrant, AdmissionError> {
        Admission::new(&self.host, None, limits).examine(&Argument::default(), Found { name: name.into(), source })
    }

    /// Builds the crate in `folder` into one file.
    pub fn build_to_share(&self, folder: &Path, kind: PluginKind) -> Result<SharedPlugin, BuildError> {
        cargo::build(folder, kind, &*self.host)?.read()
    }

    /// Why `entrant` will not play under these rules, if it will not.
    pub fn refusal(&self, entrant: &Entrant, rules: &Rules, limits: Limits) -> Result<Option<String>, RunError> {
        let (worker, _) = SingleWorker::start(&self.host, &Assignment::new(entrant, rules, limits))?;
        worker.refusal()
    }

    /// Plays a batch, and tells `observer` of its games.
    pub fn play<E: From<RunError>>(&self, plan: &Plan, observer: &mut dyn Observer<Error = E>) -> Result<BatchEnd, E> {
        Supervisor::new(plan, observer, ProcessPool::new(&self.host), &*self.host).run()
    }

    /// Plays one game as a batch would, and calls `on_turn` with each watched turn. Meanwhile the solver is paused.
    /// Returns `None` if `on_turn` breaks off.
    pub fn watch(
        &self,
        entrant: &Entrant,
        rules: &Rules,
        game: u64,
        limits: Limits,
        watching: Watching,
        mut on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Option<GameRecord>, RunError> {
        let mut assignment = Assignment::new(entrant, rules, limits);
        assignment.config.strict_marks = watching == Watching::Strict;
        if watching != Watching::Record && entrant.source.is_portable() {
            // A second instance gives the marks. The config still holds each of the two to the user's limit.
            assignment.limits.memory = limits.memory.saturating_mul(2);
        }
        let (mut worker, _) = SingleWorker::start(&self.host, &assignment)?;
        worker.send(watching.order(game));
        // No limit is enforced during `on_turn`, so turns are kept here until the solver has paused or ended.
        let mut turns = Vec::new();
        let record = loop {
            match worker.next_event()? {
                Event::Turn(turn) => turns.push(turn),
                Event::Paused => match turns.drain(..).try_for_each(&mut on_turn) {
                    ControlFlow::Continue(()) => worker.send(Order::Resume),
                    ControlFlow::Break(()) => return Ok(None),
                },
                Event::Finished { mut games, .. } => break games.pop(),
                Event::Failed { failure: Failure::GameTooLong(source), .. } => {
                    return Err(RunError::GameTooLong { label: entrant.entry.label.clone(), game, source });
                }
                Event::Failed { mut games, faulted, .. } => break games.pop().or(faulted),
                Event::Loaded(_) | Event::Traced(_) | Event::Progressed { .. } | Event::CallTimes(_) => {}
            }
        };
        Ok(record.filter(|_| turns.into_iter().try_for_each(on_turn).is_continue()))
    }
}

/// How much of a game is seen while it is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watching {
    /// Only its record. The solver is not asked for marks.
    Record,
    /// Every turn, in runs of some hundreds, which is quicker than one at a time.
    AllTurns,
    /// Each turn as soon as it is known.
    Live,
    /// Like `Live`, but a malformed mark is a fault.
    Strict,
}

impl Watching {
    fn order(self, game: u64) -> Order {
        match self {
            Self::Record => Order::Play { games: GameSet::Only(game), indices: 0..1 },
            Self::AllTurns => Order::PlayWatched { game, turns_at_once: 256 },
            Self::Live | Self::Strict => Order::PlayWatched { game, turns_at_once: 1 },
        }
    }
}

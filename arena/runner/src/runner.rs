//! The way into this crate.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use arena_game::{GameRecord, Rules};
use arena_plugin_files::cargo::{self, BuildError, PluginKind, SharedPlugin};
use arena_results::Limits;

use crate::admission::{Admission, AdmissionError};
use crate::batch::{BatchEnd, Observer, Plan, Supervisor};
use crate::error::RunError;
use crate::host::Host;
use crate::one_game::{self, Watching};
use crate::pool::{Assignment, ProcessPool, Turn};
use crate::probe::Probe;
use crate::solver::{Entrant, Source, building};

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
    /// [`Entrant::distinguish`] is called.
    pub fn admit(
        &self,
        arguments: &[OsString],
        rules: Option<&Rules>,
        limits: Limits,
    ) -> impl Iterator<Item = Result<Entrant, AdmissionError>> + use<'_> {
        Admission::new(&self.host, arguments, rules, limits)
    }

    /// The first step of [`Self::admit`] on its own: runs the build at `path`, unconfined. A crate's plugin is copied
    /// to `plugin`.
    pub fn build(&self, path: &Path, plugin: &Path) -> Result<(), AdmissionError> {
        Ok(building::build(path, plugin, &*self.host)?)
    }

    /// The second step: the solvers at `path`. It runs no build, and none of their code.
    pub fn find_built(&self, path: &Path) -> Result<Vec<Source>, AdmissionError> {
        Ok(building::find_built(path, &*self.host)?)
    }

    /// The last step: loads a solver in a worker. `name` is the word that names it on a command line.
    pub fn load(&self, name: &str, source: Source, limits: Limits) -> Result<Entrant, AdmissionError> {
        Admission::new(&self.host, &[], None, limits).load(name, source)
    }

    /// Builds the crate in `folder` into one file.
    pub fn build_to_share(&self, folder: &Path, kind: PluginKind) -> Result<SharedPlugin, BuildError> {
        cargo::build(folder, kind, &*self.host)?.read()
    }

    /// Why `entrant` will not play under these rules, if it will not.
    pub fn refusal(&self, entrant: &Entrant, rules: &Rules, limits: Limits) -> Result<Option<String>, RunError> {
        Probe::start(&self.host, &Assignment::new(entrant, rules, limits))?.refusal()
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
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Option<GameRecord>, RunError> {
        one_game::play(
            &self.host,
            &entrant.entry.label,
            &Assignment::new(entrant, rules, limits),
            game,
            watching,
            on_turn,
        )
    }
}

//! Making sure that a sealed entry can read neither the league's state nor another entry.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use arena_results::Limits;
use arena_runner::{AdmissionError, RunError, Runner, Source};

/// The folders that must stay closed. Both are absolute, and without links.
#[derive(Clone, Copy)]
pub(super) struct Confinement<'a> {
    pub entries: &'a Path,
    pub state: &'a Path,
}

impl Confinement<'_> {
    /// Fails unless this system can seal a solver, and keeps both folders from it.
    pub fn ensure_possible(self, runner: &Runner, limits: Limits) -> Result<()> {
        const PLAINEST: &str = "random";
        for path in limits.allow_read {
            if let Err(what) = self.check_place("", path) {
                bail!("cannot seal the league: --allow-read {} would open {what} to every entry", path.display());
            }
        }
        for folder in [self.state, self.entries] {
            let is_open = Source::Stock(PLAINEST).can_read_when_sealed(folder, limits);
            ensure!(!is_open, "cannot seal the league: every solver may read {}; move it elsewhere", folder.display());
        }
        match runner.load(PLAINEST, Source::Stock(PLAINEST), limits) {
            Err(AdmissionError::Load { source: RunError::Unloadable(gap), .. }) => bail!(
                "cannot seal the league, as a trial solver shows: {gap}\nIf you trust every entry, --no-sandbox plays \
                 them unsealed, and the pages say so."
            ),
            loaded => Ok(loaded.map(drop)?),
        }
    }

    /// Checks the links that the arena itself follows as it opens the entry `file`. An error could quote what they lead to.
    pub fn check_links(self, file: &str) -> Result<(), String> {
        let path = self.entries.join(file);
        let inside = path.read_dir().into_iter().flatten().flatten().filter(|it| it.path().is_symlink());
        let mut places = [path.clone()].into_iter().chain(inside.map(|link| link.path()));
        places.try_for_each(|it| self.check_place(file, &it)).map_err(|what| format!("it holds or links to {what}"))?;
        let Ok(folder) = path.canonicalize() else { return Ok(()) };
        match path.join("solver.toml").canonicalize() {
            Ok(manifest) if !manifest.starts_with(folder) => Err("its solver.toml is a link out of its folder".into()),
            _ => Ok(()),
        }
    }

    /// Checks all that the sandbox would let the entry `file` read, apart from what the organiser allows to all.
    pub fn check_readable(self, file: &str, source: &Source) -> Result<(), String> {
        let readable = source.readable_when_sealed(Limits::default());
        let checked = readable.iter().try_for_each(|path| self.check_place(file, path));
        checked.map_err(|what| format!("it could read {what} even when sealed; its command must not reach there"))
    }

    fn check_place(self, file: &str, path: &Path) -> Result<(), &'static str> {
        let Ok(place) = path.canonicalize() else { return Ok(()) };
        let owner = place.strip_prefix(self.entries).ok().and_then(|inside| inside.iter().next());
        // What is hidden, such as a virtual environment for all, is no entry.
        let is_anothers = owner.is_some_and(|owner| owner != file && !owner.as_encoded_bytes().starts_with(b"."));
        if place.starts_with(self.state) || self.state.starts_with(&place) {
            Err("the league's state")
        } else if is_anothers || self.entries.starts_with(&place) {
            Err("another entry")
        } else {
            Ok(())
        }
    }
}

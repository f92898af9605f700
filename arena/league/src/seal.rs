//! Making sure that a sealed entry can read neither the league's state nor another entry.

use std::path::Path;

use arena_results::Limits;
use arena_runner::{AdmissionError, MANIFEST, RunError, Runner, Source};

use crate::error::{EntryError, LeagueError, Result};
use crate::folders::Folders;

/// Fails unless this system can seal a solver, and keeps both folders from it.
pub(crate) fn ensure_possible(folders: &Folders, runner: &Runner, limits: Limits) -> Result<()> {
    const PLAINEST: &str = "random";
    for path in limits.allow_read {
        if let Some(opened) = secret_at(folders, "", path) {
            return Err(LeagueError::AllowsTooMuch { path: path.clone(), opened });
        }
    }
    for folder in [&folders.state, &folders.entries] {
        if Source::Stock(PLAINEST).can_read_when_sealed(folder, limits) {
            return Err(LeagueError::OpenToAll(folder.clone()));
        }
    }
    runner.load(PLAINEST, Source::Stock(PLAINEST), limits).map(drop).map_err(|error| match error {
        AdmissionError::Load { source: RunError::Unloadable(gap), .. } => LeagueError::CannotSeal(gap),
        AdmissionError::Load { source: RunError::Cancelled, .. } => LeagueError::Cancelled,
        error => LeagueError::Admission(error),
    })
}

/// Checks the links that the arena itself follows as it opens the entry `file`. An error could quote what they lead to.
pub(crate) fn check_links(folders: &Folders, file: &str) -> Result<(), EntryError> {
    let path = folders.entries.join(file);
    let links = path.read_dir().into_iter().flatten().flatten().map(|it| it.path()).filter(|it| it.is_symlink());
    if let Some(secret) = [path.clone()].into_iter().chain(links).find_map(|it| secret_at(folders, file, &it)) {
        return Err(EntryError::own(format!("it holds or links to {secret}")));
    }
    match (path.canonicalize(), path.join(MANIFEST).canonicalize()) {
        (Ok(folder), Ok(manifest)) if !manifest.starts_with(&folder) => {
            Err(EntryError::own("its solver.toml is a link out of its folder"))
        }
        _ => Ok(()),
    }
}

/// Checks all that the sandbox would let the entry `file` read, apart from what the organiser allows to all.
pub(crate) fn check_readable(folders: &Folders, file: &str, source: &Source) -> Result<(), EntryError> {
    match source.readable_when_sealed(Limits::default()).iter().find_map(|path| secret_at(folders, file, path)) {
        Some(secret) => {
            Err(EntryError::own(format!("it could read {secret} even when sealed; its command must not reach there")))
        }
        None => Ok(()),
    }
}

/// What lies at `path`, or around it, that the entry `file` must not read.
fn secret_at(folders: &Folders, file: &str, path: &Path) -> Option<&'static str> {
    let Folders { entries, state } = folders;
    let place = path.canonicalize().ok()?;
    let owner = place.strip_prefix(entries).ok().and_then(|inside| inside.iter().next());
    // What is hidden, such as a virtual environment for all, is no entry.
    let is_anothers = owner.is_some_and(|owner| owner != file && !owner.as_encoded_bytes().starts_with(b"."));
    if place.starts_with(state) || state.starts_with(&place) {
        Some("the league's state")
    } else {
        (is_anothers || entries.starts_with(&place)).then_some("another entry")
    }
}

//! What can go wrong. A [`LeagueError`] ends the call. A [`Failure`] costs only one entry, and says whose doing it is.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{io, iter};

use arena_game::RulesError;
use arena_results::WriteError;
use arena_results::text::isolated;
use arena_runner::{AdmissionError, RunError};
use serde::{Deserialize, Serialize};

pub(crate) type Result<T, E = LeagueError> = std::result::Result<T, E>;

/// No message quotes the state or a results file, since those hold the seed.
#[derive(Debug, thiserror::Error)]
pub enum LeagueError {
    #[error("interrupted")]
    Cancelled,

    #[error("there is no folder {}; make it, and put the entries in it", .0.display())]
    NoEntriesFolder(PathBuf),
    #[error("--state must not be the entries' folder, or hold it")]
    StateHoldsEntries,
    #[error("{} holds other files than a league's state; give --state a new folder", .0.display())]
    NotAStateFolder(PathBuf),
    #[error("cannot keep the state in {}; --state names another folder", path.display())]
    UnusableStateFolder { path: PathBuf, source: io::Error },
    #[error("cannot read {}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{} is missing; restore it, or delete its folder to start the league afresh", .0.display())]
    StateMissing(PathBuf),
    #[error("cannot read {}", path.display())]
    BadState { path: PathBuf, source: StateFlaw },
    #[error(
        "the games in {} are damaged, or are not this league's; `snake-arena report` may say how, and if you delete them \
         they are played again",
        .0.display()
    )]
    DamagedGames(PathBuf),

    #[error("cannot seal the league: --allow-read {} would open {opened} to every entry", path.display())]
    AllowsTooMuch { path: PathBuf, opened: &'static str },
    #[error("cannot seal the league: every solver may read {}; move it elsewhere", .0.display())]
    OpenToAll(PathBuf),
    #[error(
        "cannot seal the league, as a trial solver shows: {0}\nIf you trust every entry, --no-sandbox plays them \
         unsealed, and the pages say so."
    )]
    CannotSeal(String),

    #[error(
        "the final has been drawn, so its boards, games, yardsticks, rules and limits cannot change; --reopen sets it aside"
    )]
    FinalIsDrawn,
    #[error("there is no final for --end-anyway to end; --final draws one")]
    NoFinal,
    #[error("no entry can play a final")]
    NobodyCanPlay,
    #[error(
        "the final is not drawn, since {} {}: {reason}\nMend that, or add --end-anyway to hold the final without it.",
        isolated(name),
        if *has_changed { "was ranked before and now cannot play" } else { "has not changed and yet can no longer play" }
    )]
    DroppedOut { name: String, has_changed: bool, reason: String },
    #[error("the site shows the final of another league; give that league's --state, or --site another folder")]
    SiteOfAnotherLeague,

    #[error("{0}")]
    NoSeed(String),
    #[error("cannot start a thread; lower --jobs")]
    NoThread(#[source] io::Error),
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Admission(AdmissionError),
    #[error(transparent)]
    Run(RunError),
    #[error(transparent)]
    Results(#[from] WriteError),
    #[error(transparent)]
    Site(Box<dyn std::error::Error + Send + Sync>),
}

#[derive(Debug, thiserror::Error)]
pub enum StateFlaw {
    #[error("line {0} is not as the arena wrote it; restore the file, and change settings by flags")]
    Line(usize),
    #[error("it has version {found}, and this arena reads up to {latest}; get a newer one")]
    Version { found: u64, latest: u64 },
    #[error("it lacks the seed of its round")]
    NoSeed,
    #[error("it has no boards")]
    NoBoards,
    #[error("its games are not from 1 to {0}")]
    Games(u64),
    #[error(transparent)]
    Rules(#[from] RulesError),
}

pub(crate) fn cannot_read(path: &Path) -> impl FnOnce(io::Error) -> LeagueError {
    move |source| LeagueError::Read { path: path.into(), source }
}

pub(crate) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> LeagueError {
    move |source| LeagueError::Write { path: path.into(), source }
}

/// Why an entry cannot play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// It holds nothing that was said in a ranked game.
    #[serde(rename = "failure", alias = "reason")]
    pub reason: String,
    #[serde(default)]
    pub(crate) owner: Owner,
}

/// Whose doing a failure is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Owner {
    /// Its files are no solver, or are not those that were hashed.
    Entry,
    /// A package that the machine lacks looks just like one that the entry misspells.
    #[default]
    EntryOrMachine,
    /// It was killed, a tool has written in its folder, or it has lost something that it had earlier in this league.
    Machine,
}

impl Failure {
    pub(crate) fn new(owner: Owner, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), owner }
    }

    /// Whether a final must wait for the entry. One that `has_played` before is given the benefit of the doubt.
    pub(crate) fn holds_final(&self, has_played: bool) -> bool {
        match self.owner {
            Owner::Entry => false,
            Owner::EntryOrMachine => has_played,
            Owner::Machine => true,
        }
    }
}

/// Why the work on one entry stopped.
pub(crate) enum EntryError {
    /// This stops no other entry.
    Failed(Failure),
    /// Its files are not those that were hashed.
    Changed,
    /// Its files were written to while it played, though they may be the same again.
    Touched,
    /// This ends the call.
    League(LeagueError),
}

impl EntryError {
    /// A failure of the entry's own.
    pub fn own(reason: impl Into<String>) -> Self {
        Self::Failed(Failure::new(Owner::Entry, reason))
    }
}

impl From<RunError> for EntryError {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Cancelled => Self::League(LeagueError::Cancelled),
            RunError::StartWorker(_) => Self::League(LeagueError::Run(error)),
            RunError::SolverChanged(_) => Self::Changed,
            RunError::GameTooLong { source, .. } => Self::own(format!("a game is too long: {source}")),
            RunError::Unloadable(reason) => Self::Failed(Failure::new(Owner::EntryOrMachine, reason)),
            RunError::KilledWhileLoading(reason) => Self::Failed(Failure::new(Owner::Machine, reason)),
        }
    }
}

impl From<AdmissionError> for EntryError {
    fn from(error: AdmissionError) -> Self {
        if let AdmissionError::Load { source, .. } = error {
            return source.into();
        }
        // The error's own message only says which solver is meant, unless it has no cause.
        let causes: Vec<_> = iter::successors(error.source(), |&it| it.source()).map(ToString::to_string).collect();
        let reason = if causes.is_empty() { error.to_string() } else { causes.join(": ") };
        Self::Failed(Failure::new(
            if error.may_be_the_machines() { Owner::EntryOrMachine } else { Owner::Entry },
            reason,
        ))
    }
}

impl From<LeagueError> for EntryError {
    fn from(error: LeagueError) -> Self {
        Self::League(error)
    }
}

impl From<WriteError> for EntryError {
    fn from(error: WriteError) -> Self {
        Self::League(error.into())
    }
}

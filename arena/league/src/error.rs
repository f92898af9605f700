//! What ends a call. What only costs one entry is a [`Failure`](crate::failure::Failure).

use std::io;
use std::path::{Path, PathBuf};

use arena_game::RulesError;
use arena_results::WriteError;
use arena_results::text::isolated;
use arena_runner::{AdmissionError, RunError};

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

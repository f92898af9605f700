//! What can be wrong with a results file: errors, which stop the reading or writing, and warnings, which do not.
//!
//! An error's source, where it has one, continues its sentence after a colon.

use std::io;
use std::path::PathBuf;

use arena_game::RulesError;
use solver_api::BoardError;
use thiserror::Error;

use crate::bounds::{self, ROUNDED_SEED};
use crate::game_set::Shard;
use crate::text::printable;

/// Why files cannot be read as one set of results. A `place` is a file and a line.
#[derive(Debug, Error)]
pub enum ReadError {
    #[error("cannot read {}", path.display())]
    File { path: PathBuf, source: FileError },
    #[error("{} is empty; `run --out FILE` writes results files", .0.display())]
    Empty(PathBuf),
    #[error("there are no results to read; `run --out FILE` writes them")]
    NoHeader,
    #[error("results may hold at most {} solvers", bounds::SOLVERS)]
    TooManySolvers,
    #[error("{place}: no header lists `{label:.200}` with this line's id; restore its run's header")]
    UnlistedSolver { place: String, label: String },
    #[error("no header declares the solver `{label:.200}`")]
    UndeclaredSolver { label: String },
    #[error("{place}: {reason}; mend or delete the line")]
    ImpossibleGame { place: String, reason: Impossibility },
    #[error("{place}: no header plans game {game} for `{label}`; mend or delete the line")]
    UnplannedGame { place: String, game: u64, label: String },
    #[error("game {game} of `{label}` is recorded twice, and the records conflict ({first}, and {second}); delete one")]
    Conflict { game: u64, label: String, first: String, second: String },
}

/// Why one file cannot be read.
#[derive(Debug, Error)]
pub enum FileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is a folder; name the files in it, like {}", .0.join("*.jsonl").display())]
    Folder(PathBuf),
    #[error("cannot make a temporary file for a copy of it")]
    NoTemporaryFile(#[source] io::Error),
    #[error("it changed while in use")]
    Changed,
    #[error("line {number}")]
    Line { number: u64, source: LineError },
}

/// What is wrong with one line.
#[derive(Debug, Error)]
pub enum LineError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is longer than the limit of {} bytes", bounds::LINE_BYTES)]
    TooLong,
    #[error("it breaks off, and each line must be one whole JSON object; mend or delete it")]
    BreaksOff,
    #[error("it breaks off; a results file has one whole JSON object a line")]
    FirstBreaksOff,
    #[error("its JSON is spread over several lines, as `jq .` prints it; `jq -c . FILE` gives one object a line")]
    Indented,
    #[error(
        "its whole number `{key}` is written as a decimal, as pandas and some other tools save it, and may be rounded; \
         use the original file, and pick lines from it as text"
    )]
    Decimal { key: String },
    #[error("it is UTF-16, but the file does not start by saying so; save the whole file as UTF-8")]
    Utf16,
    #[error("it starts a JSON array; `jq -c '.[]'` gives one object a line")]
    Array,
    #[error("it is compressed; unpack the file first, or pipe it in")]
    Compressed,
    #[error("it is not a JSON object, as each line of a results file (from `run --out FILE`) is")]
    NotAnObject,
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("it is neither a header nor a game of a results file")]
    UnknownObject,
    #[error("the format `version` is unreadable")]
    UnreadableVersion(#[source] JsonError),
    #[error("format version {0} is newer than this snake-arena, which reads up to version {newest}; upgrade it", newest = bounds::VERSION)]
    NewerVersion(u64),
    #[error("there is no format version {0}")]
    UnknownVersion(u64),
    #[error("it is not a results file's header; `run --out FILE` writes results files")]
    ForeignHeader,
    #[error(transparent)]
    Header(#[from] HeaderError),
    #[error("no game has the outcome `{name:.40}` with the cause `{cause:.40}`")]
    UnknownOutcome { name: String, cause: String },
    #[error("score {0} is over the limit of {limit}", limit = bounds::SCORE)]
    ScoreOverLimit(u64),
    #[error("{0} moves are over the limit of {limit}", limit = bounds::MOVES)]
    MovesOverLimit(u64),
    #[error("{0}; mend or delete the line")]
    ImpossibleGame(Impossibility),
}

/// What is wrong with a header, on its own or beside the headers before it.
#[derive(Debug, Error)]
pub enum HeaderError {
    #[error("a header may be at most {} bytes long", bounds::HEADER_BYTES)]
    TooLong,
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("`format` is not \"{0}\"")]
    Format(&'static str),
    #[error("the board is {width}x{height}, but {reason}")]
    Board { width: u64, height: u64, reason: BoardError },
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error("a header of version 2 must have `rules`, and one of version 1 must not")]
    RulesAndVersion,
    #[error("a results file plans 1 to {limit} games, not {0}", limit = bounds::GAMES)]
    Games(u64),
    #[error("a results file holds 1 to {limit} solvers, not {0}", limit = bounds::SOLVERS)]
    Solvers(usize),
    #[error("there is no shard {0}")]
    Shard(Shard),
    #[error("there are more than {} solver labels", bounds::LABELS)]
    TooManyLabels,
    #[error("these games have {difference} like those before; report on them separately")]
    OtherRules { difference: String },
    #[error("the header lists `{label}` twice")]
    RepeatedSolver { label: String },
    #[error("an earlier header gives `{label}` the same id, but another identity or other options")]
    ReusedId { label: String },
}

/// Why no game could have produced a well-formed line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Impossibility {
    #[error("`fatal` is not U, D, L or R")]
    UnknownFatalMove,
    #[error("`packed` is not base64")]
    NotBase64,
    #[error("`packed` does not hold {0} moves")]
    WrongMoveCount(u64),
    #[error("score {score} is over this board's top score of {top}")]
    ScoreOverTop { score: u16, top: usize },
}

/// A JSON error without its line number, which is always 1 because lines are parsed one at a time.
#[derive(Debug, Error)]
#[error("{cause:.200} at column {column}; mend or delete the line")]
pub struct JsonError {
    cause: String,
    column: usize,
}

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Self { cause: cause.into(), column: error.column() }
    }
}

/// Why a run cannot be saved.
#[derive(Debug, Error)]
pub enum WriteError {
    #[error(transparent)]
    Header(#[from] HeaderError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("cannot write {}", path.display())]
    Open { path: PathBuf, source: OpenError },
    #[error("cannot resume {}", path.display())]
    Resume { path: PathBuf, source: ResumeError },
    #[error("cannot make a temporary file in {}; give --out FILE", folder.display())]
    NoTemporaryFile { folder: PathBuf, source: io::Error },
    #[error("game {game} has more than the {} moves that fit", bounds::MOVES)]
    GameTooLong { game: u64 },
    #[error("cannot write {}: {error}; what reached the disk is kept: make room, then run again with --resume and no --force", path.display())]
    File { path: PathBuf, error: io::Error },
    #[error("cannot write a temporary file in {}: {error}; make room there, or give --out FILE", folder.display())]
    Temporary { folder: PathBuf, error: io::Error },
    #[error("cannot write {}: {error}", path.display())]
    Stream { path: PathBuf, error: io::Error },
}

/// Why a path cannot take a run.
#[derive(Debug, Error)]
pub enum OpenError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("standard output carries the report; name a file")]
    StandardOutput,
    #[error("it is a folder; name a file")]
    Folder,
    #[error("--resume needs a regular file")]
    ResumingAStream,
    #[error("this run's output is redirected to it, which would damage it; use two files")]
    Redirected,
    #[error("it already exists; add --resume to continue it, or --force to replace it")]
    Exists,
    #[error("its folder does not exist; make that first")]
    NoFolder,
    #[error("another run is writing it; wait for that run, or name another file")]
    Locked,
}

/// Why a run does not continue the one in a file.
#[derive(Debug, Error)]
pub enum ResumeError {
    #[error(transparent)]
    Header(#[from] HeaderError),
    #[error("its games are false under its seed; {ROUNDED_SEED}")]
    RoundedSeed,
    #[error("its games have {difference}; give the flags of the run that wrote it, or another --out")]
    OtherRules { difference: String },
    #[error(
        "its `{label}` was played with {difference}; to keep both, give the new one a label of its own with `,as=LABEL`"
    )]
    OtherSolver { label: String, difference: String },
}

/// Something that the user should know about a file that can still be used.
#[derive(Debug, Error)]
pub enum Warning {
    /// A run was killed in the middle of this line.
    #[error("{}: line {line} was left unfinished, and is dropped", path.display())]
    UnfinishedLine { path: PathBuf, line: u64 },
    #[error("{} is empty", .0.display())]
    EmptyFile(PathBuf),
    #[error("{} was UTF-16, and is now UTF-8", .0.display())]
    Converted(PathBuf),
    #[error("the games are false under seed {0}; {ROUNDED_SEED}")]
    RoundedSeed(u64),
    #[error(
        "`{}` is the same solver as `{}`, and its games count under that label",
        printable(alias),
        printable(label)
    )]
    Alias { alias: String, label: String },
    #[error("cannot lock {} ({error}); let no other run write it", path.display())]
    Unlocked { path: PathBuf, error: io::Error },
}

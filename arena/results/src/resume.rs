//! What a file already holds of the run that is about to extend it.

use std::fs::File;
use std::path::Path;

use arena_game::{GameRecord, GameSummary};

use crate::error::{ReadError, ResumeError, Warning, WriteError};
use crate::files::Input;
use crate::header::{Header, Limits, SolverEntry, rules_difference};
use crate::results::{Indexer, Results};
use crate::roster::Roster;

/// The games in a resumed file, with the solvers numbered as in the new run.
#[derive(Debug)]
pub struct EarlierGames {
    results: Results,
    /// For each solver of the run, its number in `results`.
    numbers: Vec<usize>,
}

/// Where and how to go on writing.
pub(crate) struct Resumption {
    pub earlier: EarlierGames,
    /// The length of the file without what follows its last whole line, line break included.
    pub intact: u64,
    pub needs_header: bool,
}

impl EarlierGames {
    pub fn summary(&self, solver: usize, game: u64) -> Option<GameSummary> {
        self.results.summary(self.numbers[solver], game)
    }

    /// Each game's number and figures, in game order.
    pub fn summaries(&self, solver: usize) -> impl Iterator<Item = (u64, GameSummary)> {
        self.results.summaries(self.numbers[solver])
    }

    /// See [`Results::is_resignation`].
    pub fn is_resignation(&self, solver: usize, game: u64) -> bool {
        self.results.is_resignation(self.numbers[solver], game)
    }

    pub fn record(&self, solver: usize, game: u64) -> Result<Option<GameRecord>, ReadError> {
        self.results.record(self.numbers[solver], game)
    }

    /// For each solver, the strictest limits of this run and the earlier ones.
    pub fn limits(&self) -> Vec<Limits> {
        self.numbers.iter().map(|&solver| self.results.limits()[solver]).collect()
    }

    /// The solver's fuel meter, unless this run and an earlier one have different ones.
    pub fn fuel_meter(&self, solver: usize) -> Option<&str> {
        self.results.solvers()[self.numbers[solver]].fuel_meter.as_deref()
    }

    /// How many games belong to other solvers than the run's, or have a number that `is_covered` rejects.
    pub fn count_beyond(&self, is_covered: impl Fn(u64) -> bool) -> u64 {
        let games = self.numbers.iter().flat_map(|&solver| self.results.summaries(solver));
        self.results.game_count() - games.filter(|&(game, _)| is_covered(game)).count() as u64
    }

    /// Visits, in order, each game that any of the run's solvers has played.
    pub fn for_each_row<E>(&self, visit: impl FnMut(u64, &[Option<GameSummary>]) -> Result<(), E>) -> Result<(), E> {
        self.results.for_each_row(self.numbers.iter().copied(), visit)
    }
}

/// Reads `file`, and checks that a run with `header` may be added to it. Changes nothing.
pub(crate) fn prepare(
    path: &Path,
    file: File,
    header: &Header,
    warn: impl FnMut(Warning),
) -> Result<Resumption, WriteError> {
    let mut indexer = Indexer::default();
    let extent = indexer.add(Input::Open(path, file))?;
    let refusal = |source| WriteError::Resume { path: path.into(), source };
    check_fit(&indexer.roster, header).map_err(refusal)?;
    let needs_header = indexer.roster.last_header() != Some(header);
    // Adding the new header numbers the solvers as a reader of the finished file will.
    let ids: Vec<_> = header.solvers.iter().map(SolverEntry::id).collect();
    let tags = indexer.roster.declare(header.clone(), &ids).map_err(|error| refusal(error.into()))?;
    let results = indexer.finish()?;
    if results.has_rounded_seed()? {
        return Err(refusal(ResumeError::RoundedSeed));
    }
    let numbers = tags.into_iter().filter_map(|tag| results.solver_of(tag)).collect();
    extent.warnings(path).for_each(warn);
    Ok(Resumption { earlier: EarlierGames { results, numbers }, intact: extent.intact, needs_header })
}

fn check_fit(roster: &Roster, header: &Header) -> Result<(), ResumeError> {
    if let Some(difference) = roster.last_header().and_then(|last| rules_difference(&header.rules, &last.rules)) {
        return Err(ResumeError::OtherRules { difference });
    }
    let recorded = roster.entries();
    let left_out = recorded.clone().filter(|old| !header.solvers.iter().any(|new| new.plays_like(old)));
    for new in header.solvers.iter().filter(|new| !recorded.clone().any(|old| old.plays_like(new))) {
        if let Some(old) = left_out.clone().find(|old| stands_in_for(new, old)) {
            return Err(ResumeError::OtherSolver { label: old.label.clone(), difference: solver_difference(old, new) });
        }
    }
    Ok(())
}

/// Whether the user seems to take `new` for the recorded solver `old`, which the run does not name.
fn stands_in_for(new: &SolverEntry, old: &SolverEntry) -> bool {
    let has_default_label =
        new.label.strip_prefix(&new.name).is_some_and(|rest| rest.is_empty() || rest.starts_with([',', '#']));
    new.label == old.label || has_default_label && (new.name == old.name || new.argument == old.argument)
}

fn solver_difference(old: &SolverEntry, new: &SolverEntry) -> String {
    let spell = |options| SolverEntry::spell(options).strip_prefix(',').unwrap_or("(none)").to_owned();
    let mut differences = Vec::new();
    if old.identity != new.identity {
        differences.push(if Path::new(new.target()).join("solver.toml").is_file() {
            "other files: some file in its folder has changed, and a report that was saved there counts as one".into()
        } else {
            let kind = if old.identity.starts_with("sha256:") { "program or plugin hash" } else { "identity" };
            format!("{kind} {}, not {}", old.identity, new.identity)
        });
    }
    if old.options != new.options {
        differences.push(format!("options {}, not {}", spell(&old.options), spell(&new.options)));
    }
    differences.join(", and ")
}

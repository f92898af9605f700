//! What a file already holds of the run that is about to extend it.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::header::{Header, rules_difference};
use super::index::Indexer;
use super::roster::Roster;
use super::source::Input;
use super::{Results, SolverEntry};
use crate::batch::Limits;
use crate::game::{GameRecord, GameSummary};

/// The games in a resumed file, with the solvers numbered as in the new run.
#[derive(Debug)]
pub(crate) struct Played {
    results: Results,
    seats: Vec<usize>,
}

/// Where and how to go on writing.
pub(super) struct Resumption {
    pub played: Played,
    /// The length of the file without what follows its last whole line, line break included.
    pub intact: u64,
    pub needs_header: bool,
}

impl Played {
    pub fn summary(&self, solver: usize, game: u64) -> Option<GameSummary> {
        self.results.find(self.seats[solver], game).map(|indexed| indexed.summary())
    }

    pub fn record(&self, solver: usize, game: u64) -> Result<Option<GameRecord>> {
        self.results.record(self.seats[solver], game)
    }

    /// By solver: the strictest of this run's and the earlier ones'.
    pub fn limits(&self) -> Vec<Limits> {
        self.seats.iter().map(|&seat| self.results.limits[seat]).collect()
    }

    /// How many games belong to other solvers than the run's, or have a number that `is_covered` rejects.
    pub fn count_beyond(&self, is_covered: impl Fn(u64) -> bool) -> u64 {
        let games = self.seats.iter().flat_map(|&seat| self.results.summaries(seat));
        self.results.game_count() - games.filter(|&(game, _)| is_covered(game)).count() as u64
    }

    /// Visits, in order, each game that any of the run's solvers has played.
    pub fn for_each_row(&self, visit: impl FnMut(u64, &[Option<GameSummary>]) -> Result<()>) -> Result<()> {
        self.results.for_each_row(self.seats.iter().copied(), visit)
    }
}

/// Reads `file`, and checks that a run with `header` may be added to it. Changes nothing.
pub(super) fn prepare(path: &Path, file: File, header: &Header) -> Result<Resumption> {
    let mut indexer = Indexer::default();
    let extent = indexer.add(Input::Open(path, file))?;
    let refusal = || format!("cannot resume {}", path.display());
    check_fit(&indexer.roster, header).with_context(refusal)?;
    let needs_header = indexer.roster.last_header() != Some(header);
    // With the new header taken in, the solvers sit where a reader of the finished file will put them.
    let ids: Vec<_> = header.solvers.iter().map(SolverEntry::id).collect();
    let tags = indexer.roster.declare(header.clone(), &ids).with_context(refusal)?;
    let (results, seats) = indexer.finish()?;
    let seats = tags.into_iter().filter_map(|tag| seats[tag]).collect();
    extent.warn_if_torn(path);
    Ok(Resumption { played: Played { results, seats }, intact: extent.intact, needs_header })
}

fn check_fit(roster: &Roster, header: &Header) -> Result<()> {
    if let Some(difference) = roster.last_header().and_then(|last| rules_difference(header.rules, last.rules)) {
        bail!("its games have {difference}; give the flags of the run that wrote it, or another --out");
    }
    let recorded = roster.entries();
    let left_out = recorded.clone().filter(|old| !header.solvers.iter().any(|new| new.plays_like(old)));
    for new in header.solvers.iter().filter(|new| !recorded.clone().any(|old| old.plays_like(new))) {
        if let Some(old) = left_out.clone().find(|old| stands_in_for(new, old)) {
            bail!(
                "its `{}` was played with {}; to keep both, give the new one a label of its own with `,as=LABEL`",
                old.label,
                solver_difference(old, new)
            );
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
    let spell = |options: &BTreeMap<String, String>| match options.is_empty() {
        true => "(none)".into(),
        false => options.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(","),
    };
    let mut differences = Vec::new();
    if old.identity != new.identity {
        let kind = if old.identity.starts_with("sha256:") { "plugin hash" } else { "identity" };
        differences.push(format!("{kind} {}, not {}", old.identity, new.identity));
    }
    if old.options != new.options {
        differences.push(format!("options {}, not {}", spell(&old.options), spell(&new.options)));
    }
    differences.join(", and ")
}

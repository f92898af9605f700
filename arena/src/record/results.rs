use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::SolverEntry;
use super::header::Batch;
use super::index::{Impossible, Indexed, Indexer};
use super::source::{Input, Sources};
use crate::batch::Limits;
use crate::game::{GameRecord, GameSummary, Rules};
use crate::text;

/// One or more results files, merged. Holds each game's figures, and reads its moves from the file when asked.
#[derive(Debug)]
pub(crate) struct Results {
    pub(super) sources: Sources,
    pub(super) rules: Rules,
    pub(super) solvers: Vec<SolverEntry>,
    /// Other labels that the files give them, each with its solver.
    pub(super) aliases: Vec<(String, usize)>,
    /// By solver: the strictest that it played under.
    pub(super) limits: Vec<Limits>,
    /// By solver: what was asked of it.
    pub(super) batches: Vec<Vec<Batch>>,
    /// By solver, in game order, each game once.
    pub(super) games: Vec<Vec<Indexed>>,
    pub(super) impossible: Vec<Impossible>,
}

impl Results {
    /// A path may be a pipe, or `-` for standard input.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        Self::read(Indexer::default(), paths)
    }

    pub(super) fn read(mut indexer: Indexer, paths: &[PathBuf]) -> Result<Self> {
        let mut empty = Vec::new();
        for path in paths {
            let extent = indexer.add(Input::Path(path))?;
            extent.warn_if_torn(path);
            if extent.intact == 0 {
                empty.push(path.display());
            }
        }
        // A shard that was killed at its start leaves an empty file. Its games are merely missing.
        for path in &empty {
            ensure!(empty.len() < paths.len(), "{path} is empty; `run --out FILE` writes results files");
            text::warn(format_args!("{path} is empty"));
        }
        let (results, _) = indexer.finish()?;
        for (alias, solver) in &results.aliases {
            let [alias, label] = [alias, &results.solvers[*solver].label].map(|label| text::printable(label));
            text::warn(format_args!("`{alias}` is the same solver as `{label}`, and its games count under that label"));
        }
        Ok(results)
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Their labels are distinct.
    pub fn solvers(&self) -> &[SolverEntry] {
        &self.solvers
    }

    /// How many games there are, of all solvers.
    pub fn game_count(&self) -> u64 {
        self.games.iter().map(|games| games.len() as u64).sum()
    }

    /// Each game's number and figures, in game order.
    pub fn summaries(&self, solver: usize) -> impl Iterator<Item = (u64, GameSummary)> + Clone {
        self.games[solver].iter().map(|indexed| (indexed.game, indexed.summary()))
    }

    pub fn record(&self, solver: usize, game: u64) -> Result<Option<GameRecord>> {
        self.find(solver, game).map(|indexed| self.sources.record(indexed.offset, game)).transpose()
    }

    /// Visits each counted game once, with its solver, in the order of the files.
    pub fn for_each_record(&self, mut visit: impl FnMut(usize, &GameRecord) -> Result<()>) -> Result<()> {
        let mut order: Vec<(usize, &Indexed)> = Vec::with_capacity(self.game_count() as usize);
        for (solver, games) in self.games.iter().enumerate() {
            order.extend(games.iter().map(|indexed| (solver, indexed)));
        }
        order.sort_unstable_by_key(|(_, indexed)| indexed.offset);
        order.iter().try_for_each(|&(solver, at)| visit(solver, &self.sources.record(at.offset, at.game)?))
    }

    /// Visits, in order, each game that any of `solvers` played, with what each of them made of it.
    pub(super) fn for_each_row(
        &self,
        solvers: impl Iterator<Item = usize>,
        mut visit: impl FnMut(u64, &[Option<GameSummary>]) -> Result<()>,
    ) -> Result<()> {
        let mut columns: Vec<_> = solvers.map(|solver| self.summaries(solver).peekable()).collect();
        let mut row = Vec::new();
        while let Some(game) = columns.iter_mut().filter_map(|column| column.peek().map(|&(game, _)| game)).min() {
            row.clear();
            row.extend(columns.iter_mut().map(|column| Some(column.next_if(|&(next, _)| next == game)?.1)));
            visit(game, &row)?;
        }
        Ok(())
    }

    pub(super) fn find(&self, solver: usize, game: u64) -> Option<&Indexed> {
        let games = &self.games[solver];
        games.binary_search_by_key(&game, |indexed| indexed.game).ok().map(|position| &games[position])
    }
}

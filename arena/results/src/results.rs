use std::collections::BTreeSet;

use arena_game::{GameRecord, GameSummary, Rules, verify};

use crate::entry::SolverEntry;
use crate::error::ReadError;
use crate::files::Files;
use crate::game_set::GameSet;
use crate::index::{ImpossibleGame, Indexed};
use crate::limits::Limits;
use crate::rounding;

/// One or more results files, merged. Holds each game's figures, and reads its moves from the file when asked.
#[derive(Debug)]
pub struct Results {
    pub(crate) files: Files,
    pub(crate) rules: Rules,
    pub(crate) solvers: Vec<SolverEntry>,
    /// Other labels that the files give them, each with its solver.
    pub(crate) aliases: Vec<(String, usize)>,
    pub(crate) limits: Vec<Limits>,
    pub(crate) game_sets: Vec<Vec<GameSet>>,
    /// Each solver's games, in game order and without repeats.
    pub(crate) games: Vec<Vec<Indexed>>,
    pub(crate) resignations: Vec<BTreeSet<u64>>,
    pub(crate) impossible: Vec<ImpossibleGame>,
}

impl Results {
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// For each solver, the strictest limits that it played under.
    pub fn limits(&self) -> &[Limits] {
        &self.limits
    }

    /// For each solver, the games that its runs set out to play.
    pub fn game_sets(&self) -> &[Vec<GameSet>] {
        &self.game_sets
    }

    /// Whether a run that could stop early may have ended this solver's games. That is not so if a run of fixed
    /// size, before or after, covers all its games.
    pub fn may_have_stopped_early(&self, solver: usize) -> bool {
        let sets = &self.game_sets[solver];
        let last = self.games[solver].last().map_or(0, |indexed| indexed.game);
        sets.iter().any(|set| set.may_stop_early()) && last >= GameSet::fixed_games(sets)
    }

    /// The solvers, which have distinct labels. Other methods know a solver by its place here.
    pub fn solvers(&self) -> &[SolverEntry] {
        &self.solvers
    }

    /// How many games there are, of all solvers.
    pub fn game_count(&self) -> u64 {
        self.games.iter().map(|games| games.len() as u64).sum()
    }

    /// Forgets every game whose number is `end` or more.
    pub fn keep_games_below(&mut self, end: u64) {
        self.games.iter_mut().for_each(|games| games.retain(|indexed| indexed.game < end));
    }

    pub fn summary(&self, solver: usize, game: u64) -> Option<GameSummary> {
        self.find(solver, game).map(Indexed::summary)
    }

    /// Each game's number and figures, in game order.
    pub fn summaries(&self, solver: usize) -> impl Iterator<Item = (u64, GameSummary)> + Clone {
        self.games[solver].iter().map(|indexed| (indexed.game, indexed.summary()))
    }

    /// Whether the solver gave this game up although it had a legal move.
    pub fn is_resignation(&self, solver: usize, game: u64) -> bool {
        self.resignations[solver].contains(&game)
    }

    pub fn record(&self, solver: usize, game: u64) -> Result<Option<GameRecord>, ReadError> {
        self.find(solver, game).map(|indexed| self.files.record(indexed.offset, game)).transpose()
    }

    /// Visits each counted game once, with its solver, in the order of the files.
    pub fn for_each_record<E: From<ReadError>>(
        &self,
        mut visit: impl FnMut(usize, &GameRecord) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut order: Vec<(usize, &Indexed)> = Vec::with_capacity(self.game_count() as usize);
        for (solver, games) in self.games.iter().enumerate() {
            order.extend(games.iter().map(|indexed| (solver, indexed)));
        }
        order.sort_unstable_by_key(|(_, indexed)| indexed.offset);
        order.iter().try_for_each(|&(solver, at)| visit(solver, &self.files.record(at.offset, at.game)?))
    }

    /// Visits, in order, each game that any of `solvers` played, with what each of them made of it.
    pub fn for_each_row<E>(
        &self,
        solvers: impl Iterator<Item = usize>,
        mut visit: impl FnMut(u64, &[Option<GameSummary>]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut columns: Vec<_> = solvers.map(|solver| self.summaries(solver).peekable()).collect();
        let mut row = Vec::new();
        while let Some(game) = columns.iter_mut().filter_map(|column| column.peek().map(|&(game, _)| game)).min() {
            row.clear();
            row.extend(columns.iter_mut().map(|column| Some(column.next_if(|&(next, _)| next == game)?.1)));
            visit(game, &row)?;
        }
        Ok(())
    }

    /// Whether the seed looks as if a tool had rounded it, and some of the first games are false under it.
    pub(crate) fn has_rounded_seed(&self) -> Result<bool, ReadError> {
        const GAMES_TO_TRY: usize = 10;
        if !rounding::looks_rounded(self.rules.seed) {
            return Ok(false);
        }
        for indexed in self.games.iter().flatten().take(GAMES_TO_TRY) {
            if verify(&self.rules, &self.files.record(indexed.offset, indexed.game)?).is_err() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn find(&self, solver: usize, game: u64) -> Option<&Indexed> {
        let games = &self.games[solver];
        games.binary_search_by_key(&game, |indexed| indexed.game).ok().map(|position| &games[position])
    }
}

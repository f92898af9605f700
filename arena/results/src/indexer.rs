//! Reads files once, keeping a few dozen bytes of each game.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use arena_game::{Death, GameRecord, GameSummary, Moves, Outcome};

use crate::error::{Impossibility, LineError, ReadError};
use crate::files::{Files, Input};
use crate::game_line::GameLine;
use crate::game_set::GameSet;
use crate::index::{ImpossibleGame, Indexed};
use crate::lines::{Extent, Line};
use crate::results::Results;
use crate::roster::{Lineup, Roster};

#[derive(Debug, Default)]
pub(crate) struct Indexer {
    files: Files,
    pub roster: Roster,
    /// The games of each tag.
    games: Vec<Vec<Indexed>>,
    /// The tag, number and offset of each game that was given up, unless it is known to have ended trapped. That takes the
    /// rules, and a line may come before its header.
    possible_resignations: Vec<(usize, u64, u64)>,
    /// `None` makes the first impossible game an error. Until [`Self::finish`], each `solver` here is a tag.
    impossible: Option<Vec<ImpossibleGame>>,
}

impl Indexer {
    /// An indexer that lists impossible games and leaves them out, instead of refusing the file.
    pub fn lenient() -> Self {
        Self { impossible: Some(Vec::new()), ..Self::default() }
    }

    pub fn add(&mut self, input: Input) -> Result<Extent, ReadError> {
        let mut packed = Vec::new();
        self.files.add(input, |line, offset| {
            let line = match line {
                Line::Header(header, ids) => return Ok(self.roster.declare(header, &ids).map(drop)?),
                Line::Game(line) => line,
            };
            let tag = self.roster.tag(&line.solver, &line.id)?;
            let GameSummary { outcome, score, moves, nanos, fuel } = line.summary()?;
            let game = line.game;
            match (digest(&line, &mut packed), &mut self.impossible) {
                (Ok(digest), _) => {
                    self.games.resize_with(self.games.len().max(tag + 1), Vec::new);
                    let indexed = Indexed { game, offset, moves, nanos, fuel, digest, score: score as u16, outcome };
                    self.games[tag].push(indexed);
                    if outcome == Outcome::Died(Death::GaveUp) {
                        let rules = self.roster.last_header().map(|header| &header.rules);
                        let moves = Moves::from_bytes(&packed, moves);
                        let record =
                            GameRecord { game, outcome, score, moves, fatal: None, message: None, nanos, fuel };
                        if !rules.is_some_and(|rules| record.ends_trapped(rules)) {
                            self.possible_resignations.push((tag, game, offset));
                        }
                    }
                }
                (Err(reason), Some(list)) => list.push(ImpossibleGame { solver: tag, game, reason }),
                (Err(reason), None) => return Err(LineError::ImpossibleGame(reason)),
            }
            Ok(())
        })
    }

    /// Returns the results, and for each tag the number of its solver among them.
    pub fn finish(mut self) -> Result<(Results, Vec<Option<usize>>), ReadError> {
        let lineup = self.roster.lineup()?;
        for (tag, games) in self.games.iter().enumerate() {
            if let (None, Some(first)) = (lineup.as_ref().and_then(|lineup| lineup.numbers[tag]), games.first()) {
                let label = self.roster.label(tag).into();
                return Err(ReadError::UnlistedSolver { place: self.files.place(first.offset), label });
            }
        }
        let lineup = lineup.ok_or(ReadError::NoHeader)?;
        let aliases = self.roster.aliases(&lineup);
        let Lineup { rules, limits, solvers, game_sets, numbers } = lineup;

        let mut by_solver = vec![Vec::new(); solvers.len()];
        for (mut games, solver) in std::mem::take(&mut self.games).into_iter().zip(&numbers) {
            let Some(all) = solver.map(|solver| &mut by_solver[solver]) else { continue };
            if all.is_empty() { *all = games } else { all.append(&mut games) }
        }
        for game in self.impossible.iter_mut().flatten() {
            let undeclared = || ReadError::UndeclaredSolver { label: self.roster.label(game.solver).into() };
            game.solver = numbers[game.solver].ok_or_else(undeclared)?;
        }
        for (solver, games) in by_solver.iter_mut().enumerate() {
            self.check_scores(solver, games, rules.board.area() - 1)?;
            // Of a repeated game the quickest counts, so that the order of the lines does not matter.
            games.sort_unstable_by_key(|indexed| (indexed.game, indexed.nanos));
            self.check_planned(&solvers[solver].label, games, &game_sets[solver])?;
            self.drop_repeats(&solvers[solver].label, games)?;
        }
        let mut resignations = vec![BTreeSet::new(); solvers.len()];
        for &(tag, game, offset) in &self.possible_resignations {
            if let Some(solver) = numbers[tag]
                && self.files.record(offset, game)?.is_resignation(&rules)
            {
                resignations[solver].insert(game);
            }
        }
        let impossible = self.impossible.unwrap_or_default();
        Ok((
            Results {
                files: self.files,
                rules,
                limits,
                solvers,
                aliases,
                game_sets,
                games: by_solver,
                resignations,
                impossible,
            },
            numbers,
        ))
    }

    fn check_scores(&mut self, solver: usize, games: &mut Vec<Indexed>, top: usize) -> Result<(), ReadError> {
        for Indexed { game, offset, score, .. } in games.extract_if(.., |indexed| usize::from(indexed.score) > top) {
            let reason = Impossibility::ScoreOverTop { score, top };
            match &mut self.impossible {
                Some(list) => list.push(ImpossibleGame { solver, game, reason }),
                None => return Err(ReadError::ImpossibleGame { place: self.files.place(offset), reason }),
            }
        }
        Ok(())
    }

    fn check_planned(&self, label: &str, sorted: &[Indexed], game_sets: &[GameSet]) -> Result<(), ReadError> {
        let planned = GameSet::planned_games(game_sets);
        let beyond = &sorted[sorted.partition_point(|indexed| indexed.game < planned)..];
        match beyond.iter().find(|indexed| !game_sets.contains(&GameSet::Only(indexed.game))) {
            Some(&Indexed { game, offset, .. }) => {
                Err(ReadError::UnplannedGame { place: self.files.place(offset), game, label: label.into() })
            }
            None => Ok(()),
        }
    }

    fn drop_repeats(&self, label: &str, sorted: &mut Vec<Indexed>) -> Result<(), ReadError> {
        if let Some([a, b]) = sorted.windows(2).find(|two| two[0].game == two[1].game && !two[0].has_same_play(&two[1]))
        {
            let [first, second] = [a.offset.min(b.offset), a.offset.max(b.offset)].map(|at| self.files.place(at));
            return Err(ReadError::Conflict { game: a.game, label: label.into(), first, second });
        }
        sorted.dedup_by_key(|indexed| indexed.game);
        Ok(())
    }
}

/// Checks the line's moves, and hashes them. `packed` is scratch space.
fn digest(line: &GameLine, packed: &mut Vec<u8>) -> Result<u32, Impossibility> {
    line.unpack(packed)?;
    let mut hasher = DefaultHasher::new();
    (&*packed, line.fatal()?).hash(&mut hasher);
    Ok(hasher.finish() as u32)
}

//! Reading and merging results files.
//!
//! The [`Indexer`] reads each file once, and keeps a few dozen bytes of each game. Only when it has seen every header does
//! it work out who played which game. The [`Results`] that it gives read a game's moves from the file when they are needed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use arena_game::{Death, GameRecord, GameSummary, Moves, Outcome, Rules, verify};

use crate::bounds;
use crate::error::{Impossibility, LineError, ReadError, Warning};
use crate::files::{Files, Input, decoded};
use crate::game_line::GameLine;
use crate::game_set::GameSet;
use crate::header::{Limits, SolverEntry};
use crate::lines::{Extent, Line};
use crate::roster::{Lineup, Roster};

/// One or more results files, merged. Holds each game's figures, and reads its moves from the file when asked.
#[derive(Debug)]
pub struct Results {
    files: Files,
    lineup: Lineup,
    /// Each solver's games, in game order and without repeats.
    games: Vec<Vec<Indexed>>,
    resignations: Vec<BTreeSet<u64>>,
    impossible: Vec<ImpossibleGame>,
}

impl Results {
    /// Whether a path that could also name a solver is meant as results: it is a pipe, is named like a results file or
    /// starts like one.
    pub fn seem_to_be_at(path: &Path) -> bool {
        if !path.is_file() {
            return path == Path::new("-") || (path.exists() && !path.is_dir());
        }
        let mut start = Vec::new();
        let is_read = File::open(path).and_then(|file| decoded(file).take(16).read_to_end(&mut start)).is_ok();
        let is_json =
            String::from_utf8_lossy(&start).trim_start_matches(['\u{feff}', '\r', '\n', ' ']).starts_with('{');
        (is_read && is_json) || path.extension().is_some_and(|extension| extension == "jsonl")
    }

    /// Reads and merges files, as one [`FileGroup`].
    pub fn open(paths: &[PathBuf], warn: impl FnMut(Warning)) -> Result<Self, ReadError> {
        FileGroup::of(paths).open(warn)
    }

    pub fn rules(&self) -> &Rules {
        &self.lineup.rules
    }

    /// For each solver, the strictest limits that it played under.
    pub fn limits(&self) -> &[Limits] {
        &self.lineup.limits
    }

    /// For each solver, the games that its runs set out to play.
    pub fn game_sets(&self) -> &[Vec<GameSet>] {
        &self.lineup.game_sets
    }

    /// Whether a run that could stop early may have ended this solver's games. That is not so if a run of fixed
    /// size, before or after, covers all its games.
    pub fn may_have_stopped_early(&self, solver: usize) -> bool {
        let sets = &self.lineup.game_sets[solver];
        let last = self.games[solver].last().map_or(0, |indexed| indexed.game);
        sets.iter().any(|set| set.may_stop_early()) && last >= GameSet::fixed_games(sets)
    }

    /// The solvers, which have distinct labels. Other methods know a solver by its place here.
    pub fn solvers(&self) -> &[SolverEntry] {
        &self.lineup.solvers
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
        if !bounds::looks_rounded(self.lineup.rules.seed) {
            return Ok(false);
        }
        for indexed in self.games.iter().flatten().take(GAMES_TO_TRY) {
            if verify(&self.lineup.rules, &self.files.record(indexed.offset, indexed.game)?).is_err() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The solver that a tag of the [`Roster`] stands for.
    pub(crate) fn solver_of(&self, tag: usize) -> Option<usize> {
        self.lineup.numbers[tag]
    }

    fn find(&self, solver: usize, game: u64) -> Option<&Indexed> {
        let games = &self.games[solver];
        games.binary_search_by_key(&game, |indexed| indexed.game).ok().map(|position| &games[position])
    }
}

/// A stored game that cannot have been played as its line says.
pub struct FalseGame<'a> {
    pub label: &'a str,
    pub game: u64,
    pub reason: &'a dyn Display,
}

/// Files that are to be merged. A path may be a pipe, or `-` for standard input.
pub struct FileGroup<'a>(Vec<Input<'a>>);

impl<'a> FileGroup<'a> {
    pub fn of(paths: &'a [PathBuf]) -> Self {
        Self(paths.iter().map(|path| Input::Path(path)).collect())
    }

    /// A group for each `key` that the files' rules have, in the order of the keys. A file without a header goes with the
    /// file before it, or else with the first that has one.
    pub fn sorted_by<K: Ord + Copy>(paths: &'a [PathBuf], key: impl Fn(&Rules) -> K) -> Result<Vec<Self>, ReadError> {
        let files = paths.iter().map(|path| Input::with_rules(path)).collect::<Result<Vec<_>, _>>()?;
        let mut current = files.iter().find_map(|(rules, _)| rules.as_ref()).map(&key);
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (rules, input) in files {
            current = rules.as_ref().map(&key).or(current);
            groups.entry(current).or_default().push(input);
        }
        Ok(groups.into_values().map(Self).collect())
    }

    pub fn open(self, warn: impl FnMut(Warning)) -> Result<Results, ReadError> {
        read(Indexer::default(), self.0, warn)
    }

    /// Like [`Self::open`], but replays every game, and calls `reject` with each false one. A game whose figures cannot
    /// even be counted is left out of the results.
    pub fn open_verified(
        self,
        warn: impl FnMut(Warning),
        mut reject: impl FnMut(FalseGame),
    ) -> Result<Results, ReadError> {
        let results = read(Indexer::lenient(), self.0, warn)?;
        let label = |solver: usize| results.lineup.solvers[solver].label.as_str();
        for impossible in &results.impossible {
            reject(FalseGame { label: label(impossible.solver), game: impossible.game, reason: &impossible.reason });
        }
        results.for_each_record(|solver, record| {
            if let Err(flaw) = verify(&results.lineup.rules, record) {
                reject(FalseGame { label: label(solver), game: record.game, reason: &flaw });
            }
            Ok::<_, ReadError>(())
        })?;
        Ok(results)
    }
}

fn read(mut indexer: Indexer, inputs: Vec<Input>, mut warn: impl FnMut(Warning)) -> Result<Results, ReadError> {
    let mut empty = Vec::new();
    let count = inputs.len();
    for input in inputs {
        let path = input.path();
        let extent = indexer.add(input)?;
        extent.warnings(path).for_each(&mut warn);
        if extent.intact == 0 {
            empty.push(path.to_owned());
        }
    }
    if let Some(path) = empty.first().filter(|_| empty.len() == count) {
        return Err(ReadError::Empty(path.clone()));
    }
    // A shard that was killed at its start leaves an empty file. Its games are merely missing.
    empty.into_iter().map(Warning::EmptyFile).for_each(&mut warn);
    let results = indexer.finish()?;
    if results.has_rounded_seed()? {
        warn(Warning::RoundedSeed(results.lineup.rules.seed));
    }
    for (alias, solver) in &results.lineup.aliases {
        warn(Warning::Alias { alias: alias.clone(), label: results.lineup.solvers[*solver].label.clone() });
    }
    Ok(results)
}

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

    pub fn finish(mut self) -> Result<Results, ReadError> {
        let lineup = self.roster.lineup()?;
        for (tag, games) in self.games.iter().enumerate() {
            if let (None, Some(first)) = (lineup.as_ref().and_then(|lineup| lineup.numbers[tag]), games.first()) {
                let label = self.roster.label(tag).into();
                return Err(ReadError::UnlistedSolver { place: self.files.place(first.offset), label });
            }
        }
        let lineup = lineup.ok_or(ReadError::NoHeader)?;
        let Lineup { rules, solvers, game_sets, numbers, .. } = &lineup;

        let mut by_solver = vec![Vec::new(); solvers.len()];
        for (mut games, solver) in std::mem::take(&mut self.games).into_iter().zip(numbers) {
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
                && self.files.record(offset, game)?.is_resignation(rules)
            {
                resignations[solver].insert(game);
            }
        }
        let impossible = self.impossible.unwrap_or_default();
        Ok(Results { files: self.files, lineup, games: by_solver, resignations, impossible })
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

/// A game's figures, and where its line starts. The fields of [`GameSummary`] are spelt out so that the digest fits in
/// what would be padding.
#[derive(Clone, Copy, Debug)]
struct Indexed {
    game: u64,
    offset: u64,
    moves: u64,
    nanos: u64,
    fuel: Option<NonZeroU64>,
    /// A hash of the moves, to tell a repeated game from a conflicting one.
    digest: u32,
    score: u16,
    outcome: Outcome,
}

impl Indexed {
    fn summary(&self) -> GameSummary {
        let Self { outcome, score, moves, nanos, fuel, .. } = *self;
        GameSummary { outcome, score: score.into(), moves, nanos, fuel }
    }

    fn has_same_play(&self, other: &Self) -> bool {
        let play = |game: &Self| (game.outcome, game.score, game.moves, game.digest);
        play(self) == play(other)
    }
}

/// A well-formed line that no game could have produced.
#[derive(Debug)]
pub(crate) struct ImpossibleGame {
    pub solver: usize,
    pub game: u64,
    pub reason: Impossibility,
}

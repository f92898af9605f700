//! A policy's play of numbered games, many at once.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use arena_game::{Ending, Game, GameRecord, Moves, Rules};
use arena_results::{GameSet, Header, IfExists, Limits, SolverEntry, WriteError, Writer};
use pyo3::prelude::*;
use sha2::{Digest, Sha256};
use solver_api::Direction;

use crate::errors::{check_action_count, from_write_error};
use crate::observer::{Observed, Observer};
use crate::records::Records;
use crate::rules::PyRules;

#[pyclass(module = "snake_arena._native")]
pub struct Evaluation {
    rules: Rules,
    observer: Observer,
    name: String,
    batch_size: usize,
    waiting: Range<u64>,
    playing: Vec<Playing>,
    finished: Vec<GameRecord>,
    last_step: Instant,
}

struct Playing {
    game: Game,
    moves: Moves,
    /// Its share of the time of each step that it took part in.
    nanos: u64,
}

/// The stock solvers do the same, so reports call the game trapped and not a collision.
fn give_up_if_trapped(game: &mut Game) -> Option<Ending> {
    if game.position().view().legal_moves().is_empty() { game.play(None, &mut ()) } else { None }
}

#[pymethods]
impl Evaluation {
    #[new]
    fn new(rules: &PyRules, observation: &str, name: String, games: u64, batch_size: usize) -> PyResult<Self> {
        let mut evaluation = Self {
            rules: rules.0.clone(),
            observer: Observer::new(&rules.0, observation)?,
            name,
            batch_size,
            waiting: 0..games,
            playing: Vec::new(),
            finished: Vec::new(),
            last_step: Instant::now(),
        };
        evaluation.fill_batch();
        Ok(evaluation)
    }

    /// How many games are over.
    #[getter]
    fn finished(&self) -> usize {
        self.finished.len()
    }

    /// The games that wait for a move.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Observed<'py>> {
        let positions = self.playing.iter().map(|playing| playing.game.position());
        self.observer.observe(py, self.playing.len(), None, |rows| positions.for_each(|position| rows.push(position)))
    }

    /// Makes a move in each game that was observed.
    fn step(&mut self, actions: &[u8]) -> PyResult<()> {
        check_action_count(actions, self.playing.len())?;
        let elapsed = mem::replace(&mut self.last_step, Instant::now()).elapsed();
        let share = elapsed.as_nanos() as u64 / actions.len().max(1) as u64;
        let mut directions = actions.iter().map(|&action| Direction::from_turns(action.into()));
        self.playing.retain_mut(|Playing { game, moves, nanos }| {
            *nanos += share;
            let Some(ending) = game.play(directions.next(), moves).or_else(|| give_up_if_trapped(game)) else {
                return true;
            };
            self.finished.push(GameRecord { nanos: *nanos, ..GameRecord::new(game, mem::take(moves), ending) });
            false
        });
        self.fill_batch();
        Ok(())
    }

    /// Hands over the games that are over, and first saves them if there is a file to write.
    fn finish(&mut self, py: Python, out: Option<PathBuf>, overwrite: bool) -> PyResult<Records> {
        self.finished.sort_unstable_by_key(|record| record.game);
        if let Some(path) = out {
            let if_exists = if overwrite { IfExists::Replace } else { IfExists::Refuse };
            py.detach(|| self.save(&path, if_exists)).map_err(from_write_error)?;
        }
        let rows = self.finished.drain(..).map(|record| (0, record)).collect();
        Ok(Records { rules: self.rules.clone(), labels: vec![self.name.clone()], rows })
    }
}

impl Evaluation {
    fn fill_batch(&mut self) {
        while self.playing.len() < self.batch_size
            && let Some(number) = self.waiting.next()
        {
            let mut game = Game::new(&self.rules, number);
            // A position from a file may be trapped from the start.
            match give_up_if_trapped(&mut game) {
                Some(ending) => self.finished.push(GameRecord::new(&game, Moves::default(), ending)),
                None => self.playing.push(Playing { game, moves: Moves::default(), nanos: 0 }),
            }
        }
    }

    fn save(&self, path: &Path, if_exists: IfExists) -> Result<(), WriteError> {
        let solver = SolverEntry {
            label: self.name.clone(),
            name: self.name.clone(),
            version: String::new(),
            options: BTreeMap::new(),
            defaults: BTreeMap::new(),
            fuel_meter: None,
            identity: self.identity(),
            argument: format!("python:{}", self.name),
        };
        // The policy played under no limit. A header cannot say that of memory, so it names more than any machine has.
        let limits = Limits { move_timeout: None, memory: 1 << 52, sandbox: false, ..Limits::default() };
        let game_set = GameSet::first(self.waiting.end);
        let header = Header { rules: self.rules.clone(), game_set, limits, solvers: vec![solver] };
        // The only warning for a new file is that it cannot be locked, and this one is written in one go.
        let (mut writer, _) = Writer::open(path, if_exists, &header, drop)?;
        self.finished.iter().try_for_each(|record| writer.write(0, record))?;
        writer.sync()
    }

    /// A function has no file to hash, so a policy is known by its name and by every move that it made. Two that play
    /// differently are then two solvers, and one that repeats its games is one.
    fn identity(&self) -> String {
        let mut hasher = Sha256::new_with_prefix(format!("{:?}", self.name));
        let mut packed = Vec::new();
        for record in &self.finished {
            record.moves.write_bytes(&mut packed);
            hasher.update(format!("{}{}", record.moves.len(), record.fatal.map_or('-', Direction::letter)));
            hasher.update(&packed);
        }
        format!("sha256:{:x}", hasher.finalize())
    }
}

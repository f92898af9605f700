//! Reads files once, keeping a few dozen bytes of each game.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, Result, bail};

use super::game_line::GameLine;
use super::header::Batch;
use super::lines::{Extent, Line};
use super::results::Results;
use super::roster::{Roster, Seating};
use super::source::{Input, Sources};
use crate::game::{GameSummary, Outcome};

/// A [`GameSummary`] laid out flat, which makes room for the digest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Indexed {
    pub game: u64,
    pub offset: u64,
    moves: u64,
    nanos: u64,
    /// Of the moves, to tell a repeated game from a conflicting one.
    digest: u32,
    score: u16,
    outcome: Outcome,
}

impl Indexed {
    pub fn summary(&self) -> GameSummary {
        GameSummary { outcome: self.outcome, score: self.score.into(), moves: self.moves, nanos: self.nanos }
    }

    fn play(&self) -> (Outcome, u16, u64, u32) {
        (self.outcome, self.score, self.moves, self.digest)
    }
}

/// A well-formed line that no game could have produced.
#[derive(Debug)]
pub(crate) struct Impossible {
    pub solver: usize,
    pub game: u64,
    pub reason: String,
}

#[derive(Debug, Default)]
pub(super) struct Indexer {
    sources: Sources,
    pub roster: Roster,
    /// By tag.
    games: Vec<Vec<Indexed>>,
    /// With the tag as `solver`. `None` makes the first such line an error.
    impossible: Option<Vec<Impossible>>,
}

impl Indexer {
    /// An indexer that lists impossible games and leaves them out, instead of refusing the file.
    pub fn lenient() -> Self {
        Self { impossible: Some(Vec::new()), ..Self::default() }
    }

    pub fn add(&mut self, input: Input) -> Result<Extent> {
        let mut packed = Vec::new();
        self.sources.add(input, |line, offset| {
            let line = match line {
                Line::Header(header, ids) => return self.roster.declare(header, &ids).map(drop),
                Line::Game(line) => line,
            };
            let tag = self.roster.tag(&line.solver, &line.id)?;
            let GameSummary { outcome, score, moves, nanos } = line.summary()?;
            let game = line.game;
            match (digest(&line, &mut packed), &mut self.impossible) {
                (Ok(digest), _) => {
                    self.games.resize_with(self.games.len().max(tag + 1), Vec::new);
                    self.games[tag].push(Indexed { game, offset, moves, nanos, digest, score: score as u16, outcome });
                }
                (Err(error), Some(list)) => list.push(Impossible { solver: tag, game, reason: error.to_string() }),
                (Err(error), None) => bail!("{error}; mend or delete the line"),
            }
            Ok(())
        })
    }

    /// Also gives each tag's seat.
    pub fn finish(mut self) -> Result<(Results, Vec<Option<usize>>)> {
        let seating = self.roster.seat()?;
        for (tag, games) in self.games.iter().enumerate() {
            if let (None, Some(first)) = (seating.as_ref().and_then(|seating| seating.seats[tag]), games.first()) {
                let (place, label) = (self.sources.place(first.offset), self.roster.label(tag));
                bail!("{place}: no header lists `{label:.200}` with this line's id; restore its run's header");
            }
        }
        let seating = seating.context("there are no results to read; `run --out FILE` writes them")?;
        let aliases = self.roster.aliases(&seating);
        let Seating { rules, limits, solvers, batches, seats } = seating;

        let mut by_seat = vec![Vec::new(); solvers.len()];
        for (mut games, seat) in std::mem::take(&mut self.games).into_iter().zip(&seats) {
            let Some(all) = seat.map(|seat| &mut by_seat[seat]) else { continue };
            if all.is_empty() { *all = games } else { all.append(&mut games) }
        }
        for game in self.impossible.iter_mut().flatten() {
            let label = self.roster.label(game.solver);
            game.solver =
                seats[game.solver].with_context(|| format!("no header declares the solver `{label:.200}`"))?;
        }
        for (seat, games) in by_seat.iter_mut().enumerate() {
            self.check_scores(seat, games, rules.board.area() - 1)?;
            // Of a repeated game the quickest counts, so that the order of the lines does not matter.
            games.sort_unstable_by_key(|indexed| (indexed.game, indexed.nanos));
            self.check_planned(&solvers[seat].label, games, &batches[seat])?;
            self.drop_repeats(&solvers[seat].label, games)?;
        }
        let impossible = self.impossible.unwrap_or_default();
        Ok((
            Results { sources: self.sources, rules, limits, solvers, aliases, batches, games: by_seat, impossible },
            seats,
        ))
    }

    fn check_scores(&mut self, solver: usize, games: &mut Vec<Indexed>, top: usize) -> Result<()> {
        for Indexed { game, offset, score, .. } in games.extract_if(.., |indexed| usize::from(indexed.score) > top) {
            let reason = format!("score {score} is over this board's top score of {top}");
            match &mut self.impossible {
                Some(list) => list.push(Impossible { solver, game, reason }),
                None => bail!("{}: {reason}; mend or delete the line", self.sources.place(offset)),
            }
        }
        Ok(())
    }

    fn check_planned(&self, label: &str, sorted: &[Indexed], batches: &[Batch]) -> Result<()> {
        let planned = Batch::planned_games(batches);
        let beyond = &sorted[sorted.partition_point(|indexed| indexed.game < planned)..];
        match beyond.iter().find(|indexed| !batches.contains(&Batch::Only(indexed.game))) {
            Some(Indexed { game, offset, .. }) => {
                let place = self.sources.place(*offset);
                bail!("{place}: no header plans game {game} for `{label}`; mend or delete the line")
            }
            None => Ok(()),
        }
    }

    fn drop_repeats(&self, label: &str, sorted: &mut Vec<Indexed>) -> Result<()> {
        if let Some([a, b]) = sorted.windows(2).find(|two| two[0].game == two[1].game && two[0].play() != two[1].play())
        {
            let [first, second] = [a.offset.min(b.offset), a.offset.max(b.offset)].map(|at| self.sources.place(at));
            bail!(
                "game {} of `{label}` is recorded twice, and the records conflict ({first}, and {second}); delete one",
                a.game
            );
        }
        sorted.dedup_by_key(|indexed| indexed.game);
        Ok(())
    }
}

/// Checks the line's moves on the way. `packed` is scratch space.
fn digest(line: &GameLine, packed: &mut Vec<u8>) -> Result<u32> {
    line.unpack(packed)?;
    let mut hasher = DefaultHasher::new();
    (&*packed, line.fatal()?).hash(&mut hasher);
    Ok(hasher.finish() as u32)
}

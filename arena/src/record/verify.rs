//! Replaying records through the rules, so that shared results can be trusted.

use std::path::PathBuf;

use anyhow::Result;

use super::Results;
use super::index::{Impossible, Indexer};
use crate::game::{Death, Game, GameRecord, Outcome, Rules};

impl Results {
    /// Like [`Results::open`], but replays every game, and calls `reject` with the label, number and flaw of each false
    /// one. A game whose figures cannot even be counted is left out.
    pub fn open_verified(paths: &[PathBuf], mut reject: impl FnMut(&str, u64, &str)) -> Result<Self> {
        let results = Self::read(Indexer::lenient(), paths)?;
        for Impossible { solver, game, reason } in &results.impossible {
            reject(&results.solvers[*solver].label, *game, reason);
        }
        results.for_each_record(|solver, record| {
            if let Err(flaw) = verify(results.rules, record) {
                reject(&results.solvers[solver].label, record.game, &flaw);
            }
            Ok(())
        })?;
        Ok(results)
    }
}

/// Replays the record's moves, and says what is false about it.
pub(crate) fn verify(rules: Rules, record: &GameRecord) -> Result<(), String> {
    let mut game = Game::new(rules, record.game);
    let mut ending = None;
    for (made, direction) in record.moves.iter().enumerate() {
        ending = ending.or_else(|| game.step(direction));
        let is_last = made as u64 + 1 == record.moves.len();
        if let Some(outcome) = ending.filter(|outcome| !is_last || matches!(outcome, Outcome::Died(_))) {
            return Err(format!("it ends as {} at move {} of its {}", spell(outcome), made + 1, record.moves.len()));
        }
    }
    let score = game.position().score();
    if score != record.score as usize {
        return Err(format!("its moves score {score}, not {}", record.score));
    }
    if let Some(fatal) = record.fatal {
        match ending.or_else(|| game.step(fatal)) {
            Some(death @ Outcome::Died(_)) if death == record.outcome => return Ok(()),
            Some(death @ Outcome::Died(_)) => ending = Some(death),
            _ => return Err(format!("its fatal move, {fatal}, does not kill")),
        }
    }
    match (ending, record.outcome) {
        // A plugin can break even after its last move, when it is dropped.
        (None | Some(Outcome::Won | Outcome::Stalled), Outcome::Fault(_)) => Ok(()),
        (None, Outcome::Died(Death::GaveUp)) => Ok(()),
        (Some(actual), claimed) if actual == claimed => Ok(()),
        (Some(actual), claimed) => Err(format!("it ends as {}, not {}", spell(actual), spell(claimed))),
        (None, claimed) => Err(format!("it is said to end as {}, but is not over after its moves", spell(claimed))),
    }
}

fn spell(outcome: Outcome) -> String {
    match outcome.cause() {
        Some(cause) => format!("{} ({cause})", outcome.name()),
        None => outcome.name().into(),
    }
}

//! Refusing to show a game whose record is false.

use anyhow::{Error, Result, anyhow};
use arena_analysis::Trace;
use arena_game::{Flaw, GameRecord, Rules, verify};
use arena_results::text::printable;

/// Fails, naming the game, if the record is not a game of these rules.
pub(crate) fn ensure_true(label: &str, rules: &Rules, record: &GameRecord) -> Result<()> {
    verify(rules, record).map_err(|flaw| false_game(label, record.game, flaw))
}

/// The game with its post-mortem. This fails as [`ensure_true`] does.
pub(crate) fn trace(label: &str, rules: &Rules, record: GameRecord) -> Result<Trace> {
    let game = record.game;
    Trace::new(label, rules, record).map_err(|flaw| false_game(label, game, flaw))
}

fn false_game(label: &str, game: u64, flaw: Flaw) -> Error {
    anyhow!("game {game} of {} is false: {flaw}; `report --verify` lists every such game", printable(label))
}

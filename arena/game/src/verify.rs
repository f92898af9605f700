//! Checking a record against the rules, so that shared results can be trusted.

use solver_api::Direction;

use crate::outcome::{Death, Ending, Outcome};
use crate::record::GameRecord;
use crate::rules::{Reverse, Rules};

/// What is false about a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("it ends as {outcome} at move {at} of its {moves}")]
    EndsEarly { outcome: Outcome, at: u64, moves: u64 },
    #[error("its moves score {actual}, not {claimed}")]
    WrongScore { actual: usize, claimed: u32 },
    #[error("its fatal move, {0}, does not kill")]
    HarmlessFatalMove(Direction),
    #[error("it ends as {actual}, not {claimed}")]
    WrongOutcome { actual: Outcome, claimed: Outcome },
    #[error("it is said to end as {0}, but is not over after its moves")]
    NotOver(Outcome),
    #[error("its move {0} is a reversal, which these rules would have recorded as straight on")]
    IgnoredReversal(u64),
}

/// Replays the record's moves, and checks its score and its ending.
pub fn verify(rules: &Rules, record: &GameRecord) -> Result<(), Flaw> {
    if rules.variant.reverse == Reverse::Ignored {
        ensure_no_reversal(rules.start(record.game).heading, record)?;
    }
    let replay = record.replay(rules).play_out();
    let moves = record.moves.len();
    if let Some(Ending { outcome, fatal }) = replay.ending().filter(|_| replay.made() < moves) {
        return Err(Flaw::EndsEarly { outcome, at: replay.made() + u64::from(fatal.is_some()), moves });
    }
    let score = replay.game().position().score();
    if score != record.score as usize {
        return Err(Flaw::WrongScore { actual: score, claimed: record.score });
    }
    let mut outcome = replay.ending().map(|ending| ending.outcome);
    if let Some(fatal) = record.fatal {
        outcome = outcome.or_else(|| replay.into_game().step(fatal));
        if !matches!(outcome, Some(Outcome::Died(_))) {
            return Err(Flaw::HarmlessFatalMove(fatal));
        }
    }
    match (outcome, record.outcome) {
        // A solver can fault even after its last move, when it is dropped.
        (None | Some(Outcome::Won | Outcome::Stalled | Outcome::Capped), Outcome::Fault(_)) => Ok(()),
        (None, Outcome::Died(Death::GaveUp)) => Ok(()),
        (Some(actual), claimed) if actual == claimed => Ok(()),
        (Some(actual), claimed) => Err(Flaw::WrongOutcome { actual, claimed }),
        (None, claimed) => Err(Flaw::NotOver(claimed)),
    }
}

fn ensure_no_reversal(mut heading: Direction, record: &GameRecord) -> Result<(), Flaw> {
    for (number, direction) in (1..).zip(record.moves.iter().chain(record.fatal)) {
        if direction == heading.opposite() {
            return Err(Flaw::IgnoredReversal(number));
        }
        heading = direction;
    }
    Ok(())
}

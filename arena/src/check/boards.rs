//! Trying a solver on each board in turn.

use anyhow::Result;
use arena_game::Rules;
use arena_runner::{Entrant, Runner};

use super::request::Request;
use super::trial::Trial;

/// What came of one board.
pub(crate) enum Attempt {
    Played(Trial),
    Refused { rules: Rules, reason: String },
}

/// Tries each board and tells `progress` of it. After a timeout or a memory fault it stops, as each would be slow.
pub(crate) fn attempt_boards(
    runner: &Runner,
    entrant: &Entrant,
    request: &Request,
    mut progress: impl FnMut(&Attempt) -> Result<()>,
) -> Result<Vec<Attempt>> {
    let mut attempts = Vec::new();
    for rules in request.rules()? {
        let attempt = match runner.refusal(entrant, &rules, request.limits)? {
            Some(reason) => Attempt::Refused { rules, reason },
            None => Attempt::Played(Trial::play(runner, entrant, &rules, request)?),
        };
        progress(&attempt)?;
        let overran = matches!(&attempt, Attempt::Played(trial) if trial.overran());
        attempts.push(attempt);
        if overran {
            break;
        }
    }
    Ok(attempts)
}

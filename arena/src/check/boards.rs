//! Trying a solver on each board in turn.

use std::time::Instant;

use anyhow::Result;
use arena_game::Rules;
use arena_runner::{Entrant, Runner};

use super::request::Request;
use super::trial::{Trial, has_passed};

/// What came of one board.
pub(crate) enum Attempt {
    Played(Trial),
    Refused { rules: Rules, reason: String },
    NoTime(Rules),
}

impl Attempt {
    pub fn is_refused(&self) -> bool {
        matches!(self, Self::Refused { .. })
    }
}

/// Tries each board and tells `progress` of it. The first that the solver accepts is its main board. After a timeout or a
/// memory fault it stops, as each would be slow.
pub(crate) fn attempt_boards(
    runner: &Runner,
    entrant: &Entrant,
    request: &Request,
    mut progress: impl FnMut(&Attempt) -> Result<()>,
) -> Result<Vec<Attempt>> {
    let deadline = request.time.and_then(|time| Instant::now().checked_add(time));
    let mut attempts = Vec::new();
    for rules in request.rules()? {
        let attempt = if has_passed(deadline) {
            Attempt::NoTime(rules)
        } else if let Some(reason) = runner.refusal(entrant, &rules, request.limits)? {
            Attempt::Refused { rules, reason }
        } else {
            let is_main = attempts.iter().all(Attempt::is_refused);
            let trial = Trial::play(runner, entrant, &rules, request, is_main, deadline)?;
            trial.map_or(Attempt::NoTime(rules), Attempt::Played)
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

/// Why the solver was tried too little to pass, if it was.
pub(crate) fn shortfall(attempts: &[Attempt]) -> Option<String> {
    let (rules, games) = attempts.iter().find_map(|attempt| match attempt {
        Attempt::Played(trial) => Some(trial.is_hurried.then_some((&trial.rules, trial.games.len() as u64))),
        Attempt::NoTime(rules) => Some(Some((rules, 0))),
        Attempt::Refused { .. } => None,
    })??;
    let needed = Trial::games_to_pass(rules);
    (games < needed).then(|| format!("it played {games} of the {needed} games that it needs on {}", rules.board))
}

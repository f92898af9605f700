//! Playing games a second time, to learn what a record cannot say: whether a solver has changed since it played them,
//! and whether its fault needs the games before it.

use std::collections::BTreeMap;
use std::slice;
use std::time::Duration;

use anyhow::{Result, bail};
use arena_game::{Fault, GameRecord, GameSummary, Outcome};
use arena_results::{EarlierGames, GameSet, bounds, text};
use arena_runner::{Observer, Plan, RunError, Runner, Source};

use crate::report::Report;
use crate::stderr;

/// A solver's first recorded games are played again: as many as took this time, within these bounds.
const SAMPLE_TIME: Duration = Duration::from_millis(500);
const SMALLEST_SAMPLE: usize = 3;
const LARGEST_SAMPLE: usize = 30;

type Records = BTreeMap<u64, GameRecord>;

/// Fails if a solver no longer plays its recorded games, as when a file that it reads has changed. One whose games do
/// not repeat at all gets a warning.
pub(super) fn ensure_unchanged(runner: &Runner, plan: &Plan, earlier: &EarlierGames) -> Result<()> {
    for solver in (0..plan.entrants.len()).filter(|&solver| can_vary(plan, solver)) {
        let Some((games, recorded)) = sample(earlier, solver)? else { continue };
        let again = |games| play(runner, plan, solver, games);
        let now = again(games)?;
        let Some(game) = first_difference(&recorded, &now) else { continue };

        let label = text::printable(&plan.entrants[solver].entry.label);
        let agrees = |other: Records| first_difference(&now, &other).is_none();
        if agrees(again(games)?) && agrees(again(alone(game))?) {
            bail!(
                "cannot resume: `{label}` has changed, and no longer plays game {game} as the file records it; \
                 restore the files and variables that it reads, or start afresh with another --out"
            );
        }
        stderr::warn(format_args!(
            "`{label}` does not play the same game twice, so --resume cannot tell whether it has changed; \
             `snake-arena check` says more"
        ));
    }
    Ok(())
}

/// Plays each solver's first faulted game on its own. Where it does not fault so, the report's command for it will play
/// the earlier games too.
pub(super) fn find_faults_that_need_earlier_games(runner: &Runner, plan: &Plan, report: &mut Report) -> Result<()> {
    let shard = match plan.games {
        GameSet::Only(_) => return Ok(()),
        GameSet::Fixed { shard, .. } => shard,
        GameSet::UntilDecided { .. } | GameSet::Gated { .. } => None,
    };
    for (number, solver) in report.solvers.iter_mut().enumerate().filter(|&(number, _)| can_vary(plan, number)) {
        let faults = solver.totals.fault_groups();
        let Some(first) = faults.first().filter(|first| first.first_game != plan.games.nth(0)) else { continue };
        let game = first.first_game;
        let played = play(runner, &Plan { limits: solver.limits, ..*plan }, number, alone(game))?;
        if played.get(&game).is_some_and(|record| record.outcome.cause() != Some(first.cause)) {
            solver.games_before_fault = Some(GameSet::Fixed { games: game + 1, shard });
        }
    }
    Ok(())
}

/// A stock solver reads nothing, and keeps nothing from one game to the next. A stored baseline is not in the plan.
fn can_vary(plan: &Plan, solver: usize) -> bool {
    plan.entrants.get(solver).is_some_and(|entrant| !matches!(entrant.source, Source::Stock(_)))
}

/// Under [`GameSet::Only`], a panic would be printed in full.
fn alone(game: u64) -> GameSet {
    GameSet::spaced(game, 1, 1)
}

/// The games to play again, and their records. They are evenly spaced, so that one worker can play them all.
fn sample(earlier: &EarlierGames, solver: usize) -> Result<Option<(GameSet, Records)>> {
    // The machine can cause these, so they say nothing about the solver.
    let may_be_caused_by_machine =
        |game: &GameSummary| game.outcome.is_over_limit() || game.outcome == Outcome::Fault(Fault::Crash);
    let candidates = earlier.summaries(solver).skip_while(|(_, summary)| may_be_caused_by_machine(summary));
    let candidates: Vec<_> = candidates.take(LARGEST_SAMPLE).filter(|&(game, _)| game < bounds::GAMES).collect();
    let Some(&(first, _)) = candidates.first() else { return Ok(None) };
    let step = candidates.get(1).map_or(1, |&(second, _)| second - first);

    let mut records = Records::new();
    let mut count = 0;
    let mut spent = Duration::ZERO;
    for (game, summary) in candidates {
        if game != first + count * step || (records.len() >= SMALLEST_SAMPLE && spent > SAMPLE_TIME) {
            break;
        }
        count += 1;
        spent += Duration::from_nanos(summary.nanos);
        if !may_be_caused_by_machine(&summary) {
            records.extend(earlier.record(solver, game)?.map(|record| (game, record)));
        }
    }
    Ok(Some((GameSet::spaced(first, step, count), records)))
}

/// The first game that both hold, and that went differently for another reason than a limit.
fn first_difference(some: &Records, others: &Records) -> Option<u64> {
    let pairs = some.values().filter_map(|one| Some((one, others.get(&one.game)?)));
    let mut comparable = pairs.filter(|(one, other)| !one.outcome.is_over_limit() && !other.outcome.is_over_limit());
    let differs = comparable
        .find(|(one, other)| (one.outcome, one.fatal, &one.moves) != (other.outcome, other.fatal, &other.moves));
    differs.map(|(one, _)| one.game)
}

/// Has a new worker play `games` for one solver of `plan`.
fn play(runner: &Runner, plan: &Plan, solver: usize, games: GameSet) -> Result<Records, RunError> {
    struct Collector(Records);

    impl Observer for Collector {
        type Error = RunError;

        fn game(&mut self, _solver: usize, record: &GameRecord) -> Result<(), RunError> {
            self.0.insert(record.game, record.clone());
            Ok(())
        }
    }

    let mut collector = Collector(Records::new());
    runner
        .play(&Plan { entrants: slice::from_ref(&plan.entrants[solver]), games, jobs: 1, ..*plan }, &mut collector)?;
    stderr::flush();
    Ok(collector.0)
}

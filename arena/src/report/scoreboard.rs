//! From rows of results to a report. A live run and `report` share this, so that both print the same.

use std::collections::BTreeSet;
use std::ops::Range;

use arena_analysis::{Gate, GateVerdict, Tally};
use arena_game::{GameRecord, GameSummary, Rules};
use arena_results::{GameSet, Header, Limits, ReadError, Results, SolverEntry};

use super::numbers;
use super::summary::{Baseline, Report};

/// Collects rows into the figures of a report. Its size does not grow with the games.
pub(crate) struct Scoreboard {
    tally: Tally,
    /// The planned games that each solver lacks.
    missing: Vec<Missing>,
    /// How many games each solver gave up although it had a legal move.
    resignations: Vec<u64>,
    /// The number and solver of each such game that is waiting for its row.
    uncounted_resignations: BTreeSet<(u64, usize)>,
    baseline: Option<Baseline>,
    /// If there is a baseline, it is the last solver, and each other has a gate.
    gates: Vec<Gate>,
}

impl Scoreboard {
    pub fn new(header: &Header, baseline: Option<Baseline>) -> Self {
        let missing = vec![Missing::new(&[header.game_set]); header.solvers.len()];
        Self::of(&header.rules, missing, header.game_set.may_stop_early(), baseline)
    }

    /// `missing` has an element for each solver.
    fn of(rules: &Rules, missing: Vec<Missing>, sequential: bool, baseline: Option<Baseline>) -> Self {
        Self {
            tally: Tally::new(rules, missing.len(), sequential),
            resignations: vec![0; missing.len()],
            missing,
            uncounted_resignations: BTreeSet::new(),
            baseline,
            gates: baseline.map_or(Vec::new(), |baseline| vec![Gate::new(rules, baseline.margin); baseline.solver]),
        }
    }

    /// Takes note of a game that was given up with a legal move, before its row.
    pub fn add_resignation(&mut self, solver: usize, game: u64) {
        self.uncounted_resignations.insert((game, solver));
    }

    /// Rows come in game order.
    pub fn add_row(&mut self, game: u64, row: &[Option<GameSummary>]) {
        let counted = |solver: usize| row[solver].as_ref().filter(|_| !self.tally.totals()[solver].is_withdrawn());
        while let Some(&(resigned, solver)) = self.uncounted_resignations.first()
            && resigned <= game
        {
            self.uncounted_resignations.pop_first();
            self.resignations[solver] += u64::from(resigned == game && counted(solver).is_some());
        }
        for (solver, gate) in self.gates.iter_mut().enumerate() {
            if let Some((summary, baseline)) = counted(solver).zip(counted(row.len() - 1)) {
                gate.add(game, summary, baseline);
            }
        }
        self.tally.add_row(game, row);
        for (missing, _) in self.missing.iter_mut().zip(row).filter(|(_, summary)| summary.is_some()) {
            missing.see(game);
        }
    }

    /// Takes a faulted game's message. The game itself is counted by its row.
    pub fn add_fault(&mut self, solver: usize, record: &GameRecord) {
        self.tally.add_fault(solver, record);
    }

    /// Whether a stopping rule is in force, and met.
    pub fn is_decided(&self) -> bool {
        let Some(baseline) = self.baseline else { return self.tally.may_stop_early() && self.tally.is_decided() };
        let is_withdrawn = |solver: usize| self.tally.totals()[solver].is_withdrawn();
        let is_over = |(solver, gate): (usize, &Gate)| gate.verdict() != GateVerdict::Undecided || is_withdrawn(solver);
        is_withdrawn(baseline.solver) || self.gates.iter().enumerate().all(is_over)
    }

    pub fn into_report(mut self, rules: &Rules, solvers: &[SolverEntry], limits: &[Limits]) -> Report {
        let is_decided = self.is_decided();
        // A gate's solvers all play the same games, so one that has fewer than another lacks some.
        let gated: Vec<_> = self.missing.iter_mut().filter(|missing| missing.is_gated()).collect();
        let gate_end = gated.iter().map(|missing| missing.next).max().unwrap_or(0);
        gated.into_iter().for_each(|missing| missing.expect_games_below(gate_end));
        let mut report = Report::new(rules.clone(), solvers, limits, &self.tally);
        report.baseline = self.baseline;
        report.solvers.iter_mut().zip(self.gates).for_each(|(solver, gate)| solver.gate = Some(gate));
        report.solvers.iter_mut().zip(self.resignations).for_each(|(solver, count)| solver.resignations = count);
        // Solvers that lack the same games share a note.
        let mut notes: Vec<(Vec<String>, String)> = Vec::new();
        for (solver, missing) in report.solvers.iter_mut().zip(self.missing) {
            let Some((count, games)) = missing.describe(is_decided).filter(|_| !solver.totals.is_withdrawn()) else {
                continue;
            };
            solver.missing = count;
            match notes.iter_mut().find(|(_, known)| *known == games) {
                Some((labels, _)) => labels.push(solver.label()),
                None => notes.push((vec![solver.label()], games)),
            }
        }
        let separator = report.list_separator();
        report.missing_notes =
            notes.iter().map(|(who, games)| format!("Missing for {}: {games}", who.join(separator))).collect();
        report
    }
}

impl Report {
    /// The report on stored games.
    pub fn of(results: &Results) -> Result<Self, ReadError> {
        let solvers = 0..results.solvers().len();
        let sequential = solvers.clone().any(|solver| results.may_have_stopped_early(solver));
        let missing = results.game_sets().iter().map(|sets| {
            let counted = sets.iter().copied().filter(|set| sequential || !set.may_stop_early());
            Missing::new(&counted.collect::<Vec<_>>())
        });
        let mut scoreboard = Scoreboard::of(results.rules(), missing.collect(), sequential, None);

        results.for_each_row(solvers.clone(), |game, row| {
            for solver in solvers.clone().filter(|&solver| results.is_resignation(solver, game)) {
                scoreboard.add_resignation(solver, game);
            }
            scoreboard.add_row(game, row);
            Ok::<_, ReadError>(())
        })?;
        for solver in solvers {
            // A report quotes only the first fault of each cause.
            let totals = scoreboard.tally.totals()[solver].clone();
            for group in totals.fault_groups() {
                if let Some(record) = results.record(solver, group.first_game)? {
                    scoreboard.add_fault(solver, &record);
                }
            }
        }
        Ok(scoreboard.into_report(results.rules(), results.solvers(), results.limits()))
    }
}

/// How many stretches of missing games, and how many missing shards, are named.
const NAMED: usize = 6;

/// Which of a solver's planned games are missing. Its size does not grow with the games.
#[derive(Clone, Debug)]
struct Missing {
    sets: Vec<GameSet>,
    planned: u64,
    /// The game after the last one seen.
    next: u64,
    count: u64,
    /// One more than are named, to tell whether there are more.
    first_gaps: Vec<Range<u64>>,
}

impl Missing {
    /// A shard plans the whole batch: the other shards' games count as missing.
    fn new(sets: &[GameSet]) -> Self {
        let planned = GameSet::planned_games(sets);
        Self { sets: sets.into(), planned, next: 0, count: 0, first_gaps: Vec::new() }
    }

    /// Games come in order.
    #[inline]
    fn see(&mut self, game: u64) {
        if game < self.planned {
            self.skip_to(game);
            self.next = game + 1;
        }
    }

    #[inline]
    fn skip_to(&mut self, game: u64) {
        if game > self.next {
            self.count += game - self.next;
            if self.first_gaps.len() <= NAMED {
                self.first_gaps.push(self.next..game);
            }
        }
    }

    /// Whether the solver played in a gate, which stops once it has its answer.
    fn is_gated(&self) -> bool {
        self.sets.iter().any(|set| matches!(set, GameSet::Gated { .. }))
    }

    /// Takes the games below `end` to be planned, whenever the run stopped.
    fn expect_games_below(&mut self, end: u64) {
        self.skip_to(end.min(self.planned));
        self.next = self.next.max(end.min(self.planned));
    }

    /// How many are missing, and words like "3 of 10 games (2, 8-9).", unless none is. `is_decided` says that the
    /// stopping rule was met, which a gate's is taken to be.
    fn describe(mut self, is_decided: bool) -> Option<(u64, String)> {
        let is_decided = is_decided || self.is_gated();
        let planned = if is_decided { GameSet::fixed_games(&self.sets).max(self.next) } else { self.planned };
        self.skip_to(planned);
        let gaps = numbers::first_few(
            NAMED,
            self.first_gaps.iter().map(|gap| match gap.end - gap.start {
                1 => gap.start.to_string(),
                _ => format!("{}-{}", gap.start, gap.end - 1),
            }),
        )?;
        let mut sentences = format!("{} of {} ({gaps}).", numbers::grouped(self.count), numbers::games(planned));
        if !is_decided && planned > GameSet::fixed_games(&self.sets) {
            sentences += " Fewer may be enough to settle the ranking.";
        }
        if let Some(shards) = self.absent_shards() {
            sentences += &format!(" Shards not included: {shards}.");
        }
        Some((self.count, sentences))
    }

    /// Names the shards that no file holds. Returns `None` if there are none, or if the files are sharded differently.
    fn absent_shards(&self) -> Option<String> {
        let shards = self.sets.iter().map(|set| match set {
            GameSet::Fixed { shard, .. } => *shard,
            _ => None,
        });
        let shards = shards.collect::<Option<Vec<_>>>()?;
        let of = shards.first().map(|first| first.of).filter(|&of| shards.iter().all(|shard| shard.of == of))?;
        let mut present: Vec<_> = shards.iter().map(|shard| shard.index).collect();
        present.sort_unstable();
        let absent = (0..of.min(self.planned)).filter(|index| present.binary_search(index).is_err());
        numbers::first_few(NAMED, absent.map(|index| format!("{index}/{of}")))
    }
}

#[cfg(test)]
mod tests {
    use arena_results::Shard;

    use super::*;

    fn describe(sets: &[GameSet], games: impl IntoIterator<Item = u64>, is_decided: bool) -> Option<String> {
        let mut missing = Missing::new(sets);
        games.into_iter().for_each(|game| missing.see(game));
        missing.describe(is_decided).map(|(_, words)| words)
    }

    #[test]
    fn gaps_are_named_as_ranges() {
        let set = [GameSet::Fixed { games: 10, shard: None }];
        assert_eq!(describe(&set, 0..10, false), None);
        assert_eq!(describe(&set, [1, 2, 5, 6], false).unwrap(), "6 of 10 games (0, 3-4, 7-9).");
    }

    #[test]
    fn a_huge_plan_is_described_without_walking_it() {
        let set = [GameSet::Fixed { games: 10u64.pow(15), shard: Some(Shard { index: 1, of: u64::MAX }) }];
        let description = describe(&set, [1], false).unwrap();
        assert!(description.starts_with("999,999,999,999,999 of 1,000,000,000,000,000 games (0, 2-999999999999999)."));
        assert!(description.ends_with("6/18446744073709551615, …."), "{description}");
    }

    #[test]
    fn a_decided_batch_lacks_only_games_before_its_last() {
        let set = [GameSet::UntilDecided { games: 100 }];
        assert_eq!(describe(&set, 0..5, true), None);
        assert_eq!(describe(&set, [0, 2], true).unwrap(), "1 of 3 games (1).");
        assert_eq!(
            describe(&set, 0..5, false).unwrap(),
            "95 of 100 games (5-99). Fewer may be enough to settle the ranking."
        );
    }

    #[test]
    fn a_single_game_plans_no_others() {
        assert_eq!(describe(&[GameSet::Only(u64::MAX)], [u64::MAX], false), None);
    }
}

//! The [`Report`], and all that it says in every format for people: the tables, the ranking, the verdicts, the faults
//! and the commands that show a game.

use std::collections::BTreeSet;
use std::path::PathBuf;

use arena_analysis::{Comparison, Gate, GateVerdict, Interval, Losses, Metric, Tally, Totals, Verdict};
use arena_game::{Death, FaultStreak, Outcome, Rules};
use arena_results::{GameSet, Limits, SolverEntry, text};
use arena_runner::CallTimes;
use serde::Serialize;

use super::numbers::{self, board_name, tenths};
use super::parts::{Column, Row, Table};
use crate::command_line::CommandLine;

/// Up to this many solvers, tables keep the order given and every pair gets a sentence.
const FEW_SOLVERS: usize = 4;

/// All that any format shows. Text from its methods is [printable](text::printable); a format adds its own escapes.
#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub rules: Rules,
    /// In the order given.
    pub solvers: Vec<Solver>,
    /// Every pair, ordered by `a` and then `b`.
    pub comparisons: Vec<Comparison>,
    /// Indices into `solvers`, best first. One that was withdrawn or has no games is left out.
    pub ranking: Vec<usize>,
    /// Whether the batch could stop as soon as it was decided.
    pub sequential: bool,
    /// A sentence for each set of solvers that lack the same games.
    pub missing_notes: Vec<String>,
    /// How many games have failed verification.
    pub false_games: u64,
    /// The results files that hold these games, for the commands that replay them.
    pub files: Vec<PathBuf>,
    pub baseline: Option<Baseline>,
}

/// What a gate holds the other solvers against.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Baseline {
    pub solver: usize,
    pub margin: f64,
    /// How many games it has, if it is a results file.
    pub stored_games: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub entry: SolverEntry,
    pub totals: Totals,
    /// The limits to pass so that its fault happens again.
    pub limits: Limits,
    /// How many of its planned games it lacks.
    pub missing: u64,
    /// The games up to its first fault, if that game is known not to fault on its own.
    pub games_before_fault: Option<GameSet>,
    /// How many games it gave up although it had a legal move.
    pub resignations: u64,
    pub gate: Option<Gate>,
    pub losses: Option<Losses>,
    pub call_times: Option<CallTimes>,
}

impl Solver {
    /// How many games it gave up because it had no legal move.
    pub fn trapped(&self) -> u64 {
        self.totals.count(Outcome::Died(Death::GaveUp)).saturating_sub(self.resignations)
    }

    /// There is none if several meters counted it.
    pub fn fuel_per_game(&self) -> Option<f64> {
        self.entry.fuel_meter.as_ref().and(self.totals.fuel_per_game())
    }

    pub fn first_fault(&self) -> Option<u64> {
        self.totals.fault_groups().first().map(|group| group.first_game)
    }

    /// For people to read. It may hold invisible marks, so CSV and JSON take the entry's own.
    pub fn label(&self) -> String {
        text::isolated(&self.entry.label).into_owned()
    }

    /// The label beside its figures, which would mislead if it did not say that they stop at a withdrawal.
    pub fn row_label(&self) -> String {
        self.label() + if self.totals.is_withdrawn() { " (withdrawn)" } else { "" }
    }
}

impl Report {
    /// `limits` has an element for each solver.
    pub fn new(rules: Rules, solvers: &[SolverEntry], limits: &[Limits], tally: &Tally) -> Self {
        let solvers = solvers.iter().cloned().zip(tally.totals().iter().cloned()).zip(limits);
        let solvers = solvers.map(|((entry, totals), &limits)| Solver {
            entry,
            totals,
            limits,
            missing: 0,
            games_before_fault: None,
            resignations: 0,
            gate: None,
            losses: None,
            call_times: None,
        });
        Self {
            rules,
            solvers: solvers.collect(),
            comparisons: tally.comparisons(),
            ranking: tally.ranking(),
            sequential: tally.may_stop_early(),
            missing_notes: Vec::new(),
            false_games: 0,
            files: Vec::new(),
            baseline: None,
        }
    }

    /// Copies from the report of a `run` what its results file does not record, such as which faults need earlier games.
    pub fn adopt_findings(&mut self, run: Self) {
        self.files = run.files;
        for (number, found) in run.solvers.into_iter().enumerate() {
            let alike = self.solvers.iter_mut().enumerate().filter(|(_, solver)| solver.entry.plays_like(&found.entry));
            let Some((place, solver)) = alike.min_by_key(|(_, solver)| solver.entry.label != found.entry.label) else {
                continue;
            };
            if solver.first_fault() == found.first_fault() {
                solver.games_before_fault = found.games_before_fault;
            }
            solver.gate = found.gate;
            solver.call_times = found.call_times;
            if let Some(baseline) = run.baseline.filter(|baseline| baseline.solver == number) {
                self.baseline = Some(Baseline { solver: place, ..baseline });
            }
        }
    }

    /// The remarks that qualify the verdicts.
    pub fn notes(&self) -> Vec<String> {
        let games = numbers::games(self.false_games);
        let untrue = format!("{games} failed verification, so these figures cannot be trusted.");
        let others = [self.fuel_note(), self.uneven_positions_note(), (self.false_games > 0).then_some(untrue)];
        let missing = self.missing_notes.iter().map(|note| text::printable(note).into());
        missing.chain(others.into_iter().flatten()).collect()
    }

    /// Says so if an unfinished pass weighs the positions unevenly enough to move a mean by a part of its interval.
    fn uneven_positions_note(&self) -> Option<String> {
        let positions = self.rules.games_per_pass();
        let games = self.solvers.iter().map(|solver| solver.totals.games).max()?;
        // The shift is at most `positions / 2 / games` deviations, and an interval reaches `2 / √games` of them.
        let matters = games > 1 && !games.is_multiple_of(positions) && positions * positions > games;
        let (played, all) = (numbers::games(games), numbers::grouped(positions));
        let whole = games.next_multiple_of(positions);
        let uneven = format!("{played} do not play the {all} positions equally often, as --games {whole} would.");
        matters.then(|| unplayed_positions_note(games, positions).unwrap_or(uneven))
    }

    /// Says so if the solvers' fuel was not all counted by one meter.
    fn fuel_note(&self) -> Option<String> {
        let metered = self.solvers.iter().filter(|solver| solver.totals.fuel_per_game().is_some());
        let meters: BTreeSet<_> = metered.map(|solver| solver.entry.fuel_meter.as_deref()).collect();
        (meters.len() > 1 || meters.contains(&None))
            .then(|| "Fuel cannot be compared here, since arenas with different meters have counted it.".into())
    }

    /// Whether every solver played all its games under `--sealed`.
    pub fn is_sealed(&self) -> bool {
        self.solvers.iter().all(|solver| solver.limits.sealed)
    }

    /// The solvers and their numbers, in the order in which tables list them: as given, or by rank if they are many.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Solver)> {
        let mut solvers: Vec<_> = self.solvers.iter().enumerate().collect();
        if solvers.len() > FEW_SOLVERS {
            let rank = |number| self.ranking.iter().position(|&ranked| ranked == number);
            solvers.sort_by_key(|&(number, _)| rank(number).unwrap_or(usize::MAX));
        }
        solvers.into_iter()
    }

    /// Whether a solver other than the baseline has faulted. A change that mends the baseline's fault is no failure.
    pub fn has_new_faults(&self) -> bool {
        let is_baseline = |number| self.baseline.is_some_and(|baseline| baseline.solver == number);
        self.solvers.iter().enumerate().any(|(number, solver)| solver.totals.faults() > 0 && !is_baseline(number))
    }
}

/// Says so if a batch ends before its first pass does.
pub(crate) fn unplayed_positions_note(games: u64, positions: u64) -> Option<String> {
    let (played, all) = (numbers::games(games), numbers::grouped(positions));
    (games < positions).then(|| format!("{played} cannot play all {all} positions, as --games {positions} would."))
}

/// The tables.
impl Report {
    /// A table with a row for each solver.
    pub fn table(&self, columns: Vec<Column>) -> Table {
        let rows = self.shown().map(|(number, solver)| Row { label: solver.row_label(), solver: Some(number) });
        Table { corner: "solver", rows: rows.collect(), columns }
    }

    /// The main table, after its `solver` column.
    pub fn score_columns(&self) -> Vec<Column> {
        let mut columns = vec![
            self.column("games", |totals| Some(totals.games)),
            self.column("wins", |totals| Some(totals.wins())),
            self.column("stalled", |totals| Some(totals.stalled())),
        ];
        columns.extend(self.rules.variant.max_moves.map(|_| self.column("capped", |totals| Some(totals.capped()))));
        columns.extend([
            self.column("avg score", |totals| totals.avg_score().map(tenths)),
            self.column("best", |totals| totals.scores.greatest()),
            self.column("worst", |totals| totals.scores.least()),
            self.column("avg moves", |totals| totals.avg_moves().map(tenths)),
            self.column("per game", |totals| totals.seconds_per_game().map(numbers::duration)),
        ]);
        if self.solvers.iter().any(|solver| solver.fuel_per_game().is_some()) {
            let cells = self.shown().map(|(_, solver)| solver.fuel_per_game().map(numbers::fuel));
            columns.push(Column::new("fuel", cells));
        }
        columns
    }

    /// How the games ended. An ending that no solver met has no column.
    pub fn ending_columns(&self) -> Vec<Column> {
        let percent = |share| numbers::percent(share, 1);
        let mut columns = vec![
            self.column("merit", |totals| totals.avg_merit(&self.rules).map(tenths)),
            self.column("win rate", |totals| totals.win_rate().map(percent)),
            self.column("95% interval", |totals| {
                totals.win_rate_interval().map(|rate| format!("{} to {}", percent(rate.low), percent(rate.high)))
            }),
        ];
        if self.solvers.iter().any(|solver| solver.totals.wins() > 0) {
            columns.push(self.column("moves per win", |totals| totals.moves_per_win().map(tenths)));
        }
        columns.extend(self.count_column("hit wall", |solver| solver.totals.count(Outcome::Died(Death::Wall))));
        columns.extend(self.count_column("hit body", |solver| solver.totals.count(Outcome::Died(Death::Body))));
        columns.extend(self.count_column("reversed", |solver| solver.totals.count(Outcome::Died(Death::Reversed))));
        columns.extend(self.count_column("trapped", Solver::trapped));
        columns.extend(self.count_column("gave up", |solver| solver.resignations));
        columns.extend(self.count_column("stalled", |solver| solver.totals.stalled()));
        columns.extend(self.count_column("capped", |solver| solver.totals.capped()));
        columns.extend(self.count_column("faults", |solver| solver.totals.faults()));
        columns
    }

    /// There is no column of zeros.
    fn count_column(&self, heading: &'static str, count: fn(&Solver) -> u64) -> Option<Column> {
        let counts = self.shown().map(|(_, solver)| Some(count(solver)));
        self.solvers.iter().any(|solver| count(solver) > 0).then(|| Column::new(heading, counts))
    }

    fn column<T: ToString>(&self, heading: &'static str, figure: impl Fn(&Totals) -> Option<T>) -> Column {
        Column::new(heading, self.shown().map(|(_, solver)| figure(&solver.totals)))
    }
}

/// The order of the solvers, said so as to claim no more than the verdicts do.
impl Report {
    /// The solver that beats every other in the ranking, if there are others.
    pub fn winner(&self) -> Option<usize> {
        match self.tiers()[..] {
            [&[winner], _, ..] => Some(winner),
            _ => None,
        }
    }

    /// The ranking as `a > b ≈ c > d, e, f`, with each label passed through `format_label`. There may be none.
    ///
    /// Neither a verdict nor the lack of one is transitive, so each sign holds for every pair that it spans.
    pub fn ranking_line(&self, format_label: impl Fn(&str) -> String) -> Option<String> {
        let spell = |tier: &[usize]| {
            let is_level = pairs(tier)
                .map(|(a, b)| self.comparison(a, b))
                .all(|pair| pair.verdict == Verdict::Undecided && !self.is_left_to_gate(pair));
            let labels: Vec<_> = tier.iter().map(|&solver| format_label(&self.solvers[solver].label())).collect();
            labels.join(if is_level { " ≈ " } else { self.list_separator() })
        };
        self.shows_ranking().then(|| self.tiers().into_iter().map(spell).collect::<Vec<_>>().join(" > "))
    }

    /// It takes two solvers, and a pair that the gate does not speak for.
    fn shows_ranking(&self) -> bool {
        self.ranking.len() > 1 && !self.comparisons.iter().all(|&pair| self.is_left_to_gate(pair))
    }

    /// A gate stops the run once it has its answer, which may be before this pair has a verdict. To call the pair
    /// undecided would then seem to contradict the gate.
    fn is_left_to_gate(&self, pair: Comparison) -> bool {
        let is_answered = |solver: usize, other: usize| {
            self.baseline.is_some_and(|baseline| baseline.solver == other)
                && self.solvers[solver].gate.as_ref().is_some_and(|gate| gate.verdict() != GateVerdict::Undecided)
        };
        pair.verdict == Verdict::Undecided && (is_answered(pair.a, pair.b) || is_answered(pair.b, pair.a))
    }

    /// What goes between the labels of a list. A comma will not do if labels hold commas.
    pub(super) fn list_separator(&self) -> &'static str {
        if self.solvers.iter().any(|solver| solver.entry.label.contains(',')) { "; " } else { ", " }
    }

    /// The pairs that get a sentence, the higher solver as `a`. Among many, each solver is compared with the next, and
    /// against the nearest that it beats.
    fn telling_pairs(&self) -> Vec<Comparison> {
        if self.ranking.len() <= FEW_SOLVERS {
            return pairs(&self.ranking).map(|(a, b)| self.comparison(a, b)).collect();
        }
        let mut telling = Vec::new();
        for (place, &solver) in self.ranking.iter().enumerate() {
            let mut below = self.ranking[place + 1..].iter().map(|&other| self.comparison(solver, other));
            let Some(next) = below.next() else { break };
            telling.push(next);
            if next.verdict != Verdict::A {
                telling.extend(below.find(|pair| pair.verdict == Verdict::A));
            }
        }
        telling
    }

    /// The ranking, cut wherever every solver above beats every solver below.
    fn tiers(&self) -> Vec<&[usize]> {
        let mut tiers = Vec::new();
        let mut start = 0;
        let mut end = 0;
        for (place, &solver) in self.ranking.iter().enumerate() {
            let is_unbeaten = |&other: &usize| self.comparison(solver, self.ranking[other]).verdict != Verdict::A;
            end = end.max((place + 1..self.ranking.len()).rfind(is_unbeaten).unwrap_or(place));
            if end == place {
                tiers.push(&self.ranking[start..=end]);
                start = end + 1;
            }
        }
        tiers
    }

    fn comparison(&self, a: usize, b: usize) -> Comparison {
        let index = self.comparisons.partition_point(|pair| (pair.a, pair.b) < (a.min(b), a.max(b)));
        self.comparisons[index].led_by(a)
    }
}

/// Every two of `solvers`, the earlier first.
fn pairs(solvers: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    solvers.iter().enumerate().flat_map(|(place, &a)| solvers[place + 1..].iter().map(move |&b| (a, b)))
}

/// This is as many as four solvers have pairs.
const MOST_SENTENCES: usize = 6;

/// The verdicts in words.
impl Report {
    /// The first of the [sentences](Self::sentences), and where the others are.
    pub fn short_verdicts(&self) -> Vec<String> {
        let mut sentences = self.sentences();
        if sentences.len() > MOST_SENTENCES {
            sentences.truncate(MOST_SENTENCES);
            sentences.push("The verdicts on all other pairs are in --format json.".into());
        }
        sentences
    }

    /// The verdicts behind the ranking, from its top down.
    pub(super) fn sentences(&self) -> Vec<String> {
        self.telling_pairs().into_iter().map(|pair| self.sentence(pair)).collect()
    }

    /// The rules, and what the intervals promise.
    pub fn caption(&self) -> String {
        let Rules { board, seed, .. } = self.rules;
        let mut caption = format!("{} board, seed {seed}{}", board_name(board), self.rules.unusual().listed(", "));
        if self.is_sealed() {
            caption += ", sealed";
        }
        let pairs = numbers::grouped(self.comparisons.len() as u64);
        caption += &match (self.ranking.len() > 1, self.comparisons.len() > 1, self.sequential) {
            (false, _, _) | (true, false, false) => ".".into(),
            (true, false, true) => ". The verdict allows for stopping early.".into(),
            (true, true, false) => format!(". Verdicts allow for comparing {pairs} pairs."),
            (true, true, true) => format!(". Verdicts allow for comparing {pairs} pairs and for stopping early."),
        };
        if self.rules.suite().is_some() && self.ranking.len() > 1 {
            caption += " Verdicts are about these positions alone.";
        }
        caption
    }

    fn sentence(&self, pair: Comparison) -> String {
        let b_leads = pair.difference.is_some_and(|difference| advantage(pair.metric, difference) < 0.0);
        let pair = pair.led_by(if b_leads { pair.b } else { pair.a });
        let [a, b] = [pair.a, pair.b].map(|solver| self.solvers[solver].label());
        if self.is_left_to_gate(pair) {
            return format!("{a} against {b} is left to the gate, which stopped once it had its own answer.");
        }
        if pair.verdict == Verdict::Undecided {
            return format!("{a} against {b} is undecided: {}.", doubt(pair, &a));
        }
        let share = numbers::percent(pair.a_better as f64 / pair.games as f64, 0);
        let is_partial = [pair.a, pair.b].iter().any(|&solver| self.solvers[solver].totals.games != pair.games);
        let games = if is_partial { format!("the {} in common", numbers::games(pair.games)) } else { "games".into() };
        match pair.metric {
            Metric::Score => format!("{a} beats {b} by {}; better in {share} of {games}.", margin(pair)),
            Metric::Moves => format!("{a} beats {b} by {}; quicker to win in {share} of {games}.", margin(pair)),
        }
    }
}

/// How much better `a` is, given `a - b`.
fn advantage(metric: Metric, difference: f64) -> f64 {
    // Adding to zero turns -0 into 0.
    match metric {
        Metric::Score => 0.0 + difference,
        Metric::Moves => 0.0 - difference,
    }
}

/// Why a pair has no verdict, and what would bring one. `leader` is `a`, which is not behind.
fn doubt(pair: Comparison, leader: &str) -> String {
    let games = numbers::games(pair.games);
    let so_far = match (pair.games, pair.a_better + pair.b_better, pair.metric) {
        (0, _, _) => "they have no game in common".into(),
        (1, _, _) => "one game is too few to tell".into(),
        (_, 0, Metric::Score) => format!("they scored the same in all {games}"),
        (_, 0, Metric::Moves) => format!("they won all {games} in the same number of moves"),
        _ if pair.difference == Some(0.0) => format!("they are level after {games}"),
        _ => format!("{leader} leads by {}", margin(pair)),
    };
    match pair.games_to_settle {
        Some(games) => format!("{so_far}; about {} would settle it", numbers::games(games)),
        None => so_far,
    }
}

/// `5.7 points (95%: 5.3 to 6.1)`, with the decimals that it takes to tell the figures from each other and from zero.
fn margin(pair: Comparison) -> String {
    let lead = advantage(pair.metric, pair.difference.unwrap_or(0.0));
    let unit = if pair.metric == Metric::Score { "points" } else { "moves" };
    let places = numbers::places_to_show(lead, 1);
    let Some(Interval { low, high }) = pair.interval else { return format!("{lead:.places$} {unit}") };
    let (low, high) = if pair.metric == Metric::Score { (low + 0.0, high) } else { (0.0 - high, -low) };
    let places = numbers::places_to_show((high - low) / 2.0, places);
    let low_places = numbers::places_to_show(low, places);
    format!("{lead:.places$} {unit} (95%: {low:.low_places$} to {high:.places$})")
}

/// One solver's faults.
#[derive(Serialize)]
pub(crate) struct FaultSummary {
    /// Says how often it faulted, and whether it was withdrawn.
    pub headline: String,
    /// A line for each cause.
    pub causes: Vec<String>,
    /// Plays the first faulted game again.
    pub command: String,
}

/// What went wrong with each solver, and how to see it again.
impl Report {
    pub fn fault_summaries(&self) -> Vec<FaultSummary> {
        self.solvers.iter().filter_map(|solver| self.fault_summary(solver)).collect()
    }

    fn fault_summary(&self, solver: &Solver) -> Option<FaultSummary> {
        let totals = &solver.totals;
        let groups = totals.fault_groups();
        let command = self.command_to_reproduce(solver, groups.first()?.first_game);
        let faults = numbers::grouped(totals.faults());
        let games = numbers::games(totals.games);
        let mut headline = format!("{} faulted in {faults} of {games}.", solver.label());
        if let Some(game) = totals.withdrawn_after {
            headline += &format!(" It was withdrawn after game {game}, for {} faults in a row.", FaultStreak::LIMIT);
        }
        let causes = groups.iter().map(|group| {
            let games = match group.games {
                1 => format!("game {}", group.first_game),
                count => format!("{}, first in game {}", numbers::games(count), group.first_game),
            };
            let message = group.message.map(|message| format!(": {}", text::excerpt(message))).unwrap_or_default();
            format!("{} in {games}{message}", group.cause)
        });
        let remark = solver.games_before_fault.map(|_| {
            format!("Game {} does not fault so on its own: that takes earlier games, or chance.", groups[0].first_game)
        });
        Some(FaultSummary { headline, causes: causes.chain(remark).collect(), command })
    }

    fn command_to_reproduce(&self, solver: &Solver, game: u64) -> String {
        let run = CommandLine::new("run").argument(&solver.entry.argument);
        let run = match solver.games_before_fault {
            Some(GameSet::Fixed { games, shard }) => {
                run.flag("games", games).flag_for_each("shard", shard).flag("jobs", 1)
            }
            _ => run.flag("game", game),
        };
        run.unusual_rules(&self.rules).unusual_limits(solver.limits).to_string()
    }
}

/// The characters of an identity that tell two builds apart, such as `sha256:1f0c22ab`.
const SHORT_IDENTITY: usize = 15;

/// Where the solvers and their games can be found.
impl Report {
    /// Says which file or folder a solver is, for each that shares its name with one from elsewhere.
    pub fn origins(&self) -> Vec<String> {
        let origin = |solver: &Solver| {
            let entry = &solver.entry;
            let namesakes = || self.solvers.iter().map(|other| &other.entry).filter(|other| other.name == entry.name);
            let was_rebuilt =
                namesakes().any(|other| other.target() == entry.target() && other.identity != entry.identity);
            let is_ambiguous = was_rebuilt || namesakes().any(|other| other.target() != entry.target());
            let mut place = entry.target().to_owned();
            if entry.is_stock() {
                place = entry.identity.replacen("stock:", "the stock solver ", 1);
            } else if was_rebuilt {
                place += &format!(" ({}…)", entry.identity.chars().take(SHORT_IDENTITY).collect::<String>());
            }
            is_ambiguous.then(|| format!("{} is {}", solver.label(), text::printable(&place)))
        };
        self.shown().filter_map(|(_, solver)| origin(solver)).collect()
    }

    /// The command that shows these solvers' play of a game: from the results files, or else by playing it again.
    pub(super) fn command_to_show(&self, solvers: &[&Solver], game: u64) -> String {
        if self.files.is_empty() {
            let watch = CommandLine::new("watch").arguments(solvers.iter().map(|solver| &solver.entry.argument));
            return watch.flag("game", game).unusual_rules(&self.rules).unusual_limits(solvers[0].limits).to_string();
        }
        let labels = solvers.iter().map(|solver| &solver.entry.label);
        CommandLine::new("replay").files(&self.files).flag_for_each("solver", labels).flag("game", game).to_string()
    }
}

//! The report for programs, as JSON and CSV. Every field is a promise.
//!
//! The functions at the end keep text from users and solvers as text, in any JSON or CSV that the arena prints.

use std::collections::BTreeMap;
use std::io;

use arena_analysis::{Comparison, LossKind, Metric, Verdict};
use arena_game::{Death, Outcome, ReportedVariant, Rules};
use arena_results::text;
use serde::Serialize;

use super::gate::{GateObject, gate_object};
use super::positions::{PositionObject, position_objects};
use super::sections::{LossObject, Profile, loss_objects};
use super::summary::{Report, Solver};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(flatten)]
    rules: RulesObject,
    sealed: bool,
    missing: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    false_games: Option<u64>,
    solvers: Vec<SolverObject<'a>>,
    comparisons: Vec<ComparisonObject<'a>>,
    ranking: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<GateObject<'a>>,
}

/// The rules of a batch, as each JSON document about one states them.
#[derive(Serialize)]
pub(crate) struct RulesObject {
    width: i32,
    height: i32,
    seed: u64,
    stall: u64,
    rules: ReportedVariant,
}

impl RulesObject {
    pub fn new(&Rules { board, seed, stall, ref variant }: &Rules) -> Self {
        Self { width: board.width(), height: board.height(), seed, stall, rules: variant.reported() }
    }
}

#[derive(Serialize)]
pub(super) struct SolverObject<'a> {
    #[serde(flatten)]
    figures: Figures<'a>,
    /// Every cause of death or fault, with the solver's count of it.
    causes: BTreeMap<&'static str, u64>,
    #[serde(flatten)]
    later: LaterFigures,
    options: &'a BTreeMap<String, String>,
    identity: &'a str,
    argument: &'a str,
    fuel_meter: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<BTreeMap<LossKind, LossObject>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<Profile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_position: Option<Vec<PositionObject<'a>>>,
}

impl<'a> SolverObject<'a> {
    pub fn new(report: &'a Report, solver: &'a Solver) -> Self {
        let count = |outcome: Outcome| Some((outcome.cause()?, solver.totals.count(outcome)));
        Self {
            figures: Figures::new(solver),
            causes: Outcome::ALL.into_iter().filter_map(count).collect(),
            later: LaterFigures::new(report, solver),
            options: &solver.entry.options,
            identity: &solver.entry.identity,
            argument: &solver.entry.argument,
            fuel_meter: solver.entry.fuel_meter.as_deref(),
            why: loss_objects(report, solver),
            profile: solver.call_times.as_ref().and_then(Profile::new),
            by_position: position_objects(report, solver),
        }
    }
}

/// The figures that come last in CSV. A new one goes at the end, since a script may take a column by its position.
#[derive(Serialize)]
struct LaterFigures {
    missing: u64,
    avg_merit: Option<f64>,
    trapped: u64,
    fuel_per_game: Option<f64>,
    capped: u64,
    median_score: Option<f64>,
    sd_score: Option<f64>,
    median_moves_per_win: Option<f64>,
    sd_moves_per_win: Option<f64>,
}

impl LaterFigures {
    fn new(report: &Report, solver: &Solver) -> Self {
        Self {
            missing: solver.missing,
            avg_merit: solver.totals.avg_merit(&report.rules),
            trapped: solver.trapped(),
            fuel_per_game: solver.fuel_per_game(),
            capped: solver.totals.capped(),
            median_score: solver.totals.scores.median(),
            sd_score: solver.totals.scores.deviation(),
            median_moves_per_win: solver.totals.winning_moves.median(),
            sd_moves_per_win: solver.totals.winning_moves.deviation(),
        }
    }
}

/// What JSON and CSV both say of a solver.
#[derive(Serialize)]
struct Figures<'a> {
    name: &'a str,
    games: u64,
    wins: u64,
    died: u64,
    stalled: u64,
    faults: u64,
    avg_score: Option<f64>,
    best: Option<u64>,
    worst: Option<u64>,
    avg_moves: Option<f64>,
    seconds_per_game: Option<f64>,
    win_rate: Option<f64>,
    win_rate_low: Option<f64>,
    win_rate_high: Option<f64>,
    moves_per_win: Option<f64>,
    withdrawn: bool,
}

#[derive(Serialize)]
struct ComparisonObject<'a> {
    a: &'a str,
    b: &'a str,
    metric: Metric,
    difference: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    verdict: Verdict,
    games: u64,
    a_better: u64,
    b_better: u64,
    games_to_settle: Option<u64>,
}

impl<'a> Figures<'a> {
    fn new(Solver { entry, totals, .. }: &'a Solver) -> Self {
        Self {
            name: &entry.label,
            games: totals.games,
            wins: totals.wins(),
            died: totals.died(),
            stalled: totals.stalled(),
            faults: totals.faults(),
            avg_score: totals.avg_score(),
            best: totals.scores.greatest(),
            worst: totals.scores.least(),
            avg_moves: totals.avg_moves(),
            seconds_per_game: totals.seconds_per_game(),
            win_rate: totals.win_rate(),
            win_rate_low: totals.win_rate_interval().map(|interval| interval.low),
            win_rate_high: totals.win_rate_interval().map(|interval| interval.high),
            moves_per_win: totals.moves_per_win(),
            withdrawn: totals.is_withdrawn(),
        }
    }
}

impl<'a> ComparisonObject<'a> {
    fn new(report: &'a Report, pair: &Comparison) -> Self {
        Self {
            a: &report.solvers[pair.a].entry.label,
            b: &report.solvers[pair.b].entry.label,
            metric: pair.metric,
            difference: pair.difference,
            low: pair.interval.map(|interval| interval.low),
            high: pair.interval.map(|interval| interval.high),
            verdict: pair.verdict,
            games: pair.games,
            a_better: pair.a_better,
            b_better: pair.b_better,
            games_to_settle: pair.games_to_settle,
        }
    }
}

pub(super) fn json(report: &Report) -> io::Result<String> {
    printable_json(&Document {
        version: 1,
        rules: RulesObject::new(&report.rules),
        sealed: report.is_sealed(),
        missing: report.solvers.iter().map(|solver| solver.missing).sum(),
        false_games: Some(report.false_games).filter(|&games| games > 0),
        solvers: report.solvers.iter().map(|solver| SolverObject::new(report, solver)).collect(),
        comparisons: report.comparisons.iter().map(|pair| ComparisonObject::new(report, pair)).collect(),
        ranking: report.ranking.iter().map(|&solver| &*report.solvers[solver].entry.label).collect(),
        gate: gate_object(report),
    })
}

/// One row a solver.
pub(super) fn csv(report: &Report) -> io::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for solver in &report.solvers {
        let name = spreadsheet_label(&solver.entry.label);
        writer.serialize((
            Figures { name: &name, ..Figures::new(solver) },
            Deaths::new(solver),
            LaterFigures::new(report, solver),
        ))?;
    }
    csv_text(writer)
}

#[derive(Serialize)]
struct Deaths {
    wall: u64,
    body: u64,
    reversed: u64,
    gave_up: u64,
}

impl Deaths {
    fn new(solver: &Solver) -> Self {
        let count = |death| solver.totals.count(Outcome::Died(death));
        Self {
            wall: count(Death::Wall),
            body: count(Death::Body),
            reversed: count(Death::Reversed),
            gave_up: count(Death::GaveUp),
        }
    }
}

pub(crate) fn printable_json(document: &impl Serialize) -> io::Result<String> {
    Ok(without_commands(&serde_json::to_string_pretty(document)?))
}

pub(crate) fn printable_json_line(object: &impl Serialize) -> io::Result<String> {
    Ok(without_commands(&serde_json::to_string(object)?))
}

/// JSON lets the control characters above U+001F stand in a string, but a terminal obeys some of them. This escapes them.
fn without_commands(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for symbol in json.chars() {
        if symbol != '\n' && text::is_command(symbol) {
            safe += &format!("\\u{:04x}", u32::from(symbol));
        } else {
            safe.push(symbol);
        }
    }
    safe + "\n"
}

pub(crate) fn csv_text(writer: csv::Writer<Vec<u8>>) -> io::Result<String> {
    String::from_utf8(writer.into_inner().map_err(|error| error.into_error())?).map_err(io::Error::other)
}

/// A label as a printable cell of CSV, before any quoting. An apostrophe goes where a spreadsheet would see a formula.
/// In some locales it starts a cell at each semicolon.
pub(crate) fn spreadsheet_label(label: &str) -> String {
    let defuse = |cell: &str| {
        let start = cell.trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    };
    text::printable(label).split(';').map(defuse).collect::<Vec<_>>().join(";")
}

//! The report for programs, as JSON and CSV. Every field is a promise.
//!
//! The functions at the end keep text from users and solvers as text, in any JSON or CSV that the arena prints.

use std::collections::BTreeMap;
use std::io;

use arena_analysis::{Comparison, LossKind, Metric, Verdict};
use arena_game::{Death, Outcome, ReportedVariant, Rules};
use arena_results::text;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::gate::{GateObject, gate_object};
use super::positions::{PositionObject, position_objects};
use super::sections::{LossObject, Profile, loss_objects};
use super::summary::{Report, Solver};

/// The name of a column of CSV and a key of JSON, and a solver's value for it. One that does not exist is null.
type Figure = (&'static str, fn(&Solver, &Rules) -> Value);

const FIRST_FIGURES: &[Figure] = &[
    ("games", |solver, _| solver.totals.games.into()),
    ("wins", |solver, _| solver.totals.wins().into()),
    ("died", |solver, _| solver.totals.died().into()),
    ("stalled", |solver, _| solver.totals.stalled().into()),
    ("faults", |solver, _| solver.totals.faults().into()),
    ("avg_score", |solver, _| solver.totals.avg_score().into()),
    ("best", |solver, _| solver.totals.scores.greatest().into()),
    ("worst", |solver, _| solver.totals.scores.least().into()),
    ("avg_moves", |solver, _| solver.totals.avg_moves().into()),
    ("seconds_per_game", |solver, _| solver.totals.seconds_per_game().into()),
    ("win_rate", |solver, _| solver.totals.win_rate().into()),
    ("win_rate_low", |solver, _| solver.totals.win_rate_interval().map(|rate| rate.low).into()),
    ("win_rate_high", |solver, _| solver.totals.win_rate_interval().map(|rate| rate.high).into()),
    ("moves_per_win", |solver, _| solver.totals.moves_per_win().into()),
    ("withdrawn", |solver, _| solver.totals.is_withdrawn().into()),
];

/// CSV has these next. JSON has `causes` in their place.
const DEATHS: &[Figure] = &[
    ("wall", |solver, _| solver.totals.count(Outcome::Died(Death::Wall)).into()),
    ("body", |solver, _| solver.totals.count(Outcome::Died(Death::Body)).into()),
    ("reversed", |solver, _| solver.totals.count(Outcome::Died(Death::Reversed)).into()),
    ("gave_up", |solver, _| solver.totals.count(Outcome::Died(Death::GaveUp)).into()),
];

/// A new figure goes at the end, since a script may take a column by its position.
const LATER_FIGURES: &[Figure] = &[
    ("missing", |solver, _| solver.missing.into()),
    ("avg_merit", |solver, rules| solver.totals.avg_merit(rules).into()),
    ("trapped", |solver, _| solver.trapped().into()),
    ("fuel_per_game", |solver, _| solver.fuel_per_game().into()),
    ("capped", |solver, _| solver.totals.capped().into()),
    ("median_score", |solver, _| solver.totals.scores.median().into()),
    ("sd_score", |solver, _| solver.totals.scores.deviation().into()),
    ("median_moves_per_win", |solver, _| solver.totals.winning_moves.median().into()),
    ("sd_moves_per_win", |solver, _| solver.totals.winning_moves.deviation().into()),
];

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
    name: &'a str,
    #[serde(flatten)]
    first: FigureValues,
    /// Every cause of death or fault, with the solver's count of it.
    causes: BTreeMap<&'static str, u64>,
    #[serde(flatten)]
    later: FigureValues,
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
        let value = |&(name, figure): &Figure| (name, figure(solver, &report.rules));
        let values = |figures: &[Figure]| FigureValues(figures.iter().map(value).collect());
        let count = |outcome: Outcome| Some((outcome.cause()?, solver.totals.count(outcome)));
        Self {
            name: &solver.entry.label,
            first: values(FIRST_FIGURES),
            causes: Outcome::ALL.into_iter().filter_map(count).collect(),
            later: values(LATER_FIGURES),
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

/// Some of one solver's figures, as the keys of an object in their own order.
struct FigureValues(Vec<(&'static str, Value)>);

impl Serialize for FigureValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().cloned())
    }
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
    let columns = [FIRST_FIGURES, DEATHS, LATER_FIGURES].concat();
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    writer.write_field("name")?;
    writer.write_record(columns.iter().map(|(name, _)| name))?;
    for solver in &report.solvers {
        let figures: Vec<_> = columns.iter().map(|(_, figure)| figure(solver, &report.rules)).collect();
        writer.serialize((spreadsheet_label(&solver.entry.label), figures))?;
    }
    csv_text(writer)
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

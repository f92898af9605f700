//! The [`Section`]s that flags add to a report, each with an object for the report's JSON.
//!
//! Those of `--profile` and `--why` are made here. `positions` and `gate` make their own.

use std::collections::BTreeMap;

use arena_analysis::{LossGroup, LossKind, Losses};
use arena_runner::CallTimes;
use serde::Serialize;

use super::gate::gate_section;
use super::numbers::{self, duration};
use super::parts::{Column, Item, Section, Table};
use super::positions::position_sections;
use super::summary::{Report, Solver};

/// The gate's verdict comes last, where the reader of a log looks first.
pub(crate) fn sections(report: &Report) -> Vec<Section> {
    let positions = position_sections(report).into_iter();
    positions.chain(profile_section(report)).chain(loss_sections(report)).chain(gate_section(report)).collect()
}

/// The calls of one solver that made some, as JSON holds them.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Profile {
    calls: u64,
    median_seconds: f64,
    p99_seconds: f64,
    longest_seconds: f64,
    longest_game: u64,
    longest_move: u64,
}

impl Profile {
    pub fn new(times: &CallTimes) -> Option<Self> {
        let longest = times.longest()?;
        Some(Self {
            calls: times.calls(),
            median_seconds: times.quantile(0.5)?.as_secs_f64(),
            p99_seconds: times.quantile(0.99)?.as_secs_f64(),
            longest_seconds: longest.time.as_secs_f64(),
            longest_game: longest.game,
            longest_move: longest.move_number,
        })
    }
}

fn profile_section(report: &Report) -> Option<Section> {
    report.solvers.iter().find(|solver| solver.call_times.is_some())?;
    let column = |heading, figure: fn(Profile) -> String| {
        let profiles = report.shown().map(|(_, solver)| Profile::new(solver.call_times.as_ref()?));
        Column::new(heading, profiles.map(|profile| profile.map(figure)))
    };
    let table = report.table(vec![
        column("calls", |profile| profile.calls.to_string()),
        column("median", |profile| duration(profile.median_seconds)),
        column("99th percentile", |profile| duration(profile.p99_seconds)),
        column("longest", |profile| duration(profile.longest_seconds)),
        column("in game", |profile| profile.longest_game.to_string()),
        column("at move", |profile| profile.longest_move.to_string()),
    ]);
    Some(Section { title: "Time to choose a move".into(), table: Some(table), items: Vec::new() })
}

/// Each kind of loss names its worst game. If there are fewer kinds than this, more games of each make up the number.
const FEWEST_EXAMPLES: usize = 3;

/// One kind of loss, as JSON holds it.
#[derive(Serialize)]
pub(super) struct LossObject {
    games: u64,
    shortest: Option<u64>,
    median: Option<u64>,
    longest: Option<u64>,
    worst: Vec<LostGameObject>,
}

#[derive(Serialize)]
struct LostGameObject {
    game: u64,
    length: u32,
    command: String,
}

pub(super) fn loss_objects(report: &Report, solver: &Solver) -> Option<BTreeMap<LossKind, LossObject>> {
    let object = |group: &LossGroup| {
        let worst = group.worst.iter().map(|lost| LostGameObject {
            game: lost.game,
            length: lost.length,
            command: report.command_to_show(&[solver], lost.game),
        });
        LossObject {
            games: group.lengths.count(),
            shortest: group.lengths.least(),
            median: group.lengths.lower_median(),
            longest: group.lengths.greatest(),
            worst: worst.collect(),
        }
    };
    Some(solver.losses.as_ref()?.groups().map(|(kind, group)| (kind, object(group))).collect())
}

pub(crate) fn loss_sections(report: &Report) -> impl Iterator<Item = Section> {
    report.shown().filter_map(|(number, solver)| Some(loss_section(report, number, solver.losses.as_ref()?)))
}

fn loss_section(report: &Report, number: usize, losses: &Losses) -> Section {
    let solver = &report.solvers[number];
    let groups: Vec<_> = losses.groups().filter(|(_, group)| group.lengths.count() > 0).collect();
    let lost: u64 = groups.iter().map(|(_, group)| group.lengths.count()).sum();
    let played = numbers::games(solver.totals.games);
    if lost == 0 {
        return Section { title: format!("{} lost none of {played}", solver.label()), table: None, items: Vec::new() };
    }

    let figures = || groups.iter().map(|&(_, group)| group);
    let columns = vec![
        Column::new("games", figures().map(|group| Some(group.lengths.count()))),
        Column::new("median length", figures().map(|group| group.lengths.lower_median())),
        Column::new("shortest", figures().map(|group| group.lengths.least())),
        Column::new("longest", figures().map(|group| group.lengths.greatest())),
    ];
    let table = Table::new("ending", groups.iter().map(|&(kind, _)| loss_words(kind).into()), columns);
    let examples = groups.iter().flat_map(|&(kind, group)| {
        group.worst.iter().take(FEWEST_EXAMPLES.div_ceil(groups.len())).map(move |lost| Item {
            text: format!("Game {}, at length {}: {}.", lost.game, lost.length, loss_words(kind)),
            command: Some(report.command_to_show(&[solver], lost.game)),
            game: Some((number, lost.game)),
            start_of: None,
        })
    });
    let title = format!("Why {} lost {} of {played}", solver.label(), numbers::grouped(lost));
    Section { title, table: Some(table), items: examples.collect() }
}

fn loss_words(kind: LossKind) -> &'static str {
    match kind {
        LossKind::Trapped => "trapped with no legal move",
        LossKind::GaveUp => "gave up with a legal move",
        LossKind::FatalMove => "fatal move with a safe one at hand",
        LossKind::Loop => "stalled in a loop",
        LossKind::Wandered => "stalled without a loop",
        LossKind::Capped => "still going at the cap",
        LossKind::Fault => "faulted",
    }
}

//! The page that compares the solvers of a batch, and the data of its charts.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use arena_game::{GameRecord, NamedPosition, Outcome, Rules};
use arena_results::Results;
use minijinja::{Value, context};
use serde::{Serialize, Serializer};

use super::featured::{self, Featured};
use super::game::tile_number;
use super::page::{Page, table};
use crate::command_line::CommandLine;
use crate::postmortem;
use crate::report::{Report, Section, loss_sections, sections, spreadsheet_label};

const PAGE: Page = Page {
    template: include_str!("templates/report.html"),
    styles: &[include_str!("styles/report.css")],
    scripts: &[
        include_str!("scripts/axes.js"),
        include_str!("scripts/saving.js"),
        include_str!("scripts/lines.js"),
        include_str!("scripts/scores.js"),
        include_str!("scripts/deaths.js"),
        include_str!("scripts/featured.js"),
        include_str!("scripts/report.js"),
    ],
};

#[derive(Serialize)]
struct ReportData {
    solvers: Vec<SolverData>,
    leader: Option<usize>,
    /// The positions that the sections speak of, in their order.
    starts: Vec<StartData>,
}

#[derive(Serialize)]
struct StartData {
    /// Tail first.
    body: Vec<i32>,
    heading: u8,
    fruit: Option<i32>,
}

#[derive(Serialize)]
struct SolverData {
    label: String,
    csv_label: String,
    faults: u64,
    #[serde(flatten)]
    charts: ChartData,
    featured: Vec<Featured>,
}

/// Replays every game of `results`, which `report` sums up. Writes nothing if one is false.
pub(crate) fn report(results: &Results, report: &Report, out: &mut dyn Write) -> Result<()> {
    let command =
        |label: &str, game| CommandLine::new("replay").argument("FILE").joined_flag("solver", label).flag("game", game);
    let is_counted = |solver: usize, game| report.solvers[solver].totals.includes(game);
    let losses: Vec<_> = loss_sections(report).flat_map(|section| section.items).filter_map(|item| item.game).collect();
    let featured = featured::choose(results, &is_counted, &losses, &command)?;
    let solvers = report.solvers.iter().zip(chart_data(results, &is_counted)?).zip(featured);
    let solvers = solvers
        .map(|((solver, charts), featured)| SolverData {
            label: solver.row_label(),
            csv_label: spreadsheet_label(&solver.entry.label),
            faults: solver.totals.faults(),
            charts,
            featured,
        })
        .collect();
    let leader = report.ranking.first().copied();
    PAGE.write(
        &title(report),
        results.rules(),
        words(report)?,
        ReportData { solvers, leader, starts: starts(report) },
        out,
    )
}

fn starts(report: &Report) -> Vec<StartData> {
    let number = |tile| tile_number(report.rules.board, tile);
    let items = sections(report).into_iter().flat_map(|section| section.items);
    let positions = items.filter_map(|item| report.rules.position(item.start_of?));
    let start = |NamedPosition { snake, fruit, .. }: &NamedPosition| StartData {
        body: snake.body().rev().map(number).collect(),
        heading: snake.heading as u8,
        fruit: fruit.map(number),
    };
    positions.map(start).collect()
}

fn chart_data(results: &Results, is_counted: &dyn Fn(usize, u64) -> bool) -> Result<Vec<ChartData>> {
    let mut chart_data: Vec<_> = results.solvers().iter().map(|_| ChartData::default()).collect();
    results.for_each_record(|solver, record| {
        postmortem::ensure_true(&results.solvers()[solver].label, results.rules(), record)?;
        if is_counted(solver, record.game) {
            chart_data[solver].add(results.rules(), record);
        }
        anyhow::Ok(())
    })?;
    Ok(chart_data)
}

fn title(report: &Report) -> String {
    match (&report.solvers[..], report.winner()) {
        ([only], _) => only.label(),
        ([first, second], _) => format!("{} vs {}", first.label(), second.label()),
        (all, Some(winner)) => {
            let ranked = if report.ranking.len() < all.len() { " ranked" } else { "" };
            format!("{} is the best of {}{ranked} solvers", all[winner].label(), report.ranking.len())
        }
        (all, None) => format!("{} solvers compared", all.len()),
    }
}

fn words(report: &Report) -> Result<Value> {
    let sections = sections(report).into_iter().map(|Section { title, table: figures, items }| {
        let table = figures.map(|figures| table(&title, &figures)).transpose()?;
        Ok(context! { title, table, items })
    });
    Ok(context! {
        scores => table("Results", &report.table(report.score_columns()))?,
        endings => table("Endings", &report.table(report.ending_columns()))?,
        origins => report.origins(),
        sections => sections.collect::<Result<Vec<_>>>()?,
        ranking => report.ranking_line(str::to_owned),
        sentences => report.short_verdicts(),
        faults => report.fault_summaries(),
        notes => report.notes(),
        caption => report.caption(),
    })
}

/// What the charts show of one solver. Its size depends on the board, and not on the number of games.
#[derive(Debug, Default, Serialize)]
struct ChartData {
    games_by_score: Vec<u64>,
    /// The moves from reaching each score to the next fruit. Moves that led to no fruit are not counted.
    moves_by_score: Vec<u64>,
    /// The fruit eaten at each score. A game eats none below that of its start.
    meals_by_score: Vec<u64>,
    /// By the number of the head's tile.
    #[serde(serialize_with = "as_pairs")]
    deaths: BTreeMap<i32, u64>,
}

impl ChartData {
    /// `record` must be true to `rules`.
    fn add(&mut self, rules: &Rules, record: &GameRecord) {
        let mut replay = record.replay(rules);
        let mut last_meal = 0;
        for meal in replay.by_ref().filter(|step| step.ate) {
            add_at(&mut self.moves_by_score, meal.score - 1, meal.made - last_meal);
            add_at(&mut self.meals_by_score, meal.score - 1, 1);
            last_meal = meal.made;
        }
        let game = replay.game();
        add_at(&mut self.games_by_score, game.position().score(), 1);
        if matches!(record.outcome, Outcome::Died(_)) {
            *self.deaths.entry(tile_number(rules.board, game.position().view().head())).or_default() += 1;
        }
    }
}

fn add_at(totals: &mut Vec<u64>, index: usize, amount: u64) {
    totals.resize(totals.len().max(index + 1), 0);
    totals[index] += amount;
}

fn as_pairs<S: Serializer>(map: &BTreeMap<i32, u64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map)
}

#[cfg(test)]
mod tests {
    use arena_analysis::{Trace, samples};

    use super::*;

    fn charts(traces: &[Trace]) -> ChartData {
        let mut charts = ChartData::default();
        traces.iter().for_each(|trace| charts.add(&trace.rules, &trace.record));
        charts
    }

    #[test]
    fn every_move_of_a_win_counts_towards_a_fruit() {
        let traces = [0, 1, 2].map(|game| samples::trace("4x4", game, samples::round_the_board));
        let charts = charts(&traces);
        assert_eq!(charts.games_by_score, [vec![0; 15], vec![3]].concat());
        assert_eq!(charts.moves_by_score[0], traces.iter().map(|trace| trace.timeline().meals()[0]).sum::<u64>());
        assert_eq!(charts.moves_by_score.iter().sum::<u64>(), traces.iter().map(|t| t.record.moves.len()).sum::<u64>());
        assert!(charts.deaths.is_empty());
    }

    #[test]
    fn a_death_counts_where_the_head_was() {
        let trace = samples::trace("9x4", 0, samples::clumsy);
        let head = trace.record.moves.iter().fold(trace.start.head, solver_api::Tile::step);
        assert_eq!(charts(&[trace.clone(), trace]).deaths, BTreeMap::from([(head.y * 9 + head.x, 2)]));
    }
}

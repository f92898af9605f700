//! What `--start FILE` adds to a report: how each solver does from each position.

use arena_analysis::PositionTotals;
use arena_game::Suite;
use arena_results::text;
use serde::Serialize;

use super::numbers;
use super::parts::{Item, Section};
use super::summary::{Report, Solver};

/// How many positions each section names.
const MOST_SHOWN: usize = 3;

#[derive(Serialize)]
pub(super) struct PositionObject<'a> {
    name: &'a str,
    games: u64,
    wins: u64,
    avg_merit: Option<f64>,
}

/// One solver's games from one position.
#[derive(Clone, Copy)]
struct SolverAtPosition<'a> {
    solver: &'a Solver,
    totals: &'a PositionTotals,
    merit: f64,
}

/// The solvers that played from one position. There is at least one, and the weakest there comes first.
struct PlayedPosition<'a> {
    name: &'a str,
    solvers: Vec<SolverAtPosition<'a>>,
}

impl<'a> PlayedPosition<'a> {
    fn weakest(&self) -> SolverAtPosition<'a> {
        self.solvers[0]
    }

    fn strongest(&self) -> SolverAtPosition<'a> {
        self.solvers[self.solvers.len() - 1]
    }

    fn gap(&self) -> f64 {
        self.strongest().merit - self.weakest().merit
    }

    fn mean_merit(&self) -> f64 {
        self.solvers.iter().map(|there| there.merit).sum::<f64>() / self.solvers.len() as f64
    }

    fn win_rate(&self) -> f64 {
        let sum =
            |count: fn(&PositionTotals) -> u64| self.solvers.iter().map(|it| count(it.totals)).sum::<u64>() as f64;
        sum(|totals| totals.wins) / sum(|totals| totals.games)
    }
}

pub(super) fn position_objects<'a>(report: &'a Report, solver: &Solver) -> Option<Vec<PositionObject<'a>>> {
    let positions = report.rules.suite()?.positions().iter().zip(solver.totals.by_position());
    let objects = positions.map(|(position, totals)| PositionObject {
        name: &position.name,
        games: totals.games,
        wins: totals.wins,
        avg_merit: totals.avg_merit(&report.rules),
    });
    Some(objects.collect())
}

pub(super) fn position_sections(report: &Report) -> Vec<Section> {
    let mut played = report.rules.suite().map_or(Vec::new(), |suite| played_positions(report, suite));

    // Merit alone would not do, since that of a win depends much on how near the last fruits happen to fall.
    played.sort_by(|a, b| a.win_rate().total_cmp(&b.win_rate()).then(a.mean_merit().total_cmp(&b.mean_merit())));
    let hardest = played.iter().take(MOST_SHOWN).map(|position| position_item(report, position)).collect();

    played.sort_by(|a, b| b.gap().total_cmp(&a.gap()));
    let parting = played
        .iter()
        .take_while(|position| position.gap() > 0.0)
        .take(MOST_SHOWN)
        .map(|position| position_item(report, position));
    let parting = who_is_ahead(report, &played).into_iter().chain(parting).collect();

    [("The hardest positions", hardest), ("Where the solvers differ most", parting)]
        .into_iter()
        .map(|(title, items)| Section { title: title.into(), table: None, items })
        .filter(|section| !section.items.is_empty())
        .collect()
}

fn played_positions<'a>(report: &'a Report, suite: &'a Suite) -> Vec<PlayedPosition<'a>> {
    let played = suite.positions().iter().enumerate().map(|(number, position)| {
        let there = |solver: &'a Solver| {
            let totals = &solver.totals.by_position()[number];
            Some(SolverAtPosition { solver, totals, merit: totals.avg_merit(&report.rules)? })
        };
        let mut solvers: Vec<_> = report.solvers.iter().filter_map(there).collect();
        solvers.sort_by(|a, b| a.merit.total_cmp(&b.merit));
        PlayedPosition { name: &position.name, solvers }
    });
    played.filter(|position| !position.solvers.is_empty()).collect()
}

/// Names the strongest and the weakest solver there, and shows both in the worst game of the weakest.
fn position_item(report: &Report, position: &PlayedPosition) -> Item {
    let ends = [position.strongest(), position.weakest()];
    let ends = &ends[..position.solvers.len().min(2)];
    let figures = ends.iter().map(|SolverAtPosition { solver, totals, merit }| {
        let (wins, games) = (numbers::grouped(totals.wins), numbers::grouped(totals.games));
        format!("{} won {wins} of {games}, with merit {merit:.1}", solver.label())
    });
    let text = format!("“{}”: {}.", text::isolated(position.name), figures.collect::<Vec<_>>().join("; "));
    let game = position.weakest().totals.worst_game;
    let solvers: Vec<_> = ends.iter().map(|there| there.solver).collect();
    Item { command: Some(report.command_to_show(&solvers, game)), start_of: Some(game), ..Item::plain(text) }
}

/// For a batch of two solvers, on how many positions each is ahead.
fn who_is_ahead(report: &Report, played: &[PlayedPosition]) -> Option<Item> {
    let [first, second] = &report.solvers[..] else { return None };
    let shared = || played.iter().filter(|position| position.solvers.len() == 2);
    let [ahead, behind] = [first, second].map(|solver| {
        let leads =
            |position: &&PlayedPosition| position.gap() > 0.0 && std::ptr::eq(position.strongest().solver, solver);
        numbers::grouped(shared().filter(leads).count() as u64)
    });
    let (first, second, all) = (first.label(), second.label(), numbers::grouped(shared().count() as u64));
    let text = format!("{first} has more merit than {second} from {ahead} of {all} positions, and less from {behind}.");
    shared().next().map(|_| Item::plain(text))
}

//! What `--start FILE` adds: how each solver does from each position.

use arena_analysis::PositionTotals;
use arena_game::Suite;
use arena_results::text;
use serde::Serialize;

use super::numbers;
use super::section::{Item, Section};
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
struct Showing<'a> {
    solver: &'a Solver,
    totals: &'a PositionTotals,
    merit: f64,
}

/// The solvers that played from one position. There is at least one, and the weakest there comes first.
struct Field<'a> {
    name: &'a str,
    showings: Vec<Showing<'a>>,
}

impl<'a> Field<'a> {
    fn weakest(&self) -> Showing<'a> {
        self.showings[0]
    }

    fn strongest(&self) -> Showing<'a> {
        self.showings[self.showings.len() - 1]
    }

    fn gap(&self) -> f64 {
        self.strongest().merit - self.weakest().merit
    }

    fn mean_merit(&self) -> f64 {
        self.showings.iter().map(|showing| showing.merit).sum::<f64>() / self.showings.len() as f64
    }

    fn win_rate(&self) -> f64 {
        let sum =
            |count: fn(&PositionTotals) -> u64| self.showings.iter().map(|it| count(it.totals)).sum::<u64>() as f64;
        sum(|totals| totals.wins) / sum(|totals| totals.games)
    }
}

impl Report {
    pub(super) fn position_objects(&self, solver: &Solver) -> Option<Vec<PositionObject<'_>>> {
        let positions = self.rules.suite()?.positions().iter().zip(solver.totals.by_position());
        let objects = positions.map(|(position, totals)| PositionObject {
            name: &position.name,
            games: totals.games,
            wins: totals.wins,
            avg_merit: totals.avg_merit(&self.rules),
        });
        Some(objects.collect())
    }

    pub(super) fn position_sections(&self) -> Vec<Section> {
        let mut fields = self.rules.suite().map_or(Vec::new(), |suite| self.fields(suite));

        // Merit alone would not do, since that of a win depends much on how near the last fruits happen to fall.
        fields.sort_by(|a, b| a.win_rate().total_cmp(&b.win_rate()).then(a.mean_merit().total_cmp(&b.mean_merit())));
        let hardest = fields.iter().take(MOST_SHOWN).map(|field| self.item(field)).collect();

        fields.sort_by(|a, b| b.gap().total_cmp(&a.gap()));
        let parting =
            fields.iter().take_while(|field| field.gap() > 0.0).take(MOST_SHOWN).map(|field| self.item(field));
        let parting = self.rescues(&fields).into_iter().chain(parting).collect();

        [("The hardest positions", hardest), ("Where the solvers differ most", parting)]
            .into_iter()
            .map(|(title, items)| Section { title: title.into(), table: None, items })
            .filter(|section| !section.items.is_empty())
            .collect()
    }

    fn fields<'a>(&'a self, suite: &'a Suite) -> Vec<Field<'a>> {
        let fields = suite.positions().iter().enumerate().map(|(number, position)| {
            let showing = |solver: &'a Solver| {
                let totals = &solver.totals.by_position()[number];
                Some(Showing { solver, totals, merit: totals.avg_merit(&self.rules)? })
            };
            let mut showings: Vec<_> = self.solvers.iter().filter_map(showing).collect();
            showings.sort_by(|a, b| a.merit.total_cmp(&b.merit));
            Field { name: &position.name, showings }
        });
        fields.filter(|field| !field.showings.is_empty()).collect()
    }

    /// Names the strongest and the weakest solver there, and shows both in the worst game of the weakest.
    fn item(&self, field: &Field) -> Item {
        let ends = [field.strongest(), field.weakest()];
        let ends = &ends[..field.showings.len().min(2)];
        let figures = ends.iter().map(|Showing { solver, totals, merit }| {
            let (wins, games) = (numbers::grouped(totals.wins), numbers::grouped(totals.games));
            format!("{} won {wins} of {games}, with merit {merit:.1}", solver.label())
        });
        let text = format!("“{}”: {}.", text::isolated(field.name), figures.collect::<Vec<_>>().join("; "));
        let game = field.weakest().totals.worst_game;
        let solvers: Vec<_> = ends.iter().map(|showing| showing.solver).collect();
        Item { command: Some(self.command_to_show(&solvers, game)), start_of: Some(game), ..Item::plain(text) }
    }

    /// For a batch of two solvers, on how many positions each is ahead.
    fn rescues(&self, fields: &[Field]) -> Option<Item> {
        let [first, second] = &self.solvers[..] else { return None };
        let shared = || fields.iter().filter(|field| field.showings.len() == 2);
        let [ahead, behind] = [first, second].map(|solver| {
            let leads = |field: &&Field| field.gap() > 0.0 && std::ptr::eq(field.strongest().solver, solver);
            numbers::grouped(shared().filter(leads).count() as u64)
        });
        let (first, second, all) = (first.label(), second.label(), numbers::grouped(shared().count() as u64));
        let text =
            format!("{first} has more merit than {second} from {ahead} of {all} positions, and less from {behind}.");
        shared().next().map(|_| Item::plain(text))
    }

    /// Says so if an unfinished pass weighs the positions unevenly enough to move a mean by a part of its interval.
    pub(super) fn uneven_positions_note(&self) -> Option<String> {
        let positions = self.rules.games_per_pass();
        let games = self.solvers.iter().map(|solver| solver.totals.games).max()?;
        // The shift is at most `positions / 2 / games` deviations, and an interval reaches `2 / √games` of them.
        let matters = games > 1 && !games.is_multiple_of(positions) && positions * positions > games;
        matters.then(|| {
            if let Some(note) = unplayed_positions_note(games, positions) {
                return note;
            }
            let (played, whole) = (numbers::games(games), games.next_multiple_of(positions));
            let positions = numbers::grouped(positions);
            format!("{played} do not play the {positions} positions equally often, as --games {whole} would.")
        })
    }
}

/// Says so if a batch ends before its first pass does.
pub(crate) fn unplayed_positions_note(games: u64, positions: u64) -> Option<String> {
    let (played, all) = (numbers::games(games), numbers::grouped(positions));
    (games < positions).then(|| format!("{played} cannot play all {all} positions, as --games {positions} would."))
}

//! What `report --why` adds: how each solver loses.

use std::collections::BTreeMap;

use arena_analysis::{LossGroup, LossKind, Losses};
use serde::Serialize;

use super::numbers;
use super::section::{Column, Item, Row, Section, Table};
use super::summary::{Report, Solver};

/// Each kind of loss names its worst game. If there are fewer kinds than this, more games of each make up the number.
const FEWEST_EXAMPLES: usize = 3;

/// One kind of loss, as JSON holds it.
#[derive(Serialize)]
pub(super) struct LossObject {
    games: u64,
    shortest: Option<u32>,
    median: Option<u32>,
    longest: Option<u32>,
    worst: Vec<LostGameObject>,
}

#[derive(Serialize)]
struct LostGameObject {
    game: u64,
    length: u32,
    command: String,
}

impl Report {
    pub(super) fn loss_objects(&self, solver: &Solver) -> Option<BTreeMap<LossKind, LossObject>> {
        let object = |group: &LossGroup| {
            let worst = group.worst().iter().map(|lost| LostGameObject {
                game: lost.game,
                length: lost.length,
                command: self.command_to_show(&[solver], lost.game),
            });
            LossObject {
                games: group.games(),
                shortest: group.shortest(),
                median: group.median(),
                longest: group.longest(),
                worst: worst.collect(),
            }
        };
        Some(solver.losses.as_ref()?.groups().map(|(kind, group)| (kind, object(group))).collect())
    }

    pub fn loss_sections(&self) -> impl Iterator<Item = Section> {
        self.shown().filter_map(|(number, solver)| Some(self.loss_section(number, solver.losses.as_ref()?)))
    }

    fn loss_section(&self, number: usize, losses: &Losses) -> Section {
        let solver = &self.solvers[number];
        let groups: Vec<_> = losses.groups().filter(|(_, group)| group.games() > 0).collect();
        let lost: u64 = groups.iter().map(|(_, group)| group.games()).sum();
        let played = numbers::games(solver.totals.games);
        if lost == 0 {
            return Section {
                title: format!("{} lost none of {played}", solver.label()),
                table: None,
                items: Vec::new(),
            };
        }

        let figures = || groups.iter().map(|&(_, group)| group);
        let table = Table {
            corner: "ending",
            rows: groups.iter().map(|&(kind, _)| Row { label: words(kind).into(), solver: None }).collect(),
            columns: vec![
                Column::new("games", figures().map(|group| Some(group.games()))),
                Column::new("median length", figures().map(LossGroup::median)),
                Column::new("shortest", figures().map(LossGroup::shortest)),
                Column::new("longest", figures().map(LossGroup::longest)),
            ],
        };
        let examples = groups.iter().flat_map(|&(kind, group)| {
            group.worst().iter().take(FEWEST_EXAMPLES.div_ceil(groups.len())).map(move |lost| Item {
                text: format!("Game {}, at length {}: {}.", lost.game, lost.length, words(kind)),
                command: Some(self.command_to_show(&[solver], lost.game)),
                game: Some((number, lost.game)),
                start_of: None,
            })
        });
        let title = format!("Why {} lost {} of {played}", solver.label(), numbers::grouped(lost));
        Section { title, table: Some(table), items: examples.collect() }
    }
}

fn words(kind: LossKind) -> &'static str {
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

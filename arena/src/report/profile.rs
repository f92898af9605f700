//! What `run --profile` adds: how long the solvers' calls took.

use arena_runner::CallTimes;
use serde::Serialize;

use super::numbers::duration;
use super::section::{Column, Section};
use super::summary::Report;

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

impl Report {
    pub(super) fn profile_section(&self) -> Option<Section> {
        self.solvers.iter().find(|solver| solver.call_times.is_some())?;
        let column = |heading, figure: fn(Profile) -> String| {
            let profiles = self.shown().map(|(_, solver)| Profile::new(solver.call_times.as_ref()?));
            Column::new(heading, profiles.map(|profile| profile.map(figure)))
        };
        let table = self.table(vec![
            column("calls", |profile| profile.calls.to_string()),
            column("median", |profile| duration(profile.median_seconds)),
            column("99th percentile", |profile| duration(profile.p99_seconds)),
            column("longest", |profile| duration(profile.longest_seconds)),
            column("in game", |profile| profile.longest_game.to_string()),
            column("at move", |profile| profile.longest_move.to_string()),
        ]);
        Some(Section { title: "Time to choose a move".into(), table: Some(table), items: Vec::new() })
    }
}

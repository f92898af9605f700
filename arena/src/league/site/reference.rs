//! The pages to look things up in: the rules, the history, and how to check a final.

use std::collections::HashSet;
use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::time::Duration;

use anyhow::Result;
use arena_game::FaultStreak;
use arena_league::{LeagueRules, Round, Standings, Version};
use arena_results::text::{printable, printable_lines};
use minijinja::{Value, context};

use super::folder::SiteFile;
use super::frame::{self, Frame, board_name};
use super::results_files;
use crate::command_line::CommandLine;
use crate::html::LeaguePage;
use crate::report::numbers;

pub(super) fn pages(frame: &Frame, standings: &Standings) -> Result<Vec<SiteFile<'static>>> {
    let mut pages = vec![
        frame.file(LeaguePage::Rules, frame::RULES.into(), rules(standings.round))?,
        frame.file(LeaguePage::History, frame::HISTORY.into(), history(standings))?,
    ];
    if let Some(seed) = standings.round.published_seed() {
        pages.push(frame.file(LeaguePage::Check, frame::CHECK.into(), check(standings, seed))?);
    }
    Ok(pages)
}

fn rules(round: &Round) -> Value {
    let settings = &round.settings;
    let limits = settings.limits;
    let time = |time: Duration| humantime::format_duration(time).to_string();
    let trial = CommandLine::new("run").argument("mine/").flag("size", settings.boards[0]).flag("seed", "random");
    let LeagueRules { stall, variant } = &settings.rules;
    context! {
        stall => stall.map(numbers::grouped),
        rules => Value::from_serialize(variant.reported()),
        note => printable_lines(&settings.note),
        boards => Value::from_iter(settings.boards.iter().copied().map(board_name)),
        games => numbers::games(settings.games),
        yardsticks => settings.yardsticks,
        move_timeout => limits.move_timeout.map(time),
        game_timeout => limits.game_timeout.map(time),
        fuel => limits.fuel.map(numbers::grouped),
        memory => numbers::grouped(limits.memory >> 20),
        sealed => limits.sealed,
        streak => FaultStreak::LIMIT,
        system => format!("{OS} on {ARCH}"),
        library => DLL_EXTENSION,
        trial => trial.rule_flags(settings.rules.unusual()).flag("games", 100).unusual_limits(limits).to_string(),
    }
}

fn history(standings: &Standings) -> Value {
    let present: HashSet<_> =
        standings.rows.iter().filter(|row| !row.entry.is_yardstick()).map(|row| &row.entry.name).collect();
    let versions = standings.history.iter().rev().map(|it| {
        let path = present.contains(&it.name).then(|| frame::entry_path(&it.name));
        context! { name => printable(&it.name), path, ..version(it) }
    });
    context! { versions => Value::from_iter(versions) }
}

pub(super) fn version(version: &Version) -> Value {
    let minute = |time: &str| time.chars().take("2000-01-01T00:00".len()).collect::<String>().replace('T', " ");
    context! {
        since => minute(&version.since),
        until => version.until.as_deref().map(minute),
        version => version.version,
        hash => version.identity.trim_start_matches("sha256:").chars().take(12).collect::<String>(),
        merit => version.merit.map(|merit| format!("{merit:.1}")),
    }
}

fn check(standings: &Standings, seed: u64) -> Value {
    let entries = standings.rows.iter().filter(|row| row.entry.identity.is_some()).map(|row| {
        let name = &row.entry.name;
        let files = results_files::boards(standings.round, row)
            .map(|it| (board_name(it.board), results_files::path(name, it.board)));
        let files: Vec<_> = files.collect();
        context! { name => printable(name), path => frame::entry_path(name), identity => row.entry.identity, files }
    });
    context! { seed => seed.to_string(), entries => Value::from_iter(entries) }
}

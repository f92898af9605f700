//! The pages to look things up in: how to enter and by what rules, the history, and how to check a final.

use std::collections::HashSet;
use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;
use arena_game::FaultStreak;
use arena_league::{LeagueRules, Settings, Standings, Version};
use arena_results::text::{excerpt, printable, printable_lines};
use minijinja::{Value, context};

use super::folder::SiteFile;
use super::frame::{self, Frame};
use super::{commands, results_files};
use crate::html::LeaguePage;
use crate::report::numbers::{self, board_name, tenths};

pub(super) fn pages<'a>(frame: &'a Frame, standings: &Standings) -> Result<Vec<SiteFile<'a>>> {
    let mut pages = vec![
        rules_page(frame, &standings.round.settings)?,
        frame.plain_page(LeaguePage::History, frame::HISTORY, "History", history(standings))?,
    ];
    if let Some(seed) = standings.round.published_seed() {
        pages.push(frame.plain_page(LeaguePage::Check, frame::CHECK, "Check the final", check(standings, seed))?);
    }
    Ok(pages)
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
    context! {
        since => frame::to_the_minute(&version.since),
        until => version.until.as_deref().map(frame::to_the_minute),
        version => version.version,
        hash => version.identity.trim_start_matches("sha256:").chars().take(12).collect::<String>(),
        merit => version.merit.map(tenths),
        round => if version.is_final { "final" } else { "provisional" },
        reason => version.reason,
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
    context! { seed => seed.to_string(), archive => frame::ARCHIVE, entries => Value::from_iter(entries) }
}

const INTERPRETERS: [&str; 3] = ["python3", "node", "java"];
/// The folders that the steps for each language make.
const STARTERS: [&str; 4] = ["my-python/", "my-javascript/", "my-rust/", "my-cpp/"];
const TRIAL_GAMES: u64 = 100;

fn rules_page<'a>(frame: &'a Frame, settings: &Settings) -> Result<SiteFile<'a>> {
    let words = rules(settings);
    // An interpreter is slow to start, so it is asked for its version only when its file has changed.
    let interpreters = INTERPRETERS.map(|name| which::which(name).ok());
    let changed = interpreters.each_ref().map(|path| path.as_ref()?.metadata().ok()?.modified().ok());
    let inputs = format!("{} {interpreters:?} {changed:?}", serde_json::to_string(&words)?);
    Ok(frame.page(LeaguePage::Rules, frame::RULES, "Rules", &inputs, move || {
        let [python, node, java] = interpreters.each_ref().map(|path| version_of(path.as_ref()?));
        Ok((context! { python, node, java, ..words.clone() }, Vec::new()))
    }))
}

/// Like `3.11.7`.
fn version_of(interpreter: &Path) -> Option<String> {
    let output = Command::new(interpreter).arg("--version").stdin(Stdio::null()).output().ok()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let mut words = printed.split_whitespace().map(|word| word.trim_start_matches('v'));
    words.find(|word| word.starts_with(|it: char| it.is_ascii_digit())).map(excerpt)
}

fn rules(settings: &Settings) -> Value {
    let limits = settings.limits;
    let seconds = |time: Duration| format!("{}s", time.as_secs_f64());
    let board = settings.boards[0];
    let [try_python, try_javascript, try_rust, try_cpp] = STARTERS.map(|folder| {
        [vec![commands::run(folder, board, TRIAL_GAMES, settings)], commands::check(folder, settings)]
            .concat()
            .join("\n")
    });
    let LeagueRules { stall, variant } = &settings.rules;
    let top_scores = settings.boards.iter().map(|&board| format!("{} on {}", board.area() - 1, board_name(board)));
    context! {
        stall => stall.map(numbers::grouped),
        rules => Value::from_serialize(variant.reported()),
        note => printable_lines(&settings.note),
        tool_url => settings.tool_url,
        version => env!("CARGO_PKG_VERSION"),
        boards => Value::from_iter(settings.boards.iter().copied().map(board_name)),
        top_scores => Value::from_iter(top_scores),
        games => numbers::games(settings.games),
        yardsticks => settings.yardsticks,
        move_timeout => limits.move_timeout.map(seconds),
        game_timeout => limits.game_timeout.map(seconds),
        program_loading => arena_runner::time_to_load(limits, true).map(seconds),
        plugin_loading => arena_runner::time_to_load(limits, false).map(seconds),
        restarts => settings.time_for_restarts().map(seconds),
        fuel => limits.fuel.map(numbers::grouped),
        memory => numbers::grouped(limits.memory >> 20),
        sealed => limits.sealed,
        streak => FaultStreak::LIMIT,
        system => format!("{OS} on {ARCH}"),
        library => DLL_EXTENSION,
        try_python,
        try_javascript,
        try_rust,
        try_cpp,
    }
}

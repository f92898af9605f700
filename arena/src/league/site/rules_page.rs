//! The page that tells a newcomer how to enter, and by what rules.

use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;
use arena_game::FaultStreak;
use arena_league::{LeagueRules, Settings};
use arena_results::text::{excerpt, printable_lines};
use minijinja::{Value, context};

use super::commands;
use super::folder::SiteFile;
use super::frame::{self, Frame, board_name};
use crate::html::LeaguePage;
use crate::report::numbers;

const INTERPRETERS: [&str; 3] = ["python3", "node", "java"];
/// The folders that the steps for each language make.
const STARTERS: [&str; 4] = ["my-python/", "my-javascript/", "my-rust/", "my-cpp/"];
const TRIAL_GAMES: u64 = 100;

pub(super) fn page<'a>(frame: &'a Frame, settings: &Settings) -> Result<SiteFile<'a>> {
    let words = words(settings);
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

fn words(settings: &Settings) -> Value {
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

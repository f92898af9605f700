//! The pages to look things up in: the history, and how to check a final.

use std::collections::HashSet;

use anyhow::Result;
use arena_league::{Standings, Version};
use arena_results::text::printable;
use minijinja::{Value, context};

use super::folder::SiteFile;
use super::frame::{self, Frame, board_name};
use super::results_files;
use crate::html::LeaguePage;

pub(super) fn pages<'a>(frame: &'a Frame, standings: &Standings) -> Result<Vec<SiteFile<'a>>> {
    let mut pages = vec![frame.plain_page(LeaguePage::History, frame::HISTORY, "History", history(standings))?];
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
        merit => version.merit.map(|merit| format!("{merit:.1}")),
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

//! The pages of a league's site. The league gives them their words.

use anyhow::Result;
use arena_results::Results;
use minijinja::{Value, context};
use serde::Serialize;

use super::featured::{self, Featured};
use super::page::{self, Page, Size};
use crate::command_line::CommandLine;

const STYLES: &[&str] = &[include_str!("styles/report.css"), include_str!("styles/league.css")];
const SCRIPTS: &[&str] = &[include_str!("scripts/featured.js"), include_str!("scripts/league.js")];

#[derive(Clone, Copy)]
pub(crate) enum LeaguePage {
    Leaderboard,
    Entry,
    Rules,
    History,
    Check,
}

/// The games that a page plays back on one board: `GameChoice` in `scripts/data.js`.
#[derive(Serialize)]
pub(crate) struct BoardGames {
    label: String,
    board: Size,
    featured: Vec<Featured>,
}

#[derive(Serialize)]
struct LeagueData<'a> {
    boards: &'a [BoardGames],
}

impl BoardGames {
    /// The best, median and worst game of the one solver in `results`. `command` shows a game that is too long for a page.
    pub fn featured(label: &str, results: &Results, command: impl Fn(u64) -> CommandLine) -> Result<Self> {
        let featured =
            featured::choose(results, &|_, _| true, &[], &|_, game| command(game))?.into_iter().flatten().collect();
        Ok(Self { label: label.into(), board: results.rules().board.into(), featured })
    }
}

impl LeaguePage {
    /// The templates escape `words`.
    pub fn render(self, title: &str, caption: &str, words: Value, games: &[BoardGames]) -> Result<String> {
        let template = match self {
            Self::Leaderboard => include_str!("templates/league/leaderboard.html"),
            Self::Entry => include_str!("templates/league/entry.html"),
            Self::Rules => include_str!("templates/league/rules.html"),
            Self::History => include_str!("templates/league/history.html"),
            Self::Check => include_str!("templates/league/check.html"),
        };
        let top = page::fill(include_str!("templates/league/top.html"), words.clone())?;
        let filter = include_str!("templates/league/filter.html");
        let chooser = (!games.is_empty()).then_some(include_str!("templates/league/chooser.html"));
        let has_list = matches!(self, Self::Leaderboard | Self::History | Self::Check);
        let page =
            Page { template, styles: STYLES, scripts: if has_list || chooser.is_some() { SCRIPTS } else { &[] } };
        page.render(title, caption, context! { top, filter, chooser, ..words }, LeagueData { boards: games })
    }
}

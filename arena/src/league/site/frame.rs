//! What every page has around its own part, and where the pages are.

use anyhow::Result;
use arena_league::{Stage, Standings, files};
use arena_results::text::printable;
use minijinja::{Value, context};
use solver_api::Board;

use super::folder::SiteFile;
use crate::html::{BoardGames, LeaguePage};
use crate::league::text;

pub(super) const INDEX: &str = "index.html";
pub(super) const RULES: &str = "rules.html";
pub(super) const HISTORY: &str = "history.html";
pub(super) const CHECK: &str = "check.html";

pub(super) fn board_path(board: Board) -> String {
    format!("board-{board}.html")
}

pub(super) fn entry_path(name: &str) -> String {
    format!("entries/{}.html", files::slug(name))
}

/// The board as a page spells it.
pub(super) fn board_name(board: Board) -> String {
    format!("{}×{}", board.width(), board.height())
}

#[derive(Debug)]
pub(super) struct Frame {
    title: String,
    caption: String,
    warnings: Vec<String>,
    /// The text and the path of each link.
    links: Vec<(String, String)>,
    stage: Stage,
}

impl Frame {
    pub fn new(standings: &Standings) -> Self {
        let round = standings.round;
        let link = |text: &str, path: &str| (text.into(), path.into());
        let mut links = match &round.settings.boards[..] {
            [_] => vec![link("Leaderboard", INDEX)],
            boards => {
                let boards = boards.iter().map(|&board| (board_name(board), board_path(board)));
                [link("Overall", INDEX)].into_iter().chain(boards).collect()
            }
        };
        links.extend([link("Rules", RULES), link("History", HISTORY)]);
        links.extend((round.stage == Stage::Published).then(|| link("Check", CHECK)));
        Self {
            title: printable(&round.settings.title).into(),
            caption: text::caption(standings, board_name),
            warnings: text::warnings(standings),
            links,
            stage: round.stage,
        }
    }

    /// A page whose heading is the league's title.
    pub fn file(&self, page: LeaguePage, path: String, words: Value) -> Result<SiteFile<'static>> {
        let html = page.render(&self.title, &self.caption, self.around(&path, words), &[])?;
        Ok(SiteFile::with_text(path, html))
    }

    pub fn entry_page(&self, name: &str, words: Value, games: &[BoardGames]) -> Result<String> {
        let caption = format!("{} · {}", self.title, self.caption);
        LeaguePage::Entry.render(&printable(name), &caption, self.around(&entry_path(name), words), games)
    }

    fn around(&self, path: &str, words: Value) -> Value {
        let root = "../".repeat(path.matches('/').count());
        context! { root, here => path, links => self.links, warnings => self.warnings, stage => self.stage, ..words }
    }
}

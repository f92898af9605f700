//! What every page has around its own part, and where the pages are.

use std::fs;
use std::time::SystemTime;

use anyhow::Result;
use arena_league::{Stage, Standings, files};
use arena_results::text::printable;
use minijinja::{Value, context};
use solver_api::Board;

use super::folder::SiteFile;
use crate::html::{BoardGames, LeaguePage};
use crate::league::text;
use crate::report::numbers::board_name;

pub(super) const INDEX: &str = "index.html";
pub(super) const RULES: &str = "rules.html";
pub(super) const HISTORY: &str = "history.html";
pub(super) const CHECK: &str = "check.html";
pub(super) const STANDINGS: &str = "league.json";
pub(super) const ARCHIVE: &str = "site.tar";

pub(super) fn board_path(board: Board) -> String {
    format!("board-{board}.html")
}

pub(super) fn entry_path(name: &str) -> String {
    format!("entries/{}.html", files::slug(name))
}

/// A time in RFC 3339 as a page spells it, like `2000-01-31 09:00`.
pub(super) fn to_the_minute(time: &str) -> String {
    time.chars().take("2000-01-31T09:00".len()).collect::<String>().replace('T', " ")
}

/// A page's own part: the words for its template, and the games that it plays back.
pub(super) type Contents = (Value, Vec<BoardGames>);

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

    /// A page that is made only when its `inputs` change, which must spell out all that `contents` depends on. The front
    /// page has the league's title in place of its `heading`.
    pub fn page<'a>(
        &'a self,
        page: LeaguePage,
        path: &str,
        heading: &str,
        inputs: &str,
        contents: impl Fn() -> Result<Contents> + Sync + 'a,
    ) -> SiteFile<'a> {
        let (heading, caption, site) = match path {
            INDEX => (self.title.clone(), self.caption.clone(), heading.to_owned()),
            _ => (printable(heading).into(), format!("{} · {}", self.title, self.caption), self.title.clone()),
        };
        let (root, here) = ("../".repeat(path.matches('/').count()), path.to_owned());
        SiteFile::new(path.into(), &format!("{self:?} {inputs}"), move |file| {
            let (words, games) = contents()?;
            let updated = to_the_minute(&humantime::format_rfc3339(SystemTime::now()).to_string());
            let Self { links, warnings, stage, .. } = self;
            let words = context! { site, root, here, links, warnings, stage, updated, ..words };
            Ok(fs::write(file, page.render(&heading, &caption, words, &games)?)?)
        })
    }

    /// A page that depends on nothing but its `words`.
    pub fn plain_page(&self, page: LeaguePage, path: &str, heading: &str, words: Value) -> Result<SiteFile<'_>> {
        Ok(self.page(page, path, heading, &serde_json::to_string(&words)?, move || Ok((words.clone(), Vec::new()))))
    }
}

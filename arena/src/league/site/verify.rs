//! Checking a published site against its own results files. It must go on passing the sites of every release.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_game::Variant;
use arena_league::{
    BoardScores, Entry, Hashes, INTERVAL_FLOOR, LeagueRules, MOST_GAMES, RELEASE_2_INTERVAL_FLOOR, Scores, Standing,
    files,
};
use arena_results::text::{isolated, printable, printable_path};
use arena_results::{GameSet, Limits, Results, rules_difference};
use minijinja::HtmlEscape;
use serde::Deserialize;
use serde_json::{Value, json};
use solver_api::Board;
use walkdir::WalkDir;

use super::frame::{self, STANDINGS};
use super::{leaderboard, results_files};
use crate::league::data::{self, EntrantObject};
use crate::report::numbers::tenths;
use crate::verify::Findings;

/// The keys of an entrant that follow from its games.
const FIGURES: [&str; 9] =
    ["status", "yardstick", "rank", "merit", "low", "high", "best_rank", "worst_rank", "by_board"];

/// What `league.json` claims.
#[derive(Deserialize)]
struct Claims {
    version: u32,
    seed: Option<u64>,
    sealed: bool,
    boards: Vec<String>,
    games: u64,
    stall: Option<u64>,
    /// Release 2 had only the classic rules, and does not say so.
    rules: Option<Value>,
    entrants: Vec<Value>,
}

pub(crate) fn is_site(folder: &Path) -> bool {
    folder.join(STANDINGS).is_file()
}

/// Adds what is false to `findings`, and returns the names of the winners.
pub(crate) fn check_site(folder: &Path, findings: &mut Findings) -> Vec<String> {
    let checked = SiteCheck::new(folder, findings).and_then(SiteCheck::run);
    checked.unwrap_or_else(|error| {
        findings.flaws.push(printable(&format!("{}: {error:#}", folder.join(STANDINGS).display())).into());
        Vec::new()
    })
}

struct SiteCheck<'a> {
    folder: &'a Path,
    findings: &'a mut Findings,
    claims: Claims,
    seed: u64,
    boards: Vec<Board>,
    /// The results files that no ranked entry has accounted for yet.
    unclaimed: BTreeSet<PathBuf>,
    /// Those of the first results file, which all must share. Only such a file holds the positions of a start.
    variant: Option<Variant>,
    limits: Option<Limits>,
}

impl<'a> SiteCheck<'a> {
    fn new(folder: &'a Path, findings: &'a mut Findings) -> Result<Self> {
        let claims: Claims = serde_json::from_str(&files::read_text(&folder.join(STANDINGS))?.unwrap_or_default())?;
        ensure!(claims.version <= data::VERSION, "it has version {}; get a newer arena", claims.version);
        let seed =
            claims.seed.context("the final is not over, so no games are published and nothing can be checked yet")?;
        ensure!((1..=MOST_GAMES).contains(&claims.games), "its games are not from 1 to {MOST_GAMES}");
        let boards = claims.boards.iter().map(|size| size.parse()).collect::<Result<Vec<Board>, _>>()?;
        ensure!(!boards.is_empty(), "it has no boards");
        let found = WalkDir::new(folder.join(results_files::FOLDER)).into_iter().flatten().map(|it| it.into_path());
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let unclaimed =
            found.filter(|path| path.extension().is_some_and(|it| it == "jsonl") && !is_hidden(path)).collect();
        Ok(Self { folder, findings, claims, seed, boards, unclaimed, variant: None, limits: None })
    }

    fn run(mut self) -> Result<Vec<String>> {
        let listed = std::mem::take(&mut self.claims.entrants);
        let is_ranked = |it: &&Value| it["status"] == "ranked" || !it["rank"].is_null();
        let mut ranked: Vec<_> = listed.iter().filter(is_ranked).collect();
        let claimed_order: Vec<_> = ranked.iter().map(|entrant| name_of(entrant)).collect();
        ranked.sort_by_key(|entrant| name_of(entrant));
        let entry = |entrant: &&Value| {
            // Only a yardstick has no file, and its identity says that it is a stock solver.
            let is_stock = entrant["identity"].as_str().is_some_and(|identity| identity.starts_with("stock:"));
            Entry { name: name_of(entrant).into(), file: (!is_stock).then(String::new), ..Entry::default() }
        };
        let entries: Vec<_> = ranked.iter().map(entry).collect();
        let scores = ranked.iter().map(|entrant| self.scores(entrant)).collect::<Result<Vec<_>>>()?;
        for file in &self.unclaimed {
            self.findings.flaws.push(format!("{}: the standings do not count these games", printable_path(file)));
        }
        // Without all the games there are no true ranks, and each claim would be called false.
        if !scores.iter().all(Scores::is_settled) {
            return Ok(Vec::new());
        }

        let compare = |floor| {
            let rows = Standing::of_each(&entries, &scores, floor);
            let claim_of = |row: &Standing| ranked[ranked.partition_point(|it| name_of(it) < &*row.entry.name)];
            (rows.iter().filter_map(|row| self.false_figures(row, claim_of(row))).collect::<Vec<_>>(), rows)
        };
        let by_floor = [INTERVAL_FLOOR, RELEASE_2_INTERVAL_FLOOR].map(compare).into_iter();
        let (flaws, rows) = by_floor.min_by_key(|(flaws, _)| flaws.len()).unwrap_or_default();
        if flaws.is_empty() && !rows.iter().map(|row| &*row.entry.name).eq(claimed_order) {
            self.flaw(STANDINGS, "its entrants are not in the order of their ranks");
        }
        flaws.iter().for_each(|flaw| self.flaw(STANDINGS, flaw));

        self.check_leaderboard(frame::INDEX, &rows, None)?;
        for (number, board) in
            self.boards.clone().into_iter().enumerate().filter(|_| scores.iter().any(|it| it.boards.len() > 1))
        {
            self.check_leaderboard(&frame::board_path(board), &rows, Some(number))?;
        }
        let winners = leaderboard::leaders(&leaderboard::ranked(&rows, None));
        Ok(winners.iter().map(|(row, _)| row.entry.name.clone()).collect())
    }

    fn flaw(&mut self, path: &str, what: &str) {
        self.findings.flaws.push(format!("{}: {what}", printable_path(&self.folder.join(path))));
    }

    /// What the entrant's results files show. A board whose games are not all there is not settled.
    fn scores(&mut self, entrant: &Value) -> Result<Scores> {
        let games = self.claims.games;
        let mut boards = Vec::new();
        for board in self.boards.clone() {
            if entrant["by_board"][board.to_string()]["refused"] == true {
                boards.push(BoardScores::refused(board, games, String::new()));
                continue;
            }
            let path = results_files::path(name_of(entrant), board);
            let file = self.folder.join(&path);
            let mut results = None;
            if self.unclaimed.remove(&file) {
                results = self.findings.check_batch(&[file]);
            } else {
                self.flaw(&path, &format!("the games of {} are missing", isolated(name_of(entrant))));
            }
            if let Some(flaw) = results.as_ref().map(|it| self.false_header(it, board, entrant)).transpose()?.flatten()
            {
                self.flaw(&path, &flaw);
                results = None;
            }
            boards.push(BoardScores::of(board, games, results.as_ref(), None));
        }
        Ok(Scores::of(boards))
    }

    fn false_header(&mut self, results: &Results, board: Board, entrant: &Value) -> Result<Option<String>> {
        let Claims { stall, rules: ref claimed, games, sealed, .. } = self.claims;
        let own = &results.rules().variant;
        if !claimed.as_ref().map_or(own.is_classic(), |claimed| *claimed == json!(own.reported())) {
            return Ok(Some("it has other rules than the site says".into()));
        }
        let variant = self.variant.get_or_insert_with(|| own.clone()).clone();
        let rules = LeagueRules { stall, variant }.on(board, self.seed)?;
        let ([solver], [limits], [sets]) = (results.solvers(), results.limits(), results.game_sets()) else {
            return Ok(Some("it holds more than one solver".into()));
        };
        let other_files = entrant["other_files"].as_str().map(String::from);
        let identity = Hashes { solver: solver.identity.clone(), other_files }.identity();
        Ok(if let Some(difference) = rules_difference(&rules, results.rules()) {
            Some(format!("it has {difference}"))
        } else if sets.iter().any(|set| *set != GameSet::first(games)) {
            Some(format!("it was not made for the league's {games} games"))
        } else if entrant["identity"] != identity || solver.label != name_of(entrant) {
            Some(format!("its solver is not the {} of the standings", isolated(name_of(entrant))))
        } else if limits.sealed != sealed {
            Some(format!("its games were {}sealed, unlike what the site says", if sealed { "not " } else { "" }))
        } else {
            (self.limits.get_or_insert(*limits) != limits).then(|| "it has other limits than the rest".into())
        })
    }

    fn false_figures(&self, row: &Standing, claim: &Value) -> Option<String> {
        let truth = serde_json::to_value(EntrantObject::new(row, self.claims.games)).ok()?;
        let (key, claimed, actual) =
            FIGURES.iter().find_map(|&key| first_difference(key.into(), &claim[key], &truth[key]))?;
        let name = isolated(&row.entry.name);
        Some(format!("{name} has `{key}` {}, but the games give {actual}", printable(&claimed.to_string())))
    }

    /// Readers trust the page, so its ranks, names and merits must be the true ones too.
    fn check_leaderboard(&mut self, path: &str, rows: &[Standing], board: Option<usize>) -> Result<()> {
        let Some(page) = files::read_text(&self.folder.join(path))? else {
            self.flaw(path, "the page is missing");
            return Ok(());
        };
        let places = leaderboard::ranked(rows, board);
        let escaped = |row: &Standing| HtmlEscape(&printable(&row.entry.name)).to_string();
        let mut shown = page.split(r#"<td class="rank">"#).skip(1);
        for (row, place) in &places {
            let cells =
                shown.next().map(|html| ["<b>", "<bdi>", r#"<td class="merit"><b>"#].map(|tag| text_after(html, tag)));
            if cells != Some([&*place.rank.to_string(), &escaped(row), &tenths(place.merit)]) {
                let (name, rank, merit) = (isolated(&row.entry.name), place.rank, tenths(place.merit));
                self.flaw(path, &format!("it does not show {name} at rank {rank}, with a merit of {merit}"));
                return Ok(());
            }
        }
        if shown.next().is_some() {
            self.flaw(path, "it ranks an entry that has no games");
        }
        let banner = page.split_once(r#"id="winner">"#).and_then(|(_, rest)| rest.split("</h2>").next());
        let winners = leaderboard::leaders(&places).into_iter().map(|(row, _)| escaped(row));
        if banner.is_some_and(|it| !it.split("<bdi>").skip(1).map(|name| text_after(name, "")).eq(winners)) {
            self.flaw(path, "it names another winner");
        }
        Ok(())
    }
}

fn name_of(entrant: &Value) -> &str {
    entrant["name"].as_str().unwrap_or_default()
}

/// The text between the first `tag` and the tag after that.
fn text_after<'a>(html: &'a str, tag: &str) -> &'a str {
    html.split_once(tag).and_then(|(_, rest)| rest.split('<').next()).unwrap_or_default()
}

/// The first figure in `actual` that is not as `claimed`, with its key.
fn first_difference<'a>(key: String, claimed: &'a Value, actual: &'a Value) -> Option<(String, &'a Value, &'a Value)> {
    if let Value::Object(figures) = actual {
        return figures
            .iter()
            .find_map(|(name, actual)| first_difference(format!("{key}.{name}"), &claimed[name], actual));
    }
    // The last digits of an interval depend on the system's mathematics library.
    let is_close = claimed.as_f64().zip(actual.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-9 * b.abs().max(1.0));
    (claimed != actual && !is_close).then_some((key, claimed, actual))
}

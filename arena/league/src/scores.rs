//! What one version of an entry has done in a round, which depends on nobody else.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use arena_analysis::{Tally, Totals};
use arena_game::{Fault, Outcome};
use arena_results::{GameSet, Results, Shard};
use serde::{Deserialize, Serialize};
use solver_api::Board;

use crate::entry::Entry;
use crate::error::{Failure, Result};
use crate::files;
use crate::history::Version;
use crate::round::{GameFiles, Round};
use crate::state::Stage;

const LOAD_REPORT: &str = "notes.json";

pub struct Scores {
    pub load: LoadReport,
    /// One for each of the league's boards.
    pub boards: Vec<BoardScores>,
}

pub struct BoardScores {
    pub board: Board,
    pub refusal: Option<String>,
    pub ranked: Progress,
    pub shows: Progress,
    /// The merit of every game, once that is known. A game that was refused, or came after a withdrawal, has 0.
    pub merits: Option<Vec<f64>>,
}

/// How far an entry has got with some games.
#[derive(Debug, Default)]
pub struct Progress {
    /// Of the games that count: from 0 up to the first that is missing, or to a withdrawal.
    pub totals: Totals,
    /// How many games there are, in any order.
    pub stored: u64,
    /// How many this call's shard has yet to play.
    pub lacking: u64,
}

impl Progress {
    /// `results` has the games of all shards, and `share` those that this call is to play.
    pub(crate) fn of(results: Option<&Results>, share: GameSet) -> Self {
        let Some(results) = results else { return Self { lacking: share.count(), ..Self::default() } };
        let mut tally = Tally::new(results.rules(), 1, false);
        let (mut stored, mut lacking) = (0, share.count());
        for (game, summary) in results.summaries(0) {
            stored += 1;
            lacking -= u64::from(share.contains(game));
            if game == tally.totals()[0].games {
                tally.add_row(game, &[Some(summary)]);
            }
        }
        let totals = tally.totals()[0].clone();
        Self { lacking: if totals.is_withdrawn() { 0 } else { lacking }, totals, stored }
    }

    pub(crate) fn read(files: Option<GameFiles>, shard: Option<Shard>) -> Result<Self> {
        files.map_or(Ok(Self::default()), |files| Ok(Self::of(files.results()?.as_ref(), files.game_set(shard))))
    }
}

impl BoardScores {
    /// From the ranked games alone. `results` has one solver, and none of its games is numbered `games` or more.
    pub fn of(board: Board, games: u64, results: Option<&Results>, shard: Option<Shard>) -> Self {
        let ranked = Progress::of(results, GameSet::Fixed { games, shard });
        let is_settled = ranked.totals.is_withdrawn() || ranked.totals.games == games;
        let merits = results.filter(|_| is_settled).map(|results| {
            let counted = results.summaries(0).take(ranked.totals.games as usize);
            let mut merits: Vec<_> = counted.map(|(game, summary)| summary.merit(results.rules(), game)).collect();
            merits.resize(games as usize, 0.0);
            merits
        });
        Self { board, refusal: None, ranked, shows: Progress::default(), merits }
    }

    pub fn refused(board: Board, games: u64, reason: String) -> Self {
        let (ranked, shows) = Default::default();
        Self { board, refusal: Some(reason), ranked, shows, merits: Some(vec![0.0; games as usize]) }
    }

    /// Whether it gave up the board to faults that a missing package would cause, and its show games had them too.
    pub(crate) fn may_lack_a_package(&self) -> bool {
        let totals = &self.ranked.totals;
        let has_broken_down = totals.is_withdrawn() || self.merits.is_some() && totals.faults() == totals.games;
        has_broken_down && totals.count(Outcome::Fault(Fault::Timeout)) == 0 && self.shows.totals.faults() > 0
    }
}

impl Scores {
    pub(crate) fn read(round: &Round, entry: &Entry, shard: Option<Shard>) -> Result<Self> {
        let load = LoadReport::read(&round.folder_of(entry))?;
        let games = round.settings.games;
        let on_board = |&board: &Board| {
            if let Some(reason) = load.refusals.get(&board.to_string()) {
                return Ok(BoardScores::refused(board, games, reason.clone()));
            }
            let ranked = BoardScores::of(board, games, round.ranked_games(entry, board).results()?.as_ref(), shard);
            Ok(BoardScores { shows: Progress::read(round.show_games(entry, board), shard)?, ..ranked })
        };
        let boards = round.settings.boards.iter().map(on_board).collect::<Result<_>>()?;
        Ok(Self { load, boards })
    }

    pub fn of(boards: Vec<BoardScores>) -> Self {
        Self { load: LoadReport::default(), boards }
    }

    /// Whether a call should load the entry: to play games, or to see whether it can now play a board that it could not.
    pub(crate) fn calls_for_loading(&self, entry: &Entry, stage: Stage) -> bool {
        let slow_failure = self.load.failure.as_ref().and_then(|it| it.lasts_for_file_times.as_ref());
        let is_given_up = stage == Stage::Provisional && slow_failure == Some(&entry.file_times);
        let lacks_games = self.boards.iter().any(|board| board.ranked.lacking + board.shows.lacking > 0);
        let may_do_better = self.boards.iter().any(|board| board.refusal.is_some() || board.may_lack_a_package());
        stage != Stage::Published && entry.identity.is_some() && !is_given_up && (lacks_games || may_do_better)
    }

    pub fn is_settled(&self) -> bool {
        self.boards.iter().all(|board| board.merits.is_some())
    }

    /// For each game's number, the mean merit over the boards. `None` unless all the boards are settled.
    pub(crate) fn merits(&self) -> Option<Vec<f64>> {
        let boards = self.boards.iter().map(|board| board.merits.as_ref()).collect::<Option<Vec<_>>>()?;
        let mean = |game| boards.iter().map(|merits| merits[game]).sum::<f64>() / boards.len() as f64;
        Some((0..boards.first()?.len()).map(mean).collect())
    }

    /// Why the entry is not ranked, unless it only lacks games.
    pub(crate) fn failure<'a>(&'a self, entry: &'a Entry) -> Option<&'a Failure> {
        entry.failure.as_ref().or(self.load.failure.as_ref().map(|it| &it.failure)).filter(|_| !self.is_settled())
    }

    /// Notes in the history what has come of this version.
    pub(crate) fn update_version(&self, version: &mut Version, entry: &Entry, stage: Stage) {
        if let Some(merits) = self.merits() {
            version.version.clone_from(&self.load.version);
            version.merit = Some(merits.iter().sum::<f64>() / merits.len() as f64);
            version.is_final = stage != Stage::Provisional;
            version.reason = None;
        } else if let Some(failure) = self.failure(entry).filter(|_| stage != Stage::Final) {
            version.reason = Some(failure.reason.clone());
        }
    }
}

/// What was learnt by loading the entry, and is in no results file.
///
/// No solver that said any of this had seen a ranked game, so all of it can be published.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoadReport {
    pub version: String,
    pub description: String,
    pub debug_build: bool,
    /// Why it will not play a board, by the board's size.
    pub(crate) refusals: BTreeMap<String, String>,
    pub(crate) failure: Option<LoadFailure>,
    /// The boards on which it has been let play again games that it had broken off.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) replayed_boards: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoadFailure {
    #[serde(flatten)]
    pub failure: Failure,
    /// If it was slow to show, a provisional round does not try again while the entry's files have these times.
    #[serde(rename = "lasts_for_stamp")]
    pub lasts_for_file_times: Option<String>,
}

impl LoadReport {
    /// One that is missing or damaged is empty, and is made anew when it is needed.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let text = files::read_text(&folder.join(LOAD_REPORT))?;
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
    }

    pub(crate) fn change(folder: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        let old = Self::read(folder)?;
        let mut new = old.clone();
        change(&mut new);
        if new == old {
            return Ok(());
        }
        files::replace(&folder.join(LOAD_REPORT), &serde_json::to_vec(&new).expect("its keys are strings"))
    }
}

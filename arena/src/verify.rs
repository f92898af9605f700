//! Checking results files: that each game follows the rules, and that none is missing.

use std::path::{Path, PathBuf};

use arena_game::Rules;
use arena_results::text::{printable, printable_path};
use arena_results::{FalseGame, FileGroup, ReadError, Results};

use crate::report::{Report, numbers};
use crate::stderr;

/// The false games of one batch that are named. The rest are counted.
const MOST_NAMED: u64 = 5;

/// What a check has found so far. Its texts are printable.
#[derive(Default)]
pub(crate) struct Findings {
    pub games: u64,
    pub faults: u64,
    /// A sentence for each thing that is false.
    pub flaws: Vec<String>,
}

impl Findings {
    /// Checks files of any boards and seeds. Those that share their rules are merged, as shards must be.
    pub fn check_files(&mut self, files: &[PathBuf]) {
        let mut batches: Vec<(Option<Rules>, Vec<PathBuf>)> = Vec::new();
        for file in files {
            // A pipe can be read only once, and a damaged file is best named on its own.
            let can_peek = files.len() > 1 && file.is_file();
            let rules = can_peek.then(|| rules_of(file)).flatten();
            match batches.iter_mut().find(|(known, _)| rules.is_some() && *known == rules) {
                Some((_, batch)) => batch.push(file.clone()),
                None => batches.push((rules, vec![file.clone()])),
            }
        }
        for (_, files) in batches {
            self.check_batch(&files);
        }
    }

    /// Checks files that share their rules, and returns their games unless they cannot be read.
    pub fn check_batch(&mut self, files: &[PathBuf]) -> Option<Results> {
        let others = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
        let place = printable_path(&files[0]) + &others;
        let unreadable = |error| printable(&format!("{:#}", anyhow::Error::new(error))).into();
        self.replay(files, &place).map_err(|error| self.flaws.push(unreadable(error))).ok()
    }

    fn replay(&mut self, files: &[PathBuf], place: &str) -> Result<Results, ReadError> {
        let mut false_games = 0;
        let results = FileGroup::of(files).open_verified(stderr::warn, |FalseGame { label, game, reason }| {
            false_games += 1;
            if false_games <= MOST_NAMED {
                self.flaws.push(format!("{place}: game {game} of `{}` is false: {reason}", printable(label)));
            }
        })?;
        if false_games > MOST_NAMED {
            self.flaws.push(format!("{place}: so are {} more", numbers::games(false_games - MOST_NAMED)));
        }
        let report = Report::of(&results)?;
        for (number, solver) in report.solvers.iter().enumerate() {
            self.faults += solver.totals.faults();
            // A report asks nothing more of a solver that was withdrawn, but its games up to there must all exist.
            let Some(last) = solver.totals.withdrawn_after else { continue };
            if let Some(game) = (0..last).find(|&game| results.summary(number, game).is_none()) {
                self.flaws.push(format!("{place}: `{}` lacks game {game}, before its withdrawal", solver.label()));
            }
        }
        self.flaws.extend(report.missing_notes.iter().map(|note| format!("{place}: {note}")));
        self.games += results.game_count();
        Ok(results)
    }
}

fn rules_of(file: &Path) -> Option<Rules> {
    Some(Results::open(&[file.into()], drop).ok()?.rules().clone())
}

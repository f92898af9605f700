//! One entry's games on one board, which lie in a results file for each shard.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use arena_analysis::{Tally, Totals};
use arena_game::Rules;
use arena_results::{GameSet, ReadError, Results, Shard};

pub(super) struct Batch {
    pub folder: PathBuf,
    pub ending: &'static str,
    pub rules: Rules,
    pub games: u64,
}

/// How far a batch has got.
#[derive(Default)]
pub(super) struct Progress {
    /// Of the games from 0 up to the first that is missing, or to a withdrawal.
    pub totals: Totals,
    /// The merit of each of those games.
    pub merits: Vec<f64>,
    /// How many games there are, in any order.
    pub stored: u64,
    /// How many games the shard has yet to play.
    pub lacking: u64,
}

impl Batch {
    /// The file that `shard` writes.
    pub fn file(&self, shard: Option<Shard>) -> PathBuf {
        let shard = shard.map(|Shard { index, of }| format!(".shard-{index}-of-{of}")).unwrap_or_default();
        self.folder.join(format!("{}{shard}.{}", self.rules.board, self.ending))
    }

    pub fn game_set(&self, shard: Option<Shard>) -> GameSet {
        GameSet::Fixed { games: self.games, shard }
    }

    /// The games of all shards, as those of solver 0. `None` if no file has been started.
    pub fn results(&self) -> Result<Option<Results>> {
        let files = self.files()?;
        // The warnings are of lines that a kill cut short, or that another shard is writing.
        match Results::open(&files, drop) {
            Ok(mut results) if *results.rules() == self.rules && results.solvers().len() == 1 => {
                results.keep_games_below(self.games);
                Ok(Some(results))
            }
            Err(ReadError::Empty(_)) => Ok(None),
            _ if files.is_empty() => Ok(None),
            // The reader's own message may quote the seed.
            _ => bail!(
                "the games in {} are damaged, or are not this league's; `snake-arena report` may say how, and if you \
                 delete them they are played again",
                self.folder.join(format!("{}.*{}", self.rules.board, self.ending)).display()
            ),
        }
    }

    /// Like [`Self::results`], but without any game that was played after a withdrawal.
    pub fn counted_results(&self, totals: &Totals) -> Result<Option<Results>> {
        let mut results = self.results()?;
        results.iter_mut().for_each(|results| results.keep_games_below(totals.games));
        Ok(results.filter(|results| results.game_count() > 0))
    }

    pub fn progress(&self, results: Option<&Results>, shard: Option<Shard>) -> Progress {
        let share = self.game_set(shard);
        let mut tally = Tally::new(&self.rules, 1, false);
        let mut progress = Progress { lacking: share.count(), ..Progress::default() };
        for (game, summary) in results.into_iter().flat_map(|results| results.summaries(0)) {
            progress.stored += 1;
            progress.lacking -= u64::from(share.contains(game));
            if game == tally.totals()[0].games && !tally.totals()[0].is_withdrawn() {
                tally.add_row(game, &[Some(summary)]);
                progress.merits.push(summary.merit(&self.rules, game));
            }
        }
        let totals = tally.totals()[0].clone();
        Progress { lacking: if totals.is_withdrawn() { 0 } else { progress.lacking }, totals, ..progress }
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let listed = match fs::read_dir(&self.folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            listed => listed.with_context(|| format!("cannot read {}", self.folder.display()))?,
        };
        let [start, end] = [format!("{}.", self.rules.board), format!(".{}", self.ending)];
        let is_ours = |name: &str| name.starts_with(&start) && name.ends_with(&end);
        let ours = listed.iter().filter(|file| file.file_name().to_str().is_some_and(is_ours));
        let mut files: Vec<_> = ours.map(fs::DirEntry::path).collect();
        files.sort();
        Ok(files)
    }
}

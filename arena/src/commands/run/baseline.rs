//! The baseline of a gate, which is a solver or a results file. It is numbered after the run's other solvers.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Context, Result, bail, ensure};
use arena_game::{GameRecord, Rules};
use arena_results::{Limits, Results, SolverEntry, rules_difference};
use arena_runner::{Entrant, Runner};

use crate::command_line::quote;
use crate::commands::entrants;
use crate::flags::{ensure_not_out, heading};
use crate::stderr;

#[derive(clap::Args)]
pub(super) struct GateFlags {
    /// A solver, or a results file of one; exits 3 unless every other solver is shown to be within --margin of it
    #[arg(long, value_name = "SOLVER", conflicts_with_all = ["game", "shard"], help_heading = heading::GATE)]
    baseline: Option<OsString>,
    /// How much merit a solver may be below the baseline
    #[arg(long, value_name = "M", default_value_t = 0.5, value_parser = margin, requires = "baseline")]
    #[arg(help_heading = heading::GATE)]
    margin: f64,
}

fn margin(text: &str) -> Result<f64, String> {
    let margin = text.parse().ok().filter(|margin| (0.0..=1e6).contains(margin));
    margin.map(f64::abs).ok_or_else(|| "expected an amount of merit from 0 to 1000000, like 0.5".into())
}

impl GateFlags {
    /// There is none without a baseline.
    pub fn margin(&self) -> Option<f64> {
        self.baseline.as_ref().map(|_| self.margin)
    }

    /// The baseline, if it is a results file. `out` is the file that the run will write.
    pub fn stored(&self, rules: &Rules, limits: Limits, out: Option<&Path>) -> Result<Option<StoredBaseline>> {
        let Some(path) = self.baseline.as_ref().map(PathBuf::from).filter(|path| Results::seem_to_be_at(path)) else {
            return Ok(None);
        };
        ensure_not_out("--baseline", Some(&path), out)?;
        let context = || format!("cannot use {} as the baseline", path.display());
        StoredBaseline::open(&path, rules, limits).with_context(context).map(Some)
    }

    /// The baseline, which must be one solver.
    pub fn admit(&self, runner: &Runner, rules: &Rules, limits: Limits) -> Result<Option<Entrant>> {
        let Some(argument) = &self.baseline else { return Ok(None) };
        let mut found = entrants::all(runner.admit(slice::from_ref(argument), Some(rules), limits))?;
        ensure!(found.len() == 1, "the baseline must be one solver, but {} holds {}", argument.display(), found.len());
        Ok(found.pop())
    }
}

/// A baseline that need not be played.
pub(super) struct StoredBaseline {
    pub path: PathBuf,
    results: Results,
    /// How many games it has from game 0 on, with no gap. Games beyond a gap might have been chosen.
    pub games: u64,
}

impl StoredBaseline {
    fn open(path: &PathBuf, rules: &Rules, limits: Limits) -> Result<Self> {
        let results = Results::open(slice::from_ref(path), stderr::warn)?;
        let solvers = results.solvers().len();
        ensure!(solvers == 1, "it holds {solvers} solvers; record the baseline alone, with `run SOLVER --out FILE`");
        if let Some(difference) = rules_difference(rules, results.rules()) {
            let Rules { board, seed, stall, variant } = results.rules();
            let others = variant.unusual_with_stall(Some(*stall)).0.into_iter();
            let others: String = others.map(|rule| format!(" --{} {}", rule.flag, quote(&rule.value))).collect();
            bail!("its games have {difference}; give --size {board} --seed {seed}{others} and no other rule");
        }
        // Its games are copied under this run's header, which would vouch for them.
        ensure!(
            !limits.sealed || results.limits()[0].sealed,
            "its games were not sealed; record it again with --sealed, or drop --sealed"
        );
        let games = results.summaries(0).zip(0..).take_while(|&((game, _), place)| game == place).count() as u64;
        ensure!(games > 0, "it lacks game 0; join all its shards, or finish its run with --resume");
        if games < results.game_count() {
            stderr::warn(format_args!("the baseline lacks game {games}, so only the games before it are used"));
        }
        Ok(Self { path: path.clone(), results, games })
    }

    pub fn entry(&self) -> SolverEntry {
        self.results.solvers()[0].clone()
    }

    /// Those under which its games were played.
    pub fn limits(&self) -> Limits {
        self.results.limits()[0]
    }

    pub fn record(&self, game: u64) -> Result<Option<GameRecord>> {
        Ok(self.results.record(0, game)?)
    }
}

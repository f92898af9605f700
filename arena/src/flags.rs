//! Flags that several commands share.
//!
//! [`RulesFlags::rules`] makes the one `Rules` value that the workers, the results file and every report then carry.
//! `Rules::unusual` turns it back into flags for a `CommandLine`, and into words for a caption.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use arena_game::{Reverse, Rules, RulesError, Start, Suite, Variant};
use arena_results::{Limits, read_start};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use solver_api::Board;

use crate::seed::Seed;

pub(crate) const DEFAULT_SIZE: &str = "10x10";
pub(crate) const DEFAULT_GAMES: u64 = 2000;
pub(crate) const DEFAULT_SEED: u64 = 1;

/// The groups of flags in `--help`.
pub(crate) mod heading {
    pub const GAMES: &str = "Games";
    pub const RULES: &str = "Rules";
    pub const LIMITS: &str = "Limits on a solver";
    pub const OUTPUT: &str = "Output";
    pub const GATE: &str = "Gate";
}

#[derive(Args, Clone, Debug)]
pub(crate) struct RulesFlags {
    /// The board, each side from 2 to 128; one number for a square. A file of positions brings its own [default: 10x10]
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, help_heading = heading::GAMES)]
    size: Option<Board>,
    /// Decides every start and fruit, and the solvers' own random numbers; `random` draws one
    #[arg(long, value_name = "S", default_value_t = Seed::given(DEFAULT_SEED), help_heading = heading::GAMES)]
    pub seed: Seed,
    /// Ends a game after this many moves in a row without a fruit [default: 50 × tiles]
    #[arg(long, value_name = "MOVES", value_parser = at_least_one, help_heading = heading::RULES)]
    stall: Option<u64>,
    #[command(flatten)]
    variant: VariantFlags,
}

impl RulesFlags {
    /// This tells the user of a seed that was drawn, so a command calls it once.
    pub fn rules(&self) -> Result<Rules, RulesError> {
        let board = self.size.or(self.variant.board()).unwrap_or(DEFAULT_SIZE.parse().expect("a valid size"));
        Rules::checked(board, self.seed.announce(), self.stall, self.variant.applied_to(Variant::default())?)
    }

    /// The file of positions, if `--start` names one.
    pub fn start_file(&self) -> Option<&Path> {
        Some(Path::new(self.variant.start.as_ref()?.suite()?.file()))
    }
}

// The rules in which one Snake differs from another. `check` and `league` have them too, beside their own --size and --stall.
#[derive(Args, Clone, Debug, Default)]
pub(crate) struct VariantFlags {
    /// Where the snake starts: random, centre, corner, or the positions of a file in turn [default: random]
    #[arg(long, value_name = "WHERE|FILE", help_heading = heading::RULES)]
    #[arg(value_parser = PathBufValueParser::new().try_map(|value| read_start(&value)))]
    start: Option<Start>,
    /// The snake starts as a straight line of this many tiles [default: 1]
    #[arg(long, value_name = "N", value_parser = at_least_one, allow_negative_numbers = true)]
    #[arg(help_heading = heading::RULES)]
    start_length: Option<u64>,
    /// A move against the heading is `fatal`, `ignored` for one straight on, or `allowed` like any other [default: fatal]
    #[arg(long, value_name = "RULE", help_heading = heading::RULES)]
    reverse: Option<Reverse>,
    /// Ends a game as `capped` after this many moves [default: none]
    #[arg(long, value_name = "N", value_parser = |text: &str| moves_or("none", text), allow_negative_numbers = true)]
    #[arg(help_heading = heading::RULES)]
    max_moves: Option<MoveLimit>,
}

impl VariantFlags {
    /// A rule whose flag is not given stays as it is in `old`.
    pub fn applied_to(&self, old: Variant) -> Result<Variant, RulesError> {
        let (reverse, max_moves) = (self.reverse.unwrap_or(old.reverse), self.max_moves.unwrap_or(old.max_moves));
        Variant { reverse, max_moves, ..old }.starting(self.start.clone(), self.start_length)
    }

    /// The board of the positions, if `--start` names a file.
    pub fn board(&self) -> Option<Board> {
        self.start.as_ref()?.suite().map(Suite::board)
    }
}

#[derive(Args, Clone, Debug)]
pub(crate) struct LimitFlags {
    /// The longest a move may take, like 2s or 500ms; `off` for a debugger
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = timeout, allow_hyphen_values = true)]
    #[arg(help_heading = heading::LIMITS)]
    move_timeout: Timeout,
    /// The longest that all the moves of one game may take
    #[arg(long, value_name = "TIME", default_value = "off", value_parser = timeout, allow_hyphen_values = true)]
    #[arg(help_heading = heading::LIMITS)]
    game_timeout: Timeout,
    /// A portable plugin's work for one game, like 500000 or 20M; it ends at the same move on every machine
    #[arg(long, value_name = "N", default_value = "off", value_parser = fuel, allow_hyphen_values = true)]
    #[arg(help_heading = heading::LIMITS)]
    fuel: Fuel,
    /// Resident memory per worker, like 2GiB or 500MB
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = bytes, allow_hyphen_values = true)]
    #[arg(help_heading = heading::LIMITS)]
    memory: u64,
    /// Lets solvers write files, open sockets and start programs
    #[arg(long, help_heading = heading::LIMITS)]
    no_sandbox: bool,
    /// Keeps the seed, and so the fruit to come, from every solver; use it with --seed random
    #[arg(long, conflicts_with = "no_sandbox", help_heading = heading::LIMITS)]
    sealed: bool,
    /// Lets sealed solvers read this file or folder too; give it once for each
    #[arg(long, value_name = "PATH", value_parser = PathBufValueParser::new().try_map(readable_path))]
    #[arg(help_heading = heading::LIMITS)]
    allow_read: Vec<PathBuf>,
}

// These are aliases, or clap would take the `Option` to mean that the flag has no default.
pub(crate) type Timeout = Option<Duration>;
pub(crate) type Fuel = Option<u64>;
pub(crate) type MoveLimit = Option<u64>;

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        let Self { move_timeout, game_timeout, fuel, memory, no_sandbox, sealed, ref allow_read } = *self;
        let allow_read = allow_read.clone().leak();
        Limits { move_timeout, game_timeout, fuel, memory, sandbox: !no_sandbox, sealed, allow_read }
    }
}

#[derive(Args, Clone, Copy, Debug)]
pub(crate) struct JobsFlag {
    /// Worker processes [default: available cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
}

impl JobsFlag {
    pub fn jobs(self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }
}

/// Fails if to write `out` would replace the file that another flag, `flag`, reads at `input`.
pub(crate) fn ensure_not_out(flag: &str, input: Option<&Path>, out: Option<&Path>) -> anyhow::Result<()> {
    let [input, out] = [input, out].map(|path| path?.canonicalize().ok());
    anyhow::ensure!(input.is_none() || input != out, "the file of {flag} is also --out; use two files");
    Ok(())
}

/// The path without its links, so that it cannot come to lead elsewhere.
pub(crate) fn readable_path(path: PathBuf) -> Result<PathBuf, String> {
    let real = path.canonicalize().map_err(|error| format!("cannot find it: {error}"))?;
    if arena_runner::shows_seed(&real) {
        return Err(
            "/proc and /dev would show a solver the seed, on the command line or the terminal; allow less".into()
        );
    }
    Ok(real)
}

pub(crate) fn whole_number(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

pub(crate) fn at_least_one(text: &str) -> Result<u64, String> {
    text.parse().ok().filter(|&count| count > 0).ok_or_else(|| "expected a whole number, at least 1".into())
}

/// A number of moves, or the `word` that stands for giving none.
pub(crate) fn moves_or(word: &str, text: &str) -> Result<MoveLimit, String> {
    if text.eq_ignore_ascii_case(word) {
        return Ok(None);
    }
    at_least_one(text).map(Some).map_err(|expected| format!("{expected}, or `{word}`"))
}

/// A positive number times its unit, one of `units` in any letter case.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let (_, scale) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    Some((number.trim().parse::<f64>().ok()? * scale).round() as u64).filter(|&value| value > 0)
}

pub(crate) fn timeout(text: &str) -> Result<Timeout, String> {
    if text.eq_ignore_ascii_case("off") {
        return Ok(None);
    }
    let nanos = quantity(text, &[("ms", 1e6), ("s", 1e9), ("m", 60e9), ("min", 60e9), ("h", 3600e9)]);
    Ok(Some(Duration::from_nanos(nanos.ok_or("expected a time with its unit, like 2s or 500ms, or `off`")?)))
}

pub(crate) fn fuel(text: &str) -> Result<Fuel, String> {
    if text.eq_ignore_ascii_case("off") {
        return Ok(None);
    }
    let fuel = at_least_one(text).ok().or_else(|| quantity(text, &[("k", 1e3), ("M", 1e6), ("G", 1e9), ("T", 1e12)]));
    fuel.map(Some).ok_or_else(|| "expected a whole number, like 500000, 20M or 5G, or `off`".into())
}

pub(crate) fn bytes(text: &str) -> Result<u64, String> {
    let [k, m, g, t] = [1, 2, 3, 4].map(|power| 1024f64.powi(power));
    let binary = [("KiB", k), ("K", k), ("MiB", m), ("M", m), ("GiB", g), ("G", g), ("TiB", t), ("T", t)];
    let decimal = [("B", 1.0), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9), ("TB", 1e12)];
    match quantity(text, &binary).or(quantity(text, &decimal)) {
        Some(bytes) if bytes >= 16_000_000 => Ok(bytes),
        Some(_) => Err("a worker needs at least 16MB".into()),
        None => Err("expected a size with its unit, like 2GiB or 500MB".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_flags_give_the_default_limits() {
        let matches = LimitFlags::augment_args(clap::Command::new("test")).get_matches_from(["test"]);
        assert_eq!(
            <LimitFlags as clap::FromArgMatches>::from_arg_matches(&matches).unwrap().limits(),
            Limits::default()
        );
    }

    #[test]
    fn times_need_a_unit_and_must_be_positive() {
        assert_eq!(timeout("500ms"), Ok(Some(Duration::from_millis(500))));
        assert_eq!(timeout("1.5 S"), Ok(Some(Duration::from_millis(1500))));
        assert_eq!(timeout("off"), Ok(None));
        for bad in ["2", "0s", "-1s", "s", "2 weeks", "infs"] {
            assert!(timeout(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn fuel_is_exact_with_or_without_a_unit() {
        let parsed = ["9007199254740993", "4.1M", "20 k", "off"].map(|text| fuel(text).unwrap());
        assert_eq!(parsed, [Some(9_007_199_254_740_993), Some(4_100_000), Some(20_000), None]);
        for bad in ["0", "-1", "1.5", "5s", "1,000"] {
            assert!(fuel(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_tell_binary_from_decimal_units() {
        assert_eq!(["2GiB", "64m", "500MB"].map(bytes), [Ok(2 << 30), Ok(64 << 20), Ok(500_000_000)]);
        for bad in ["2048", "1KiB", "lots", "-1GiB"] {
            assert!(bytes(bad).is_err(), "{bad}");
        }
    }
}

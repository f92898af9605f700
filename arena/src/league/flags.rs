//! The flags that a league remembers.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use arena_game::{Rules, RulesError, Start};
use arena_league::{LeagueRules, MOST_GAMES, Settings};
use arena_results::Limits;
use arena_runner::stock;
use clap::builder::{PathBufValueParser, TypedValueParser};
use solver_api::Board;

use crate::flags::{self, DEFAULT_GAMES, DEFAULT_SIZE, Fuel, MoveLimit, Timeout, VariantFlags, heading};

/// What a league calls its file of positions, wherever that came from, since its site publishes it.
const POSITIONS: &str = "positions.txt";

/// Unlike a batch, a league limits every game, so that it ends whatever is entered.
const DEFAULT_GAME_TIMEOUT: Duration = Duration::from_secs(10);
const NO_YARDSTICK: &str = "none";

/// A flag that is not given keeps its last value.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Settings, which later calls remember")]
pub(crate) struct SettingsFlags {
    /// The boards, each counting equally, like 6,10,20x10 [default: 10x10]
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', allow_hyphen_values = true)]
    size: Option<Vec<Board>>,
    /// Games per entry on each board [default: 2000], or one for each position of --start if that is more
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    /// Stock solvers that play as yardsticks, or `none` [default: none]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = yardstick)]
    with: Option<Vec<String>>,
    /// The longest a move may take, like 2s or 500ms [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = flags::timeout, allow_hyphen_values = true)]
    move_timeout: Option<Timeout>,
    /// The longest that all the moves of one game may take [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = flags::timeout, allow_hyphen_values = true)]
    game_timeout: Option<Timeout>,
    /// A portable plugin's work for one game, like 500000 or 20M [default: off]
    #[arg(long, value_name = "N", value_parser = flags::fuel, allow_hyphen_values = true)]
    fuel: Option<Fuel>,
    /// Resident memory per worker, like 2GiB or 500MB [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = flags::bytes, allow_hyphen_values = true)]
    memory: Option<u64>,
    /// Plays unsealed and unconfined, so that entries can cheat and reach your files; the pages say so
    #[arg(long)]
    no_sandbox: bool,
    /// Seals the games, as is the default; it undoes an earlier --no-sandbox
    #[arg(long, conflicts_with = "no_sandbox")]
    sealed: bool,
    /// Lets sealed entries read this file or folder too; give it once for each, or `none` [default: none]
    #[arg(long, value_name = "PATH", value_parser = PathBufValueParser::new().try_map(path_or_none))]
    allow_read: Option<Vec<MaybePath>>,
    /// The league's name [default: Snake league]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Your own words for the site's rules, such as where to send an entry and by when
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Where entrants get snake-arena, for the site's rules to link to, or `none` [default: none]
    #[arg(long, value_name = "URL", value_parser = link_or_none)]
    tool_url: Option<MaybeLink>,
    /// Ends a game after this many moves in a row without a fruit, or `default` [default: 50 × tiles]
    #[arg(long, value_name = "MOVES", value_parser = |text: &str| flags::moves_or("default", text))]
    #[arg(help_heading = heading::RULES)]
    stall: Option<MoveLimit>,
    #[command(flatten)]
    variant: VariantFlags,
}

impl SettingsFlags {
    /// A new league has no `old` settings.
    pub fn applied_to(&self, old: Option<&Settings>) -> Result<Settings, RulesError> {
        let remembered_games = old.map(|old| old.games);
        let old = &old.cloned().unwrap_or_else(default_settings);
        let sealed = !self.no_sandbox && (self.sealed || old.limits.sealed);
        let mut yardsticks = without_repeats(self.with.as_ref().unwrap_or(&old.yardsticks));
        yardsticks.retain(|name| name != NO_YARDSTICK);
        let mut variant = self.variant.applied_to(old.rules.variant.clone())?;
        let boards = self.size.clone().or(self.variant.board().map(|board| vec![board]));
        let boards = without_repeats(boards.as_ref().unwrap_or(&old.boards));
        if let Some(suite) = variant.start.suite() {
            // This comes first, so that an error names the file as the user did.
            boards.iter().try_for_each(|&board| Rules::checked(board, 0, None, variant.clone()).map(drop))?;
            variant.start = Start::Positions(suite.renamed(POSITIONS));
        }
        Ok(Settings {
            title: self.title.as_ref().unwrap_or(&old.title).clone(),
            note: self.note.as_ref().unwrap_or(&old.note).clone(),
            tool_url: self.tool_url.clone().unwrap_or_else(|| old.tool_url.clone()),
            boards,
            games: self.games.or(remembered_games).unwrap_or(DEFAULT_GAMES.max(variant.games_per_pass())),
            yardsticks,
            limits: Limits {
                move_timeout: self.move_timeout.unwrap_or(old.limits.move_timeout),
                game_timeout: self.game_timeout.unwrap_or(old.limits.game_timeout),
                fuel: self.fuel.unwrap_or(old.limits.fuel),
                memory: self.memory.unwrap_or(old.limits.memory),
                sandbox: sealed,
                sealed,
                allow_read: self.allow_read.as_ref().map_or(old.limits.allow_read, |paths| {
                    BTreeSet::from_iter(paths.iter().flatten().cloned()).into_iter().collect::<Vec<_>>().leak()
                }),
            },
            rules: LeagueRules { stall: self.stall.unwrap_or(old.rules.stall), variant },
        })
    }
}

fn default_settings() -> Settings {
    Settings {
        title: "Snake league".into(),
        note: String::new(),
        tool_url: None,
        boards: vec![DEFAULT_SIZE.parse().expect("a valid size")],
        games: DEFAULT_GAMES,
        yardsticks: Vec::new(),
        limits: Limits { game_timeout: Some(DEFAULT_GAME_TIMEOUT), sealed: true, ..Limits::default() },
        rules: LeagueRules::default(),
    }
}

fn without_repeats<T: Clone + PartialEq>(items: &[T]) -> Vec<T> {
    let firsts = items.iter().enumerate().filter(|&(place, item)| !items[..place].contains(item));
    firsts.map(|(_, item)| item.clone()).collect()
}

fn yardstick(text: &str) -> Result<String, String> {
    let known = stock::names().chain([NO_YARDSTICK]).find(|name| name.eq_ignore_ascii_case(text.trim()));
    let choices = || stock::names().collect::<Vec<_>>().join(", ");
    known.map(String::from).ok_or_else(|| format!("expected `none`, or some of {}", choices()))
}

// These are aliases, or clap would take the `Option` for its own.
type MaybePath = Option<PathBuf>;
type MaybeLink = Option<String>;

fn path_or_none(path: PathBuf) -> Result<MaybePath, String> {
    if path.as_os_str() == "none" {
        return Ok(None);
    }
    let real = flags::readable_path(path)?;
    if real.to_str().is_some() { Ok(Some(real)) } else { Err("a league can remember only a path in UTF-8".into()) }
}

/// A link of another kind could run a script in a reader's browser.
fn link_or_none(text: &str) -> Result<MaybeLink, &'static str> {
    let text = text.trim();
    match text.to_ascii_lowercase().split_once("://") {
        Some(("http" | "https", rest)) if !rest.is_empty() => Ok(Some(text.into())),
        None if text.eq_ignore_ascii_case("none") => Ok(None),
        _ => Err("expected a link that starts with https:// or http://, or `none`"),
    }
}

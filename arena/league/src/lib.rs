//! A league: a folder of entries that play the same secret games, and the standings that come of them.
//!
//! Start at [`League`]. One call of the `league` command goes through these steps:
//!
//! 1. `update` takes the settings and each `entry` into the `state`. `admission` builds and opens the entries, and
//!    `identity` hashes them. None is run.
//! 2. Each entry's `scores` are read from its results files, which lie in the folder of the `round`.
//! 3. The entries that lack games `play` them, sharing the cores as the `schedule` says.
//! 4. The scores give the `standings`, which the binary prints and writes to the site.
//!
//! A final is a round like any other, and goes through the same steps:
//!
//! 1. Every entry is hashed afresh, and only then is the new seed drawn. From then on no entry is taken in. There is no
//!    draw while an entry that was ranked cannot be opened, and the cause may be the machine's.
//! 2. The new round has no results files, so everybody lacks every game.
//! 3. An entry plays only while its files are those that were hashed. If it cannot play, its `scores` keep the failure,
//!    whose owner is the entry or the machine (see `error`).
//! 4. [`League::publish`] ends the final, unless an entry is [`awaited`](Standings::awaited) because its failure may be
//!    the machine's. The site then gets the seed and the results files, from which `verify` ranks the entries again.
//!
//! A *yardstick* is a stock solver that is ranked beside the entries. *Show games* are a few games on a public seed, which
//! the site can play back while the ranked ones are secret.
//!
//! Until the final is over, the seed stays in the state folder, and so does all that a solver says in a ranked game.
//!
//! This crate is an internal part of `snake-arena`, and its interface may change in any release.

#![allow(missing_docs)]
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod admission;
mod entry;
mod error;
pub mod files;
mod folders;
mod history;
mod host;
mod identity;
mod league;
pub mod parallel;
mod play;
mod recorder;
mod round;
mod schedule;
mod scores;
mod seal;
mod settings;
mod standings;
mod state;
mod update;

pub use self::entry::{Entry, SITE_MANIFEST};
pub use self::error::LeagueError;
pub use self::folders::Folders;
pub use self::history::Version;
pub use self::host::{Event, Host};
pub use self::identity::Hashes;
pub use self::league::{League, Site, SiteError};
pub use self::round::Round;
pub use self::scores::{BoardScores, Scores};
pub use self::settings::{LeagueRules, MOST_GAMES, Settings};
pub use self::standings::{EntryStatus, Standing, Standings};
pub use self::state::{INTERVAL_FLOOR, RELEASE_2_INTERVAL_FLOOR, Stage};
pub use self::update::Request;

//! A league: a folder of entries that play the same secret games, and the standings and the site that come of them.
//!
//! One `call` goes through these steps:
//!
//! 1. `update` takes the flags and the `listing` of the folder into the `state`. It builds entries, but plays none.
//! 2. Each entry's `record` is read from its results files.
//! 3. The entries that lack games take `turn`s, as the `schedule` says.
//! 4. The records give the `standings`, which are printed and made into the `site`.
//!
//! Until the final is over, the seed stays in the state folder, and so does all that a solver says in a ranked game.

mod batch;
mod call;
mod confinement;
mod data;
mod entry;
mod files;
mod history;
mod host;
mod intake;
mod listing;
mod notes;
mod opening;
mod parallel;
mod record;
mod recorder;
mod round;
mod schedule;
mod setback;
mod settings;
mod site;
mod standings;
mod state;
mod state_folder;
mod text;
mod turn;
mod update;

pub(crate) use self::call::{Call, Request};
pub(crate) use self::settings::Changes;

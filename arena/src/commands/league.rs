use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use arena_league::{Folders, League, Request, Site};
use arena_results::Shard;

use super::output::print;
use crate::flags::{JobsFlag, heading};
use crate::league::{self, SettingsFlags, SiteFolder, TerminalHost};
use crate::report::TextFormat;
use crate::status::Status;
use crate::{interrupt, stderr};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder of entries: plugins, programs and crates, each named after its file or folder
    #[arg(value_name = "DIR")]
    entries: PathBuf,
    /// Writes the pages to publish into this folder
    #[arg(long, value_name = "DIR", help_heading = heading::OUTPUT)]
    site: Option<PathBuf>,
    /// Where the secret seed, the settings and the results files are kept; never publish it [default: DIR/.league]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Builds the entries that need it. A build runs its author's code unconfined, where it can read the seed and your
    /// files, so nothing is built without this
    #[arg(long)]
    build: bool,
    /// Closes the league: plays everybody afresh on a new seed, and publishes that seed and the results files
    #[arg(long = "final")]
    draw_final: bool,
    /// Ends the final even though an entry that was ranked before cannot start
    #[arg(long, conflicts_with = "shard")]
    end_anyway: bool,
    /// Sets the final aside, and takes entries again
    #[arg(long, conflicts_with = "shard")]
    reopen: bool,
    /// Plays every Nth game, from game I; a last call without it publishes what the shards played
    #[arg(long, value_name = "I/N", allow_hyphen_values = true)]
    shard: Option<Shard>,
    #[command(flatten)]
    jobs: JobsFlag,
    /// How to print the standings
    #[arg(long, value_enum, default_value_t = TextFormat::Table, help_heading = heading::OUTPUT)]
    format: TextFormat,
    #[command(flatten)]
    settings: SettingsFlags,
}

pub(super) fn execute(args: Args) -> Result<Status> {
    let Args { entries, site, state, build: may_build, draw_final, end_anyway, reopen, shard, jobs, format, settings } =
        args;
    let request = Request { may_build, draw_final, end_anyway, reopen, shard, jobs: jobs.jobs() };
    let folders = Folders::find(&entries, state.as_deref())?;
    let site = site.map(|site| SiteFolder::claim(&site, &folders, request.jobs)).transpose()?;
    let site = site.as_ref().map(|site| site as &dyn Site);
    let host = Arc::new(TerminalHost::default());

    let mut league = League::open(folders, site, request, &|old| settings.applied_to(old), host.clone())?;
    interrupt::listen();
    let played = league.play();
    host.clear_progress();
    played?;
    league.publish()?;

    let standings = league.standings();
    let printed = print(|out| league::print(&standings, league.played(), format, out));
    let status = if interrupt::requested() {
        stderr::tell("interrupted; the finished games are saved, and the next call plays the rest");
        Status::Interrupted
    } else if league::tell_if_final_waits(&standings) {
        Status::Failed
    } else {
        Status::Done
    };
    printed.context("cannot print the standings")?;
    Ok(status)
}

use std::path::PathBuf;

use anyhow::{Context, Result};
use arena_results::Shard;

use super::output::print;
use crate::flags::{JobsFlag, heading};
use crate::league::{Call, Changes, Request};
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
    is_final: bool,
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
    changes: Changes,
}

pub(super) fn execute(args: Args) -> Result<Status> {
    let Args { entries, site, state, build: may_build, is_final, reopen, shard, jobs, format, changes } = args;
    let jobs = jobs.jobs();
    let mut call = Call::begin(Request { entries, state, site, changes, may_build, is_final, reopen, shard, jobs })?;
    call.play()?;
    call.publish()?;
    let status = if interrupt::requested() { Status::Interrupted } else { Status::Done };
    if status == Status::Interrupted {
        stderr::tell("interrupted; the finished games are saved, and the next call plays the rest");
    }
    print(|out| call.print(format, out)).context("cannot print the standings")?;
    Ok(status)
}

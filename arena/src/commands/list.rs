use std::ffi::OsString;
use std::io::{self, Write};

use anyhow::Result;
use arena_league::Hashes;
use arena_results::text::printable;
use arena_runner::{Entrant, Runner, Source, stock};
use console::style;
use serde_json::{Value, json};
use solver_api::abi;

use super::entrants;
use super::output::TableOrJson;
use crate::flags::{LimitFlags, heading};
use crate::status::Status;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Stock names, plugins, programs or crates, as for `run` [default: the stock solvers]
    #[arg(value_name = "SOLVER", value_hint = clap::ValueHint::AnyPath)]
    solvers: Vec<OsString>,
    /// How to print them
    #[arg(long, value_enum, default_value_t, help_heading = heading::OUTPUT)]
    format: TableOrJson,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(super) fn execute(mut args: Args, runner: &Runner) -> Result<Status> {
    if args.solvers.is_empty() {
        args.solvers.extend(stock::names().map(OsString::from));
    }
    let entrants = entrants::all(runner.admit(&args.solvers, None, args.limits.limits()))?;
    let mut out = io::stdout().lock();
    match args.format {
        TableOrJson::Table => entrants.iter().try_for_each(|entrant| describe(entrant, &mut out))?,
        TableOrJson::Json => {
            let solvers: Vec<_> = entrants.iter().map(as_json).collect();
            writeln!(out, "{:#}", json!({ "version": 1, "solvers": solvers }))?;
        }
    }
    Ok(Status::Done)
}

fn describe(Entrant { entry, info, source }: &Entrant, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{} {}", style(printable(&info.name)).bold(), style(printable(&info.version)).dim())?;
    if !info.description.is_empty() {
        writeln!(out, "    {}", printable(&info.description))?;
    }
    for option in &info.options {
        let setting = format!("{}={}", option.name, option.default);
        writeln!(out, "    {:14}  {}", style(printable(&setting)).cyan(), printable(&option.help))?;
    }
    let profile = if info.debug_build { "debug" } else { "release" };
    let kind = match source {
        Source::Stock(_) => return Ok(()),
        Source::Native(_) => format!("{profile} build, ABI {}", abi::VERSION),
        Source::Portable(_) => format!("portable {profile} build"),
        Source::Program(_) => "a program".into(),
    };
    writeln!(out, "    {}: {kind}\n    {}", printable(&entry.argument), entry.identity)?;
    match league_hash(source).filter(|hash| *hash != entry.identity) {
        Some(hash) => writeln!(out, "    {hash} in a league, where every file in its folder counts"),
        None => Ok(()),
    }
}

fn league_hash(source: &Source) -> Option<String> {
    Some(Hashes::of(source, true)?.identity())
}

fn as_json(Entrant { entry, info, source }: &Entrant) -> Value {
    json!({
        "name": info.name,
        "version": info.version,
        "description": info.description,
        "options": info.options,
        "argument": entry.argument,
        "abi": matches!(source, Source::Stock(_) | Source::Native(_)).then_some(abi::VERSION),
        "portable": source.is_portable(),
        "debug_build": info.debug_build,
        "hash": (!matches!(source, Source::Stock(_))).then_some(&entry.identity),
        "league_hash": league_hash(source),
    })
}

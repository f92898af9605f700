mod batches;
mod json;
mod subject;
mod text;

use std::ffi::OsString;
use std::slice;

use anyhow::{Result, anyhow};
use arena_results::GameSet;
use arena_runner::{Plan, Runner};
use arena_tune::{BUDGETS, CONFIRMATION_DIVISOR, Problem, Tuning};

use self::batches::{Batches, FirstFault};
use self::subject::{OptionRanges, Subject};
use super::entrants;
use super::output::{self, TableOrJson};
use crate::command_line::CommandLine;
use crate::flags::{JobsFlag, LimitFlags, RulesFlags, heading};
use crate::report::numbers;
use crate::status::Status;
use crate::{interrupt, seed, stderr};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The solver to beat, with any options that stay fixed: ./mine,hug=1
    solver: OsString,
    /// An option to search: whole numbers (depth=1..8), reals (hug=0.0..2.0) or choices (mode=a,b,c)
    #[arg(value_name = "RANGE", required = true)]
    ranges: Vec<String>,
    /// The most games to play in all, a fifth of them to confirm the result, half for each side
    #[arg(long, value_name = "GAMES", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(BUDGETS))]
    #[arg(help_heading = heading::GAMES)]
    budget: u64,
    #[command(flatten)]
    rules: RulesFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    limits: LimitFlags,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, help_heading = heading::OUTPUT)]
    format: TableOrJson,
}

pub(super) fn execute(args: Args, runner: &Runner) -> Result<Status> {
    // The ranges come first, so that a typo does not wait for a build.
    let ranges = OptionRanges::parse(&args.ranges)?;
    let rules = &args.rules.rules()?;
    let limits = args.limits.limits();
    let entrants = entrants::all(runner.admit(slice::from_ref(&args.solver), Some(rules), limits))?;
    if limits.sealed {
        seed::ensure_secret(rules.seed, limits, &entrants, None)?;
    }
    let subject = Subject::new(&args.solver, entrants, ranges)?;
    subject.warn_of_whole_ranges_for_reals();
    warn_of_unplayed_positions(args.budget, rules.games_per_pass());

    interrupt::listen();
    let plan = Plan { rules, entrants: &[], games: GameSet::first(0), jobs: args.jobs.jobs(), limits };
    let mut batches = Batches::new(runner, &subject, plan, args.budget);
    let problem =
        Problem { ranges: subject.ranges(), given: subject.given_setting(), budget: args.budget, seed: rules.seed };
    let tuning = arena_tune::tune(&problem, &mut batches)?;
    let faults = batches.finish();

    let status = status(&tuning);
    if status == Status::Interrupted {
        stderr::tell("interrupted");
    } else if let (None, Some(fault)) = (&tuning.best, &faults.in_search) {
        return every_setting_lost(fault, runner, &plan);
    }
    if let Some(fault) = &faults.in_search {
        let Tuning { lost_settings, settings, .. } = tuning;
        let example = describe(fault, &plan);
        stderr::warn(format_args!(
            "{lost_settings} of {settings} settings were refused or faulted, and lost; {example}"
        ));
    }
    for fault in &faults.in_confirmation {
        stderr::warn(format_args!("in the confirmation, {}", describe(fault, &plan)));
    }
    let printed = output::print(|out| match args.format {
        TableOrJson::Table => Ok(text::write(&tuning, &subject, rules, out)?),
        TableOrJson::Json => Ok(json::write(&tuning, &subject, rules, out)?),
    });
    printed.map(|()| status)
}

fn warn_of_unplayed_positions(budget: u64, positions: u64) {
    let (games, enough) = (budget / CONFIRMATION_DIVISOR, positions * CONFIRMATION_DIVISOR);
    if games < positions {
        let [games, positions] = [games, positions].map(numbers::grouped);
        stderr::warn(format_args!(
            "the confirmation will play only {games} of the {positions} positions; --budget {enough} would play all"
        ));
    }
}

fn status(tuning: &Tuning) -> Status {
    match tuning.confirmation {
        None if interrupt::requested() => Status::Interrupted,
        Some(confirmation) if !confirmation.best_faulted && !confirmation.given_faulted => Status::Done,
        _ => Status::Failed,
    }
}

/// Refusals are put down to the ranges, and faults to the solver.
fn every_setting_lost(fault: &FirstFault, runner: &Runner, plan: &Plan) -> Result<Status> {
    stderr::error(anyhow!("every setting was refused or faulted; {}", describe(fault, plan)));
    let refusal = runner.refusal(&fault.entrant, plan.rules, plan.limits)?;
    Ok(if refusal.is_some() { Status::BadInput } else { Status::Failed })
}

fn describe(FirstFault { entrant, game, message }: &FirstFault, plan: &Plan) -> String {
    let argument = &entrant.entry.argument;
    let command = CommandLine::new("run").argument(argument).flag("game", game);
    let command = command.unusual_rules(plan.rules).unusual_limits(plan.limits);
    let [argument, message] = [argument, message].map(|text| arena_results::text::printable(text));
    let advice = match game {
        0 => String::new(),
        _ => format!("\n  If the fault needs earlier games, put `--games {} --jobs 1` in place of `--game`.", game + 1),
    };
    format!("`{argument}` {message}\n  To reproduce: {command}{advice}")
}

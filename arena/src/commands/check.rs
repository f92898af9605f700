use std::ffi::OsString;
use std::io::{self, Write};

use anyhow::{Result, anyhow};
use arena_game::{Rules, Variant};
use arena_results::text::printable;
use arena_runner::{Entrant, Runner};
use console::style;
use solver_api::Board;

use super::{entrants, output};
use crate::check::{self, Attempt, Finding, Judgement, Request};
use crate::flags::{DEFAULT_SEED, LimitFlags, Timeout, VariantFlags, at_least_one, heading, timeout};
use crate::report::numbers::duration;
use crate::seed::Seed;
use crate::status::Status;
use crate::{interrupt, stderr};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Stock names, plugins, programs or crates, as for `run`
    #[arg(value_name = "SOLVER", required = true)]
    solvers: Vec<OsString>,
    /// Games per board, however long they take [default: 70 to 100 on the first, and 3 to 100 on the others]
    #[arg(short = 'n', long, value_name = "N", value_parser = at_least_one, help_heading = heading::GAMES)]
    games: Option<u64>,
    /// The time for each solver, like 5min, or `off`
    #[arg(long, value_name = "TIME", default_value = "1min", value_parser = timeout, conflicts_with = "games")]
    #[arg(help_heading = heading::GAMES)]
    time: Timeout,
    /// Tries this board alone [default: eight shapes, from 2x2 to 128x128]
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, help_heading = heading::GAMES)]
    size: Option<Board>,
    /// Chooses other games; `random` draws one
    #[arg(long, value_name = "S", default_value_t = Seed::given(DEFAULT_SEED), help_heading = heading::GAMES)]
    seed: Seed,
    /// Moves without a fruit that end a game [default: 50 × tiles; above 144 tiles, the mean of the sides]
    #[arg(long, value_name = "MOVES", value_parser = at_least_one, help_heading = heading::RULES)]
    stall: Option<u64>,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(super) fn execute(args: Args, runner: &Runner) -> Result<Status> {
    let limits = args.limits.limits();
    let variant = args.variant.applied_to(Variant::default())?;
    let board = args.size.or(args.variant.board());
    let (games, time) = (args.games, args.time.filter(|_| args.games.is_none()));
    let request = Request { board, seed: args.seed.announce(), stall: args.stall, variant, games, time, limits };
    // Rules that fit no board are refused before any solver is built.
    request.rules()?;
    let (entrants, not_loaded) = entrants::those_that_can(runner.admit(&args.solvers, None, limits), stderr::error)?;
    let mut status = if not_loaded > 0 { Status::BadInput } else { Status::Done };
    let mut out = output::UntilClosed(io::stdout());
    for (index, entrant) in entrants.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        let examined = examine(runner, entrant, &request, &mut out);
        if interrupt::requested() {
            return Ok(Status::Interrupted);
        }
        status = status.max(examined?);
    }
    Ok(status)
}

/// Prints the boards as they are played and then the findings, and returns the status that this solver alone would give.
fn examine(runner: &Runner, entrant: &Entrant, request: &Request, out: &mut impl Write) -> Result<Status> {
    let label = printable(&entrant.entry.label);
    let rules = request.variant.unusual_with_stall(None).listed(", ");
    writeln!(out, "Checking {label}{rules}\n\n  board  games   moves  per move")?;
    let attempts = check::attempt_boards(runner, entrant, request, |attempt| Ok(write_attempt(attempt, out)?))?;

    // With no board played, the user's own choice is the likely cause, as it is for `run`.
    if let [Attempt::Refused { reason, .. }, ..] = &attempts[..]
        && attempts.iter().all(Attempt::is_refused)
        && (request.board.is_some() || !request.variant.is_classic() || !entrant.entry.options.is_empty())
    {
        stderr::error(anyhow!("{label} will not play: {}", printable(reason)));
        return Ok(Status::BadInput);
    }

    writeln!(out)?;
    let findings = check::judge(entrant, request, &attempts);
    findings.iter().try_for_each(|finding| write_finding(finding, out))?;
    let has_failed = findings.iter().any(|finding| matches!(finding.judgement, Judgement::Failed { .. }));
    let (verdict, status) = match check::shortfall(&attempts) {
        _ if has_failed => ("does not conform".into(), Status::Failed),
        Some(shortfall) => (format!("was tried too little to pass: {shortfall}"), Status::Failed),
        None => ("conforms".into(), Status::Done),
    };
    writeln!(out)?;
    write_omissions(&attempts, out)?;
    writeln!(out, "{label} {verdict}.")?;
    Ok(status)
}

fn write_omissions(attempts: &[Attempt], out: &mut impl Write) -> io::Result<()> {
    let omissions = Vec::from_iter(attempts.iter().filter_map(|attempt| match attempt {
        Attempt::NoTime(rules) => Some(rules.board.to_string()),
        Attempt::Played(trial) if trial.is_hurried => Some(format!("part of {}", trial.rules.board)),
        Attempt::Played(_) | Attempt::Refused { .. } => None,
    }));
    if omissions.is_empty() {
        return Ok(());
    }
    writeln!(out, "There was no time for {}. Give a longer --time, or one board with --size.", omissions.join(", "))
}

fn write_attempt(attempt: &Attempt, out: &mut impl Write) -> io::Result<()> {
    match attempt {
        Attempt::Refused { rules, reason } => {
            writeln!(out, "{:>7}  refused: {}", rules.board.to_string(), printable(reason))
        }
        Attempt::NoTime(rules) => writeln!(out, "{:>7}  no time", rules.board.to_string()),
        Attempt::Played(trial) => {
            let Rules { board, seed, stall, .. } = trial.rules;
            let games = trial.games.len();
            let moves = trial.moves();
            let time = duration(trial.seconds_per_move());
            let is_short = stall < Rules::new(board, seed).stall;
            let remark = if is_short { format!("  cut short by --stall {stall}") } else { String::new() };
            writeln!(out, "{:>7}  {games:>5}  {moves:>6}  {time:>8}{remark}", board.to_string())
        }
    }
}

fn write_finding(Finding { property, judgement }: &Finding, out: &mut impl Write) -> io::Result<()> {
    let (word, details) = match judgement {
        Judgement::Passed(evidence) => (style("passed").green(), evidence.clone()),
        Judgement::Skipped(why) => (style("skipped").yellow(), (*why).into()),
        Judgement::Failed { reason, reproduce } => {
            (style("failed").red().bold(), format!("{reason}\nreproduce: {reproduce}"))
        }
    };
    writeln!(out, "{word:<7}  {property:<13}  {}", details.replace('\n', &format!("\n{:24}", "")))
}

//! `snake-arena tune`, which connects the search of `arena_tune` to a real solver.
//!
//! The [`Subject`] turns the search's settings into entrants, and [`Batches`] plays them. The result is printed as text
//! or as JSON.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::ops::{self, ControlFlow};
use std::slice;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arena_analysis::{Interval, Verdict};
use arena_game::{FaultStreak, GameRecord, GameSummary, Rules};
use arena_results::text::printable;
use arena_results::{GameSet, SolverEntry};
use arena_runner::{Entrant, Observer, Plan, RunError, Runner};
use arena_tune::{
    BUDGETS, Best, CONFIRMATION_DIVISOR, Confirmation, Games, MOST_OPTIONS, Played, Problem, Range, Setting, Tuning,
};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::entrants;
use super::output::{self, TableOrJson};
use crate::command_line::{CommandLine, quote};
use crate::flags::{JobsFlag, LimitFlags, RulesFlags, heading};
use crate::report::{Column, RulesObject, Table, numbers, plain_table, printable_json_line};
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
    seed::ensure_secret(rules.seed, limits, &entrants, &[])?;
    let subject = Subject::new(&args.solver, entrants, ranges)?;
    subject.warn_of_whole_ranges_for_reals();
    warn_of_unplayed_positions(args.budget, rules.games_per_pass());

    interrupt::listen();
    let plan = Plan { rules, entrants: &[], games: GameSet::first(0), jobs: args.jobs.jobs(), limits };
    let mut batches = Batches::new(runner, &subject, plan, args.budget);
    let problem = Problem {
        ranges: &subject.searched.ranges,
        given: subject.given_setting(),
        budget: args.budget,
        seed: rules.seed,
    };
    let tuning = arena_tune::tune(&problem, &mut batches)?;
    batches.bar.finish_and_clear();
    stderr::flush();

    let status = status(&tuning);
    if status == Status::Interrupted {
        stderr::tell("interrupted");
    } else if let (None, Some(fault)) = (&tuning.best, &batches.search_fault) {
        return every_setting_lost(fault, runner, &plan);
    }
    if let Some(fault) = &batches.search_fault {
        let Tuning { lost_settings, settings, .. } = tuning;
        let example = describe(fault, &plan);
        stderr::warn(format_args!(
            "{lost_settings} of {settings} settings were refused or faulted, and lost; {example}"
        ));
    }
    for fault in &batches.confirmation_faults {
        stderr::warn(format_args!("in the confirmation, {}", describe(fault, &plan)));
    }
    let printed = output::print(|out| match args.format {
        TableOrJson::Table => Ok(write_text(&tuning, &subject, rules, out)?),
        TableOrJson::Json => Ok(write_json(&tuning, &subject, rules, out)?),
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
    let [argument, message] = [argument, message].map(|text| printable(text));
    let advice = match game {
        0 => String::new(),
        _ => format!("\n  If the fault needs earlier games, put `--games {} --jobs 1` in place of `--game`.", game + 1),
    };
    format!("`{argument}` {message}\n  To reproduce: {command}{advice}")
}

/// The `RANGE` arguments, in the order given.
struct OptionRanges {
    names: Vec<String>,
    ranges: Vec<Range>,
}

impl OptionRanges {
    fn parse(arguments: &[String]) -> Result<Self> {
        ensure!(arguments.len() <= MOST_OPTIONS, "at most {MOST_OPTIONS} options can be searched at once");
        let mut parsed = Self { names: Vec::new(), ranges: Vec::new() };
        for argument in arguments {
            parsed.add(argument).with_context(|| format!("`{}` is not a range", printable(argument)))?;
        }
        Ok(parsed)
    }

    fn add(&mut self, argument: &str) -> Result<()> {
        let (name, range) = argument.split_once('=').context("write it like depth=1..8, hug=0.0..2.0 or mode=a,b,c")?;
        let name = name.trim().to_owned();
        ensure!(name != "as", "`as` sets the label, and is no option");
        ensure!(!self.names.contains(&name), "that option has one already");
        self.ranges.push(range.parse()?);
        self.names.push(name);
        Ok(())
    }
}

/// The solver that is tuned, and the options that are searched.
struct Subject {
    given: Entrant,
    searched: OptionRanges,
    /// Whether the user chose the label, with `as=`.
    is_labelled: bool,
}

impl Subject {
    /// `entrants` are those that `argument` names.
    fn new(argument: &OsStr, entrants: Vec<Entrant>, searched: OptionRanges) -> Result<Self> {
        let argument = argument.to_string_lossy();
        let count = entrants.len();
        let Ok([given]) = <[Entrant; 1]>::try_from(entrants) else {
            bail!("`{}` names {count} solvers, and `tune` takes one", printable(&argument));
        };
        given.info.check_options(searched.names.iter())?;
        let mut options = argument.split(',').filter_map(|option| option.split_once('='));
        let is_labelled = options.any(|(name, value)| name.trim() == "as" && value.trim() == given.entry.label);
        Ok(Self { given, searched, is_labelled })
    }

    /// The value that the user gave to a declared option, or else its default.
    fn given_value(&self, name: &str) -> &str {
        let default =
            || self.given.info.options.iter().find(|option| option.name == name).map(|option| &option.default);
        self.given.entry.options.get(name).or_else(default).map_or("", String::as_str)
    }

    /// The solver as given, if the ranges hold it.
    fn given_setting(&self) -> Option<Setting> {
        let values = self.options().map(|(name, range)| range.value_of(self.given_value(name)));
        values.collect::<Option<_>>().map(Setting)
    }

    /// `hug=0..1` holds only two values, which is seldom what its author meant.
    fn warn_of_whole_ranges_for_reals(&self) {
        for (name, range) in self.options() {
            let given = self.given_value(name);
            if let Range::Whole { low, high } = range
                && given.contains('.')
                && given.parse::<f64>().is_ok()
            {
                let name = printable(name);
                stderr::warn(format_args!(
                    "`{name}` is {given} now, but its range has whole numbers only; for reals, write {name}={low}.0..{high}.0"
                ));
            }
        }
    }

    /// Each searched option's name, and its value in `setting`.
    fn values(&self, setting: &Setting) -> BTreeMap<String, String> {
        self.options().zip(&setting.0).map(|((name, range), &value)| (name.clone(), range.text(value))).collect()
    }

    /// The solver with its fixed options and those of `setting`. It shares the code that was built or copied.
    fn entrant(&self, setting: &Setting) -> Entrant {
        let mut entrant = self.given.clone();
        let entry = &mut entrant.entry;
        let target = entry.target().to_owned();
        entry.options.extend(self.values(setting));
        entry.argument = format!("{target}{}", SolverEntry::spell(&entry.options));
        entry.label.clone_from(&entry.argument);
        entrant
    }

    /// What names `setting` on a command line, with the user's label.
    fn argument(&self, setting: &Setting) -> String {
        let argument = self.entrant(setting).entry.argument;
        if self.is_labelled { format!("{argument},as={}", self.given.entry.label) } else { argument }
    }

    /// The options with a numeric range of several values that `setting` puts at one of its ends.
    fn options_at_an_end(&self, setting: &Setting) -> impl Iterator<Item = &String> {
        let is_at_an_end = |range: &Range, value: f64| match *range {
            Range::Whole { low, high } => high - low > 1.0 && [low, high].contains(&value),
            Range::Real { low, high } => low < high && [low, high].contains(&value),
            Range::Choice(_) => false,
        };
        let values = self.values(setting);
        let options = self.options();
        options
            .filter(move |(name, range)| values[*name].parse().is_ok_and(|value| is_at_an_end(range, value)))
            .map(|(name, _)| name)
    }

    fn options(&self) -> impl Iterator<Item = (&String, &Range)> {
        self.searched.names.iter().zip(&self.searched.ranges)
    }
}

/// Each setting keeps its workers until its batch ends, so a batch has only this many settings, or one for each job.
const SETTINGS_PER_BATCH: usize = 8;

/// Plays the games that the search asks for, as batches of the runner.
struct Batches<'a> {
    runner: &'a Runner,
    subject: &'a Subject,
    /// Its entrants and games are replaced for each batch.
    plan: Plan<'a>,
    bar: ProgressBar,
    /// That of the first setting which lost.
    search_fault: Option<FirstFault>,
    confirmation_faults: Vec<FirstFault>,
}

/// The first game that a setting refused or faulted in.
struct FirstFault {
    entrant: Entrant,
    game: u64,
    /// It completes "the solver …".
    message: String,
}

impl<'a> Batches<'a> {
    fn new(runner: &'a Runner, subject: &'a Subject, plan: Plan<'a>, budget: u64) -> Self {
        let template = "{bar:20} {human_pos}/{human_len} games, {eta} left  {wide_msg}";
        let bar = stderr::progress_bar(budget)
            .with_style(ProgressStyle::with_template(template).expect("the template is valid"));
        Self { runner, subject, plan, bar, search_fault: None, confirmation_faults: Vec::new() }
    }

    fn show(&self, words: &str, setting: &Setting) {
        let options = SolverEntry::spell(&self.subject.values(setting));
        self.bar.set_message(format!("{words} {}", printable(options.trim_start_matches(','))));
    }

    /// An entrant stops after `patience` faults in a row.
    fn play_batch(
        &self,
        entrants: &[Entrant],
        games: &ops::Range<u64>,
        patience: u32,
    ) -> Result<(Vec<Played>, Vec<FirstFault>), RunError> {
        let game_set = GameSet::spaced(games.start, 1, games.end - games.start);
        let by_entrant = vec![EntrantGames::default(); entrants.len()];
        let mut collector =
            Collector { rules: self.plan.rules, first_game: games.start, patience, by_entrant, bar: &self.bar };
        self.runner.play(&Plan { entrants, games: game_set, ..self.plan }, &mut collector)?;

        let first_fault = |(own, entrant): (&EntrantGames, &Entrant)| {
            let record = own.first_fault.as_ref()?;
            let message = record.message.clone().unwrap_or_else(|| record.outcome.to_string());
            Some(FirstFault { entrant: entrant.clone(), game: record.game, message })
        };
        let faults = collector.by_entrant.iter().zip(entrants).filter_map(first_fault).collect();
        let played = |own: EntrantGames| Played { merits: own.merits, has_faulted: own.first_fault.is_some() };
        Ok((collector.by_entrant.into_iter().map(played).collect(), faults))
    }
}

impl Games for Batches<'_> {
    type Error = RunError;

    fn play(&mut self, settings: &[Setting], games: ops::Range<u64>) -> Result<Vec<Played>, RunError> {
        let mut all = Vec::new();
        for settings in settings.chunks(SETTINGS_PER_BATCH.max(self.plan.jobs)) {
            let entrants: Vec<_> = settings.iter().map(|setting| self.subject.entrant(setting)).collect();
            let (played, faults) = self.play_batch(&entrants, &games, 1)?;
            all.extend(played);
            self.search_fault = self.search_fault.take().or(faults.into_iter().next());
        }
        Ok(all)
    }

    fn play_against_given(&mut self, best: &Setting, games: ops::Range<u64>) -> Result<[Played; 2], RunError> {
        self.show("confirming", best);
        let entrants = [self.subject.entrant(best), self.subject.given.clone()];
        let (played, faults) = self.play_batch(&entrants, &games, FaultStreak::LIMIT)?;
        self.confirmation_faults = faults;
        Ok(played.try_into().expect("there are two entrants"))
    }

    fn is_interrupted(&self) -> bool {
        interrupt::requested()
    }

    fn show_leader(&mut self, leader: &Setting) {
        self.show("best so far:", leader);
    }
}

/// Gathers each entrant's merits in game order.
///
/// Other workers may finish a few games beyond the one at which an entrant stops. Those are left out, so that the result
/// does not depend on the number of jobs.
struct Collector<'a> {
    rules: &'a Rules,
    first_game: u64,
    patience: u32,
    by_entrant: Vec<EntrantGames>,
    bar: &'a ProgressBar,
}

#[derive(Clone, Default)]
struct EntrantGames {
    merits: Vec<f64>,
    faults_in_a_row: u32,
    first_fault: Option<GameRecord>,
}

impl Observer for Collector<'_> {
    type Error = RunError;

    /// Repeats the fault of an entrant that stops at its first, so that no worker is started or waited for in vain.
    fn already_played(&self, solver: usize, game: u64) -> Option<GameSummary> {
        let fault = self.by_entrant[solver].first_fault.as_ref()?;
        (self.patience == 1 && game > fault.game).then(|| fault.summary())
    }

    fn game(&mut self, solver: usize, record: &GameRecord) -> Result<(), RunError> {
        let first_fault = &mut self.by_entrant[solver].first_fault;
        if record.outcome.is_fault() && first_fault.as_ref().is_none_or(|fault| record.game < fault.game) {
            *first_fault = Some(record.clone());
        }
        Ok(())
    }

    fn row(&mut self, game: u64, row: &[Option<GameSummary>]) -> Result<ControlFlow<()>, RunError> {
        for (own, summary) in self.by_entrant.iter_mut().zip(row) {
            let is_next = game == self.first_game + own.merits.len() as u64;
            if let Some(summary) = summary.filter(|_| is_next && own.faults_in_a_row < self.patience) {
                own.merits.push(summary.merit(self.rules, game));
                own.faults_in_a_row = if summary.outcome.is_fault() { own.faults_in_a_row + 1 } else { 0 };
            }
        }
        self.bar.inc(row.len() as u64);
        Ok(ControlFlow::Continue(()))
    }
}

/// The result for people. Its last line is the argument to paste.
fn write_text(tuning: &Tuning, subject: &Subject, rules: &Rules, out: &mut dyn Write) -> io::Result<()> {
    let Some(best) = &tuning.best else { return writeln!(out, "No setting has played enough games to be judged.") };
    writeln!(out, "{}", plain_table(&table(best, subject)))?;
    let settings = format!("{} setting{}", tuning.settings, if tuning.settings == 1 { "" } else { "s" });
    let games = numbers::games(tuning.games);
    writeln!(out, "\nThe effect estimates the merit between an option's best and worst values.")?;
    writeln!(
        out,
        "Tried {settings} in {games} on {}, with seed {}{}.\n",
        rules.board,
        rules.seed,
        rules.unusual().listed(", ")
    )?;
    for name in subject.options_at_an_end(&best.setting) {
        writeln!(out, "The best `{}` is at an end of its range, so a wider range may do better.\n", printable(name))?;
    }
    if let Some(figures) = tuning.confirmation.as_ref().and_then(figures) {
        writeln!(out, "{figures}")?;
    }
    writeln!(out, "{}", conclusion(tuning.confirmation.as_ref()))?;
    writeln!(out, "{}", quote(&subject.argument(&best.setting)))
}

/// The option that matters most comes first.
fn table(best: &Best, subject: &Subject) -> Table {
    let values = subject.values(&best.setting);
    let mut options: Vec<_> = subject.searched.names.iter().zip(&best.effects).collect();
    options.sort_by(|a, b| b.1.total_cmp(a.1));
    let column = |heading, cell: &dyn Fn(&str, f64) -> String| {
        Column::new(heading, options.iter().map(|&(name, &effect)| Some(printable(&cell(name, effect)).into_owned())))
    };
    let columns = vec![
        column("given", &|name, _| subject.given_value(name).into()),
        column("best", &|name, _| values[name].clone()),
        column("effect", &|_, effect| numbers::tenths(effect)),
    ];
    Table::new("option", options.iter().map(|(name, _)| printable(name).into()), columns)
}

fn figures(confirmation: &Confirmation) -> Option<String> {
    let Interval { low, high } = confirmation.interval.filter(|_| confirmation.games > 0)?;
    let places = numbers::places_to_show(low.abs().min(high.abs()), 2);
    Some(format!(
        "Best against given, on {} that the search never saw:\n{:+.places$} merit (95% interval {low:+.places$} to {high:+.places$}).",
        numbers::games(confirmation.games),
        confirmation.difference,
    ))
}

fn conclusion(confirmation: Option<&Confirmation>) -> &'static str {
    let Some(confirmation) = confirmation else { return "The best setting so far, which is not confirmed:" };
    match confirmation.verdict {
        Verdict::A => "The gain is confirmed. Use:",
        Verdict::B if confirmation.best_faulted => "No gain: keep the solver as given. The search's best faulted:",
        Verdict::B => "No gain: keep the solver as given. The search's best was worse:",
        Verdict::Undecided if confirmation.games == 0 => "No gain: the best setting is the one given:",
        Verdict::Undecided => "No gain was shown: keep the solver as given. The search's best was:",
    }
}

/// The result for programs. Every field is a promise.
#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(flatten)]
    rules: RulesObject,
    best: Option<BTreeMap<String, String>>,
    argument: Option<String>,
    games: u64,
    confirmation: Option<ConfirmationObject>,
    effects: Option<BTreeMap<&'a String, &'a f64>>,
    settings: usize,
    lost_settings: usize,
}

#[derive(Serialize)]
struct ConfirmationObject {
    metric: &'static str,
    difference: f64,
    low: Option<f64>,
    high: Option<f64>,
    verdict: Verdict,
    games: u64,
}

fn write_json(tuning: &Tuning, subject: &Subject, rules: &Rules, out: &mut dyn Write) -> io::Result<()> {
    let best = tuning.best.as_ref();
    let document = Document {
        version: 1,
        rules: RulesObject::new(rules),
        best: best.map(|best| subject.values(&best.setting)),
        argument: best.map(|best| subject.argument(&best.setting)),
        games: tuning.games,
        confirmation: tuning.confirmation.map(|confirmation| ConfirmationObject {
            metric: "merit",
            difference: confirmation.difference,
            low: confirmation.interval.map(|interval| interval.low),
            high: confirmation.interval.map(|interval| interval.high),
            verdict: confirmation.verdict,
            games: confirmation.games,
        }),
        effects: best.map(|best| subject.searched.names.iter().zip(&best.effects).collect()),
        settings: tuning.settings,
        lost_settings: tuning.lost_settings,
    };
    out.write_all(printable_json_line(&document)?.as_bytes())
}

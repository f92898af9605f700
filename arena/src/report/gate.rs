//! What `run --baseline` adds to a report: whether each solver passes.

use arena_analysis::{Gate, GateVerdict};
use serde::Serialize;

use super::numbers;
use super::parts::{Item, Section};
use super::summary::{Baseline, Report, Solver};

/// Times within this factor of each other are not told apart, since one program's own times vary as much.
const SAME_SPEED: f64 = 1.1;

#[derive(Serialize)]
pub(super) struct GateObject<'a> {
    baseline: &'a str,
    margin: f64,
    passed: bool,
    solvers: Vec<CandidateObject<'a>>,
}

#[derive(Serialize)]
struct CandidateObject<'a> {
    name: &'a str,
    verdict: GateVerdict,
    games: u64,
    difference: Option<f64>,
    games_to_pass: Option<u64>,
    games_to_fail: Option<u64>,
    time_ratio: Option<f64>,
    worst: Vec<ShortfallObject>,
}

#[derive(Serialize)]
struct ShortfallObject {
    game: u64,
    loss: f64,
    command: String,
}

/// A solver that is compared with the baseline.
struct Candidate<'a> {
    solver: &'a Solver,
    baseline: &'a Solver,
    gate: &'a Gate,
}

impl Candidate<'_> {
    /// The baseline itself needs no statistics, provided that it has played as the baseline did.
    fn is_the_baseline(&self) -> bool {
        self.solver.entry.plays_like(&self.baseline.entry) && self.gate.have_played_alike()
    }

    fn verdict(&self) -> GateVerdict {
        if self.is_the_baseline() { GateVerdict::Passed } else { self.gate.verdict() }
    }

    fn withdrawn(&self) -> Option<&Solver> {
        [self.solver, self.baseline].into_iter().find(|solver| solver.totals.is_withdrawn())
    }

    fn games_to_pass(&self) -> Option<u64> {
        self.gate.games_to_pass().filter(|_| !self.is_the_baseline() && self.withdrawn().is_none())
    }

    fn games_to_fail(&self) -> Option<u64> {
        self.gate.games_to_fail().filter(|_| self.withdrawn().is_none())
    }

    fn verdict_sentence(&self, baseline: &Baseline) -> String {
        let label = self.solver.label();
        let games = numbers::games(self.gate.games());
        let so_far = match self.gate.difference() {
            None => "no game was compared".into(),
            Some(_) if self.gate.have_played_alike() => format!("it played all {games} as the baseline did"),
            Some(lead) => {
                let places = numbers::places_to_show(lead, 2);
                let side = if lead < 0.0 { "below" } else { "above" };
                format!("its merit is {:.places$} {side} the baseline's over {games}", lead.abs())
            }
        };
        match self.verdict() {
            GateVerdict::Passed => format!("{label} passes: {so_far}."),
            GateVerdict::Worse => format!("{label} fails: {so_far}."),
            // It is told whichever verdict is nearer.
            GateVerdict::Undecided => match self.games_to_fail() {
                Some(needed) if self.games_to_pass().is_none_or(|to_pass| needed < to_pass) => {
                    let proof = forecast(needed, "would prove it", baseline);
                    format!("{label} fails: {so_far}. That is more than the margin, and {proof}.")
                }
                _ => format!("{label} fails for want of proof: {so_far}. {}", self.remedy(baseline)),
            },
        }
    }

    fn remedy(&self, baseline: &Baseline) -> String {
        if let Some(solver) = self.withdrawn() {
            return format!("{} was withdrawn for its faults.", solver.label());
        }
        let Some(needed) = self.games_to_pass() else {
            return "At this rate no number of games would pass it; give a wider --margin.".into();
        };
        let why = if self.gate.have_played_alike() {
            "to rule out a rare collapse"
        } else {
            "to tell whether it is within the margin"
        };
        let condition = if self.gate.trails_by_the_margin() { "if it is as good as the baseline, " } else { "" };
        format!("Those are too few {why}; {condition}{}.", forecast(needed, "would do", baseline))
    }

    /// `--profile` makes moves slower, so there is none if it timed the solver and not the baseline.
    fn time_ratio(&self, baseline: &Baseline) -> Option<f64> {
        self.gate.time_ratio().filter(|_| self.solver.call_times.is_none() || baseline.stored_games.is_none())
    }

    fn speed_sentence(&self, baseline: &Baseline) -> Option<String> {
        self.gate.time_ratio()?;
        let label = self.solver.label();
        let Some(ratio) = self.time_ratio(baseline) else {
            return Some(format!(
                "The speed of {label} is not compared with the saved baseline's, since --profile adds to its time."
            ));
        };
        let speed = match ratio {
            _ if ratio > SAME_SPEED => "slower",
            _ if ratio < 1.0 / SAME_SPEED => "faster",
            _ => "about as fast",
        };
        let places = numbers::places_to_show(ratio, 2);
        let caveat = if baseline.stored_games.is_some() { ", which was timed in another run" } else { "" };
        Some(format!("{label} is {speed}: a move takes {ratio:.places$} times as long as the baseline's{caveat}."))
    }
}

/// Like "about 200 games would do (--games 200)".
fn forecast(needed: u64, effect: &str, baseline: &Baseline) -> String {
    let lack = match baseline.stored_games.filter(|&stored| stored < needed) {
        Some(stored) => format!(", but the baseline's file has only {}", numbers::grouped(stored)),
        None => String::new(),
    };
    format!("about {} {effect} (--games {needed}){lack}", numbers::games(needed))
}

/// Whether there is a baseline, and some solver is not shown to be within the margin of it.
pub(crate) fn fails_gate(report: &Report) -> bool {
    candidates(report).any(|candidate| candidate.verdict() != GateVerdict::Passed)
}

pub(super) fn gate_object(report: &Report) -> Option<GateObject<'_>> {
    let baseline = report.baseline.as_ref()?;
    let solvers = candidates(report).map(|candidate| CandidateObject {
        name: &candidate.solver.entry.label,
        verdict: candidate.verdict(),
        games: candidate.gate.games(),
        difference: candidate.gate.difference(),
        games_to_pass: candidate.games_to_pass(),
        games_to_fail: candidate.games_to_fail(),
        time_ratio: candidate.time_ratio(baseline),
        worst: shortfalls(report, &candidate),
    });
    Some(GateObject {
        baseline: &report.solvers[baseline.solver].entry.label,
        margin: baseline.margin,
        passed: !fails_gate(report),
        solvers: solvers.collect(),
    })
}

pub(super) fn gate_section(report: &Report) -> Option<Section> {
    let baseline = report.baseline.as_ref()?;
    let mut items = Vec::new();
    for candidate in candidates(report) {
        items.push(Item::plain(candidate.verdict_sentence(baseline)));
        items.extend(candidate.speed_sentence(baseline).map(Item::plain));
        items.extend(shortfalls(report, &candidate).into_iter().map(|ShortfallObject { game, loss, command }| {
            let places = numbers::places_to_show(loss, 1);
            Item { command: Some(command), ..Item::plain(format!("It lost {loss:.places$} merit in game {game}.")) }
        }));
    }
    let outcome = if fails_gate(report) { "failed" } else { "passed" };
    let label = report.solvers[baseline.solver].label();
    let scope = if report.rules.suite().is_some() { " on these positions" } else { "" };
    let title = format!("Gate {outcome}{scope}: the baseline is {label}, and the margin {} merit", baseline.margin);
    Some(Section { title, table: None, items })
}

fn candidates(report: &Report) -> impl Iterator<Item = Candidate<'_>> {
    let baseline = report.baseline.as_ref().map(|baseline| &report.solvers[baseline.solver]);
    report
        .solvers
        .iter()
        .filter_map(move |solver| Some(Candidate { solver, baseline: baseline?, gate: solver.gate.as_ref()? }))
}

fn shortfalls(report: &Report, candidate: &Candidate) -> Vec<ShortfallObject> {
    // Without a results file the game is played again, which a baseline that is only a file cannot do.
    let can_show_both =
        !report.files.is_empty() || report.baseline.as_ref().is_some_and(|it| it.stored_games.is_none());
    let both = [candidate.solver, candidate.baseline];
    let shown = if can_show_both { &both[..] } else { &both[..1] };
    let shortfalls = candidate.gate.shortfalls().iter();
    shortfalls
        .map(|it| ShortfallObject { game: it.game, loss: it.loss, command: report.command_to_show(shown, it.game) })
        .collect()
}

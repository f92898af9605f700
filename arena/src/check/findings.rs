//! Judging each property of a sound solver from the trials.

use arena_game::{Fault, GameRecord, Outcome, Rules};
use arena_results::Limits;
use arena_results::text::printable;
use arena_runner::Entrant;

use super::trials::{Attempt, Request, SMALL_AREA, Trial, WatchedOpening};
use crate::command_line::CommandLine;
use crate::report::numbers::duration;

const NO_GAMES: &str = "no game was played";

pub(crate) struct Finding {
    pub property: &'static str,
    pub judgement: Judgement,
}

pub(crate) enum Judgement {
    /// The text is the evidence.
    Passed(String),
    Failed {
        reason: String,
        reproduce: CommandLine,
    },
    /// Another failure stands in the way, or there was no time.
    Skipped(&'static str),
}

pub(crate) fn judge(entrant: &Entrant, request: &Request, attempts: &[Attempt]) -> Vec<Finding> {
    let trials = attempts.iter().filter_map(|attempt| match attempt {
        Attempt::Played(trial) => Some(trial),
        Attempt::Refused { .. } | Attempt::NoTime(_) => None,
    });
    let judge = Judge { trials: trials.collect(), entrant, limits: request.limits };
    let if_played = |judgement| if judge.trials.is_empty() { Judgement::Skipped(NO_GAMES) } else { judgement };
    let repeatable = judge.repeatable();
    let if_repeatable = |judgement| match repeatable {
        Judgement::Passed(_) => judgement,
        _ => Judgement::Skipped("cannot be told until games repeat"),
    };
    let fresh_state = if_repeatable(judge.fresh_state());
    let marks = if_repeatable(judge.marks());
    let findings = [
        ("loads", Judgement::Passed(entrant.entry.identity.clone())),
        ("metadata", judge.metadata()),
        ("boards", judge.boards(attempts)),
        ("legal moves", if_played(judge.legal_moves())),
        ("no faults", if_played(judge.no_faults())),
        ("repeatable", repeatable),
        ("fresh state", fresh_state),
        ("marks", marks),
        ("time per move", judge.time_per_move()),
    ];
    findings.into_iter().map(|(property, judgement)| Finding { property, judgement }).collect()
}

struct Judge<'a> {
    trials: Vec<&'a Trial>,
    entrant: &'a Entrant,
    limits: Limits,
}

impl Judge<'_> {
    fn metadata(&self) -> Judgement {
        let info = &self.entrant.info;
        match metadata_flaws(self.entrant).join("; ") {
            none if none.is_empty() => Judgement::Passed(printable(&format!("{} {}", info.name, info.version)).into()),
            flaws => Judgement::Failed {
                reason: printable(&flaws).into(),
                reproduce: CommandLine::new("list").argument(&self.entrant.entry.argument),
            },
        }
    }

    fn boards(&self, attempts: &[Attempt]) -> Judgement {
        match attempts {
            [Attempt::Refused { rules, .. }, ..] if attempts.iter().all(Attempt::is_refused) => Judgement::Failed {
                reason: "it refuses every board; if it is made for another size, check it with --size".into(),
                reproduce: self.command("run", rules, &[("game", 0)]),
            },
            _ if self.trials.is_empty() => Judgement::Skipped(NO_GAMES),
            _ => {
                let tried = attempts.iter().filter(|attempt| !matches!(attempt, Attempt::NoTime(_))).count();
                Judgement::Passed(format!("plays {} of the {tried} tried", self.trials.len()))
            }
        }
    }

    /// A fatal move is the solver's mistake only if there was another.
    fn legal_moves(&self) -> Judgement {
        let blunder = |trial: &Trial, record: &GameRecord| {
            let fatal = record.fatal?;
            let mut position = record.replay(&trial.rules).into_game().position().clone();
            let legal = position.view().legal_moves().next()?;
            let collision = trial.rules.variant.reverse.advance(&mut position, fatal).1.err()?;
            let place = place(trial, record);
            let tick = record.moves.len();
            let mut reason = format!("{place}, tick {tick}: it went {fatal} when {legal} was legal, and {collision}");
            if trial.rules.board.area() <= SMALL_AREA {
                reason += &format!("\n{}", position.to_string().trim_end());
            }
            Some(Judgement::Failed { reason, reproduce: self.run_again(trial, record) })
        };
        let moves: u64 = self.trials.iter().map(|trial| trial.moves()).sum();
        self.first(blunder).unwrap_or(Judgement::Passed(format!("{moves} moves")))
    }

    fn no_faults(&self) -> Judgement {
        let games: usize = self.trials.iter().map(|trial| trial.games.len()).sum();
        self.fault(|fault| fault != Fault::Timeout).unwrap_or(Judgement::Passed(format!("{games} games")))
    }

    fn time_per_move(&self) -> Judgement {
        let slowest = self.trials.iter().max_by(|a, b| a.seconds_per_move().total_cmp(&b.seconds_per_move()));
        let Some(slowest) = slowest else { return Judgement::Skipped(NO_GAMES) };
        let mean = format!(
            "{} on average on {}, its slowest board",
            duration(slowest.seconds_per_move()),
            slowest.rules.board
        );
        self.fault(|fault| fault == Fault::Timeout).unwrap_or(Judgement::Passed(mean))
    }

    fn repeatable(&self) -> Judgement {
        let hint = if self.entrant.source.is_program() {
            "Take random numbers from the game's seed alone, and let no clock or address choose a move."
        } else {
            "Take random numbers from `Setup::rng` alone, and let no clock, address or `HashMap` order choose a move."
        };
        self.compare(|trial| &trial.again, "when it is played again", hint)
    }

    fn fresh_state(&self) -> Judgement {
        let hint = if self.entrant.source.is_program() {
            "Keep nothing that changes a move from one game to the next."
        } else {
            "Keep nothing that changes a move in a `static` or a `thread_local!`."
        };
        self.compare(|trial| &trial.alone, "when the games before it are left out", hint)
    }

    fn marks(&self) -> Judgement {
        let failure = |trial: &&Trial| {
            let what = match trial.watched.as_ref()? {
                WatchedOpening::Same => return None,
                WatchedOpening::DiffersAt(tick) => {
                    format!("it moves differently at tick {tick}; `mark` must change nothing")
                }
                WatchedOpening::Faulted(record) => describe(record),
            };
            let reason = format!("{}, watched: {what}", place(trial, &trial.games[0]));
            Some(Judgement::Failed { reason, reproduce: self.command("watch", &trial.rules, &[("game", 0)]) })
        };
        match self.trials.iter().filter(|trial| trial.watched.is_some()).count() {
            0 => Judgement::Skipped("no game was watched"),
            _ => self
                .trials
                .iter()
                .find_map(failure)
                .unwrap_or(Judgement::Passed("watching the opening of a game on each board changes no move".into())),
        }
    }

    /// Holds each game against its replay among `replays`.
    fn compare(&self, replays: impl Fn(&Trial) -> &[GameRecord], when: &str, hint: &str) -> Judgement {
        let mut compared = 0;
        for trial in &self.trials {
            for replay in replays(trial) {
                let original = &trial.games[replay.game as usize];
                if let Some(tick) = first_difference(original, replay) {
                    let reason = format!("{} differs from tick {tick} on {when}.\n{hint}", place(trial, original));
                    let games = [("games", trial.games.len() as u64)];
                    return Judgement::Failed { reason, reproduce: self.command("check", &trial.rules, &games) };
                }
                compared += 1;
            }
        }
        match compared {
            0 => Judgement::Skipped("no game was played a second time"),
            _ => Judgement::Passed(format!("{compared} games: each is the same {when}")),
        }
    }

    fn fault(&self, counts: impl Fn(Fault) -> bool) -> Option<Judgement> {
        self.first(|trial, record| match record.outcome {
            Outcome::Fault(fault) if counts(fault) => Some(Judgement::Failed {
                reason: format!("{}: {}", place(trial, record), describe(record)),
                reproduce: self.run_again(trial, record),
            }),
            _ => None,
        })
    }

    /// The first failure. A solver that is sound on its main board, or fails at once on all, may be made for one board.
    fn first(&self, failure: impl Fn(&Trial, &GameRecord) -> Option<Judgement>) -> Option<Judgement> {
        let on_board = |trial: &Trial| trial.records().find_map(|record| failure(trial, record));
        let mut boards = self.trials.iter().enumerate();
        let (place, mut first) = boards.find_map(|(place, trial)| Some((place, on_board(trial)?)))?;
        let fails_at_once = |trial: &&Trial| failure(trial, &trial.games[0]).is_some();
        if let Judgement::Failed { reason, .. } = &mut first
            && (place > 0 || self.trials.len() > 1 && self.trials.iter().all(fails_at_once))
        {
            *reason += "\nIf it is made for one board, check it on that alone with --size.";
        }
        Some(first)
    }

    /// The game on its own, unless it may take the games before it to go the same way.
    fn run_again(&self, trial: &Trial, record: &GameRecord) -> CommandLine {
        let game = record.game;
        let leaks =
            trial.alone.iter().any(|alone| first_difference(&trial.games[alone.game as usize], alone).is_some());
        let needs_history = game > 0 && !trial.alone.contains(record) && (leaks || record.outcome.is_over_limit());
        let games: &[_] = if needs_history { &[("games", game + 1), ("jobs", 1)] } else { &[("game", game)] };
        self.command("run", &trial.rules, games)
    }

    /// A command that plays the solver. `games` are the flags that choose its games.
    fn command(&self, subcommand: &str, rules: &Rules, games: &[(&str, u64)]) -> CommandLine {
        let command = CommandLine::new(subcommand).argument(&self.entrant.entry.argument).rules(rules);
        games.iter().fold(command, |command, (name, value)| command.flag(name, value)).unusual_limits(self.limits)
    }
}

fn place(trial: &Trial, record: &GameRecord) -> String {
    format!("game {} on {}", record.game, trial.rules.board)
}

fn describe(fault: &GameRecord) -> String {
    let cause = fault.outcome.cause().unwrap_or_default();
    format!("{cause} at tick {}: {}", fault.moves.len(), printable(fault.message.as_deref().unwrap_or("no message")))
}

/// The tick at which two plays of a game part, leaving aside where a limit happened to end one.
fn first_difference(a: &GameRecord, b: &GameRecord) -> Option<u64> {
    let shared = a.moves.iter().zip(b.moves.iter()).take_while(|(a, b)| a == b).count() as u64;
    let same_end = (a.moves.len(), a.outcome, a.fatal) == (b.moves.len(), b.outcome, b.fatal);
    let same = shared == a.moves.len().min(b.moves.len())
        && (same_end || a.outcome.is_over_limit() || b.outcome.is_over_limit());
    (!same).then_some(shared)
}

/// Everything that would keep users from reading the solver's name or setting its options.
fn metadata_flaws(Entrant { info, source, .. }: &Entrant) -> Vec<String> {
    let mut flaws = Vec::new();
    for (what, text, is_required) in [("name", &info.name, true), ("version", &info.version, !source.is_program())] {
        if is_required && text.trim().is_empty() {
            flaws.push(format!("the {what} is empty"));
        } else if printable(text) != *text {
            flaws.push(format!("the {what} `{text}` holds control characters"));
        }
    }
    for (index, option) in info.options.iter().enumerate() {
        let name = option.name.as_str();
        if name == "as" {
            flaws.push("nobody can set the option `as`, which is the label".into());
        } else if name.is_empty() || name.trim() != name || name.contains([',', '=']) {
            flaws.push(format!("nobody can set the option `{name}`: name it with a word, without `,` or `=`"));
        } else if info.options[..index].iter().any(|earlier| earlier.name == name) {
            flaws.push(format!("the option `{name}` is declared twice"));
        }
    }
    flaws
}

//! One worker on its own: to look at a plugin, or to play one game in lockstep.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use anyhow::{Result, bail};
use solver_api::{Direction, Mark, Tile};

use super::Limits;
use super::journal::Reader;
use super::process::{Loss, Message, Process};
use super::protocol::{Order, Reply, Setting};
use super::watchdog::PERIOD;
use crate::game::{GameRecord, Outcome, Rules};
use crate::plugin::{Breakage, Entrant, PluginInfo, Source, WireMark};
use crate::{interrupt, stderr};

struct Solo {
    process: Process,
    messages: Receiver<Message>,
    patrolled: Instant,
}

impl Solo {
    fn spawn(source: &Source, setting: Setting, limits: Limits) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let process = Process::spawn(source, setting, limits, move |message| drop(sender.send(message)))?;
        Ok(Self { process, messages, patrolled: Instant::now() })
    }

    /// The next message, unless the user interrupts.
    fn listen(&mut self) -> Option<Message> {
        while !interrupt::requested() {
            if self.patrolled.elapsed() >= PERIOD {
                self.patrolled = Instant::now();
                if let Some(loss) = self.process.patrol() {
                    return Some(Message::Lost(loss));
                }
            }
            if let Ok(message) = self.messages.recv_timeout(PERIOD) {
                return Some(message);
            }
        }
        None
    }

    /// Waits for the plugin to load. The error is why it did not.
    fn loaded(&mut self) -> Result<(PluginInfo, Option<String>)> {
        let loss = match self.listen() {
            Some(Message::Reply(Reply::Loaded { info, sandbox_gap })) => return Ok((info, sandbox_gap)),
            Some(Message::Reply(Reply::Unloadable(reason))) => bail!(reason),
            Some(Message::Reply(_)) => Loss::Garbled,
            Some(Message::Lost(loss)) => loss,
            None => bail!("interrupted"),
        };
        bail!("it {}", self.process.inquest(loss).1)
    }
}

impl Drop for Solo {
    fn drop(&mut self) {
        self.process.stop();
        stderr::flush();
    }
}

/// A plugin loaded in a worker that plays no game, so that the questions asked here leave no trace in a batch.
pub(crate) struct Probe {
    pub info: PluginInfo,
    /// What the sandbox cannot prevent on this system.
    pub sandbox_gap: Option<String>,
    worker: Solo,
}

impl Probe {
    pub fn start(source: &Source, options: &BTreeMap<String, String>, rules: Rules, limits: Limits) -> Result<Self> {
        let mut worker = Solo::spawn(source, Setting { rules, options: options.clone(), print_panics: false }, limits)?;
        let (info, sandbox_gap) = worker.loaded()?;
        Ok(Self { info, sandbox_gap, worker })
    }

    /// Why the solver will not play this board with these options. A fault is no refusal: the batch will record it.
    pub fn refusal(mut self) -> Option<String> {
        self.worker.process.send(&Order::Audition);
        match self.worker.listen()? {
            Message::Lost(Loss::Silent { breakage: Some(Breakage::Refused(reason)), .. }) => Some(reason),
            _ => None,
        }
    }
}

/// A solver's answer to a position.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub direction: Option<Direction>,
    pub marks: Vec<(Tile, Mark)>,
}

/// Plays the game that a batch would, while the plugin waits, untimed, for each call of `on_turn`.
/// Gives nothing if `on_turn` breaks off or the user interrupts.
pub(crate) fn watch(
    entrant: &Entrant,
    rules: Rules,
    game: u64,
    limits: Limits,
    mut on_turn: impl FnMut(Turn) -> ControlFlow<()>,
) -> Result<Option<GameRecord>> {
    let setting = Setting { rules, options: entrant.entry.options.clone(), print_panics: false };
    let mut worker = Solo::spawn(&entrant.source, setting, limits)?;
    worker.loaded()?;
    worker.process.send(&Order::Perform(game));
    let (mut reader, mut finished) = (Reader::new(rules), None);
    let loss = loop {
        match worker.listen() {
            Some(Message::Reply(Reply::Turn { direction, marks })) => {
                let marks = marks.into_iter().filter_map(WireMark::into_mark).collect();
                if on_turn(Turn { direction: direction.map(Direction::from_turns), marks }).is_break() {
                    return Ok(None);
                }
            }
            Some(Message::Reply(Reply::Full | Reply::Done)) => {
                let Ok(_) = reader.read(&worker.process.journal.take(), &mut (game..=game), |record| {
                    finished = Some(record.clone());
                    Ok::<_, Infallible>(())
                });
                if finished.is_some() {
                    return Ok(finished);
                }
            }
            Some(Message::Reply(_)) => break Loss::Garbled,
            Some(Message::Lost(loss)) => break loss,
            None => return Ok(None),
        }
        worker.process.send(&Order::Resume);
    };
    let (fault, message) = worker.process.inquest(loss);
    Ok(Some(reader.salvage(&worker.process.journal.take(), game, Outcome::Fault(fault), message)))
}

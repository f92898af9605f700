//! The supervisor's handle on one worker process.

use std::io::{BufReader, Read};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::journal::{Journal, Pulse};
use super::output::{self, Announcement};
use super::protocol::{self, Brief, Order, Reply, Setting};
use super::watchdog::{Sample, Watchdog};
use super::{Limits, WORKER_ARGUMENT};
use crate::game::Fault;
use crate::os::{self, Meter};
use crate::plugin::{Breakage, Source};

/// What is heard from a worker. Nothing follows `Lost`.
pub(super) enum Message {
    Reply(Reply),
    Lost(Loss),
}

/// Why a worker is no use any more.
pub(super) enum Loss {
    /// It stopped talking, perhaps after a panic and perhaps with an explanation.
    Silent {
        panic: Option<(String, Pulse)>,
        breakage: Option<Breakage>,
    },
    OverLimit {
        fault: Fault,
        what: String,
        at: Pulse,
    },
    Unloadable(String),
    Garbled,
}

impl Loss {
    /// Where the worker was when it ran out of time.
    pub fn pulse(&self) -> Option<Pulse> {
        if let Self::OverLimit { fault: Fault::Timeout, at, .. } = self { Some(*at) } else { None }
    }
}

/// A worker, which is killed when this is dropped or when the thread that spawned it ends.
pub(super) struct Process {
    pub journal: Journal,
    child: Child,
    status: Option<ExitStatus>,
    orders: ChildStdin,
    meter: Meter,
    watchdog: Watchdog,
    /// Speaks once the worker's output has ended.
    relay: Receiver<Option<Announcement>>,
}

impl Process {
    /// Starts a worker. `listener` hears its messages, on another thread.
    pub fn spawn(
        source: &Source,
        setting: Setting,
        limits: Limits,
        listener: impl Fn(Message) + Send + 'static,
    ) -> Result<Self> {
        let launch = || -> std::io::Result<Self> {
            let journal = Journal::new()?;
            let mut command = Command::new(os::own_executable()?);
            command.arg(WORKER_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            let mut child = os::name(&mut command).spawn()?;
            let streams = (child.stdin.take(), child.stdout.take(), child.stderr.take());
            let (Some(orders), Some(replies), Some(printed)) = streams else { unreachable!("all three are piped") };
            let (announce, relay) = mpsc::channel();
            let (meter, watchdog) = (Meter::new(child.id()), Watchdog::new(limits));
            let process = Self { journal, child, status: None, orders, meter, watchdog, relay };
            thread::Builder::new().spawn(move || listen(replies, listener))?;
            thread::Builder::new().spawn(move || announce.send(output::relay(printed)))?;
            Ok(process)
        };
        let process = launch().context("cannot start a worker process; if the system has run short, lower --jobs")?;
        let (plugin, journal) = (source.location(), process.journal.path());
        let _ = protocol::send(&process.orders, &Brief { plugin, journal, sandbox: limits.sandbox, setting });
        Ok(process)
    }

    /// An order to a dead worker is lost, and so is the worker: the listener hears of it.
    pub fn send(&mut self, order: &Order) {
        self.watchdog.reset();
        let _ = protocol::send(&self.orders, order);
    }

    pub fn patrol(&mut self) -> Option<Loss> {
        let (pulse, usage) = (self.journal.pulse(), self.meter.sample());
        if self.journal.pulse() != pulse {
            // The usage may belong to either call.
            self.watchdog.reset();
        }
        let (fault, what) = self.watchdog.judge(Sample { at: Instant::now(), pulse, usage })?;
        Some(Loss::OverLimit { fault, what, at: pulse })
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
    }

    /// Kills the worker and waits for it and its output.
    pub fn stop(&mut self) -> Option<Announcement> {
        self.kill();
        self.status = self.child.wait().ok();
        // Outside the sandbox, a process that the plugin started may keep the pipe open.
        self.relay.recv_timeout(Duration::from_millis(500)).ok().flatten()
    }

    /// Stops a lost worker, and says what its plugin did.
    pub fn inquest(&mut self, loss: Loss) -> (Fault, String) {
        let announcement = self.stop();
        let now = self.journal.pulse();
        let during = |what: &str| format!("{what} {}", now.stage);
        match loss {
            Loss::OverLimit { fault, what, .. } => (fault, during(&what)),
            Loss::Unloadable(reason) => (Fault::Crash, format!("did not load again: {reason}")),
            Loss::Garbled => (Fault::Crash, during("overwrote the arena's memory")),
            Loss::Silent { panic, breakage: Some(breakage) } => match breakage {
                Breakage::Panic => (Fault::Panic, panic.map_or(during("panicked"), |(text, _)| panicked(&text))),
                Breakage::Refused(reason) => (Fault::Panic, format!("refused to play: {reason}")),
                Breakage::BadMove(code) => (Fault::BadMove, format!("returned the invalid move {code}")),
            },
            Loss::Silent { panic, breakage: None } => {
                match (self.status.is_some_and(os::is_abort), announcement, panic) {
                    (true, Some(Announcement::StackOverflow), _) => (Fault::Crash, during("overflowed its stack")),
                    (true, Some(Announcement::AllocationFailed), _) => {
                        (Fault::Memory, during("failed to allocate memory"))
                    }
                    // A panic in an earlier call was caught.
                    (true, None, Some((text, at))) if at == now => (Fault::Panic, panicked(&text)),
                    _ => (Fault::Crash, during(&self.status.map_or("vanished".into(), os::describe_exit))),
                }
            }
        }
    }
}

fn panicked(place_and_text: &str) -> String {
    format!("panicked at {place_and_text}")
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.status.is_none() {
            self.stop();
        }
    }
}

fn listen(replies: impl Read, listener: impl Fn(Message)) {
    let (mut replies, mut panic) = (BufReader::new(replies), None);
    let breakage = loop {
        match protocol::receive(&mut replies) {
            Some(Reply::Panic { text, at }) => panic = Some((text, at)),
            Some(Reply::Broke(breakage)) => break Some(breakage),
            Some(reply) => {
                panic = None;
                listener(Message::Reply(reply));
            }
            None => break None,
        }
    };
    listener(Message::Lost(Loss::Silent { panic, breakage }));
}

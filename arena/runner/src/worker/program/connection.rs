//! The pipes to a running program.

use std::io::{self, BufRead, BufReader, Write};
use std::mem;
use std::process::{ChildStdin, ChildStdout, ExitStatus};
use std::thread::{self, JoinHandle};

use arena_game::Fault;

use super::answers::{Answer, why_no_answer};
use super::last_words::LastWords;
use crate::journal::{Heartbeat, Stage};
use crate::os;
use crate::protocol::{CallError, Reply};
use crate::worker::child::{Child, ExitWaiter};
use crate::worker::link::Link;

const LONGEST_LINE: usize = 16 << 20;
const NO_SOLVER: &str =
    "; a solver must greet the arena and then keep answering it, as one from `snake-arena new` does";

pub(super) struct Connection {
    link: &'static Link,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    sent: Vec<u8>,
    /// What has arrived of the next line.
    line: Vec<u8>,
    /// Taken once the program has ended.
    ending: Option<(ExitWaiter, JoinHandle<LastWords>)>,
}

impl Connection {
    pub fn new(Child { input, output, stderr, exit, .. }: Child, link: &'static Link) -> io::Result<Self> {
        let last_words = thread::Builder::new().spawn(|| stderr.map(LastWords::relay).unwrap_or_default())?;
        Ok(Self { link, input, output, sent: Vec::new(), line: Vec::new(), ending: Some((exit, last_words)) })
    }

    /// Sends the line that `write` makes. If the program has gone, the next [`receive`](Self::receive) says why.
    pub fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.sent.clear();
        write(&mut self.sent);
        let _ = self.input.write_all(&self.sent);
    }

    /// Waits for a line that `parse` takes for an answer, and passes on what the program prints meanwhile.
    pub fn receive(
        &mut self,
        mut parse: impl FnMut(&[u8]) -> Result<Option<Answer>, String>,
    ) -> Result<Answer, CallError> {
        let mut printed = Vec::new();
        loop {
            self.read_line(&printed)?;
            if let Some(answer) = parse(without_bom(&self.line)).map_err(bad_answer)? {
                self.line.clear();
                return Ok(answer);
            }
            if let Some(line) = self.pass_on_line() {
                printed = line;
            }
        }
    }

    /// Waits until the program has read all that it was sent, and fails if it has sent an answer by then.
    pub fn expect_no_answer(&mut self) -> Result<(), CallError> {
        loop {
            let has_read = os::await_reading(&self.input, self.output.get_ref());
            let mut arrived = self.output.buffer().len() + os::unread_bytes(self.output.get_ref());
            while arrived > 0 {
                let length = self.read_more()?;
                arrived = if length == 0 { 0 } else { arrived.saturating_sub(length) };
                if self.line.ends_with(b"\n") {
                    if !matches!(Answer::parse(&self.line), Ok(None)) {
                        return Err(bad_answer(
                            "sent more answers than it was asked for; answer each turn once, and never `end`".into(),
                        ));
                    }
                    self.pass_on_line();
                }
            }
            if has_read {
                return Ok(());
            }
        }
    }

    /// Takes the line and prints it, unless it is blank. A program sends such a one to end what it has printed in part.
    fn pass_on_line(&mut self) -> Option<Vec<u8>> {
        let line = Some(mem::take(&mut self.line)).filter(|line| !line.trim_ascii().is_empty())?;
        let _ = io::stderr().write_all(&line);
        Some(line)
    }

    /// Before any wait, the supervisor hears of the unfinished line or else of `printed`, since a timeout may follow.
    fn read_line(&mut self, printed: &[u8]) -> Result<(), CallError> {
        while !self.line.ends_with(b"\n") {
            let last = if self.line.is_empty() { printed } else { &self.line };
            if !last.is_empty() && self.output.buffer().is_empty() {
                self.link.reply(&Reply::NoAnswer { why: why_no_answer(last), at: Heartbeat::of(&self.link.journal) });
            }
            if self.read_more()? == 0 {
                return if self.line.is_empty() { Err(self.explain_exit()) } else { Ok(()) };
            }
        }
        Ok(())
    }

    /// Adds to the line, as far as its end, and returns how many bytes that were. It is 0 once the output has ended.
    fn read_more(&mut self) -> Result<usize, CallError> {
        let length = loop {
            match self.output.fill_buf().and_then(|mut arrived| arrived.read_until(b'\n', &mut self.line)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read.unwrap_or(0),
            }
        };
        self.output.consume(length);
        if self.line.len() > LONGEST_LINE {
            return Err(bad_answer(format!("wrote a line longer than {} MiB", LONGEST_LINE >> 20)));
        }
        Ok(length)
    }

    /// Closes the program's stdin, and passes on what it prints until it has ended.
    pub fn close(mut self) {
        self.pass_on_line();
        drop(self.input);
        let _ = io::copy(&mut self.output, &mut io::stderr());
        if let Some((exit, last_words)) = self.ending {
            exit.wait();
            let _ = last_words.join();
        }
    }

    #[cold]
    fn explain_exit(&mut self) -> CallError {
        let ended = self.ending.take().and_then(|(exit, last_words)| Some((exit.wait()?, last_words.join().ok()?)));
        let Some((status, last_words)) = ended else { return CallError::Child(Fault::Crash, "vanished".into()) };
        let is_loading = Heartbeat::of(&self.link.journal).stage == Stage::Loading;
        // The supervisor tries again if it sees a worker killed. A program that has seen a game must not earn that.
        if status.code().is_none() && os::is_kill(status) && is_loading {
            os::exit_like(status);
        }
        match last_words.exception().filter(|_| may_be_exception(status)) {
            Some(exception) if exception.contains("java.lang.OutOfMemoryError") => CallError::Child(
                Fault::Memory,
                format!("raised {exception}; its heap is made to fit --memory, unless -Xmx sets it"),
            ),
            Some(exception) => CallError::Child(Fault::Panic, format!("raised {exception}{}", remedy(&exception))),
            None => {
                let words = last_words.last_line().map(|line| format!(" after printing: {line}"));
                let remedy = if is_loading && status.success() { NO_SOLVER } else { "" };
                CallError::Child(Fault::Crash, os::describe_exit(status) + &words.unwrap_or_default() + remedy)
            }
        }
    }
}

/// C# and PowerShell begin their output with a byte order mark.
fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

pub(super) fn bad_answer(what: String) -> CallError {
    CallError::Child(Fault::BadMove, what)
}

/// After an uncaught exception, most languages exit with status 1. Go exits with 2 and Rust with 101, and C++ aborts.
fn may_be_exception(status: ExitStatus) -> bool {
    matches!(status.code(), Some(1 | 2 | 101)) || os::is_abort(status)
}

fn remedy(exception: &str) -> &'static str {
    let is_missing = exception.starts_with("ModuleNotFoundError") || exception.contains("Cannot find module");
    if is_missing && ["'sdk'", "/sdk/", "player.js'"].iter().any(|part| exception.contains(part)) {
        "; that is part of the folder which `snake-arena new` makes, so give the whole folder, not one file"
    } else if exception.starts_with("ModuleNotFoundError") {
        "; install that module for the Python that runs the solver, or name another Python in a solver.toml"
    } else if exception.contains("Cannot find module") || exception.contains("Cannot find package") {
        "; install that module beside the solver"
    } else {
        ""
    }
}

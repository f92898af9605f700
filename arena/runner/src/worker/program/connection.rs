//! The pipes to a running program.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, ExitStatus};
use std::thread::{self, JoinHandle};

use arena_game::Fault;

use super::answers::{Answer, why_no_answer};
use super::last_words::LastWords;
use crate::journal::Heartbeat;
use crate::os;
use crate::protocol::{CallError, Reply};
use crate::worker::child::{Child, ExitWaiter};
use crate::worker::link::Link;

const LONGEST_LINE: usize = 16 << 20;

pub(super) struct Connection {
    link: &'static Link,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// The line that is being sent or received.
    line: Vec<u8>,
    /// Taken once the program has ended.
    ending: Option<(ExitWaiter, JoinHandle<LastWords>)>,
}

impl Connection {
    pub fn new(Child { input, output, stderr, exit, .. }: Child, link: &'static Link) -> io::Result<Self> {
        let last_words = thread::Builder::new().spawn(|| stderr.map(LastWords::relay).unwrap_or_default())?;
        Ok(Self { link, input, output, line: Vec::new(), ending: Some((exit, last_words)) })
    }

    /// Sends the line that `write` makes. If the program has gone, the next [`receive`](Self::receive) says why.
    pub fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.line.clear();
        write(&mut self.line);
        let _ = self.input.write_all(&self.line);
    }

    /// Waits for a line that `parse` takes for an answer, and passes on what the program prints meanwhile.
    pub fn receive(
        &mut self,
        mut parse: impl FnMut(&[u8]) -> Result<Option<Answer>, String>,
    ) -> Result<Answer, CallError> {
        let mut printed = Vec::new();
        loop {
            self.read_line(&printed)?;
            match parse(&self.line).map_err(bad_answer)? {
                Some(answer) => return Ok(answer),
                // A program sends an empty line to end whatever it may have printed in part.
                None if self.line.trim_ascii().is_empty() => {}
                None => {
                    let _ = io::stderr().write_all(&self.line);
                    printed.clone_from(&self.line);
                }
            }
        }
    }

    /// Before any wait, the supervisor hears of the unfinished line or else of `printed`, since a timeout may follow.
    fn read_line(&mut self, printed: &[u8]) -> Result<(), CallError> {
        self.line.clear();
        while !self.line.ends_with(b"\n") {
            let last = if self.line.is_empty() { printed } else { &self.line };
            if !last.is_empty() && self.output.buffer().is_empty() {
                self.link.reply(&Reply::NoAnswer { why: why_no_answer(last), at: Heartbeat::of(&self.link.journal) });
            }
            match self.output.fill_buf().and_then(|mut arrived| arrived.read_until(b'\n', &mut self.line)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) if !self.line.is_empty() => break,
                Ok(0) | Err(_) => return Err(self.explain_exit()),
                Ok(length) => self.output.consume(length),
            }
            if self.line.len() > LONGEST_LINE {
                return Err(bad_answer(format!("wrote a line longer than {} MiB", LONGEST_LINE >> 20)));
            }
        }
        Ok(())
    }

    /// Closes the program's stdin, and passes on what it prints until it has ended.
    pub fn close(mut self) {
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
        // The supervisor knows what to make of a kill from outside, if it sees one.
        if status.code().is_none() && os::is_kill(status) {
            os::exit_like(status);
        }
        match last_words.exception().filter(|_| may_be_exception(status)) {
            Some(exception) => CallError::Child(Fault::Panic, format!("raised {exception}{}", remedy(&exception))),
            None => {
                let words = last_words.last_line().map(|line| format!(" after printing: {line}"));
                CallError::Child(Fault::Crash, os::describe_exit(status) + &words.unwrap_or_default())
            }
        }
    }
}

pub(super) fn bad_answer(what: String) -> CallError {
    CallError::Child(Fault::BadMove, what)
}

/// After an uncaught exception, most languages exit with status 1. Rust exits with 101, and C++ aborts.
fn may_be_exception(status: ExitStatus) -> bool {
    matches!(status.code(), Some(1 | 101)) || os::is_abort(status)
}

fn remedy(exception: &str) -> &'static str {
    if exception.starts_with("ModuleNotFoundError") {
        "; install that module for the Python that runs the solver, or name another Python in a solver.toml"
    } else if exception.contains("Cannot find module") || exception.contains("Cannot find package") {
        "; install that module beside the solver"
    } else {
        ""
    }
}

//! Messages and progress bars on stderr.
//!
//! Once a solver has printed, all lines go through a queue and a thread. The solver may have filled a pipe that nobody
//! reads, and that must not stop the arena.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use arena_results::text;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::interrupt;

static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { text: String::new(), has_writer: false, is_writing: false, is_held: false, is_stuck: false });
static CHANGED: Condvar = Condvar::new();

struct Queue {
    text: String,
    has_writer: bool,
    is_writing: bool,
    is_held: bool,
    /// A flush has given up on the write in progress.
    is_stuck: bool,
}

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A bar that makes way for lines, and clears itself when it is dropped. It shows only on a terminal.
pub(crate) fn progress_bar(games: u64) -> ProgressBar {
    // A bar for one game would say nothing, and would overwrite a debugger's prompt.
    if games < 2 || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let template = "{wide_bar} {human_pos}/{human_len} games, {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = SCREEN.add(ProgressBar::new(games).with_style(style));
    bar.enable_steady_tick(Duration::from_millis(100));
    bar.with_finish(ProgressFinish::AndClear)
}

pub(crate) fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}

/// Writes an error with all its causes.
pub(crate) fn error(error: anyhow::Error) {
    tell(format_args!("error: {error:#}"));
}

/// Writes a message of the arena's own, made printable, after any lines that are queued.
pub(crate) fn tell(message: impl Display) {
    let message = message.to_string();
    let line = text::printable_lines(&message);
    if queue().has_writer {
        queue_line(&line);
        flush();
    } else {
        write(&format!("{line}\n"));
    }
}

/// Queues a line without waiting.
pub(crate) fn queue_line(line: &str) {
    let mut queue = queue();
    queue.has_writer = queue.has_writer || thread::Builder::new().spawn(write_for_ever).is_ok();
    queue.text.extend([line, "\n"]);
    CHANGED.notify_all();
}

/// Waits until what is queued has been written, but gives up after some seconds.
pub(crate) fn flush() {
    let patience = Duration::from_millis(if interrupt::requested() { 200 } else { 5000 });
    let busy = |queue: &mut Queue| (queue.is_writing || !queue.text.is_empty()) && !queue.is_held && !queue.is_stuck;
    let (mut queue, wait) = CHANGED.wait_timeout_while(queue(), patience, busy).unwrap_or_else(PoisonError::into_inner);
    queue.is_stuck |= wait.timed_out();
}

/// Keeps plugins' output off the terminal until the guard is dropped.
pub(crate) fn hold_solver_output() -> impl Drop {
    struct Hold;

    impl Drop for Hold {
        fn drop(&mut self) {
            queue().is_held = false;
            CHANGED.notify_all();
            flush();
        }
    }

    queue().is_held = true;
    Hold
}

fn write_for_ever() {
    loop {
        let idle = |queue: &mut Queue| queue.text.is_empty() || queue.is_held;
        let mut ready = CHANGED.wait_while(queue(), idle).unwrap_or_else(PoisonError::into_inner);
        let text = std::mem::take(&mut ready.text);
        ready.is_writing = true;
        drop(ready);
        write(&text);
        let mut done = queue();
        (done.is_writing, done.is_stuck) = (false, false);
        CHANGED.notify_all();
    }
}

fn write(text: &str) {
    let write = || drop(io::stderr().write_all(text.as_bytes()));
    if SCREEN.is_hidden() { write() } else { SCREEN.suspend(write) }
}

//! Carries what plugins print to stderr, as plain text, and never makes them wait for it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::Duration;

use super::progress;
use crate::{interrupt, text};

/// For all plugins together; the rest is dropped.
const ALLOWANCE: usize = 4 << 20;
const LONGEST_LINE: u64 = 8192;

static RECEIVED: AtomicUsize = AtomicUsize::new(0);
static HELD: AtomicBool = AtomicBool::new(false);
static QUEUE: Mutex<Queue> = Mutex::new(Queue { text: String::new(), writing: false });
static CHANGED: Condvar = Condvar::new();

struct Queue {
    text: String,
    writing: bool,
}

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The two deaths that Rust's runtime announces on stderr, and that otherwise look like any abort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Announcement {
    StackOverflow,
    AllocationFailed,
}

/// Relays a worker's output to its end.
pub(super) fn relay(output: impl Read) -> Option<Announcement> {
    let (mut output, mut line, mut announcement) = (BufReader::new(output), Vec::new(), None);
    while (&mut output).take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        let text = String::from_utf8_lossy(&line);
        if text.ends_with("has overflowed its stack\n") {
            announcement = Some(Announcement::StackOverflow);
        } else if text.ends_with(" bytes failed\n") && text.contains("memory allocation of") {
            announcement = Some(Announcement::AllocationFailed);
        }
        let before = RECEIVED.fetch_add(line.len(), Ordering::Relaxed);
        if before + line.len() <= ALLOWANCE {
            post(&text::printable_lines(text.trim_end_matches(['\r', '\n'])));
        } else if before <= ALLOWANCE {
            post(&format!("warning: plugins have printed {} MiB; the rest is dropped", ALLOWANCE >> 20));
        }
        line.clear();
    }
    announcement
}

fn post(line: &str) {
    static WRITER: Once = Once::new();
    WRITER.call_once(|| drop(thread::spawn(write_for_ever)));
    queue().text.extend([line, "\n"]);
    CHANGED.notify_all();
}

fn write_for_ever() {
    loop {
        let idle = |queue: &mut Queue| queue.text.is_empty() || HELD.load(Ordering::Relaxed);
        let mut waiting = CHANGED.wait_while(queue(), idle).unwrap_or_else(PoisonError::into_inner);
        let text = std::mem::take(&mut waiting.text);
        waiting.writing = true;
        drop(waiting);
        let _ = progress::suspend(|| io::stderr().write_all(text.as_bytes()));
        queue().writing = false;
        CHANGED.notify_all();
    }
}

/// Gives stderr a fair time to take what is queued, so that it comes before the report.
pub(super) fn flush() {
    let patience = Duration::from_millis(if interrupt::requested() { 200 } else { 5000 });
    let busy = |queue: &mut Queue| (queue.writing || !queue.text.is_empty()) && !HELD.load(Ordering::Relaxed);
    drop(CHANGED.wait_timeout_while(queue(), patience, busy));
}

/// Keeps plugins' output off the terminal until the guard is dropped.
pub(crate) fn hold_plugin_output() -> impl Drop {
    struct Hold;

    impl Drop for Hold {
        fn drop(&mut self) {
            let waiting = queue();
            HELD.store(false, Ordering::Relaxed);
            drop(waiting);
            CHANGED.notify_all();
            flush();
        }
    }

    HELD.store(true, Ordering::Relaxed);
    Hold
}

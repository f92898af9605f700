//! Carries what plugins print to stderr, as plain text, and never makes them wait for it.

use std::io::{BufRead, BufReader, Read};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{stderr, text};

/// For all plugins together; the rest is dropped.
const ALLOWANCE: usize = 4 << 20;
const LONGEST_LINE: u64 = 8192;

static RECEIVED: AtomicUsize = AtomicUsize::new(0);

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
            stderr::post(&text::printable_lines(text.trim_end_matches(['\r', '\n'])));
        } else if before <= ALLOWANCE {
            stderr::post(&format!("warning: plugins have printed {} MiB; the rest is dropped", ALLOWANCE >> 20));
        }
        line.clear();
    }
    announcement
}

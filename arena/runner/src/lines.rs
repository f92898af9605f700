//! Reading what a solver prints, in bounded memory.

use std::io::{BufRead, BufReader, Read};

const LONGEST_LINE: u64 = 8192;

/// Calls `visit` with each line and its line break, until `output` ends or fails. A long line comes in pieces.
pub(crate) fn for_each_line(output: impl Read, mut visit: impl FnMut(&[u8])) {
    let mut output = BufReader::new(output);
    let mut line = Vec::new();
    while (&mut output).take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        visit(&line);
        line.clear();
    }
}

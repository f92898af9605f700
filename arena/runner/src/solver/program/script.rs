//! What runs a script.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::ProgramError;

/// Linux reads no more of a file to tell how to run it.
pub(crate) const LONGEST_FIRST_LINE: u64 = 256;

/// The words that come before a file of this name in the command that runs it.
pub(crate) fn interpreter_of(path: &Path) -> Option<&'static [&'static str]> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "py" => Some(&["python3"]),
        "js" | "mjs" | "cjs" => Some(&["node"]),
        "java" => Some(&["java"]),
        "jar" => Some(&["java", "-jar"]),
        _ => None,
    }
}

/// Refuses a script that the system would give to the wrong interpreter, whose complaints would not name the cause.
pub(super) fn check_first_line(executable: &Path) -> Result<(), ProgramError> {
    let mut start = Vec::new();
    // A binary can be run even if it cannot be read.
    let is_read = File::open(executable).and_then(|file| file.take(LONGEST_FIRST_LINE).read_to_end(&mut start)).is_ok();
    match flaw(&start).filter(|_| is_read && cfg!(unix)) {
        Some(flaw) => Err(ProgramError::BadScript { path: executable.into(), flaw }),
        None => Ok(()),
    }
}

fn flaw(start: &[u8]) -> Option<&'static str> {
    if start.starts_with(b"#!") {
        let line = start.split(|&byte| byte == b'\n').next()?;
        line.ends_with(b"\r").then_some("has Windows line endings (CRLF) in its `#!` line; save it with LF")
    } else if start.starts_with("\u{feff}#!".as_bytes()) {
        Some("has a byte order mark (BOM) before its `#!` line; save it without one")
    } else {
        let is_text = !start.contains(&0);
        is_text.then_some("has no `#!` line; start it with one like `#!/usr/bin/env python3`")
    }
}

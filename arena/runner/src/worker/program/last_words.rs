//! What a program printed on stderr before it ended, which often says why.

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use crate::protocol::for_each_line;
use crate::worker::seam::shortened;

const LINES_KEPT: usize = 200;

/// The last lines that were not blank, in order.
#[derive(Default)]
pub(super) struct LastWords(Vec<String>);

impl LastWords {
    /// Copies `stderr` to the worker's own until it ends.
    pub fn relay(stderr: impl Read) -> Self {
        let mut kept = VecDeque::new();
        for_each_line(stderr, |line| {
            let _ = io::stderr().write_all(line);
            if !line.trim_ascii().is_empty() {
                kept.push_back(shortened(line.trim_ascii_end()));
                kept.drain(..kept.len().saturating_sub(LINES_KEPT));
            }
        });
        Self(kept.into())
    }

    pub fn last_line(&self) -> Option<&str> {
        self.0.last().map(|line| line.trim())
    }

    /// The text of the last exception, in the forms that common languages print when nothing catches one.
    pub fn exception(&self) -> Option<String> {
        let lines = &self.0[..];
        let is_from_node = lines.last()?.starts_with("Node.js v");
        let text = (0..lines.len()).rev().find_map(|place| {
            let line = &lines[place];
            let after = &lines[place + 1..];
            if line.starts_with("Traceback (most recent call last)") {
                // Python indents the stack, and ends with the exception.
                Some(after[after.iter().position(|line| !line.starts_with(' '))?..].join(" "))
            } else if line.starts_with("thread '") && line.contains(" panicked at ") {
                after.first().cloned()
            } else if let Some(name) = line.strip_prefix("terminate called after throwing an instance of ") {
                let what = after.first().and_then(|line| line.trim().strip_prefix("what():")).unwrap_or_default();
                Some(format!("{}: {}", name.trim_matches('\''), what.trim()))
            } else if let Some(thread_and_text) = line.strip_prefix("Exception in thread \"") {
                thread_and_text.split_once("\" ").map(|(_, text)| text.into())
            } else if let Some(text) = line.strip_prefix("Unhandled exception. ").or(line.strip_prefix("panic: ")) {
                Some(text.into())
            } else if is_from_node && line.trim().bytes().all(|byte| byte == b'^') {
                // Node.js points at the `throw`, and then prints what was thrown, which can be any value.
                after.first().cloned()
            } else {
                // An exception that ended the program is followed only by its stack.
                let is_stack = |line: &String| line.starts_with([' ', '\t', '}']) || line.starts_with("Caused by");
                (names_an_exception(line) && (is_from_node || after.iter().all(is_stack))).then(|| line.clone())
            }
        })?;
        // A syntax error's own text does not say where it is.
        let is_syntax = ["SyntaxError", "IndentationError", "TabError"].iter().any(|name| text.starts_with(name));
        let place = lines.iter().rev().find_map(|line| file_and_line(line)).filter(|_| is_syntax);
        Some(
            shortened(text.as_bytes())
                + &place.map(|(file, line)| format!(", in {file} at line {line}")).unwrap_or_default(),
        )
    }
}

/// The file's name and the line in Python's `  File "/a/main.py", line 3`, or in Node.js's `/a/main.js:3`.
fn file_and_line(text: &str) -> Option<(&str, u32)> {
    let (path, line) = match text.trim_start().strip_prefix("File \"") {
        Some(rest) => rest.rsplit_once("\", line ")?,
        None => text.rsplit_once(':').filter(|(path, _)| path.ends_with("js"))?,
    };
    Some((path.rsplit(['/', '\\']).next()?, line.parse().ok()?))
}

/// Whether `line` starts like `TypeError: …` or `Error [CODE]: …`.
fn names_an_exception(line: &str) -> bool {
    line.split([':', ' ']).next().is_some_and(|word| word.ends_with("Error") || word.ends_with("Exception"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exception(stderr: &str) -> Option<String> {
        LastWords(stderr.lines().map(String::from).collect()).exception()
    }

    #[test]
    fn an_exception_is_found_in_each_languages_form() {
        for (stderr, expected) in [
            ("Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\nStuck: no\nway", "Stuck: no way"),
            (
                "  File \"a.py\", line 1\n    (\n    ^\nSyntaxError: never closed",
                "SyntaxError: never closed, in a.py at line 1",
            ),
            (
                "file:///b/a.js:7\n)\n^\nSyntaxError: bad\n    at f (node:esm:1:1)\nNode.js v20.0.0",
                "SyntaxError: bad, in a.js at line 7",
            ),
            ("a.js:1\nthrow e\n^\nTypeError: bad\n    at f (a.js:1:1)\nNode.js v20.0.0", "TypeError: bad"),
            ("Error: old\na.js:1\nthrow 'oops'\n^\noops\n(Use `node --trace-uncaught ...`)\nNode.js v20.0.0", "oops"),
            ("thread 'main' (7) panicked at a.rs:1:1:\nstuck\nnote: run with `RUST_BACKTRACE=1`", "stuck"),
            ("terminate called after throwing an instance of 'std::bad'\n  what():  stuck", "std::bad: stuck"),
            (
                "Exception in thread \"main\" java.lang.Error: stuck\n\tat Bot.main(Bot.java:1)",
                "java.lang.Error: stuck",
            ),
            ("Unhandled exception. System.Exception: stuck\n   at Program.Main()", "System.Exception: stuck"),
            ("panic: stuck\ngoroutine 1 [running]:\nmain.main()\n\t/bot/main.go:4 +0x25", "stuck"),
        ] {
            assert_eq!(exception(stderr).as_deref(), Some(expected));
        }
        assert_eq!(exception("thinking\nno Error here"), None);
        assert_eq!(exception("ValueError: harmless\nthe reason for leaving"), None);
    }
}

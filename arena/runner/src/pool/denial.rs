//! Telling whether the sandbox is what stopped a solver, and saying what to do about it.
//!
//! A program that does not load is started once more, as confined as before, and watched for what it is refused. Any
//! other failure may not come again, so there only the system's words for a refused call are a hint.

use std::collections::VecDeque;
use std::path::Path;

use arena_results::Limits;
use arena_results::text::printable_path;

use crate::os::{Denial, Trace};

/// How the system words a refused call and a refused file, in lower case.
const CALL_DENIED: [&str; 2] = ["operation not permitted", "eperm"];
const FILE_DENIED: [&str; 3] = ["permission denied", "permissiondenied", "eacces"];

/// How Rust's standard library says that WebAssembly lacks something.
const NOT_IN_WEBASSEMBLY: [&str; 2] = ["not supported on this platform", "not implemented on this platform"];

/// Runtimes try these places as they start, and do without them.
const OPTIONAL_PLACES: [&str; 4] = ["/proc", "/sys", "/etc", "/dev/tty"];
const OPTIONAL_NAMES: [&str; 4] = ["__pycache__", "openssl.cnf", "package.json", "telemetry"];

/// A program that opens more files than this after a refusal has got over it. Printing a traceback opens a few.
const MOST_LATER_FILES: u64 = 50;
const DENIALS_KEPT: usize = 1000;

pub(super) fn mentions_denial(text: &str) -> bool {
    mentions(text, &CALL_DENIED) || mentions(text, &FILE_DENIED)
}

fn mentions(text: &str, phrases: &[&str]) -> bool {
    let text = text.to_ascii_lowercase();
    let starts_a_word = |place: usize| !text[..place].ends_with(char::is_alphabetic);
    phrases.iter().any(|words| text.match_indices(words).any(|(place, _)| starts_a_word(place)))
}

/// Adds the remedy to `message`, if that or what the solver has printed suggests a refused call.
pub(super) fn add_hint(message: &mut String, has_printed_denial: bool, limits: Limits) {
    let was_denied = has_printed_denial || mentions_denial(message);
    if NOT_IN_WEBASSEMBLY.iter().any(|words| message.contains(words)) {
        *message += "; a portable plugin has no files, threads or clock, so build any weights in with `include_bytes!`";
    } else if limits.sealed && was_denied {
        *message += "; under --sealed a solver can read only itself, its solver.toml's folder and what --allow-read \
                     names, and only a program can write, in $TMPDIR";
    } else if limits.sandbox && was_denied {
        *message += "; the sandbox may have refused a call, and --no-sandbox would allow it";
    }
}

/// What a traced program was refused.
#[derive(Default)]
pub(super) struct Denials {
    files_opened: u64,
    /// The latest, each with the number of files that had been opened by then.
    latest: VecDeque<(Denial, u64)>,
}

impl Denials {
    pub fn add(&mut self, trace: Trace) {
        match trace {
            Trace::OpenedFile => self.files_opened += 1,
            Trace::Denied(denial) => self.latest.push_back((denial, self.files_opened)),
        }
        self.latest.drain(..self.latest.len().saturating_sub(DENIALS_KEPT));
    }

    /// What to do about the last denial that could explain why the program did not load, which it said in `reason`.
    pub fn remedy(&self, reason: &str, limits: Limits) -> Option<String> {
        let (denial, _) = self.latest.iter().rfind(|(denial, files_opened)| {
            let is_recent = self.files_opened - files_opened <= MOST_LATER_FILES;
            match denial {
                Denial::Read(path) | Denial::Write(path) => {
                    is_recent && !is_routine(path.as_ref()) || is_named(path.as_ref(), reason)
                }
                Denial::Network { is_jvm: true } => reason.contains("java.net."),
                // Every runtime tries some calls that it can do without.
                Denial::Call(_) => is_recent && mentions(reason, &CALL_DENIED),
                Denial::Network { .. } | Denial::Attributes | Denial::Unknown => is_recent,
            }
        })?;
        Some(explain(denial, limits))
    }
}

fn explain(denial: &Denial, limits: Limits) -> String {
    let way_out = if limits.sealed { "no sealed solver may do that" } else { "--no-sandbox would allow that" };
    let (deed, remedy) = match denial {
        Denial::Read(path) => {
            let sealed = "a sealed solver needs that in its solver.toml's folder, or named by --allow-read";
            (format!("reading {}", printable_path(path.as_ref())), if limits.sealed { sealed } else { way_out })
        }
        Denial::Write(path) => (
            format!("writing {}", printable_path(path.as_ref())),
            "it can write in $TMPDIR, and elsewhere only under --no-sandbox",
        ),
        Denial::Network { .. } => ("using the network".into(), way_out),
        Denial::Attributes => ("changing a file's mode or times".into(), way_out),
        Denial::Call(number) => (format!("making system call {number}"), way_out),
        Denial::Unknown => return "this system does not show whether the sandbox is the cause".into(),
    };
    format!("the sandbox kept it from {deed}: {remedy}")
}

/// Whether sound programs are refused this too. Python, for one, lists each folder in which a module might be.
fn is_routine(path: &Path) -> bool {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    real.is_dir()
        || OPTIONAL_PLACES.iter().any(|place| path.starts_with(place) || real.starts_with(place))
        || path.iter().any(|name| OPTIONAL_NAMES.iter().any(|optional| name == *optional))
}

/// Whether `reason` spells out `path`, or quotes its name or a module that lies in it.
fn is_named(path: &Path, reason: &str) -> bool {
    let is_spelt = |word: &str| Path::new(word) == path;
    let is_module = |name: &str| {
        mentions(reason, &["module"]) && (path.join(name).is_dir() || path.join(format!("{name}.py")).is_file())
    };
    let quoted = reason.split(['\'', '"']).skip(1).step_by(2);
    reason.split([' ', ':', '\'', '"']).any(is_spelt)
        || quoted
            .filter(|name| !name.is_empty())
            .any(|name| path.ends_with(name) || !name.contains('/') && is_module(name))
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;

    fn remedy(denial: Denial, later_files: usize, reason: &str) -> Option<String> {
        let mut denials = Denials::default();
        iter::once(Trace::Denied(denial))
            .chain(iter::repeat_n(Trace::OpenedFile, later_files))
            .for_each(|it| denials.add(it));
        denials.remedy(reason, Limits { sealed: true, ..Limits::default() })
    }

    #[test]
    fn a_refusal_is_known_in_any_case_but_not_inside_a_word() {
        for text in ["open x: permission denied", "Error: EACCES", "(Operation not permitted)"] {
            assert!(mentions_denial(text), "{text}");
        }
        assert!(!mentions_denial("no method filePermissions"));
    }

    #[test]
    fn a_folder_that_could_not_be_listed_explains_only_a_module_that_is_in_it() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("helper.py"), "").unwrap();
        let remedy = |reason| remedy(Denial::Read(folder.path().into()), 0, reason);
        assert!(remedy("No module named 'helper'").unwrap().contains("--allow-read"));
        assert_eq!(remedy("No module named 'nmupy'"), None);
        assert_eq!(remedy("KeyError: 'helper'"), None);
    }

    #[test]
    fn a_refusal_that_a_program_got_over_explains_nothing_unless_the_program_names_it() {
        let settings = || Denial::Read("/home/me/settings".into());
        assert!(remedy(settings(), 3, "it exited").is_some());
        assert_eq!(remedy(settings(), 300, "it exited"), None);
        assert!(remedy(settings(), 300, "cannot open /home/me/settings").is_some());
        assert_eq!(remedy(Denial::Call(73), 0, "it exited"), None);
        assert_eq!(remedy(Denial::Network { is_jvm: true }, 0, "it raised java.lang.Error"), None);
        assert!(remedy(Denial::Network { is_jvm: true }, 0, "it raised java.net.SocketException").is_some());
    }
}

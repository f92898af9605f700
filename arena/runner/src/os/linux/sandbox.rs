//! Landlock keeps a plugin from changing files; seccomp keeps it from everything else that reaches outside its process.

use std::fs::{self, File};
use std::os::fd::AsRawFd;

use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus};
use rustix::process::{Resource, Rlimit, setrlimit};

use super::syscalls;

/// Confines this thread, and the threads that it starts, for good. Does all it can; the error says what is missing.
pub(crate) fn confine() -> Result<(), String> {
    // A core dump is a file written at the plugin's wish.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    disarm_inherited_files();
    let files = match forbid_writing() {
        Ok(RulesetStatus::FullyEnforced) => None,
        Ok(RulesetStatus::PartiallyEnforced) => Some("this kernel's Landlock lets plugins truncate files".into()),
        Ok(RulesetStatus::NotEnforced) => Some("this kernel has no Landlock, so plugins can write files".into()),
        Err(error) => Some(format!("Landlock failed ({error}), so plugins can write files")),
    };
    let calls = syscalls::restrict()
        .err()
        .map(|error| format!("seccomp failed ({error}), so plugins can open sockets and start programs"));
    let gaps: Vec<String> = files.into_iter().chain(calls).collect();
    if gaps.is_empty() { Ok(()) } else { Err(gaps.join("; ")) }
}

/// Landlock judges a file when it is opened, so one that the user's shell left open would stay writable.
fn disarm_inherited_files() {
    let Ok(nothing) = File::open("/dev/null") else { return };
    let entries = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    for descriptor in entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|&number| number > 2)
    {
        // SAFETY: the arena opens everything close-on-exec, so nothing in this process owns a descriptor without that
        // flag. Such a one stays open, on another file.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == 0 {
                libc::dup2(nothing.as_raw_fd(), descriptor);
            }
        }
    }
}

fn forbid_writing() -> Result<RulesetStatus, RulesetError> {
    let ruleset = Ruleset::default().handle_access(AccessFs::from_write(ABI::V3))?.create()?;
    let sink = landlock::path_beneath_rules(["/dev/null"], AccessFs::WriteFile);
    Ok(ruleset.add_rules(sink)?.restrict_self()?.ruleset)
}

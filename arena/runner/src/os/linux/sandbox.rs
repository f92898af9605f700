//! Landlock decides which files a solver may open; seccomp keeps it from everything else that reaches outside it.

use std::fs::{self, File};
use std::os::fd::AsRawFd;

use landlock::{
    ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, setrlimit};

use super::syscalls::{self, Processes};
use crate::os::policy::Policy;

/// Confines this thread, and all that it starts, for good. Does all it can; the error says what is missing.
pub(crate) fn confine(policy: &Policy) -> Result<(), String> {
    // A core dump is a file written at the solver's wish.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    disarm_inherited_files();
    let files = match restrict_files(policy) {
        Ok(RulesetStatus::FullyEnforced) => None,
        Ok(RulesetStatus::PartiallyEnforced) => Some("this kernel's Landlock lets solvers truncate files".into()),
        Ok(RulesetStatus::NotEnforced) => Some("this kernel has no Landlock, so solvers can write files".into()),
        Err(error) => Some(format!("Landlock failed ({error}), so solvers can write files")),
    };
    let processes = match policy.may_start_programs {
        false => Processes::OnlyItself,
        true if keep_signals_inside().is_ok_and(|status| status == RulesetStatus::FullyEnforced) => {
            Processes::StartAndSignal
        }
        true => Processes::Start,
    };
    let calls = syscalls::restrict(processes)
        .err()
        .map(|error| format!("seccomp failed ({error}), so solvers can open sockets and signal other processes"));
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

/// This also keeps the solver from the memory and the descriptors of every process that it did not start.
fn restrict_files(policy: &Policy) -> Result<RulesetStatus, RulesetError> {
    let reading = AccessFs::ReadFile | AccessFs::ReadDir;
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_write(ABI::V3))?;
    if policy.readable.is_some() {
        ruleset = ruleset.handle_access(reading)?;
    }
    let mut rules = ruleset.create()?.add_rules(path_beneath_rules(["/dev/null"], AccessFs::WriteFile))?;
    for path in policy.readable.iter().flatten() {
        rules = rules.add_rules(path_beneath_rules([path], reading))?;
    }
    Ok(rules.restrict_self()?.ruleset)
}

/// Lets signals reach only this process and those that it starts. It needs Linux 6.12.
fn keep_signals_inside() -> Result<RulesetStatus, RulesetError> {
    Ok(Ruleset::default().scope(Scope::Signal)?.create()?.restrict_self()?.ruleset)
}

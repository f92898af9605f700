//! Landlock decides which files a solver may open; seccomp keeps it from everything else that reaches outside it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::mem;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use landlock::{
    ABI, AccessFs, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
    path_beneath_rules,
};

use super::syscalls::{self, Processes};
use crate::os::policy::{Confinement, Policy};
use crate::os::process::forbid_core_dumps;
use crate::os::scratch::Scratch;

/// Confines this thread, and all that it starts, for good. Does all it can; the error says what is missing.
pub(crate) fn confine(policy: &Policy) -> Result<(), String> {
    if policy.confinement == Confinement::Unconfined {
        return Ok(());
    }
    // A core dump is a file written at the solver's wish.
    forbid_core_dumps();
    disarm_inherited_files();
    let files = match restrict_files(policy) {
        Ok(RulesetStatus::FullyEnforced) => None,
        Ok(RulesetStatus::PartiallyEnforced) => Some("this kernel's Landlock lets solvers truncate files".into()),
        Ok(RulesetStatus::NotEnforced) => Some("this kernel has no Landlock, so solvers can write files".into()),
        Err(error) => Some(format!("Landlock failed ({error}), so solvers can write files")),
    };
    let processes = match policy.may_start_programs {
        false => Processes::OnlyItself,
        true if keep_signals_inside(policy).is_ok_and(|status| status == RulesetStatus::FullyEnforced) => {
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

/// Keeps `paths` open until this process ends. On 9p, as under WSL2's `/mnt/c`, Landlock forgets a rule once nothing
/// holds its path (landlock-lsm/linux#45).
pub(crate) fn hold_open(paths: &[OsString]) {
    paths.iter().flat_map(PathFd::new).for_each(mem::forget);
}

/// This also keeps the solver from the memory and the descriptors of every process that it did not start.
fn restrict_files(policy: &Policy) -> Result<RulesetStatus, RulesetError> {
    let (reading, readable) = match &policy.confinement {
        Confinement::Sealed { readable } => {
            (AccessFs::ReadFile | AccessFs::ReadDir, readable.iter().map(Into::into).collect())
        }
        _ if policy.may_open_files => (AccessFs::ReadFile.into(), all_but_scratch_folders()),
        _ => Default::default(),
    };
    let writing = AccessFs::from_write(ABI::V3);
    let in_scratch = (reading | writing) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let rules = Ruleset::default()
        .handle_access(reading | writing)?
        .create()?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(&policy.scratch, in_scratch))?
        .add_rules(path_beneath_rules(readable, reading))?;
    Ok(rules.restrict_self()?.ruleset)
}

/// Landlock can only allow. So this is all that lies beside the scratch folders, and beside each folder above them.
fn all_but_scratch_folders() -> Vec<PathBuf> {
    let parent = Scratch::parent();
    let Ok(listings) = parent.ancestors().map(fs::read_dir).collect::<Result<Vec<_>, _>>() else {
        return vec!["/".into()];
    };
    let entries = listings.into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| !parent.starts_with(path) && !Scratch::is_at(path) && !path.is_symlink()).collect()
}

/// Lets signals reach only this process and those that it starts. It needs Linux 6.12.
fn keep_signals_inside(policy: &Policy) -> Result<RulesetStatus, RulesetError> {
    // Every layer of Landlock forbids moving a file to another folder, unless it says otherwise.
    let rules = Ruleset::default().scope(Scope::Signal)?.handle_access(AccessFs::Refer)?.create()?;
    Ok(rules.add_rules(path_beneath_rules(&policy.scratch, AccessFs::Refer))?.restrict_self()?.ruleset)
}

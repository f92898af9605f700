//! Landlock keeps a plugin from changing files; seccomp keeps it from everything else that reaches outside its process.

use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus};
use rustix::process::{Resource, Rlimit, setrlimit};

use super::syscalls;

/// Confines this thread, and the threads that it starts, for good. Does all it can; the error says what is missing.
pub(crate) fn confine() -> Result<(), String> {
    // A core dump is a file written at the plugin's wish.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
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

fn forbid_writing() -> Result<RulesetStatus, RulesetError> {
    let ruleset = Ruleset::default().handle_access(AccessFs::from_write(ABI::V3))?.create()?;
    let sink = landlock::path_beneath_rules(["/dev/null"], AccessFs::WriteFile);
    Ok(ruleset.add_rules(sink)?.restrict_self()?.ruleset)
}

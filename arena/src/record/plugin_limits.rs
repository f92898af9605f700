//! The limits that a solver played under, which it takes to reproduce a fault.

use crate::batch::Limits;

pub(super) const NO_LIMITS: Limits = Limits { move_timeout: None, memory: u64::MAX, sandbox: false };

pub(super) fn strictest(a: Limits, b: Limits) -> Limits {
    Limits {
        move_timeout: a.move_timeout.into_iter().chain(b.move_timeout).min(),
        memory: a.memory.min(b.memory),
        sandbox: a.sandbox || b.sandbox,
    }
}

/// The flags that give these limits, where they are not the defaults.
pub(crate) fn unusual_flags(limits: Limits) -> String {
    const MIB: u64 = 1 << 20;
    let usual = Limits::default();
    let mut flags = Vec::new();
    if limits.move_timeout != usual.move_timeout {
        let time = limits.move_timeout.map_or("off".into(), |time| format!("{}ms", time.as_nanos() as f64 / 1e6));
        flags.push(format!("--move-timeout {time}"));
    }
    match limits.memory {
        bytes if bytes == usual.memory => {}
        bytes if bytes % MIB == 0 => flags.push(format!("--memory {}MiB", bytes / MIB)),
        bytes => flags.push(format!("--memory {}MB", bytes as f64 / 1e6)),
    }
    if !limits.sandbox {
        flags.push("--no-sandbox".into());
    }
    flags.join(" ")
}

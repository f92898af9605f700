//! The system calls that a confined worker may make. Any other fails with `EPERM`.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BpfProgram, Error, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_membarrier,
    // Files: Landlock decides which may be opened for writing.
    SYS_openat, SYS_close, SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_lseek, SYS_write, SYS_writev,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_dup, SYS_dup3,
    // Threads, and the ways they wait for each other.
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_pipe2, SYS_eventfd2, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    // Its own signals, and its end.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_sigaltstack, SYS_restart_syscall,
    SYS_exit, SYS_exit_group,
    // Time, and facts about itself and the machine.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getrandom, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getcpu,
    SYS_getrusage, SYS_sysinfo, SYS_uname,
    // The second filter refuses it in its own way.
    SYS_clone3,
];

/// Older forms of the calls above.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALSO_ALLOWED: &[c_long] = &[
    SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_wait,
    SYS_pause, SYS_time,
];
#[cfg(not(target_arch = "x86_64"))]
const ALSO_ALLOWED: &[c_long] = &[];

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

pub(super) fn restrict() -> Result<(), Error> {
    // A filter cannot read the flags of `clone3`. Told that it does not exist, libc starts threads with `clone`.
    install([(SYS_clone3, Vec::new())].into(), SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow)?;

    let (itself, thread) = (u64::from(std::process::id()), CLONE_THREAD as u64);
    let descriptor_commands = [F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC];
    let mut rules: Rules = ALLOWED.iter().chain(ALSO_ALLOWED).map(|&call| (call, Vec::new())).collect();
    rules.extend([
        (SYS_clone, vec![rule(0, SeccompCmpOp::MaskedEq(thread), thread)?]),
        (SYS_kill, argument_in(0, [itself])?),
        (SYS_tgkill, argument_in(0, [itself])?),
        (SYS_prlimit64, argument_in(0, [0])?),
        (SYS_prctl, argument_in(0, [PR_SET_NAME, PR_GET_NAME].map(|option| option as u64))?),
        (SYS_fcntl, argument_in(1, descriptor_commands.map(|command| command as u64))?),
        (SYS_ioctl, argument_in(1, [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO].map(|request| request as _))?),
    ]);
    install(rules, SeccompAction::Allow, SeccompAction::Errno(EPERM as u32))
}

fn argument_in<const N: usize>(argument: u8, values: [u64; N]) -> Result<Vec<SeccompRule>, Error> {
    values.into_iter().map(|value| rule(argument, SeccompCmpOp::Eq, value)).collect()
}

fn rule(argument: u8, comparison: SeccompCmpOp, value: u64) -> Result<SeccompRule, Error> {
    Ok(SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?])?)
}

fn install(rules: Rules, matched: SeccompAction, otherwise: SeccompAction) -> Result<(), Error> {
    let filter = SeccompFilter::new(rules, otherwise, matched, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

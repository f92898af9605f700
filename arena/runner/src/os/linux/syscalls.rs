//! The system calls that a confined solver may make. Any other fails with `EPERM`.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BpfProgram, Error, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_membarrier, SYS_msync,
    SYS_mbind, SYS_get_mempolicy, SYS_set_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Files: Landlock decides which may be opened, and how. A write lock needs a file that is open for writing.
    SYS_openat, SYS_close, SYS_close_range, SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_lseek,
    SYS_write, SYS_writev, SYS_readahead, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat,
    SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask, SYS_dup, SYS_dup3,
    // Threads, and the ways they wait for each other.
    SYS_futex, SYS_futex_waitv, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_pipe2,
    SYS_eventfd2, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    // The only sockets that it can have are connected pairs, which event loops use as pipes.
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockopt, SYS_setsockopt, SYS_getsockname,
    // Its own signals, and its end.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending, SYS_rt_sigtimedwait,
    SYS_signalfd4, SYS_sigaltstack, SYS_restart_syscall, SYS_exit, SYS_exit_group,
    // Clocks and timers.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete,
    // Facts about itself and the machine.
    SYS_getrandom, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getcpu, SYS_getrusage, SYS_getpriority,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_sysinfo, SYS_uname,
    // The other filters answer these in their own ways.
    SYS_sched_setaffinity, SYS_clone3,
];

/// Older forms of the calls above, and calls that `libc` names only for this processor.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALSO_ALLOWED: &[c_long] = &[
    SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_wait,
    SYS_epoll_create, SYS_pause, SYS_time, SYS_alarm, SYS_getpgrp, SYS_getrlimit, SYS_arch_prctl, SYS_fadvise64,
];
#[cfg(not(target_arch = "x86_64"))]
const ALSO_ALLOWED: &[c_long] = &[];

/// What a program needs besides. It cannot call `setsid` or `setpgid`, so one signal to its group ends all of it.
#[rustfmt::skip]
const FOR_PROGRAMS: &[c_long] = &[
    SYS_execve, SYS_wait4, SYS_waitid,
    // Landlock keeps these to its scratch folder. It has no say in a file's mode, owner or times, so those stay refused.
    SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
    SYS_pwrite64, SYS_pwritev, SYS_pwritev2, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_copy_file_range,
];
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALSO_FOR_PROGRAMS: &[c_long] = &[
    SYS_fork, SYS_vfork, SYS_creat, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink,
    SYS_sendfile,
];
/// `renameat` and `sendfile`, which `libc` does not name here.
#[cfg(target_arch = "aarch64")]
const ALSO_FOR_PROGRAMS: &[c_long] = &[38, 71];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ALSO_FOR_PROGRAMS: &[c_long] = &[];

const NEW_NAMESPACES: c_int =
    CLONE_NEWCGROUP | CLONE_NEWIPC | CLONE_NEWNET | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWUSER | CLONE_NEWUTS;

/// What a solver may do with processes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Processes {
    OnlyItself,
    Start,
    /// Something else must keep its signals from the processes that it did not start.
    StartAndSignal,
}

type Filters = BTreeMap<i64, Vec<SeccompRule>>;

pub(super) fn restrict(processes: Processes) -> Result<(), Error> {
    // A filter cannot read the flags of `clone3`. Told that it does not exist, libc uses `clone`.
    install(always(&[SYS_clone3]).collect(), SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow)?;
    // OpenMP pins its threads by their ids, and gives up if it cannot. A filter cannot tell those ids from other
    // processes', so such a call succeeds and does nothing.
    let pin_by_id = [(SYS_sched_setaffinity, vec![rule(0, SeccompCmpOp::Ne, 0)?])];
    install(pin_by_id.into(), SeccompAction::Errno(0), SeccompAction::Allow)?;

    let mut rules: Filters = always(ALLOWED).chain(always(ALSO_ALLOWED)).chain(allowed_in_part()?).collect();
    if processes != Processes::OnlyItself {
        rules.extend(always(FOR_PROGRAMS).chain(always(ALSO_FOR_PROGRAMS)));
        rules.insert(SYS_clone, vec![masked(0, NEW_NAMESPACES, 0)?]);
    }
    if processes == Processes::StartAndSignal {
        rules.extend(always(&[SYS_kill, SYS_tkill, SYS_tgkill]));
    }
    install(rules, SeccompAction::Allow, SeccompAction::Errno(EPERM as u32))
}

/// The calls that are harmless with some arguments.
fn allowed_in_part() -> Result<Filters, Error> {
    let itself = u64::from(std::process::id());
    #[rustfmt::skip]
    let descriptor_commands = [
        F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC, F_GETPIPE_SZ,
        F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW,
    ];
    let requests = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let socket_kind = !(SOCK_CLOEXEC | SOCK_NONBLOCK);
    Ok(Filters::from([
        (SYS_clone, vec![masked(0, CLONE_THREAD, CLONE_THREAD)?]),
        (SYS_kill, argument_in(0, [itself])?),
        (SYS_tgkill, argument_in(0, [itself])?),
        (SYS_prlimit64, argument_in(0, [0])?),
        (SYS_prctl, argument_in(0, [PR_SET_NAME, PR_GET_NAME, PR_SET_VMA].map(|option| option as u64))?),
        (SYS_fcntl, argument_in(1, descriptor_commands.map(|command| command as u64))?),
        (SYS_ioctl, argument_in(1, requests.map(|request| request as _))?),
        (SYS_flock, vec![masked(1, LOCK_EX, 0)?]),
        // A pair of datagram sockets could send to any address.
        (SYS_socketpair, vec![masked(1, socket_kind, SOCK_STREAM)?, masked(1, socket_kind, SOCK_SEQPACKET)?]),
    ]))
}

fn always(calls: &[c_long]) -> impl Iterator<Item = (i64, Vec<SeccompRule>)> {
    calls.iter().map(|&call| (call, Vec::new()))
}

/// Matches if the bits of the argument that are in `mask` are `value`.
fn masked(argument: u8, mask: c_int, value: c_int) -> Result<SeccompRule, Error> {
    rule(argument, SeccompCmpOp::MaskedEq(mask.cast_unsigned().into()), value.cast_unsigned().into())
}

fn argument_in<const N: usize>(argument: u8, values: [u64; N]) -> Result<Vec<SeccompRule>, Error> {
    values.into_iter().map(|value| rule(argument, SeccompCmpOp::Eq, value)).collect()
}

fn rule(argument: u8, comparison: SeccompCmpOp, value: u64) -> Result<SeccompRule, Error> {
    Ok(SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?])?)
}

fn install(rules: Filters, matched: SeccompAction, otherwise: SeccompAction) -> Result<(), Error> {
    let filter = SeccompFilter::new(rules, otherwise, matched, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

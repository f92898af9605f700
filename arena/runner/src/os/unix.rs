//! Processes and standard streams on any Unix.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// macOS gives "unlimited" as the highest limit on open files, but some versions refuse any above this.
const MACOS_OPEN_MAX: u64 = 10_240;

/// Sets up the process that will supervise workers. It raises the limit on open files, since each worker takes several.
/// It makes sure that workers' exit statuses are kept, whatever the shell has set. And it turns the signal for a file
/// that has grown too large into an error, like a full disk.
pub fn prepare_process() {
    let files = getrlimit(Resource::Nofile);
    let raise_to = |current| setrlimit(Resource::Nofile, Rlimit { current, ..files });
    let _ = raise_to(files.maximum).or_else(|_| raise_to(files.current.max(Some(MACOS_OPEN_MAX))));
    // SAFETY: neither call installs a handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
}

/// Shows a worker under the arena's name in process lists.
pub(crate) fn name_as_arena(command: &mut Command) -> &mut Command {
    command.arg0("snake-arena")
}

/// Runs `work` with the stack that a solver may expect. The main thread has that already.
pub(crate) fn with_solver_stack<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    Ok(work())
}

/// Takes stdin and stdout for private use. Afterwards stdin is empty, and stdout goes where stderr does.
pub(crate) fn take_standard_streams() -> io::Result<(File, File)> {
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((input.into(), output.into()))
}

/// Runs `command` in place of this process. It returns only if that cannot be done.
pub(crate) fn replace_process(command: &mut Command) -> io::Error {
    command.exec()
}

/// Ends this process as another has ended, but without a core dump.
pub(crate) fn exit_like(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        forbid_core_dumps();
        // This holds even where the limit cannot be set. A sealed worker's dump would hold the seed.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(status.code().unwrap_or(1))
}

/// Linux sends a dump to a handler such as apport whatever the limit is, unless that is 1. No dump fits in one byte.
pub(super) fn forbid_core_dumps() {
    let limit_to = |bytes| setrlimit(Resource::Core, Rlimit { current: Some(bytes), maximum: Some(bytes) });
    let _ = limit_to(1).or_else(|_| limit_to(0));
}

/// Whether a signal ended the process that no mistake in its own code would have raised.
pub(crate) fn is_kill(status: ExitStatus) -> bool {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    status.signal().is_some_and(|signal| ![SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP].contains(&signal))
}

pub(crate) fn is_abort(status: ExitStatus) -> bool {
    status.signal() == Some(libc::SIGABRT)
}

/// Completes "the solver …".
pub(crate) fn describe_exit(status: ExitStatus) -> String {
    let Some(signal) = status.signal() else {
        return format!("exited with status {}", status.code().unwrap_or_default());
    };
    let name = signal_hook::low_level::signal_name(signal).map_or_else(|| format!("signal {signal}"), String::from);
    match signal {
        libc::SIGABRT => format!("aborted ({name})"),
        libc::SIGSEGV | libc::SIGBUS => format!("crashed on a bad memory access ({name})"),
        _ => format!("was killed by {name}"),
    }
}

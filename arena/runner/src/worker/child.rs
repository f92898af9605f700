//! The process in which a worker runs a program or a sealed plugin. It shares no memory with the worker.

use std::env;
use std::io::{self, BufReader};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use crate::os::{self, Confinement, Denial, Trace, Tracer};
use crate::protocol::{self, Confined, Launch, Role, WORKER_ARGUMENT};

/// The variables that a sealed solver keeps. Any other might hold the seed, as `SUDO_COMMAND` does.
#[rustfmt::skip]
const HARMLESS_VARIABLES: &[&str] = &[
    "PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "GLIBC_TUNABLES", "RUST_BACKTRACE",
    "PYENV_VERSION", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS",
    "PYTHONHASHSEED", "PYTHONUNBUFFERED", "PYTHONPATH", "NODE_PATH", "JAVA_HOME", "DOTNET_ROOT", "GOROOT",
];

pub(super) struct Child {
    pub input: ChildStdin,
    pub output: BufReader<ChildStdout>,
    /// Present if it was asked to be piped.
    pub stderr: Option<ChildStderr>,
    pub exit: ExitWaiter,
    /// What the sandbox cannot prevent on this system.
    pub sandbox_gap: Option<String>,
}

/// The end of a child, and of all that it has started.
pub(super) struct ExitWaiter(JoinHandle<io::Result<ExitStatus>>);

impl ExitWaiter {
    pub fn wait(self) -> Option<ExitStatus> {
        self.0.join().ok()?.ok()
    }
}

impl Child {
    /// Starts the arena's own executable, and waits until that has confined itself as `launch` says. With `on_trace`,
    /// the child is traced for what the sandbox refuses it.
    pub fn spawn(launch: Launch, stderr: Stdio, on_trace: Option<impl Fn(Trace) + Send + 'static>) -> io::Result<Self> {
        os::lead_descendants()?;
        let mut command = Command::new(os::own_executable()?);
        command.arg(WORKER_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
        os::hold_open(launch.policy.scratch.as_slice());
        if let Confinement::Sealed { readable } = &launch.policy.confinement {
            os::hold_open(readable);
            command.env_clear().envs(HARMLESS_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        }
        // Rayon counts the cores when it is first used, and by then the thread that answers may be kept to one.
        if let (None, Ok(cores)) = (env::var_os("RAYON_NUM_THREADS"), thread::available_parallelism()) {
            command.env("RAYON_NUM_THREADS", cores.to_string());
        }
        let mut child = os::name_as_arena(&mut command).spawn()?;
        let (Some(input), Some(output)) = (child.stdin.take(), child.stdout.take()) else {
            unreachable!("both are piped")
        };
        let stderr = child.stderr.take();
        let (attaching, attached) = mpsc::channel::<()>();
        let exit = ExitWaiter(thread::Builder::new().spawn(move || {
            let tracing = on_trace.and_then(|report| {
                let tracer = Tracer::attach(&child).map_err(|_| report(Trace::Denied(Denial::Unknown))).ok()?;
                Some((tracer, report))
            });
            drop(attaching);
            let status = match tracing {
                Some((tracer, report)) => tracer.wait(&mut child, report),
                None => child.wait(),
            };
            // Otherwise one of them could keep the pipes open, and the child's end would look like a hang.
            os::kill_descendants();
            status
        })?);

        let _ = attached.recv();
        protocol::send(&input, &Role::Child(launch))?;
        let mut output = BufReader::new(output);
        let Confined { sandbox_gap } = protocol::receive(&mut output).ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(Self { input, output, stderr, exit, sandbox_gap })
    }
}

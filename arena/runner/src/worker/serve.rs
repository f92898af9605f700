//! The start of a worker process: it connects to the supervisor, confines itself and loads its solver.

use std::fs::File;
use std::io::{self, BufReader};
use std::sync::Arc;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::games::follow_orders;
use super::link::Link;
use super::native::Library;
use crate::journal::Heartbeat;
use crate::os::{self, SharedWords};
use crate::protocol::{self, Loaded, Reply, Startup};

/// Why a worker could not get as far as loading its solver.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("only snake-arena itself starts workers")]
    NoSupervisor,
    #[error("cannot open the supervisor's shared memory")]
    Journal(#[source] io::Error),
    #[error("cannot open the supervisor's copy of the plugin")]
    Plugin(#[source] io::Error),
}

/// The whole life of a worker, whose stdin and stdout lead to the supervisor.
pub fn serve() -> Result<(), ServeError> {
    os::tie_to_parent()?;
    survive_interrupts()?;
    let (orders, replies) = os::take_standard_streams()?;
    let mut orders = BufReader::new(orders);
    let Startup { solver, journal, sandbox, setting } =
        protocol::receive(&mut orders).ok_or(ServeError::NoSupervisor)?;
    let journal = File::options().read(true).write(true).open(journal).and_then(|file| SharedWords::map(&file));
    let link: &Link = Box::leak(Link::new(orders, replies, journal.map_err(ServeError::Journal)?).into());
    let location = solver.adopt().map_err(ServeError::Plugin)?;

    let sandbox_gap = if sandbox { os::confine().err() } else { None };
    let library = match Library::load(&location) {
        Ok(library) => library,
        Err(reason) => {
            link.reply(&Reply::Unloadable(reason));
            return Ok(());
        }
    };
    let print_panics = setting.print_panics;
    library.listen_for_panics(move |text| {
        link.reply(&Reply::Panic { text, at: Heartbeat::of(&link.journal) });
        print_panics
    });
    link.reply(&Reply::Loaded(Loaded { info: library.info(), sandbox_gap }));

    if let Err(error) = follow_orders(&library, &setting, link) {
        link.reply(&Reply::Failed(error));
    }
    Ok(())
}

/// Ctrl-C and a job scheduler's SIGTERM reach workers too. Dying of them would look like the solver's fault.
fn survive_interrupts() -> io::Result<()> {
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| signal_hook::flag::register(signal, Arc::default()).map(drop))
}

//! Moves a file from the system's cache to its disk, on a thread, so that no game waits for that.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const PERIOD: Duration = Duration::from_millis(500);

/// A network file system may accept a write and only then find its disk full; a sync is what tells.
pub(crate) struct Syncer {
    finish: Sender<()>,
    thread: JoinHandle<io::Result<()>>,
}

impl Syncer {
    /// For a file that only grows.
    pub fn of(file: File) -> io::Result<Self> {
        let mut synced = 0;
        Self::start(move || {
            let length = file.metadata()?.len();
            if std::mem::replace(&mut synced, length) == length { Ok(()) } else { file.sync_data() }
        })
    }

    fn start(mut sync: impl FnMut() -> io::Result<()> + Send + 'static) -> io::Result<Self> {
        let (finish, orders) = mpsc::channel();
        let work = move || loop {
            match orders.recv_timeout(PERIOD) {
                Err(RecvTimeoutError::Timeout) => sync()?,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Ok(()) => return sync(),
            }
        };
        Ok(Self { finish, thread: thread::Builder::new().spawn(work)? })
    }

    /// Whether [`Syncer::finish`] has its answer already.
    pub fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits until all that was written is on the disk, where the file system can promise that.
    pub fn finish(self) -> io::Result<()> {
        let _ = self.finish.send(());
        match self.thread.join().expect("syncing does not panic") {
            Err(error) if is_unsupported(&error) => Ok(()),
            result => result,
        }
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    /// What macOS answers for a network share. Rust gives it no kind.
    const ENOTSUP: i32 = 45;
    matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported)
        || cfg!(target_os = "macos") && error.raw_os_error() == Some(ENOTSUP)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failing(kind: ErrorKind) -> Syncer {
        Syncer::start(move || Err(kind.into())).unwrap()
    }

    #[test]
    fn a_failure_of_the_last_sync_is_told() {
        assert_eq!(failing(ErrorKind::StorageFull).finish().unwrap_err().kind(), ErrorKind::StorageFull);
    }

    #[test]
    fn a_failure_shows_before_the_end() {
        let syncer = failing(ErrorKind::StorageFull);
        while !syncer.has_ended() {
            thread::sleep(PERIOD / 10);
        }
        assert!(syncer.finish().is_err());
    }

    #[test]
    fn a_file_system_that_cannot_sync_is_no_failure() {
        failing(ErrorKind::InvalidInput).finish().unwrap();
    }
}

//! Telling whether a fixture's process is alive, in the same way on every system.

use std::thread;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// A file that a fixture finds in the variable `LIFELINE`. Before it hangs, it takes a shared lock that only its end frees.
pub struct Lifeline(pub NamedTempFile);

impl Lifeline {
    pub fn new() -> Self {
        Self(NamedTempFile::new().unwrap())
    }

    pub fn is_held(&self) -> bool {
        self.0.as_file().try_lock().is_err()
    }

    #[track_caller]
    pub fn wait_until_free(&self) {
        let started = Instant::now();
        while self.is_held() {
            assert!(started.elapsed() < Duration::from_secs(60), "a process lives on");
            thread::sleep(Duration::from_millis(10));
        }
    }
}

//! A run that goes on until it is stopped.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use super::Folder;

pub const ENDLESS: &str = "-n 1000000000000 -j 2 --format json -o file";

/// A run that does not outlive a failed test.
pub struct Running(pub Child);

impl Running {
    /// Returns once the file has grown by a few games.
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let size = || fs::metadata(folder.path("file")).map_or(0, |metadata| metadata.len());
        let enough = size() + 3000;
        let mut command = folder.arena(&format!("run {arguments} {ENDLESS}"));
        let mut run = Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        while size() < enough {
            assert_eq!(run.0.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(2));
        }
        run
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

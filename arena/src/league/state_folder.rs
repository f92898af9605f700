//! The folder that a league keeps to itself, and the locks by which calls share it.
//!
//! Locks are taken in this order, so no two calls can wait for each other: `queue`, the shards', `state`.

use std::env::consts::DLL_SUFFIX;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_results::Shard;

use super::files;
use crate::stderr;

const STATE_FILE: &str = "state.json";
const LOCKS: &str = "locks";
const QUEUE: &str = "queue";
const GAMES: &str = "games";

pub(super) struct StateFolder {
    /// Absolute, and without links.
    pub path: PathBuf,
}

/// The system releases it when it is dropped, or when the process ends.
#[must_use]
pub(super) struct Lock {
    _file: File,
}

impl StateFolder {
    /// Makes the folder if need be, for its owner's eyes only.
    pub fn open(path: PathBuf) -> Result<Self> {
        let is_empty = fs::read_dir(&path).map_or(true, |mut listing| listing.next().is_none());
        ensure!(
            is_empty || path.join(LOCKS).is_dir() || path.join(STATE_FILE).is_file(),
            "{} holds other files than a league's state; give --state a new folder",
            path.display()
        );
        let make = || {
            fs::create_dir_all(path.join(LOCKS))?;
            #[cfg(unix)]
            if is_empty {
                fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            }
            let ignore = path.join(".gitignore");
            if ignore.metadata().is_ok_and(|file| file.len() > 0) { Ok(()) } else { fs::write(ignore, "*\n") }
        };
        make().with_context(|| format!("cannot write {}; --state names another folder", path.display()))?;
        Ok(Self { path })
    }

    /// Whether `path` is a state folder that any call has claimed.
    pub fn is_at(path: &Path) -> bool {
        path.join(LOCKS).join(QUEUE).is_file()
    }

    pub fn state_file(&self) -> PathBuf {
        self.path.join(STATE_FILE)
    }

    pub fn has_games(&self) -> bool {
        self.path.join(GAMES).exists()
    }

    pub fn games(&self, round: usize) -> PathBuf {
        self.path.join(GAMES).join(format!("round-{round}"))
    }

    /// Where the plugin of a crate among the entries is kept.
    pub fn built_plugin(&self, file: &str) -> PathBuf {
        self.path.join("builds").join(files::slug(file) + DLL_SUFFIX)
    }

    pub fn build_log(&self, file: &str) -> PathBuf {
        self.built_plugin(file).with_extension("log")
    }

    /// Waits until no other call may play any game of `shard`, and keeps it so. Shards of one number run side by side.
    pub fn claim(&self, shard: Option<Shard>) -> Result<Lock> {
        let Shard { index, of } = shard.unwrap_or(Shard { index: 0, of: 1 });
        let _queue = self.lock(QUEUE)?;
        let same_number = format!("-of-{of}");
        let locks = self.path.join(LOCKS);
        for lock in fs::read_dir(&locks).with_context(|| format!("cannot read {}", locks.display()))?.flatten() {
            let name = lock.file_name().to_string_lossy().into_owned();
            if name.starts_with("shard-") && !name.ends_with(&same_number) {
                drop(self.lock(&name)?);
            }
        }
        self.lock(&format!("shard-{index}{same_number}"))
    }

    /// To be held while the state is changed or the site is written.
    pub fn lock_state(&self) -> Result<Lock> {
        self.lock("state")
    }

    fn lock(&self, name: &str) -> Result<Lock> {
        let path = self.path.join(LOCKS).join(name);
        let lock = || {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {
                    stderr::tell("waiting for another call on this league");
                    file.lock()?;
                }
            }
            Ok(Lock { _file: file })
        };
        lock().with_context(|| format!("cannot lock {}; --state names another folder", path.display()))
    }
}

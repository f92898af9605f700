//! The entries' folder, the folder that a league keeps to itself, and the locks by which calls share that.
//!
//! Locks are taken in this order, so no two calls can wait for each other: `queue`, the shards', `state`.

use std::env::consts::DLL_SUFFIX;
use std::fs::{self, File, TryLockError};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use arena_results::Shard;
use arena_results::text::excerpt;

use crate::error::{LeagueError, Result, cannot_read};
use crate::files;
use crate::host::{Event, Host};

const STATE_FILE: &str = "state.json";
const LOCKS: &str = "locks";
const QUEUE: &str = "queue";
const GAMES: &str = "games";

/// Both are absolute, and without links.
pub struct Folders {
    pub entries: PathBuf,
    pub state: PathBuf,
}

/// The system releases it when it is dropped, or when the process ends.
#[must_use]
pub(crate) struct Lock {
    _file: File,
}

/// Whether `path` is a state folder that any call has claimed.
pub(crate) fn is_state_folder(path: &Path) -> bool {
    path.join(LOCKS).join(QUEUE).is_file()
}

impl Folders {
    /// Finds them, and makes neither. By default the state lies among the entries.
    pub fn find(entries: &Path, state: Option<&Path>) -> Result<Self> {
        if !entries.is_dir() {
            return Err(LeagueError::NoEntriesFolder(entries.into()));
        }
        let state = files::real_path(state.unwrap_or(&entries.join(".league")))?;
        let entries = files::real_path(entries)?;
        if entries.starts_with(&state) { Err(LeagueError::StateHoldsEntries) } else { Ok(Self { entries, state }) }
    }

    /// Makes the state folder if need be, for its owner's eyes only.
    pub(crate) fn make_state(&self) -> Result<()> {
        let path = &self.state;
        let is_empty = fs::read_dir(path).map_or(true, |mut listing| listing.next().is_none());
        if !(is_empty || path.join(LOCKS).is_dir() || self.state_file().is_file()) {
            return Err(LeagueError::NotAStateFolder(path.clone()));
        }
        let make = || {
            fs::create_dir_all(path.join(LOCKS))?;
            #[cfg(unix)]
            if is_empty {
                fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            }
            let ignore = path.join(".gitignore");
            if ignore.metadata().is_ok_and(|file| file.len() > 0) { Ok(()) } else { fs::write(ignore, "*\n") }
        };
        make().map_err(|source| LeagueError::UnusableStateFolder { path: path.clone(), source })
    }

    pub(crate) fn state_file(&self) -> PathBuf {
        self.state.join(STATE_FILE)
    }

    pub(crate) fn has_games(&self) -> bool {
        self.state.join(GAMES).exists()
    }

    pub(crate) fn games(&self, round: usize) -> PathBuf {
        self.state.join(GAMES).join(format!("round-{round}"))
    }

    /// Where the plugin of a crate among the entries is kept.
    pub(crate) fn built_plugin(&self, file: &str) -> PathBuf {
        self.state.join("builds").join(files::slug(file) + DLL_SUFFIX)
    }

    /// Takes the organiser's folders out of a text that may be published.
    pub(crate) fn removed_from(&self, text: &str) -> String {
        let remove =
            |text: String, folder: &PathBuf| text.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "");
        [&self.state, &self.entries].into_iter().fold(text.into(), remove)
    }

    /// `text` without the organiser's folders, on one short line.
    pub(crate) fn publishable(&self, text: &str) -> String {
        excerpt(&self.removed_from(text))
    }

    /// Waits until no other call may play any game of `shard`, and keeps it so. Shards of one number run side by side.
    pub(crate) fn claim(&self, shard: Option<Shard>, host: &dyn Host) -> Result<Lock> {
        let Shard { index, of } = shard.unwrap_or(Shard { index: 0, of: 1 });
        let _queue = self.lock(QUEUE, host)?;
        let same_number = format!("-of-{of}");
        let locks = self.state.join(LOCKS);
        for lock in fs::read_dir(&locks).map_err(cannot_read(&locks))?.flatten() {
            let name = lock.file_name().to_string_lossy().into_owned();
            if name.starts_with("shard-") && !name.ends_with(&same_number) {
                drop(self.lock(&name, host)?);
            }
        }
        self.lock(&format!("shard-{index}{same_number}"), host)
    }

    /// To be held while the state is changed or the site is written.
    pub(crate) fn lock_state(&self, host: &dyn Host) -> Result<Lock> {
        self.lock("state", host)
    }

    fn lock(&self, name: &str, host: &dyn Host) -> Result<Lock> {
        let path = self.state.join(LOCKS).join(name);
        let lock = || {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {
                    host.notify(Event::WaitingForAnotherCall);
                    file.lock()?;
                }
            }
            Ok(Lock { _file: file })
        };
        lock().map_err(|source| LeagueError::UnusableStateFolder { path: self.state.clone(), source })
    }
}

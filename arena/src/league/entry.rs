use serde::{Deserialize, Serialize};

/// A solver in the league, as far as that can be known without running it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// It differs from the name of every other entry.
    pub name: String,
    /// Its file or folder among the entries. A yardstick has none.
    pub file: Option<String>,
    /// Changes whenever its files do, and is far quicker to take than its identity.
    pub stamp: String,
    /// If its build has succeeded, a hash of what its folder held afterwards.
    pub built: Option<String>,
    /// As results files give it. An entry has either this or a failure.
    pub identity: Option<String>,
    /// Why it cannot play.
    pub failure: Option<String>,
}

impl Entry {
    pub fn is_yardstick(&self) -> bool {
        self.file.is_none()
    }

    /// What stays the same when a newcomer forces the entry to take a longer name.
    pub fn key(&self) -> &str {
        self.file.as_ref().unwrap_or(&self.name)
    }

    /// Names it on a command line, for somebody who has a copy in their working folder.
    pub fn argument(&self) -> String {
        self.file.as_ref().map_or_else(|| self.name.clone(), |file| format!("./{file}"))
    }
}

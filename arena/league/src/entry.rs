use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::identity::Hashes;

/// A solver in the league, as far as that can be known without running it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// It differs from the name of every other entry.
    pub name: String,
    /// Its file or folder among the entries. A yardstick has none.
    pub file: Option<String>,
    /// A hash of its files' names, sizes and times, which is far quicker to take than its identity.
    #[serde(rename = "stamp")]
    pub file_times: String,
    /// If its build has succeeded, the hash of its sources afterwards.
    pub built: Option<String>,
    /// Tells this version from every other. An entry has either this or a failure.
    pub identity: Option<String>,
    /// A yardstick has none, and neither has an entry that release 2 took in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hashes: Option<Hashes>,
    #[serde(flatten)]
    pub failure: Option<Failure>,
}

impl Entry {
    pub fn is_yardstick(&self) -> bool {
        self.file.is_none()
    }

    /// Names it on a command line, for somebody who has a copy in their working folder.
    pub fn argument(&self) -> String {
        self.file.as_ref().map_or_else(|| self.name.clone(), |file| format!("./{file}"))
    }

    /// What its identity covers besides the identity that its results files give.
    pub fn other_files(&self) -> Option<&str> {
        self.hashes.as_ref().filter(|hashes| Some(&hashes.solver) != self.identity.as_ref())?.other_files.as_deref()
    }

    /// What stays the same when a newcomer forces the entry to take a longer name.
    pub(crate) fn key(&self) -> &str {
        self.file.as_ref().unwrap_or(&self.name)
    }

    /// Whether files with these hashes are this version.
    pub(crate) fn has(&self, hashes: &Hashes) -> bool {
        match &self.hashes {
            Some(own) => own == hashes,
            None => self.identity.as_ref() == Some(&hashes.solver),
        }
    }
}

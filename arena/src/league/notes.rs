//! What was learnt by loading one version of an entry, and is in no results file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::files;

const FILE: &str = "notes.json";

/// No solver that wrote any of this had seen a ranked game, so all of it can be published.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Notes {
    pub version: String,
    pub description: String,
    pub debug_build: bool,
    /// Why it will not play a board, by the board's size.
    pub refusals: BTreeMap<String, String>,
    pub failure: Option<Failure>,
}

/// Why an entry's last turn came to nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Failure {
    pub reason: String,
    /// If the failure was slow to show, the entry is not tried again while it has this stamp.
    pub lasts_for_stamp: Option<String>,
}

impl Notes {
    /// Notes that are missing or damaged are empty, and are made anew when they are needed.
    pub fn read(folder: &Path) -> Result<Self> {
        let text = files::read_text(&folder.join(FILE))?;
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        files::replace(&folder.join(FILE), &serde_json::to_vec(self)?)
    }
}

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Who played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SolverEntry {
    pub label: String,
    /// As the solver declares it.
    pub name: String,
    pub version: String,
    /// Those that the user gave.
    pub options: BTreeMap<String, String>,
    /// `sha256:HASH` of a plugin's file, or `stock:NAME@VERSION`.
    pub identity: String,
    /// Names the solver again on a command line, with its options and without its label.
    pub argument: String,
}

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Who played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SolverEntry {
    pub label: String,
    /// As the solver declares it.
    pub name: String,
    pub version: String,
    /// Those that the user gave.
    pub options: BTreeMap<String, String>,
    /// The default of each option that the solver declares. Files from version 1.0 lack them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub defaults: BTreeMap<String, String>,
    /// `sha256:HASH` of a plugin's file or a program's files, or `stock:NAME@VERSION`.
    pub identity: String,
    /// Names the solver again on a command line, with its options and without its label.
    pub argument: String,
    /// What counted its fuel, if it is a portable plugin. Only fuel from the same meter can be compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel_meter: Option<String>,
}

impl SolverEntry {
    /// Numbers the solvers that share a label: `mine#1`, `mine#2`.
    pub fn distinguish<'a>(solvers: impl IntoIterator<Item = &'a mut Self>) {
        let labels: Vec<_> = solvers.into_iter().map(|solver| &mut solver.label).collect();
        let mut taken: Vec<String> = labels.iter().map(|label| label.to_string()).collect();
        for label in labels {
            if taken.iter().filter(|other| *other == label).count() > 1 {
                *label = (1..).map(|n| format!("{label}#{n}")).find(|free| !taken.contains(free)).expect("unbounded");
                taken.push(label.clone());
            }
        }
    }

    /// Options as they follow a solver's name: `,depth=5,hug=0.31`.
    pub fn spell(options: &BTreeMap<String, String>) -> String {
        options.iter().map(|(name, value)| format!(",{name}={value}")).collect()
    }

    /// The argument without its options.
    pub fn target(&self) -> &str {
        self.argument.strip_suffix(&Self::spell(&self.options)).unwrap_or(&self.argument)
    }

    /// Whether both play the same games, whatever they are called. To give an option its default changes nothing.
    pub fn plays_like(&self, other: &Self) -> bool {
        // One identity has one set of defaults, which only one of the two may know.
        let default = |name| self.defaults.get(name).or(other.defaults.get(name));
        let agree = |name| self.options.get(name).or(default(name)) == other.options.get(name).or(default(name));
        self.identity == other.identity && self.options.keys().chain(other.options.keys()).all(agree)
    }

    /// Tells this solver's game lines from those of another with the same label.
    pub(crate) fn id(&self) -> String {
        let digest = Sha256::digest(serde_json::json!([self.identity, self.options]).to_string());
        digest[..4].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

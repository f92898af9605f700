//! What a solver says about itself.

use arena_results::text::printable;
use serde::{Deserialize, Serialize};

use super::suggestion::did_you_mean;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SolverInfo {
    pub name: String,
    pub version: String,
    pub description: String,
    pub options: Vec<OptionInfo>,
    pub debug_build: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OptionInfo {
    pub name: String,
    pub default: String,
    pub help: String,
}

/// An option that the user gave and the solver does not declare.
#[derive(Debug, thiserror::Error)]
#[error("{} has no option `{}`{}\n{}; `as` sets the label.", printable(solver), printable(option), self.suggestion(), self.choices())]
pub struct UnknownOption {
    solver: String,
    option: String,
    declared: Vec<String>,
}

impl UnknownOption {
    fn suggestion(&self) -> String {
        did_you_mean(&self.option, self.declared.iter().map(String::as_str))
    }

    fn choices(&self) -> String {
        match self.declared.join(", ") {
            names if names.is_empty() => "It has no options".into(),
            names => format!("Its options are {}", printable(&names)),
        }
    }
}

impl SolverInfo {
    pub fn check_options<'a>(&self, mut given: impl Iterator<Item = &'a String>) -> Result<(), UnknownOption> {
        let declared: Vec<_> = self.options.iter().map(|option| option.name.clone()).collect();
        match given.find(|name| !declared.contains(name)) {
            Some(option) => Err(UnknownOption { solver: self.name.clone(), option: option.clone(), declared }),
            None => Ok(()),
        }
    }
}

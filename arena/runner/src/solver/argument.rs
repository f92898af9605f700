//! The syntax of a solver argument: `TARGET[,name=value]…`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use arena_results::text::printable;

use super::stock;

/// Why an argument names no solver. `whole` is the argument as it was typed.
#[derive(Debug, thiserror::Error)]
pub enum ArgumentError {
    #[error(
        "in `{}`, `{}` is not an option: write name=value, and put spaces between solvers",
        printable(whole),
        printable(part)
    )]
    NotAnOption { whole: String, part: String },
    #[error("in `{}`, the option `{}` is given twice", printable(whole), printable(name))]
    RepeatedOption { whole: String, name: String },
    #[error("in `{}`, the label after `as=` is empty", printable(whole))]
    EmptyLabel { whole: String },
    #[error("cannot read {}: {error}", printable(path))]
    Unreadable { path: String, error: io::Error },
    #[error("there is no file or folder {}; give the path of a plugin, a program or a folder", printable(.0))]
    NoSuchPath(String),
    #[error(
        "`{}` is neither a stock solver nor a file{}\nThe stock solvers are {}.",
        printable(.0),
        did_you_mean(.0, stock::names()),
        stock::names().collect::<Vec<_>>().join(", ")
    )]
    UnknownName(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Argument {
    /// The name of a stock solver, or else a path that exists.
    pub target: PathBuf,
    pub options: BTreeMap<String, String>,
    pub label: Option<String>,
}

impl Argument {
    pub fn parse(whole: &OsStr) -> Result<Self, ArgumentError> {
        let is_target = |name: &OsStr| stock::canonical_name(name).is_some() || Path::new(name).exists();
        if is_target(whole) {
            return Ok(Self { target: whole.into(), ..Self::default() });
        }
        // A path may hold commas, so the target is the longest part before a comma that names something.
        let whole = whole.to_string_lossy();
        let mut splits = whole.rmatch_indices(',').map(|(comma, _)| (&whole[..comma], &whole[comma + 1..]));
        let (target, options) = splits.find(|(name, _)| is_target(name.as_ref())).ok_or_else(|| not_found(&whole))?;
        let mut argument = Self { target: target.into(), ..Self::default() };
        for part in options.split(',') {
            let Some((name, value)) = part.split_once('=').filter(|(name, _)| !name.trim().is_empty()) else {
                return Err(ArgumentError::NotAnOption { whole: whole.to_string(), part: part.into() });
            };
            if argument.options.insert(name.trim().into(), value.trim().into()).is_some() {
                return Err(ArgumentError::RepeatedOption { whole: whole.to_string(), name: name.into() });
            }
        }
        argument.label = argument.options.remove("as");
        if argument.label.as_deref() == Some("") {
            return Err(ArgumentError::EmptyLabel { whole: whole.into() });
        }
        Ok(argument)
    }
}

fn not_found(whole: &str) -> ArgumentError {
    let mut name = whole;
    while let Some((before, option)) = name.rsplit_once(',')
        && option.contains('=')
    {
        name = before;
    }
    if !name.contains(['/', '\\', '.']) {
        return ArgumentError::UnknownName(name.into());
    }
    match Path::new(name).metadata() {
        Err(error) if error.kind() != ErrorKind::NotFound => ArgumentError::Unreadable { path: name.into(), error },
        _ => ArgumentError::NoSuchPath(name.into()),
    }
}

/// A clause that suggests the name nearest to `word`, or nothing if none is near.
pub(super) fn did_you_mean<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> String {
    let likeness = |name: &str| strsim::jaro(&word.to_lowercase(), name);
    let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|name| likeness(name) > 0.7);
    nearest.map_or_else(String::new, |name| format!("; did you mean `{}`?", printable(name)))
}

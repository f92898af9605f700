//! The syntax of a solver argument: `TARGET[,name=value]…`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail, ensure};

use super::stock;
use crate::text::{self, printable};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Argument {
    pub target: Target,
    pub options: BTreeMap<String, String>,
    pub label: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Target {
    Stock(&'static str),
    Path(PathBuf),
}

impl Target {
    fn find(name: &OsStr) -> Option<Self> {
        let path = || Path::new(name).exists().then(|| Self::Path(name.into()));
        name.to_str().and_then(stock::canonical_name).map(Self::Stock).or_else(path)
    }
}

impl Argument {
    pub fn parse(whole: &OsStr) -> Result<Self> {
        let bare = |target| Self { target, options: BTreeMap::new(), label: None };
        if let Some(target) = Target::find(whole) {
            return Ok(bare(target));
        }
        // A path may hold commas, so the target is the longest part before a comma that names something.
        let whole = whole.to_string_lossy();
        let mut splits = whole.rmatch_indices(',').map(|(comma, _)| (&whole[..comma], &whole[comma + 1..]));
        let Some((target, options)) = splits.find_map(|(name, rest)| Some((Target::find(name.as_ref())?, rest))) else {
            return Err(not_found(&whole));
        };
        let (mut argument, shown) = (bare(target), printable(&whole));
        for option in options.split(',') {
            let Some((name, value)) = option.split_once('=').filter(|(name, _)| !name.trim().is_empty()) else {
                bail!(
                    "in `{shown}`, `{}` is not an option: write name=value, and put spaces between solvers",
                    printable(option)
                );
            };
            let repeated = argument.options.insert(name.trim().into(), value.trim().into()).is_some();
            ensure!(!repeated, "in `{shown}`, the option `{}` is given twice", printable(name));
        }
        argument.label = argument.options.remove("as");
        ensure!(argument.label.as_deref() != Some(""), "in `{shown}`, the label after `as=` is empty");
        Ok(argument)
    }
}

fn not_found(whole: &str) -> Error {
    let mut name = whole;
    while let Some((before, option)) = name.rsplit_once(',')
        && option.contains('=')
    {
        name = before;
    }
    let shown = printable(name);
    if name.contains(['/', '\\', '.']) {
        return match Path::new(name).metadata() {
            Err(error) if error.kind() != ErrorKind::NotFound => anyhow!("cannot read {shown}: {error}"),
            _ => anyhow!("there is no file or folder {shown}; give the path of a plugin, a folder of them or a crate"),
        };
    }
    let hint = text::did_you_mean(name, stock::names());
    let names = stock::names().collect::<Vec<_>>().join(", ");
    anyhow!("`{shown}` is neither a stock solver nor a file{hint}\nThe stock solvers are {names}.")
}

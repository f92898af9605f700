//! What a plugin says, copied out of its memory so that it can cross to the supervisor.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use solver_api::abi::RawMark;
use solver_api::{Mark, Tile};

use crate::text::{self, printable};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PluginInfo {
    pub name: String,
    pub version: String,
    pub description: String,
    pub options: Vec<OptionInfo>,
    pub debug_build: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OptionInfo {
    pub name: String,
    pub default: String,
    pub help: String,
}

impl PluginInfo {
    pub(super) fn check_options<'a>(&self, mut given: impl Iterator<Item = &'a String>) -> Result<()> {
        let declared = self.options.iter().map(|option| option.name.as_str());
        let Some(unknown) = given.find(|&name| declared.clone().all(|known| known != name)) else { return Ok(()) };
        let hint = text::did_you_mean(unknown, declared.clone());
        let known = match declared.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => "It has no options; `as` sets the label.".into(),
            names => format!("Its options are {}; `as` sets the label.", printable(&names)),
        };
        bail!("{} has no option `{}`{hint}\n{known}", printable(&self.name), printable(unknown))
    }
}

/// An owned [`RawMark`].
#[derive(Serialize, Deserialize)]
pub(crate) struct WireMark {
    pub kind: u32,
    pub tile: (i32, i32),
    pub number: i64,
    pub text: String,
}

impl WireMark {
    /// Nothing for a kind that this arena does not know.
    pub fn into_mark(self) -> Option<(Tile, Mark)> {
        let Self { kind, tile: (x, y), number, text } = self;
        let mark = match kind {
            RawMark::ROUTE => Mark::Route,
            RawMark::CYCLE => Mark::Cycle,
            RawMark::RING => Mark::Ring(number.try_into().ok()?),
            RawMark::NUMBER => Mark::Number(number),
            RawMark::NOTE => Mark::Note(text),
            _ => return None,
        };
        Some((Tile::new(x, y), mark))
    }
}

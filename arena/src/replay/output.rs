//! The ways to show games.

use std::io::{self, BufWriter, Write};

use anyhow::Result;

use super::{Trace, json, plain};
use crate::html;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// A full-screen view; press ? in it for the keys
    Terminal,
    /// The post-mortem, for logs and pipes
    Text,
    /// One web page that fetches nothing
    Html,
    /// One game a line
    Json,
}

/// Writes to stdout, each game as it comes where the format allows. [`Format::Terminal`] falls back to text.
pub(crate) fn print(traces: impl Iterator<Item = Result<Trace>>, format: Format) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match format {
        Format::Html => html::replay(&traces.collect::<Result<Vec<_>>>()?, &mut out)?,
        Format::Json => {
            for trace in traces {
                json::write(&trace?, &mut out)?;
            }
        }
        Format::Text | Format::Terminal => {
            for (index, trace) in traces.enumerate() {
                write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                plain::write(&trace?, &mut out)?;
            }
        }
    }
    Ok(out.flush()?)
}

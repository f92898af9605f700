//! Printing reports and games, in the format that the user chose.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use arena_analysis::Trace;
use arena_results::Results;
use clap::ValueEnum;

use crate::report::{self, Report, TextFormat};
use crate::status::{Status, is_closed_pipe};
use crate::{html, replay};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum ReportFormat {
    #[default]
    Table,
    Md,
    Csv,
    Json,
    Html,
}

impl ReportFormat {
    /// `None` stands for HTML, which needs the games themselves and not only their figures.
    pub fn as_text(self) -> Option<TextFormat> {
        match self {
            Self::Table => Some(TextFormat::Table),
            Self::Md => Some(TextFormat::Markdown),
            Self::Csv => Some(TextFormat::Csv),
            Self::Json => Some(TextFormat::Json),
            Self::Html => None,
        }
    }
}

/// Prints the report, and returns `status` even if a reader such as `head` has left.
pub(super) fn print_report(report: &Report, format: TextFormat, status: Status) -> Result<Status> {
    print(status, |out| Ok(report::write(report, format, out)?))
}

/// Like [`print_report`], for the web page about `results`.
pub(super) fn print_report_page(report: &Report, results: &Results, status: Status) -> Result<Status> {
    print(status, |out| html::report(results, report, out))
}

fn print(status: Status, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Status> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if is_closed_pipe(&error) => Ok(status),
        written => written.map(|()| status).context("cannot print the report"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum GameFormat {
    /// A full-screen view; press ? in it for the keys
    Terminal,
    /// The post-mortem, for logs and pipes
    Text,
    /// One web page that fetches nothing
    Html,
    /// One game a line
    Json,
}

/// Prints each game as it comes, where the format allows. [`GameFormat::Terminal`] falls back to text.
pub(super) fn print_games(traces: impl Iterator<Item = Result<Trace>>, format: GameFormat) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match format {
        GameFormat::Html => html::replay(&traces.collect::<Result<Vec<_>>>()?, &mut out)?,
        GameFormat::Json => {
            for trace in traces {
                replay::write_json(&trace?, &mut out)?;
            }
        }
        GameFormat::Text | GameFormat::Terminal => {
            for (index, trace) in traces.enumerate() {
                write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                replay::write_text(&trace?, &mut out)?;
            }
        }
    }
    Ok(out.flush()?)
}

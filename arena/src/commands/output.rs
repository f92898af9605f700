//! Printing reports, in the format that the user chose.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use arena_results::Results;
use clap::ValueEnum;

use crate::report::{self, Report, TextFormat};
use crate::status::{Status, is_closed_pipe};
use crate::{html, interrupt};

/// Drops what is written once a reader such as `head` has left, so that a command still reaches its exit status.
pub(super) struct UntilClosed<W>(pub W);

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|error| unless_closed(error).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(unless_closed)
    }
}

fn unless_closed(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum TableOrJson {
    #[default]
    #[value(alias = "text")]
    Table,
    Json,
}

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
    print(|out| Ok(report::write(report, format, out)?)).context("cannot print the report")?;
    Ok(status)
}

/// Like [`print_report`], for the web page about `results`.
pub(super) fn print_report_page(report: &Report, results: &Results, status: Status) -> Result<Status> {
    print(|out| html::report(results, report, out)).context("cannot print the report")?;
    Ok(status)
}

/// Prints a command's last output. A signal now ends the process, and it is no error if the reader leaves.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    interrupt::stop_listening();
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        written => written,
    }
}

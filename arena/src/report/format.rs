use std::io::{self, Write};

use super::screen::Screen;
use super::section::Section;
use super::summary::Report;
use super::{data, markdown, table};
use crate::stderr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TextFormat {
    Table,
    #[value(name = "md")]
    Markdown,
    Csv,
    Json,
}

/// Writes `report` to `out`, which stands for stdout: a table is fitted to the terminal there, if there is one.
///
/// CSV and JSON hold figures alone, so their faults and notes go to stderr. So do the sections that CSV has no place for.
pub(crate) fn write(report: &Report, format: TextFormat, out: &mut dyn Write) -> io::Result<()> {
    let document = match format {
        TextFormat::Table => table::render(report, Screen::of_stdout()),
        TextFormat::Markdown => markdown::render(report),
        TextFormat::Csv => data::csv(report)?,
        TextFormat::Json => data::json(report)?,
    };
    if matches!(format, TextFormat::Csv | TextFormat::Json) {
        table::remarks(report, Screen::PLAIN).iter().for_each(stderr::tell);
    }
    if format == TextFormat::Csv {
        report.sections().iter().flat_map(|it| table::section(it, Screen::PLAIN)).for_each(stderr::tell);
    }
    out.write_all(document.as_bytes())
}

/// Sections on their own, fitted to the terminal on stdout if there is one.
pub(crate) fn sections_as_text(sections: &[Section]) -> String {
    let screen = Screen::of_stdout();
    sections.iter().map(|section| table::section(section, screen).join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

pub(crate) fn sections_as_markdown(sections: &[Section]) -> String {
    sections.iter().flat_map(markdown::section).collect::<Vec<_>>().join("\n\n") + "\n"
}

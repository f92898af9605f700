//! What `replay` and `watch` share: the formats of a game, and printing or saving it in them.

use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use arena_analysis::Trace;
use arena_results::SolverEntry;
use arena_results::text::printable_path;
use clap::ValueEnum;

use super::output::print;
use crate::flags::{at_least_one, heading, whole_number};
use crate::picture::{self, Clip};
use crate::{html, postmortem, stderr};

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
    /// An animation
    Gif,
    /// A picture of one position
    Svg,
}

impl GameFormat {
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Gif | Self::Svg)
    }

    /// Whether it shows the marks of a watched game, and can be saved with `--out`.
    pub fn is_drawn(self) -> bool {
        self.is_picture() || self == Self::Html
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = heading::OUTPUT)]
pub(super) struct ShowFlags {
    /// How to show it
    #[arg(long, value_enum, default_value_t = GameFormat::Terminal)]
    pub format: GameFormat,
    /// Saves it as FILE.html, FILE.gif or FILE.svg; needs no terminal
    #[arg(short, long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Replaces the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    /// An SVG shows the position after this many moves [default: the last]
    #[arg(long, value_name = "MOVE", value_parser = whole_number)]
    at: Option<u64>,
    /// A GIF starts after this many moves [default: 0]
    #[arg(long, value_name = "MOVE", value_parser = whole_number)]
    from: Option<u64>,
    /// A GIF ends after this many moves [default: the last]
    #[arg(long, value_name = "MOVE", value_parser = whole_number)]
    to: Option<u64>,
    /// A GIF's moves a second [default: 15, or as many as keep it under 30 seconds]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    speed: Option<u64>,
}

impl ShowFlags {
    /// The format of `--out`, or without it of stdout. This fails unless the flags fit it, so it comes before any work.
    pub fn checked_format(&self) -> Result<GameFormat> {
        let format = self.out.as_deref().map_or(Ok(self.format), |path| self.format_of(path))?;
        ensure!(
            !(self.out.is_none() && format.is_picture() && io::stdout().is_terminal()),
            "a terminal cannot show a picture; save it with --out FILE"
        );
        ensure!(self.at.is_none() || format == GameFormat::Svg, "--at is for an SVG; give --out FILE.svg");
        let is_clipped = self.from.or(self.to).or(self.speed).is_some();
        ensure!(
            !is_clipped || format == GameFormat::Gif,
            "--from, --to and --speed are for a GIF; give --out FILE.gif"
        );
        let Clip { from, to, .. } = self.clip();
        ensure!(from <= to, "--from {from} comes after --to {to}");
        Ok(format)
    }

    fn format_of(&self, path: &Path) -> Result<GameFormat> {
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_ascii_lowercase());
        let name = printable_path(path);
        let format = match ending.as_deref() {
            None if self.format.is_picture() => self.format,
            None | Some("html" | "htm") => GameFormat::Html,
            Some("gif") => GameFormat::Gif,
            Some("svg") => GameFormat::Svg,
            Some(ending) => {
                let hint = if ending.starts_with("json") { "; `run --game N --out FILE` saves results" } else { "" };
                bail!("cannot save a game as {name}: name it FILE.html, FILE.gif or FILE.svg{hint}")
            }
        };
        ensure!(!self.format.is_drawn() || self.format == format, "--format does not match the ending of {name}");
        Ok(format)
    }

    fn clip(&self) -> Clip {
        Clip { from: self.from.unwrap_or(0), to: self.to.unwrap_or(u64::MAX), speed: self.speed }
    }

    /// The file of `--out`, if there is one.
    pub fn reserve(&self) -> Result<Option<Destination<'_>>> {
        let Some(path) = &self.out else { return Ok(None) };
        let format = self.format_of(path)?;
        let name = printable_path(path);
        let exists = path.symlink_metadata().is_ok();
        ensure!(self.force || !exists, "{name} exists; give --force to replace it");
        let opened = OpenOptions::new().write(true).create_new(!exists).open(path);
        let file = opened.with_context(|| format!("cannot write {name}"))?;
        ensure!(!(format.is_picture() && file.is_terminal()), "{name} is a terminal, which cannot show a picture");
        Ok(Some(Destination { flags: self, path, format, is_placeholder: !exists }))
    }

    /// Prints each game as it comes, where the format allows. [`GameFormat::Terminal`] falls back to text.
    pub fn print(&self, traces: &mut dyn Iterator<Item = Result<Trace>>, solvers: &[SolverEntry]) -> Result<()> {
        print(|out| {
            if self.format.is_drawn() {
                return self.draw(&traces.collect::<Result<Vec<_>>>()?, self.format, out);
            }
            for (index, trace) in traces.enumerate() {
                if self.format == GameFormat::Json {
                    postmortem::write_json(&trace?, out)?;
                } else {
                    write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                    let trace = trace?;
                    let solver = solvers.iter().find(|solver| solver.label == trace.label);
                    postmortem::write_text(&trace, solver.is_some_and(is_in_rust), out)?;
                }
            }
            Ok(())
        })
    }

    fn draw(&self, traces: &[Trace], format: GameFormat, out: &mut dyn Write) -> Result<()> {
        match format {
            GameFormat::Gif => Ok(out.write_all(&picture::gif(traces, self.clip())?)?),
            GameFormat::Svg => Ok(out.write_all(picture::svg(traces, self.at)?.as_bytes())?),
            _ => html::replay(traces, out),
        }
    }
}

/// Whether it is a stock solver, a native plugin or a crate. A portable plugin may be in any language.
fn is_in_rust(solver: &SolverEntry) -> bool {
    let target = Path::new(solver.target());
    solver.is_stock()
        || target.extension().is_some_and(|ending| ["so", "dylib", "dll"].iter().any(|library| ending == *library))
        || target.join("Cargo.toml").is_file() && !target.join("solver.toml").exists()
}

/// A file that is known to be writable before the game, and is left as it was found unless the game is saved.
pub(super) struct Destination<'a> {
    flags: &'a ShowFlags,
    path: &'a Path,
    format: GameFormat,
    is_placeholder: bool,
}

impl Destination<'_> {
    pub fn save(mut self, traces: &[Trace]) -> Result<()> {
        let mut bytes = Vec::new();
        self.flags.draw(traces, self.format, &mut bytes)?;
        let name = printable_path(self.path);
        fs::write(self.path, bytes).with_context(|| format!("cannot write {name}"))?;
        self.is_placeholder = false;
        stderr::tell(format_args!("saved {name}"));
        Ok(())
    }
}

impl Drop for Destination<'_> {
    fn drop(&mut self) {
        if self.is_placeholder {
            let _ = fs::remove_file(self.path);
        }
    }
}

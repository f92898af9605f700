use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_results::Limits;
use arena_results::text::{printable, printable_path};
use arena_runner::Runner;
use arena_runner::cargo::{PluginKind, SharedPlugin};

use super::entrants;
use crate::command_line::CommandLine;
use crate::status::Status;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A solver crate
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    /// Makes a .wasm file, which is tied to no system, in place of a library for this one
    #[arg(long)]
    portable: bool,
    /// The file to write, or its folder [default: the crate's name, in this folder]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn execute(args: Args, runner: &Runner) -> Result<Status> {
    let context = || format!("cannot build {}", printable_path(&args.folder));
    let extension = args.out.as_deref().filter(|out| !out.is_dir()).map(Path::extension);
    match extension.map(|extension| extension.is_some_and(|extension| extension == "wasm")) {
        Some(true) => ensure!(args.portable, "a .wasm file is a portable plugin; add --portable"),
        Some(false) => ensure!(!args.portable, "a portable plugin's name must end in .wasm"),
        None => {}
    }
    let kind = if args.portable { PluginKind::Portable } else { PluginKind::Native };
    let plugin = runner.build_to_share(&args.folder, kind).with_context(context)?;
    let name = load(&plugin, runner).with_context(context)?;

    let path = match args.out {
        Some(out) if !out.is_dir() => out,
        folder => folder.unwrap_or_else(|| ".".into()).join(&plugin.file_name),
    };
    let shown = printable_path(&path);
    save(&plugin.bytes, &path).with_context(|| format!("cannot write {shown}"))?;

    let reach = if args.portable { "is tied to no system" } else { "plays on this kind of system and processor" };
    // A bare word might be read as a stock solver.
    let argument = if path.parent() == Some("".as_ref()) { Path::new(".").join(path) } else { path };
    let run = CommandLine::new("run").argument(&argument.to_string_lossy()).argument("shortest");
    let size = plugin.bytes.len().div_ceil(1024);
    writeln!(io::stdout(), "Wrote `{}` to {shown} ({size} KiB). It {reach}:\n\n    {run}", printable(&name))?;
    Ok(Status::Done)
}

/// Loads the file on its own, as others will, and returns the solver's name.
fn load(plugin: &SharedPlugin, runner: &Runner) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(&plugin.file_name);
    fs::write(&path, &plugin.bytes)?;
    let mut entrants = entrants::all(runner.admit(&[path.into()], None, Limits::default()))?;
    Ok(entrants.remove(0).info.name)
}

/// Replaces only an earlier build, which begins with the same bytes, so that a slip in `--out` loses nothing.
fn save(bytes: &[u8], path: &Path) -> Result<()> {
    if path.exists() {
        let mut start = Vec::new();
        ensure!(path.is_file(), "it is not a file");
        File::open(path)?.take(4).read_to_end(&mut start)?;
        ensure!(
            bytes.starts_with(&start),
            "it exists, and is not a plugin of this kind; delete it, or give another --out"
        );
        // A process that has loaded the old file would crash if that were written over.
        fs::remove_file(path)?;
    }
    Ok(fs::write(path, bytes)?)
}

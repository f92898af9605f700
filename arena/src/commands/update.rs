use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use arena_results::text::printable;

use crate::scaffold;
use crate::status::Status;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder that `new` wrote. Only its `sdk/` changes
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn execute(Args { folder }: Args) -> Result<Status> {
    let updated = scaffold::update(&folder).with_context(|| format!("cannot update {}", folder.display()))?;
    let shown = |path: PathBuf| printable(&path.to_string_lossy()).into_owned();
    let mut stdout = io::stdout();
    match updated.changed.len() {
        0 => writeln!(stdout, "{} is up to date.", shown(folder.join("sdk")))?,
        1 => writeln!(stdout, "Updated {}.", shown(folder.join(&updated.changed[0])))?,
        count => writeln!(stdout, "Updated {count} files in {}.", shown(folder.join("sdk")))?,
    }
    if let Some(backup) = updated.backup {
        writeln!(stdout, "If you had edited any, the old files are in {}.", shown(backup))?;
    }
    Ok(Status::Done)
}

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use arena_results::text::printable_path;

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
    let mut stdout = io::stdout();
    match updated.changed.len() {
        0 => writeln!(stdout, "{} is up to date.", printable_path(&folder.join("sdk")))?,
        1 => writeln!(stdout, "Updated {}.", printable_path(&folder.join(&updated.changed[0])))?,
        count => writeln!(stdout, "Updated {count} files in {}.", printable_path(&folder.join("sdk")))?,
    }
    if let Some(backup) = updated.backup {
        writeln!(stdout, "If you had edited any, the old files are in {}.", printable_path(&backup))?;
    }
    Ok(Status::Done)
}

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use crate::status::Status;
use crate::{scaffold, shell, stderr};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The crate's folder, which also names the solver
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn execute(Args { folder }: Args) -> Result<Status> {
    let created = scaffold::create(&folder).with_context(|| format!("cannot make a solver in {}", folder.display()))?;
    for name in created.kept {
        stderr::warn(format_args!("kept the {name} that was there, and wrote none"));
    }

    // A bare word might be read as a stock solver or a flag.
    let is_bare = matches!(folder.components().next(), Some(Component::Normal(_)));
    let folder = if is_bare { Path::new(".").join(folder) } else { folder };
    let word = |path: &Path| shell::quote(&path.to_string_lossy()).into_owned();
    let (source, folder) = (word(&folder.join("src/lib.rs")), word(&folder));
    writeln!(
        io::stdout(),
        "Wrote the solver `{}`. It already plays; to change how, edit `next_move` in {source}.\n\n    \
         snake-arena run {folder} shortest\n    \
         snake-arena watch {folder}\n    \
         snake-arena check {folder}",
        created.solver
    )?;
    Ok(Status::Done)
}

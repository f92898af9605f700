use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use crate::command_line::quote;
use crate::scaffold::{self, Language};
use crate::status::Status;
use crate::stderr;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The solver's folder, which also names it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language to write it in
    #[arg(long = "lang", value_name = "LANGUAGE", value_enum, default_value_t, ignore_case = true)]
    language: Language,
}

pub(super) fn execute(Args { folder, language }: Args) -> Result<Status> {
    let created =
        scaffold::create(&folder, language).with_context(|| format!("cannot make a solver in {}", folder.display()))?;
    for name in created.kept {
        stderr::warn(format_args!("kept the {name} that was there, and wrote none"));
    }

    // A bare word might be read as a stock solver or a flag.
    let is_bare = matches!(folder.components().next(), Some(Component::Normal(_)));
    let folder = if is_bare { Path::new(".").join(folder) } else { folder };
    let word = |path: &Path| quote(&path.to_string_lossy()).into_owned();
    let source = word(&folder.join(created.source));
    let folder = word(&folder);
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

//! Writing a starter into a folder.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

use super::files::{Starter, exists, fill, write_new};
use super::language::{Language, Program};
use super::{name, rust, sdk};

pub(crate) struct Created {
    pub solver: String,
    /// The file with `next_move`.
    pub source: &'static str,
    /// Files that were there before, and so were not written.
    pub kept: Vec<&'static str>,
}

/// Writes a solver into `folder`, which may exist. It changes no file that is there.
pub(crate) fn create(folder: &Path, language: Language) -> Result<Created> {
    let reserved = reserved_names(language);
    if let Some(taken) = reserved.iter().find(|name| exists(&folder.join(name))) {
        bail!("it already has `{taken}`, and nothing is overwritten; choose another folder");
    }
    if exists(folder) && !folder.is_dir() {
        bail!("it exists and is not a folder; choose another name");
    }
    fs::create_dir_all(folder)?;
    let folder = fs::canonicalize(folder)?;
    write_starter(&folder, language).inspect_err(|_| {
        // Half a starter would be in the way of the next attempt.
        for path in reserved.iter().map(|name| folder.join(name)) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    })
}

/// What the starter cannot share with anything that is in its folder already. Either manifest makes a folder a solver.
fn reserved_names(language: Language) -> Vec<&'static str> {
    let mut names = vec!["Cargo.toml", "solver.toml", sdk::FOLDER];
    match language.program() {
        Some(program) => names.extend(program.templates.iter().map(|(path, _)| path)),
        None => names.extend(["build.rs", "src"]),
    }
    names
}

fn write_starter(folder: &Path, language: Language) -> Result<Created> {
    let solver = name::solver_name(&folder.file_name().unwrap_or_default().to_string_lossy());
    let starter = match language.program() {
        Some(program) => program_starter(program, &solver),
        None => rust::starter(folder, &solver)?,
    };
    for (path, text) in &starter.files {
        write_new(&folder.join(path), text)?;
    }
    let mut kept = Vec::new();
    for (name, text) in [("README.md", starter.readme.as_str()), (".gitignore", starter.gitignore)] {
        if exists(&folder.join(name)) {
            kept.push(name);
        } else {
            write_new(&folder.join(name), text)?;
        }
    }
    Ok(Created { solver, source: starter.source, kept })
}

fn program_starter(program: &Program, solver: &str) -> Starter {
    let values = [("solver", solver), ("source", program.source), ("test", program.test_command)];
    let files = program.templates.iter().chain(program.helper).map(|(path, text)| (path.into(), fill(text, &values)));
    Starter {
        files: files.collect(),
        source: program.source,
        readme: fill(include_str!("template/program.md"), &values),
        gitignore: program.gitignore,
    }
}

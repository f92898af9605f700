//! Bringing a starter's copy of our code up to date.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use tempfile::TempDir;

use super::files::{exists, write_new};
use super::language::{Language, Program};
use super::{rust, sdk};

/// Each file of a helper says this in its first line.
const HELPER_NOTICE: &str = "`snake-arena update` replaces this file";

pub(crate) struct Updated {
    /// The files that were written or removed, within the solver's folder.
    pub changed: Vec<PathBuf>,
    /// A temporary folder with what those files held before, in case the author had edited one.
    pub backup: Option<PathBuf>,
}

/// The text that each of our files should have, or nothing if it should not exist.
type Wanted = BTreeMap<PathBuf, Option<String>>;

/// Changes only files of ours under `sdk/`, and only those that differ.
pub(crate) fn update(folder: &Path) -> Result<Updated> {
    if !folder.metadata()?.is_dir() {
        bail!("it is not a folder; name the one that `snake-arena new` wrote");
    }
    let mut wanted = wanted_in(folder)?;
    let mut old = BTreeMap::new();
    for (path, text) in wanted.clone() {
        match read_own(folder, &path)? {
            Some(bytes) if text.is_some_and(|text| text.as_bytes() == bytes) => drop(wanted.remove(&path)),
            Some(bytes) => drop(old.insert(path, bytes)),
            None => {}
        }
    }

    let backup = if old.is_empty() { None } else { Some(back_up(&old)?) };
    let replace = || -> Result<()> {
        for path in old.keys().map(|path| folder.join(path)) {
            fs::remove_file(&path).with_context(|| format!("cannot replace {}", path.display()))?;
        }
        wanted.iter().try_for_each(|(path, text)| text.iter().try_for_each(|text| write_new(&folder.join(path), text)))
    };
    match (replace(), &backup) {
        (Err(error), Some(backup)) => Err(error.context(format!("the old files are in {}", backup.display()))),
        (result, _) => result.map(|()| Updated { changed: wanted.into_keys().collect(), backup }),
    }
}

fn wanted_in(folder: &Path) -> Result<Wanted> {
    let mut programs = Language::value_variants().iter().filter_map(|language| language.program());
    if let Some(program) = programs.find(|program| is_starter(folder, program)) {
        return Ok(program.helper.iter().map(|&(path, text)| (path.into(), Some(text.into()))).collect());
    }
    let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) else {
        bail!("it holds no solver that `snake-arena new` wrote");
    };
    let has_copy = |library: &sdk::SdkCrate| {
        exists(&folder.join(library.folder())) || manifest.contains(&format!("\"{}/{}\"", sdk::FOLDER, library.name))
    };
    if !has_copy(&sdk::API) {
        bail!("the crate has no sdk/solver-api; if its Cargo.toml names another crate's copy, update that crate");
    }
    let mut wanted = Wanted::new();
    for library in sdk::LIBRARIES.iter().filter(|library| has_copy(library)) {
        // A source file of an older version could clash with a new one, as `cycle.rs` would with `cycle/mod.rs`.
        wanted.extend(files_under(folder, library.folder().join("src"))?.into_iter().map(|path| (path, None)));
        let files = rust::library_files(library, folder, &folder.join(sdk::API.folder()));
        wanted.extend(files.into_iter().map(|(path, text)| (path, Some(text))));
    }
    Ok(wanted)
}

/// Either sign is enough, since the author may have renamed the source or lost the helper.
fn is_starter(folder: &Path, program: &Program) -> bool {
    let mentions = |path, words| fs::read_to_string(folder.join(path)).is_ok_and(|text| text.contains(words));
    program.helper.iter().any(|&(path, _)| mentions(path, HELPER_NOTICE))
        || (exists(&folder.join("solver.toml")) && mentions(program.source, sdk::FOLDER))
}

/// The files at or below `path`, which is within `folder`. A link counts as a file.
fn files_under(folder: &Path, path: PathBuf) -> io::Result<Vec<PathBuf>> {
    match folder.join(&path).symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Ok(metadata) if metadata.is_dir() => {
            let below =
                fs::read_dir(folder.join(&path))?.map(|entry| files_under(folder, path.join(entry?.file_name())));
            Ok(below.collect::<io::Result<Vec<_>>>()?.concat())
        }
        other => other.map(|_| vec![path]),
    }
}

/// The contents of a file of ours, if it exists. Behind a link there would be somebody's original, not our copy.
fn read_own(folder: &Path, path: &Path) -> Result<Option<Vec<u8>>> {
    let mut steps = path.ancestors().filter(|step| !step.as_os_str().is_empty());
    if let Some(link) = steps.find(|step| folder.join(step).is_symlink()) {
        bail!("{} is a link; update the solver that it leads to, or remove it", link.display());
    }
    let file = folder.join(path);
    exists(&file).then(|| fs::read(&file).with_context(|| format!("cannot read {}", file.display()))).transpose()
}

fn back_up(files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<PathBuf> {
    let backup = TempDir::with_prefix("snake-arena-update-").context("cannot keep a copy of the old files")?;
    files.iter().try_for_each(|(path, bytes)| write_new(&backup.path().join(path), bytes))?;
    Ok(backup.keep())
}

//! Replacing the files of ours in a starter with those of this version.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use tempfile::TempDir;

use super::files::{API, LIBRARIES, Language, Program, SDK_FOLDER, SdkCrate, exists, library_files, write_new};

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
    let has_copy = |library: &SdkCrate| {
        exists(&folder.join(library.folder())) || manifest.contains(&format!("\"{}/{}\"", SDK_FOLDER, library.name))
    };
    if !has_copy(&API) {
        bail!("the crate has no sdk/solver-api; if its Cargo.toml names another crate's copy, update that crate");
    }
    let mut wanted = Wanted::new();
    for library in LIBRARIES.iter().filter(|library| has_copy(library)) {
        // A source file of an older version could clash with a new one, as `cycle.rs` would with `cycle/mod.rs`.
        wanted.extend(files_under(folder, library.folder().join("src"))?.into_iter().map(|path| (path, None)));
        let files = library_files(library, folder, &folder.join(API.folder()));
        wanted.extend(files.into_iter().map(|(path, text)| (path, Some(text))));
    }
    Ok(wanted)
}

/// Either sign is enough, since the author may have renamed the source or lost the helper.
fn is_starter(folder: &Path, program: &Program) -> bool {
    let mentions = |path, words| fs::read_to_string(folder.join(path)).is_ok_and(|text| text.contains(words));
    program.helper.iter().any(|&(path, _)| mentions(path, HELPER_NOTICE))
        || (exists(&folder.join("solver.toml")) && mentions(program.source, SDK_FOLDER))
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::scaffold::files::SEARCH;

    fn originals() -> [(SdkCrate, PathBuf); 2] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        [(API, root.join("solver-api")), (SEARCH, root.join("solvers/search"))]
    }

    #[test]
    fn each_library_lists_all_of_its_files() {
        for (library, folder) in originals() {
            let listed = library.sources.iter().map(|(path, _)| Path::new("src").join(path)).collect();
            let present = BTreeSet::from_iter(files_under(&folder, "src".into()).unwrap());
            let missing: Vec<_> = present.difference(&listed).collect();
            assert!(missing.is_empty(), "add these to src/sources.rs of {}: {missing:#?}", library.name);
        }
    }

    #[test]
    fn each_copy_has_the_dependencies_of_its_original() {
        for (library, folder) in originals() {
            let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
            let table = manifest.lines().skip_while(|&line| line != "[dependencies]").skip(1);
            let lines = table.take_while(|line| !line.starts_with('[') || line.starts_with("[target."));
            let lines: Vec<_> = lines.filter(|line| !line.starts_with(API.name)).collect();
            assert_eq!(lines.join("\n").trim(), library.dependencies.join("\n"), "{}", library.name);
        }
    }
}

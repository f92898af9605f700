//! Keeping a site's folder up to date, without touching a file that somebody else has put there.
//!
//! A hidden manifest lists the files that are ours, each with a key that changes whenever its contents would.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufWriter, Write as _};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use arena_league::{SITE_MANIFEST as MANIFEST, files, parallel};

/// The one folder in the archive of a site.
pub(crate) const ARCHIVED_FOLDER: &str = "site";
/// The key of a file that may be half way between two versions.
const IN_DOUBT: &str = "-";

/// Each file's path, with its key.
type Manifest = BTreeMap<String, String>;
type Write<'a> = Box<dyn Fn(&Path) -> Result<()> + Sync + 'a>;

pub(super) struct SiteFile<'a> {
    /// From the site's root, as in a URL.
    path: String,
    key: String,
    write: Write<'a>,
}

impl<'a> SiteFile<'a> {
    /// A file that is costly to make. `inputs` must spell out all that it depends on.
    pub fn new(path: String, inputs: &str, write: impl Fn(&Path) -> Result<()> + Sync + 'a) -> Self {
        let key = files::short_hash([env!("CARGO_PKG_VERSION"), inputs].concat());
        Self { path, key, write: Box::new(write) }
    }

    /// A tar file of `files`, which lie in `folder`. It unpacks into one folder.
    pub fn archive(path: String, folder: &'a Path, files: &'a [SiteFile]) -> Self {
        let keys: Vec<_> = files.iter().map(|file| (&file.path, &file.key)).collect();
        Self::new(path, &format!("{keys:?}"), move |target| {
            let mut archive = tar::Builder::new(BufWriter::new(fs::File::create(target)?));
            // Otherwise it would tell of the organiser's account.
            archive.mode(tar::HeaderMode::Deterministic);
            for file in files {
                archive.append_path_with_name(folder.join(&file.path), Path::new(ARCHIVED_FOLDER).join(&file.path))?;
            }
            Ok(archive.into_inner()?.flush()?)
        })
    }

    pub fn with_text(path: String, text: String) -> Self {
        let key = files::short_hash(&text);
        Self { path, key, write: Box::new(move |file| Ok(fs::write(file, &text)?)) }
    }
}

/// Marks the folder as a site, so that a path which will not do is refused before any game is played.
pub(super) fn claim(folder: &Path) -> Result<()> {
    let index = folder.join("index.html");
    ensure!(!index.exists() || folder.join(MANIFEST).is_file(), not_ours(&index));
    let open = || fs::File::options().create(true).append(true).open(folder.join(MANIFEST));
    fs::create_dir_all(folder).and_then(|()| open()).with_context(|| format!("cannot write {}", folder.display()))?;
    Ok(())
}

/// The `archive` is written after the `files`, since it is made of them.
pub(super) fn update(folder: &Path, files: &[SiteFile], archive: Option<&SiteFile>, jobs: usize) -> Result<()> {
    let old = read_manifest(folder)?;
    let new: Manifest = files.iter().chain(archive).map(|file| (file.path.clone(), file.key.clone())).collect();
    let is_stale = |file: &&SiteFile| old.get(&file.path) != Some(&file.key) || !folder.join(&file.path).exists();
    let stale: Vec<_> = files.iter().chain(archive).filter(is_stale).collect();
    if stale.is_empty() && old == new {
        return Ok(());
    }
    for path in stale.iter().filter(|file| !old.contains_key(&file.path)).map(|file| folder.join(&file.path)) {
        ensure!(!path.exists(), not_ours(&path));
    }

    let mut meanwhile = old.clone();
    meanwhile.extend(stale.iter().map(|file| (file.path.clone(), IN_DOUBT.into())));
    write_manifest(folder, &meanwhile)?;
    for batch in [files.iter().filter(is_stale).collect(), Vec::from_iter(archive.filter(is_stale))] {
        parallel::map(&batch, jobs, |file| {
            let path = folder.join(&file.path);
            files::replace_with(&path, &file.write).with_context(|| format!("cannot write {}", path.display()))
        })?;
    }
    for path in old.keys().filter(|path| !new.contains_key(*path)).map(Path::new) {
        let file = folder.join(path);
        if file.exists() {
            fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
        }
        // This fails, as it should, for a folder that is not empty.
        path.ancestors().skip(1).for_each(|parent| drop(fs::remove_dir(folder.join(parent))));
    }
    write_manifest(folder, &new)
}

fn not_ours(path: &Path) -> String {
    format!("{} was not written by a league; move it, or give --site another folder", path.display())
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    let text = files::read_text(&folder.join(MANIFEST))?.unwrap_or_default();
    let is_inside = |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let lines = text.lines().filter_map(|line| line.trim().split_once(' ')).filter(|(_, path)| is_inside(path));
    Ok(lines.map(|(key, path)| (path.into(), key.into())).collect())
}

fn write_manifest(folder: &Path, manifest: &Manifest) -> Result<()> {
    let text: String = manifest.iter().map(|(path, key)| format!("{key} {path}\n")).collect();
    Ok(files::replace(&folder.join(MANIFEST), text.as_bytes())?)
}

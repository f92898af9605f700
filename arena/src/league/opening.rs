//! From an entry to its code. No solver is run here.

use std::fs::{self, File};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result};
use arena_results::text::printable;
use arena_runner::{AdmissionError, Runner, Source, stock};

use super::confinement::Confinement;
use super::entry::Entry;
use super::site::Site;
use super::state_folder::StateFolder;
use super::{host, listing, setback};
use crate::report::excerpt;
use crate::stderr;

/// An error of the entry's own, which stops nobody else. It is the reason to publish.
pub(super) type OrReason<T> = Result<T, String>;

const ARCHIVE_ENDINGS: [&str; 7] = [".zip", ".tar", ".gz", ".tgz", ".xz", ".7z", ".rar"];

/// The folders of a league, and the runner for its entries.
pub(super) struct Opener {
    /// Absolute, and without links.
    pub entries: PathBuf,
    pub state: StateFolder,
    pub runner: Runner,
}

impl Opener {
    pub fn confinement(&self) -> Confinement<'_> {
        Confinement { entries: &self.entries, state: &self.state.path }
    }

    /// A reason on one short line, without the organiser's folders.
    pub fn publishable(&self, reason: String) -> String {
        excerpt(&self.without_folders(reason))
    }

    pub fn without_folders(&self, text: String) -> String {
        let remove =
            |text: String, folder: &PathBuf| text.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "");
        [&self.state.path, &self.entries].into_iter().fold(text, remove)
    }

    /// The entries as they are now, with nothing but their names and files.
    pub fn list(&self, yardsticks: &[String]) -> Result<Vec<Entry>> {
        listing::list(&self.entries, yardsticks, |path| StateFolder::is_at(path) || Site::is_at(path))
    }

    pub fn reason(&self, error: AdmissionError) -> String {
        self.publishable(setback::cause_of(error))
    }

    /// Runs the entry's build. That can read the seed, so its messages stay in the state folder.
    pub fn build(&self, file: &str) -> Result<OrReason<()>> {
        let plugin = self.state.built_plugin(file);
        let log = self.state.build_log(file);
        let prepare = || {
            log.parent().map_or(Ok(()), fs::create_dir_all)?;
            if plugin.exists() {
                fs::remove_file(&plugin)?;
            }
            File::create(&log)
        };
        let messages = prepare().with_context(|| format!("cannot write {}", log.display()))?;
        stderr::tell(format_args!("building {}", printable(file)));
        Ok(host::quiet_runner(Some(messages)).build(&self.entries.join(file), &plugin).map_err(|error| {
            stderr::warn(format_args!("a build failed; its messages are in {}", log.display()));
            let reason = self.reason(error);
            match reason.split_once(": see ") {
                Some((cause, _)) => format!("{cause}; the organiser has the build's messages"),
                None => reason,
            }
        }))
    }

    /// The entry's one solver, as its files are now.
    pub fn open(&self, entry: &Entry, is_sealed: bool) -> OrReason<Source> {
        let Some(file) = &entry.file else {
            let name = stock::names().find(|name| *name == entry.name);
            return name.map(Source::Stock).ok_or_else(|| "this arena has no such stock solver".into());
        };
        self.confinement().check_links(file)?;
        let path = self.entries.join(file);
        if !path.exists() {
            return Err("it is gone, is a link that leads nowhere, or has a name that is not UTF-8".into());
        }
        if path.is_file() && ARCHIVE_ENDINGS.iter().any(|ending| file.to_lowercase().ends_with(ending)) {
            return Err("it is an archive; unpack it".into());
        }
        let plugin = Some(self.state.built_plugin(file)).filter(|plugin| entry.built.is_some() && plugin.exists());
        let path = plugin.unwrap_or(path);
        let found = self.runner.find_built(&path).map_err(|error| match wrapped_file(&path) {
            Some(inner) => excerpt(&format!("its folder only wraps `{inner}`; hand that in itself")),
            None => self.reason(error),
        })?;
        let [source] = <[Source; 1]>::try_from(found)
            .map_err(|all| format!("its folder holds {} plugins, and an entry is one solver", all.len()))?;
        if is_sealed {
            self.confinement().check_readable(file, &source)?;
        }
        Ok(source)
    }
}

/// The one file or folder in `folder` that could be a solver, as unpacking an archive often leaves it.
fn wrapped_file(folder: &Path) -> Option<String> {
    let [only] = <[Entry; 1]>::try_from(listing::list(folder, &[], |_| false).ok()?).ok()?;
    only.file.filter(|file| !file.ends_with(".toml"))
}

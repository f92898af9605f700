//! From a file among the entries to its code and its identity. Only a build runs any of an entry's code here.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use arena_results::Limits;
use arena_runner::{Runner, Source, stock};

use crate::entry::{self, Entry};
use crate::error::{EntryError, Failure, LeagueError, Owner, Result, cannot_write};
use crate::folders::Folders;
use crate::host::{self, Event, Host};
use crate::identity::{self, Hashes};
use crate::seal;

const ARCHIVE_ENDINGS: [&str; 7] = [".zip", ".tar", ".gz", ".tgz", ".xz", ".7z", ".rar"];
const NOT_BUILT: &str = "it was not built; the organiser must pass --build, or be sent the built file";

/// What every step of a call needs: where the entries are, and what opens and runs them.
pub(crate) struct Context {
    pub folders: Folders,
    pub host: Arc<dyn Host>,
    pub runner: Runner,
}

impl Context {
    pub fn new(folders: Folders, host: Arc<dyn Host>) -> Self {
        Self { folders, runner: host::quiet_runner(&host, None), host }
    }

    /// The entries as they are now, with nothing but their names and files.
    pub fn list(&self, yardsticks: &[String]) -> Result<Vec<Entry>> {
        entry::list(&self.folders.entries, yardsticks)
    }

    pub fn file_times(&self, entry: &Entry) -> String {
        match &entry.file {
            Some(file) => identity::file_times(&self.folders.entries.join(file)),
            None => env!("CARGO_PKG_VERSION").into(),
        }
    }

    /// The files that have been added, written to or removed since the `earlier` entries were taken in.
    pub fn touched_files(&self, earlier: &[Entry]) -> Result<BTreeSet<String>> {
        let now: BTreeSet<_> = self.list(&[])?.iter().map(|it| (it.file.clone(), self.file_times(it))).collect();
        let then = earlier.iter().map(|it| (it.file.clone(), it.file_times.clone())).collect();
        Ok(now.symmetric_difference(&then).filter_map(|(file, _)| file.clone()).collect())
    }

    /// Those of the [touched files](Self::touched_files) that no longer hold the same version.
    pub fn changed_files(&self, earlier: &[Entry], is_sealed: bool) -> Result<Vec<String>> {
        let by_file: HashMap<_, _> = earlier.iter().filter_map(|entry| Some((entry.file.as_ref()?, entry))).collect();
        let is_same = |entry: &&Entry| {
            self.hashes_if_unchanged(entry, is_sealed).is_some()
                && entry.built.iter().all(|it| *it == self.sources(entry))
        };
        Ok(self.touched_files(earlier)?.into_iter().filter(|file| !by_file.get(file).is_some_and(is_same)).collect())
    }

    /// Release 2 drew a final without hashing a program's other files. This hashes them, so that they cannot change now.
    pub fn add_missing_hashes(&self, entry: &mut Entry, is_sealed: bool) {
        if entry.hashes.is_none() && entry.identity.is_some() {
            entry.hashes = self.hashes_if_unchanged(entry, is_sealed);
        }
    }

    fn hashes_if_unchanged(&self, entry: &Entry, is_sealed: bool) -> Option<Hashes> {
        Hashes::of(&self.open(entry, is_sealed).ok()?, is_sealed).filter(|hashes| entry.has(hashes))
    }

    fn sources(&self, entry: &Entry) -> String {
        identity::sources(&self.folders.entries.join(entry.key()))
    }

    /// The entry's one solver, as its files are now.
    pub fn open(&self, entry: &Entry, is_sealed: bool) -> Result<Source, EntryError> {
        let Some(file) = &entry.file else {
            let name = stock::names().find(|name| *name == entry.name);
            return name.map(Source::Stock).ok_or_else(|| EntryError::own("this arena has no such stock solver"));
        };
        seal::check_links(&self.folders, file)?;
        let path = self.folders.entries.join(file);
        if !path.exists() {
            return Err(EntryError::own("it is gone, is a link that leads nowhere, or has a name that is not UTF-8"));
        }
        if path.is_file() && ARCHIVE_ENDINGS.iter().any(|ending| file.to_lowercase().ends_with(ending)) {
            return Err(EntryError::own("it is an archive; unpack it"));
        }
        let plugin = Some(self.folders.built_plugin(file)).filter(|plugin| entry.built.is_some() && plugin.exists());
        let path = plugin.unwrap_or(path);
        let found = self.runner.find_built(&path).map_err(|error| match wrapped_file(&path) {
            Some(inner) => EntryError::own(format!("its folder only wraps `{inner}`; hand that in itself")),
            None => error.into(),
        })?;
        let [source] = <[Source; 1]>::try_from(found).map_err(|all| {
            EntryError::own(format!("its folder holds {} plugins, and an entry is one solver", all.len()))
        })?;
        if is_sealed {
            seal::check_readable(&self.folders, file, &source)?;
        }
        Ok(source)
    }

    /// Runs the entry's build. That can read the seed, so its messages stay in the state folder.
    fn build(&self, file: &str) -> Result<(), EntryError> {
        let plugin = self.folders.built_plugin(file);
        let log = &plugin.with_extension("log");
        let prepare = || {
            log.parent().map_or(Ok(()), fs::create_dir_all)?;
            if plugin.exists() {
                fs::remove_file(&plugin)?;
            }
            File::create(log)
        };
        let runner = host::quiet_runner(&self.host, Some(prepare().map_err(cannot_write(log))?));
        self.host.notify(Event::Building { file });
        runner.build(&self.folders.entries.join(file), &plugin).map_err(|error| {
            self.host.notify(Event::BuildFailed { log });
            match error.refers_to_build_messages() {
                true => EntryError::Failed(Failure::new(
                    Owner::EntryOrMachine,
                    "its build failed; the organiser has the build's messages",
                )),
                false => error.into(),
            }
        })
    }
}

/// The one file or folder in `folder` that could be a solver, as unpacking an archive often leaves it.
fn wrapped_file(folder: &Path) -> Option<String> {
    let is_manifest = |found: fs::DirEntry| found.file_name().to_string_lossy().to_lowercase().contains(".toml");
    let [only] = <[Entry; 1]>::try_from(entry::list(folder, &[]).ok()?).ok()?;
    only.file.filter(|_| !fs::read_dir(folder).into_iter().flatten().flatten().any(is_manifest))
}

/// How one call takes in entries.
pub(crate) struct Admission<'a> {
    pub context: &'a Context,
    pub limits: Limits,
    pub may_build: bool,
    /// For a final, every entry is opened and hashed afresh.
    pub is_final: bool,
}

impl Admission<'_> {
    /// Gives a `listed` entry an identity or a failure.
    ///
    /// `earlier` is what the last call made of it. That stands if the files have the same times, unless it `is_in_doubt`.
    pub fn admit(&self, listed: &Entry, earlier: Option<&Entry>, is_in_doubt: bool) -> Result<Entry> {
        let mut entry = Entry { file_times: self.context.file_times(listed), ..listed.clone() };
        let untouched = earlier.filter(|earlier| earlier.file_times == entry.file_times);
        let mut known = untouched
            .filter(|known| known.identity.is_some() && !self.is_final)
            .map(|known| Entry { name: listed.name.clone(), ..known.clone() });
        // Release 2 took in entries without hashes, so those are opened once more.
        if let Some(known) = known.take_if(|known| !is_in_doubt && (known.hashes.is_some() || known.is_yardstick())) {
            return Ok(known);
        }

        // A copy or a `chmod` changes the times but not the sources, so a call that may not build keeps the old build.
        // A copy may lack what that build made, so a call that may build does so again.
        let still_holds =
            |built: &String| untouched.is_some() || !self.may_build && *built == self.context.sources(listed);
        entry.built = earlier.and_then(|earlier| earlier.built.clone()).filter(still_holds);
        let failure = match self.build(&mut entry, untouched).and_then(|()| self.identify(&mut entry, earlier)) {
            Ok(()) => return Ok(entry),
            Err(EntryError::League(error)) => return Err(error),
            // Whatever interrupted the call may have killed a worker too.
            Err(_) if self.context.host.is_cancelled() => return Err(LeagueError::Cancelled),
            Err(EntryError::Failed(failure)) => failure,
            Err(EntryError::Changed | EntryError::Touched) => Failure::new(Owner::Entry, "it changed as it was read"),
        };
        // A call that lacks an interpreter, as one from `cron` may, takes nobody's rank away.
        if let Some(known) = known.filter(|_| failure.owner != Owner::Entry) {
            return Ok(known);
        }
        let failure = Failure { reason: self.context.folders.publishable(&failure.reason), ..failure };
        Ok(Entry { failure: Some(failure), built: None, ..entry })
    }

    fn build(&self, entry: &mut Entry, untouched: Option<&Entry>) -> Result<(), EntryError> {
        let Some(file) = &entry.file else { return Ok(()) };
        if entry.built.is_some() || !arena_runner::needs_build(&self.context.folders.entries.join(file)) {
            return Ok(());
        }
        seal::check_links(&self.context.folders, file)?;
        if !self.may_build {
            let last_failure = untouched.and_then(|earlier| earlier.failure.clone());
            return Err(EntryError::Failed(last_failure.unwrap_or(Failure::new(Owner::EntryOrMachine, NOT_BUILT))));
        }
        let built = self.context.build(file);
        entry.built = built.is_ok().then(|| self.context.sources(entry));
        entry.file_times = self.context.file_times(entry);
        built
    }

    fn identify(&self, entry: &mut Entry, earlier: Option<&Entry>) -> Result<(), EntryError> {
        let source = self.context.open(entry, self.limits.sealed)?;
        entry.hashes = Hashes::of(&source, self.limits.sealed);
        entry.identity = match &entry.hashes {
            // Release 2 left a program's other files out. Its identities last until the final, and so do their games.
            Some(hashes) => match earlier.filter(|earlier| earlier.has(hashes) && !self.is_final) {
                Some(earlier) => earlier.identity.clone(),
                None => Some(hashes.identity()),
            },
            // A stock solver is known by the version that it declares, and is safe to ask.
            None => Some(self.context.runner.load(&entry.name, source, self.limits)?.entry.identity),
        };
        Ok(())
    }
}

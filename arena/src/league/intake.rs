//! Bringing a league's entries up to date with their folder: building them, and learning their identities.

use std::collections::HashMap;

use anyhow::Result;
use arena_results::Limits;

use super::entry::Entry;
use super::opening::{Opener, OrReason};
use super::{listing, parallel};

const NOT_BUILT: &str = "it was not built; the organiser must pass --build, or be sent the built file";

pub(super) struct Intake<'a> {
    pub opener: &'a Opener,
    pub limits: Limits,
    pub may_build: bool,
    /// Whether an entry's identity may be taken over from the last call if its stamp is the same.
    pub trusts_stamp: &'a (dyn Fn(&Entry) -> bool + Sync),
}

impl Intake<'_> {
    /// Completes the `listed` entries, each with an identity or a failure.
    pub fn examine_all(&self, listed: &[Entry], earlier: &[Entry], jobs: usize) -> Result<Vec<Entry>> {
        let earlier: HashMap<_, _> = earlier.iter().map(|entry| ((entry.is_yardstick(), entry.key()), entry)).collect();
        parallel::map(listed, jobs, |entry| {
            self.examine(entry.clone(), earlier.get(&(entry.is_yardstick(), entry.key())).copied())
        })
    }

    fn examine(&self, mut entry: Entry, earlier: Option<&Entry>) -> Result<Entry> {
        entry.stamp = self.stamp(&entry);
        let unchanged = earlier.filter(|earlier| earlier.stamp == entry.stamp);
        if let Some(known) = unchanged.filter(|known| known.identity.is_some() && (self.trusts_stamp)(known)) {
            return Ok(Entry { name: entry.name, ..known.clone() });
        }
        // A copy or a `chmod` changes the stamp, but calls for no new build. The contents leave out a build's caches,
        // which may be gone, so a call that may build does not go by them.
        let still_holds = |built: &String| unchanged.is_some() || !self.may_build && *built == self.contents(&entry);
        entry.built = earlier.and_then(|earlier| earlier.built.clone()).filter(still_holds);
        match self.build(&mut entry, unchanged)?.and_then(|()| self.identify(&entry)) {
            Ok(identity) => entry.identity = Some(identity),
            Err(reason) => {
                entry.failure = Some(reason);
                entry.built = None;
            }
        }
        Ok(entry)
    }

    fn stamp(&self, entry: &Entry) -> String {
        match &entry.file {
            Some(file) => listing::stamp(&self.opener.entries.join(file)),
            None => env!("CARGO_PKG_VERSION").into(),
        }
    }

    fn contents(&self, entry: &Entry) -> String {
        listing::contents(&self.opener.entries.join(entry.key()))
    }

    fn build(&self, entry: &mut Entry, unchanged: Option<&Entry>) -> Result<OrReason<()>> {
        let Some(file) = &entry.file else { return Ok(Ok(())) };
        if entry.built.is_some() || !arena_runner::needs_build(&self.opener.entries.join(file)) {
            return Ok(Ok(()));
        }
        if let Err(reason) = self.opener.confinement().check_links(file) {
            return Ok(Err(reason));
        }
        if !self.may_build {
            return Ok(Err(unchanged.and_then(|earlier| earlier.failure.clone()).unwrap_or_else(|| NOT_BUILT.into())));
        }
        let built = self.opener.build(file)?;
        entry.built = built.is_ok().then(|| self.contents(entry));
        entry.stamp = self.stamp(entry);
        Ok(built)
    }

    fn identify(&self, entry: &Entry) -> OrReason<String> {
        let source = self.opener.open(entry, self.limits.sealed)?;
        // A stock solver is known by the version that it declares, and is safe to ask.
        let ask = || self.opener.runner.load(&entry.name, source.clone(), self.limits).map(|it| it.entry.identity);
        source.identity().map_or_else(ask, Ok).map_err(|error| self.opener.reason(error))
    }
}

//! How a call changes the state before it plays: the settings, the entries and the round.

use std::collections::BTreeSet;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use arena_results::text::isolated;

use super::entry::Entry;
use super::intake::Intake;
use super::notes::Notes;
use super::opening::Opener;
use super::round::Round;
use super::settings::Changes;
use super::site::Site;
use super::state::{Stage, State};
use super::state_folder::StateFolder;
use super::{history, listing};
use crate::stderr;

/// A warning names no more entries than this.
const MOST_NAMED: usize = 10;

pub(super) struct Update<'a> {
    pub opener: &'a Opener,
    pub changes: &'a Changes,
    pub may_build: bool,
    pub is_final: bool,
    pub reopen: bool,
    pub jobs: usize,
}

impl Update<'_> {
    /// The new state, which is saved. After an error the old one stands.
    pub fn apply(&self) -> Result<State> {
        let folder = &self.opener.state;
        let _lock = folder.lock_state()?;
        let file = folder.state_file();
        let old = State::read(&file)?;
        ensure!(
            old.is_some() || !folder.has_games(),
            "{} is missing; restore it, or delete its folder to start the league afresh",
            file.display()
        );

        let mut state = old.clone().unwrap_or_default();
        let settings = self.changes.applied_to(&state.settings);
        let is_open = state.stage() == Stage::Provisional || self.reopen;
        ensure!(
            is_open || settings.plays_like(&state.settings),
            "the final has been drawn, so its boards, games, yardsticks and limits cannot change; --reopen sets it aside"
        );
        if settings.limits.sealed && (is_open || state.stage() == Stage::Final) {
            self.opener.confinement().ensure_possible(&self.opener.runner, settings.limits)?;
        }
        if old.is_some() && settings.limits != state.settings.limits {
            stderr::tell("the limits have changed, so games that were played under others no longer count");
        }
        state.settings = settings;

        let is_ours = |path: &_| StateFolder::is_at(path) || Site::is_at(path);
        let listed = listing::list(&self.opener.entries, &state.settings.yardsticks, is_ours)?;
        if is_open {
            self.take_in(&listed, &mut state)?;
        } else {
            self.warn_of_late_changes(&listed, &state.entries);
        }
        if old.as_ref() != Some(&state) {
            state.write(&file)?;
        }
        Ok(state)
    }

    fn take_in(&self, listed: &[Entry], state: &mut State) -> Result<()> {
        state.go_to_provisional()?;
        let round = Round::current(state, &self.opener.state);
        // A stamp misses a change outside the entry's folder, which its last turn may have met.
        let has_failed = |entry: &Entry| Notes::read(&round.folder_of(entry)).is_ok_and(|it| it.failure.is_some());
        let trusts_stamp = &|entry: &Entry| !self.is_final && !has_failed(entry);
        let intake =
            Intake { opener: self.opener, limits: state.settings.limits, may_build: self.may_build, trusts_stamp };
        state.entries = intake.examine_all(listed, &state.entries, self.jobs)?;
        history::update(&mut state.history, &state.entries, SystemTime::now());
        if self.is_final {
            ensure!(state.entries.iter().any(|entry| entry.identity.is_some()), "no entry can play a final");
            // Every build has ended, and every identity is fixed.
            state.draw(Stage::Final)?;
        }
        Ok(())
    }

    fn warn_of_late_changes(&self, listed: &[Entry], finalists: &[Entry]) {
        let stamp = |file: &String| (file.clone(), listing::stamp(&self.opener.entries.join(file)));
        let now: BTreeSet<_> = listed.iter().filter_map(|entry| entry.file.as_ref()).map(stamp).collect();
        let then = finalists.iter().filter_map(|entry| Some((entry.file.clone()?, entry.stamp.clone()))).collect();
        let changed: BTreeSet<_> = now.symmetric_difference(&then).map(|(file, _)| isolated(file)).collect();
        if !changed.is_empty() {
            let more = (changed.len() > MOST_NAMED).then_some("…".into());
            let names: Vec<_> = changed.into_iter().take(MOST_NAMED).chain(more).collect();
            stderr::warn(format_args!(
                "the final has been drawn, and takes in no change to {}; --reopen sets it aside",
                names.join(", ")
            ));
        }
    }
}

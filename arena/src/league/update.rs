//! How a call changes the state before it plays: the settings, the entries and the round.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use arena_results::text::isolated;

use super::entry::Entry;
use super::intake::Intake;
use super::notes::Notes;
use super::opening::Opener;
use super::record::Record;
use super::round::Round;
use super::settings::Changes;
use super::state::{Stage, State};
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
        let settings = self.changes.applied_to(&state.settings)?;
        settings.ensure_rules_fit()?;
        let is_open = state.stage() == Stage::Provisional || self.reopen;
        ensure!(
            is_open || settings.plays_like(&state.settings),
            "the final has been drawn, so its boards, games, yardsticks, rules and limits cannot change; --reopen sets it aside"
        );
        if settings.limits.sealed && (is_open || state.stage() == Stage::Final) {
            self.opener.confinement().ensure_possible(&self.opener.runner, settings.limits)?;
        }
        let changes =
            [("rules", settings.rules != state.settings.rules), ("limits", settings.limits != state.settings.limits)];
        for (what, _) in changes.into_iter().filter(|&(_, has_changed)| has_changed && old.is_some()) {
            stderr::tell(format!("the {what} have changed, so games that were played under others no longer count"));
        }
        state.settings = settings;

        let listed = self.opener.list(&state.settings.yardsticks)?;
        if is_open {
            self.take_in(&listed, old.as_ref(), &mut state)?;
        } else {
            self.warn_of_late_changes(&listed, &state.entries);
        }
        if old.as_ref() != Some(&state) {
            state.write(&file)?;
        }
        Ok(state)
    }

    fn take_in(&self, listed: &[Entry], old: Option<&State>, state: &mut State) -> Result<()> {
        state.go_to_provisional()?;
        let round = Round::current(state, &self.opener.state);
        // A stamp misses a change outside the entry's folder, which its last turn may have met.
        let has_failed = |entry: &Entry| Notes::read(&round.folder_of(entry)).is_ok_and(|it| it.failure.is_some());
        let trusts_stamp = &|entry: &Entry| !self.is_final && !has_failed(entry);
        let intake =
            Intake { opener: self.opener, limits: state.settings.limits, may_build: self.may_build, trusts_stamp };
        state.entries = intake.examine_all(listed, &state.entries, self.jobs)?;
        if let Some(old) = old {
            self.note_last_figures(old, state);
        }
        history::update(&mut state.history, &state.entries, SystemTime::now());
        if self.is_final {
            old.map_or(Ok(()), |old| ensure_none_dropped_out(&old.entries, &state.entries))?;
            ensure!(state.entries.iter().any(|entry| entry.identity.is_some()), "no entry can play a final");
            // Every build has ended, and every identity is fixed.
            state.draw(Stage::Final)?;
        }
        Ok(())
    }

    /// Gives the versions that are leaving their figures, which a shard or a call that was killed has not saved.
    fn note_last_figures(&self, old: &State, state: &mut State) {
        let round = Round::current(old, &self.opener.state);
        let staying: HashSet<_> = state.entries.iter().map(|entry| (&entry.file, &entry.identity)).collect();
        for entry in old.entries.iter().filter(|entry| !staying.contains(&(&entry.file, &entry.identity))) {
            let mut versions = state.history.iter_mut().filter(|version| version.until.is_none());
            if let Some(version) = versions.find(|version| Some(&version.file) == entry.file.as_ref())
                && let Ok(record) = Record::read(&round, entry, None)
                && let Some(merits) = record.merits()
            {
                version.merit = Some(merits.iter().sum::<f64>() / merits.len() as f64);
                version.version = record.notes.version;
            }
        }
    }

    fn warn_of_late_changes(&self, listed: &[Entry], finalists: &[Entry]) {
        let changed = listing::changed_files(&self.opener.entries, finalists, listed);
        if !changed.is_empty() {
            let more = (changed.len() > MOST_NAMED).then_some("…".into());
            let names: Vec<_> = changed.iter().take(MOST_NAMED).map(|file| isolated(file)).chain(more).collect();
            stderr::warn(format_args!(
                "the final has been drawn, and takes in no change to {}; --reopen sets it aside",
                names.join(", ")
            ));
        }
    }
}

/// If an entry has not changed and yet can no longer play, the cause is the organiser's, such as another `PATH`.
fn ensure_none_dropped_out(earlier: &[Entry], entries: &[Entry]) -> Result<()> {
    let could_play = earlier.iter().filter(|entry| entry.identity.is_some());
    let stamps: HashMap<_, _> = could_play.map(|entry| (entry.key(), &entry.stamp)).collect();
    for entry in entries.iter().filter(|entry| stamps.get(entry.key()) == Some(&&entry.stamp)) {
        if let Some(reason) = &entry.failure {
            bail!(
                "the final is not drawn, since {} has not changed and yet can no longer play: {reason}\nMend that, or \
                 remove the entry.",
                isolated(&entry.name)
            );
        }
    }
    Ok(())
}

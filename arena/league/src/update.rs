//! How a call changes the state before it plays: the settings, the entries and the round.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use arena_results::Shard;

use crate::admission::{Admission, Context};
use crate::entry::Entry;
use crate::error::{LeagueError, Result};
use crate::host::Event;
use crate::round::Round;
use crate::scores::{LoadReport, Scores};
use crate::settings::ChooseSettings;
use crate::state::{Stage, State};
use crate::{history, parallel, seal};

/// What the organiser asks of one call. None of it is remembered.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub may_build: bool,
    pub draw_final: bool,
    /// Whether the final is to end even though an entry that was ranked cannot start.
    pub end_anyway: bool,
    pub reopen: bool,
    pub shard: Option<Shard>,
    pub jobs: usize,
}

/// The new state, which is saved. After an error the old one stands.
pub(crate) fn update_state(context: &Context, request: Request, settings: ChooseSettings) -> Result<State> {
    let Context { folders, host, runner } = context;
    let _lock = folders.lock_state(&**host)?;
    let file = folders.state_file();
    let old = State::read(&file)?;
    if old.is_none() && folders.has_games() {
        return Err(LeagueError::StateMissing(file));
    }

    let settings = settings(old.as_ref().map(|old| &old.settings))?;
    settings.ensure_rules_fit()?;
    let mut state = old.clone().unwrap_or_else(|| State::new(settings.clone()));
    let takes_entries = state.stage() == Stage::Provisional || request.reopen;
    if !takes_entries && !settings.plays_like(&state.settings) {
        return Err(LeagueError::FinalIsDrawn);
    }
    if takes_entries && request.end_anyway && !request.draw_final {
        return Err(LeagueError::NoFinal);
    }
    if settings.limits.sealed && (takes_entries || state.stage() == Stage::Final) {
        seal::ensure_possible(folders, runner, settings.limits)?;
    }
    if settings.rules != state.settings.rules {
        host.notify(Event::RulesChanged);
    }
    if settings.limits != state.settings.limits {
        host.notify(Event::LimitsChanged);
    }
    state.settings = settings;

    if takes_entries {
        take_in_entries(context, request, old.as_ref(), &mut state)?;
    } else if let files @ [_, ..] = &context.changed_files(&state.entries, state.settings.limits.sealed)?[..] {
        host.notify(Event::TooLate { files });
    }
    if state.stage() == Stage::Final {
        state.entries.iter_mut().for_each(|entry| context.add_missing_hashes(entry, state.settings.limits.sealed));
    }
    if old.as_ref() != Some(&state) {
        state.write(&file)?;
    }
    Ok(state)
}

fn take_in_entries(context: &Context, request: Request, old: Option<&State>, state: &mut State) -> Result<()> {
    state.go_to_provisional(&*context.host)?;
    let round = Round::current(state, &context.folders);
    let limits = state.settings.limits;
    let admission = Admission { context, limits, may_build: request.may_build, is_final: request.draw_final };
    let earlier: HashMap<_, _> = old.iter().flat_map(|old| &old.entries).map(|it| (id(it), it)).collect();
    let has_other_limits = old.is_some_and(|old| old.settings.limits != limits);
    state.entries = parallel::map(&context.list(&state.settings.yardsticks)?, request.jobs, |listed| {
        let earlier = earlier.get(&id(listed)).copied();
        // Its files' times miss a change outside its folder, which it may have met when it was last loaded.
        let has_failed = |entry| LoadReport::read(&round.folder_of(entry)).is_ok_and(|it| it.failure.is_some());
        admission.admit(listed, earlier, has_other_limits || earlier.is_some_and(has_failed))
    })?;
    if let Some(old) = old {
        keep_last_scores(context, old, state, request.draw_final);
    }
    history::update(&mut state.history, old.map_or(&[], |old| &old.entries), &state.entries, SystemTime::now());
    if request.draw_final { draw_final(context, request, &earlier, state) } else { Ok(()) }
}

/// Draws the final's seed, unless that would shut out an entry through what may be the machine's fault.
fn draw_final(
    context: &Context,
    request: Request,
    earlier: &HashMap<EntryId, &Entry>,
    state: &mut State,
) -> Result<()> {
    for entry in state.entries.iter().filter(|_| !request.end_anyway) {
        let Some(failure) = &entry.failure else { continue };
        let is_as_it_played = |it: &&Entry| it.identity.is_some() && it.file_times == entry.file_times;
        let has_changed = !earlier.get(&id(entry)).is_some_and(is_as_it_played);
        if !has_changed || failure.holds_final(history::was_ranked(&state.history, &entry.name)) {
            return Err(LeagueError::DroppedOut {
                name: entry.name.clone(),
                has_changed,
                reason: failure.reason.clone(),
            });
        }
    }
    if state.entries.iter().all(|entry| entry.identity.is_none()) {
        return Err(LeagueError::NobodyCanPlay);
    }
    // Every build has ended, and every identity is fixed.
    state.draw(Stage::Final, &*context.host)
}

/// What an entry is known by from one call to the next: whether it is a yardstick, and its key.
type EntryId<'a> = (bool, &'a str);

fn id(entry: &Entry) -> EntryId<'_> {
    (entry.is_yardstick(), entry.key())
}

/// A shard saves no scores in the history, and neither does a call that is killed. This adds them for the versions that
/// are leaving, or for all if the round is ending.
fn keep_last_scores(context: &Context, old: &State, state: &mut State, is_round_ending: bool) {
    let round = Round::current(old, &context.folders);
    let staying: HashSet<_> = state.entries.iter().map(|entry| (&entry.file, &entry.identity)).collect();
    for entry in old.entries.iter().filter(|it| is_round_ending || !staying.contains(&(&it.file, &it.identity))) {
        let mut versions = state.history.iter_mut().filter(|version| version.until.is_none());
        if let Some(version) = versions.find(|version| Some(&version.file) == entry.file.as_ref())
            && let Ok(scores) = Scores::read(&round, entry, None)
        {
            scores.update_version(version, entry, round.stage);
        }
    }
}

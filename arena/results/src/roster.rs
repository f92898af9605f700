//! Who played, according to any number of headers.
//!
//! A game line names its solver by a *tag*, which is a label and an `id`. Tags that stand for the same player count as
//! one solver, unless some header lists them side by side, as it does when a solver plays against itself.
//! The [`Roster`] collects the tags as they are read, and then gives the [`Lineup`]: the solvers that they stand for.

use std::collections::{BTreeSet, HashMap, HashSet};

use arena_game::Rules;

use crate::bounds;
use crate::error::{HeaderError, ReadError};
use crate::game_set::GameSet;
use crate::header::{Header, Limits, SolverEntry, rules_difference};

#[derive(Debug, Default)]
pub(crate) struct Roster {
    tags: Vec<Tag>,
    by_label: HashMap<String, Vec<usize>>,
    runs: Vec<Run>,
    last_header: Option<Header>,
}

/// What is kept of a header.
#[derive(Debug)]
struct Run {
    game_set: GameSet,
    limits: Limits,
    tags: Vec<usize>,
    /// The fuel meter of each tag in this run.
    fuel_meters: Vec<Option<String>>,
}

#[derive(Debug)]
struct Tag {
    label: String,
    id: String,
    /// `None` until a header declares it.
    entry: Option<SolverEntry>,
    /// Tags that share a header with this one.
    listed_with: BTreeSet<usize>,
}

/// The solvers of a set of results. `limits` and `game_sets` have an element for each of them.
#[derive(Debug)]
pub(crate) struct Lineup {
    pub rules: Rules,
    /// Their labels are distinct. One whose runs had different fuel meters has none, since its fuel cannot be summed.
    pub solvers: Vec<SolverEntry>,
    /// Other labels that the files give them, each with the number of its solver.
    pub aliases: Vec<(String, usize)>,
    /// The strictest limits of any header, since a game does not say which run played it.
    pub limits: Vec<Limits>,
    pub game_sets: Vec<Vec<GameSet>>,
    /// For each tag, the number of its solver, or `None` if no header declares it.
    pub numbers: Vec<Option<usize>>,
}

impl Roster {
    /// The number of this tag, counting in order of appearance.
    pub fn tag(&mut self, label: &str, id: &str) -> Result<usize, HeaderError> {
        if let Some(&tag) = self.by_label.get(label).into_iter().flatten().find(|&&tag| self.tags[tag].id == id) {
            return Ok(tag);
        }
        if self.tags.len() == bounds::LABELS {
            return Err(HeaderError::TooManyLabels);
        }
        self.by_label.entry(label.into()).or_default().push(self.tags.len());
        self.tags.push(Tag { label: label.into(), id: id.into(), entry: None, listed_with: BTreeSet::new() });
        Ok(self.tags.len() - 1)
    }

    /// Takes in a header, and gives the tags of its solvers.
    pub fn declare(&mut self, header: Header, ids: &[String]) -> Result<Vec<usize>, HeaderError> {
        if let Some(difference) = self.last_header().and_then(|last| rules_difference(&last.rules, &header.rules)) {
            return Err(HeaderError::OtherRules { difference });
        }
        let mut tags = Vec::new();
        for (solver, id) in header.solvers.iter().zip(ids) {
            let tag = self.tag(&solver.label, id)?;
            if tags.contains(&tag) {
                return Err(HeaderError::RepeatedSolver { label: solver.label.clone() });
            }
            if !self.tags[tag].entry.get_or_insert_with(|| solver.clone()).plays_like(solver) {
                return Err(HeaderError::ReusedId { label: solver.label.clone() });
            }
            tags.push(tag);
            self.share_defaults(solver);
        }
        for &tag in &tags {
            self.tags[tag].listed_with.extend(&tags);
        }
        let fuel_meters = header.solvers.iter().map(|solver| solver.fuel_meter.clone()).collect();
        self.runs.push(Run { game_set: header.game_set, limits: header.limits, tags: tags.clone(), fuel_meters });
        self.last_header = Some(header);
        Ok(tags)
    }

    /// Lets every entry of this solver's identity know its defaults, if any header has given them.
    fn share_defaults(&mut self, solver: &SolverEntry) {
        let entries = self.tags.iter_mut().filter_map(|tag| tag.entry.as_mut());
        let (known, unknown): (Vec<_>, Vec<_>) =
            entries.filter(|entry| entry.identity == solver.identity).partition(|entry| !entry.defaults.is_empty());
        let defaults = known.first().map_or(&solver.defaults, |entry| &entry.defaults);
        unknown.into_iter().for_each(|entry| entry.defaults.clone_from(defaults));
    }

    pub fn last_header(&self) -> Option<&Header> {
        self.last_header.as_ref()
    }

    pub fn entries(&self) -> impl Iterator<Item = &SolverEntry> + Clone {
        self.tags.iter().filter_map(|tag| tag.entry.as_ref())
    }

    pub fn label(&self, tag: usize) -> &str {
        &self.tags[tag].label
    }

    /// See [`Lineup::aliases`].
    fn aliases(&self, solvers: &[SolverEntry], numbers: &[Option<usize>]) -> Vec<(String, usize)> {
        let placed = self.tags.iter().zip(numbers).filter_map(|(tag, &solver)| Some((&tag.label, solver?)));
        let is_replaced = |&(label, solver): &(&String, usize)| {
            let shown = solvers[solver].label.strip_prefix(label);
            !shown.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('#'))
        };
        placed.filter(is_replaced).map(|(label, solver)| (label.clone(), solver)).collect()
    }

    /// `None` if there was no header.
    pub fn lineup(&self) -> Result<Option<Lineup>, ReadError> {
        let Some(rules) = self.last_header().map(|header| header.rules.clone()) else { return Ok(None) };
        let groups = self.group_tags()?;
        let shown = self.shown_tags(&groups);
        let number_of = |group: &Option<usize>| shown.iter().position(|&tag| groups[tag] == *group);
        let numbers: Vec<_> = groups.iter().map(number_of).collect();
        let mut game_sets = vec![Vec::new(); shown.len()];
        let mut limits = vec![Limits::NONE; shown.len()];
        let mut solvers: Vec<_> = shown.iter().filter_map(|&tag| self.tags[tag].entry.clone()).collect();
        for run in &self.runs {
            for (&tag, meter) in run.tags.iter().zip(&run.fuel_meters) {
                let Some(solver) = numbers[tag] else { continue };
                game_sets[solver].push(run.game_set);
                limits[solver] = limits[solver].strictest(run.limits);
                solvers[solver].fuel_meter.take_if(|known| Some(&*known) != meter.as_ref());
            }
        }
        SolverEntry::distinguish(&mut solvers);
        let aliases = self.aliases(&solvers, &numbers);
        Ok(Some(Lineup { rules, limits, solvers, aliases, game_sets, numbers }))
    }

    /// Gives the tags that count as one solver the same number.
    fn group_tags(&self) -> Result<Vec<Option<usize>>, ReadError> {
        let mut groups = vec![None; self.tags.len()];
        let mut players: Vec<&SolverEntry> = Vec::new();
        for &number in self.runs.iter().flat_map(|run| &run.tags) {
            let (None, Tag { entry: Some(entry), listed_with, .. }) = (groups[number], &self.tags[number]) else {
                continue;
            };
            let taken: HashSet<usize> = listed_with.iter().filter_map(|&other| groups[other]).collect();
            let free = (0..players.len()).find(|group| players[*group].plays_like(entry) && !taken.contains(group));
            groups[number] = Some(free.unwrap_or_else(|| {
                players.push(entry);
                players.len() - 1
            }));
            if players.len() > bounds::SOLVERS {
                return Err(ReadError::TooManySolvers);
            }
        }
        Ok(groups)
    }

    /// The tag that names each solver. A header that lists all the solvers so far, as a resumed run's does, gives
    /// them its own labels and order.
    fn shown_tags(&self, groups: &[Option<usize>]) -> Vec<usize> {
        let mut shown: Vec<usize> = Vec::new();
        for Run { tags, .. } in &self.runs {
            let is_new = |tag: &usize| shown.iter().all(|&other| groups[other] != groups[*tag]);
            let new: Vec<_> = tags.iter().copied().filter(is_new).collect();
            if tags.len() == shown.len() + new.len() { shown.clone_from(tags) } else { shown.extend(new) }
        }
        shown
    }
}

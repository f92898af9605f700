//! Who played, according to any number of headers.
//!
//! Game lines name their solver by a *tag*, its label and `id`. Tags of one solver share a *seat*, a row of the report,
//! unless some header lists them side by side: that is a solver playing itself.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use super::header::{Batch, Header, rules_difference};
use super::plugin_limits::{NO_LIMITS, strictest};
use super::{SolverEntry, limit};
use crate::batch::Limits;
use crate::game::Rules;

#[derive(Debug, Default)]
pub(super) struct Roster {
    tags: Vec<Tag>,
    by_label: HashMap<String, Vec<usize>>,
    runs: Vec<Run>,
    last_header: Option<Header>,
}

/// What is kept of a header.
#[derive(Debug)]
struct Run {
    batch: Batch,
    limits: Limits,
    tags: Vec<usize>,
}

#[derive(Debug)]
struct Tag {
    label: String,
    id: String,
    /// `None` until a header declares it.
    entry: Option<SolverEntry>,
    /// Tags that share a header with this one.
    rivals: BTreeSet<usize>,
}

#[derive(Debug)]
pub(super) struct Seating {
    pub rules: Rules,
    /// By seat: the strictest of any header, since a game does not say which run played it.
    pub limits: Vec<Limits>,
    /// By seat, with distinct labels.
    pub solvers: Vec<SolverEntry>,
    /// By seat: what was asked of it.
    pub batches: Vec<Vec<Batch>>,
    /// By tag; `None` if no header declares it.
    pub seats: Vec<Option<usize>>,
}

impl Roster {
    /// The number of this tag, counting in order of appearance.
    pub fn tag(&mut self, label: &str, id: &str) -> Result<usize> {
        if let Some(&tag) = self.by_label.get(label).into_iter().flatten().find(|&&tag| self.tags[tag].id == id) {
            return Ok(tag);
        }
        ensure!(self.tags.len() < limit::LABELS, "there are more than {} solver labels", limit::LABELS);
        self.by_label.entry(label.into()).or_default().push(self.tags.len());
        self.tags.push(Tag { label: label.into(), id: id.into(), entry: None, rivals: BTreeSet::new() });
        Ok(self.tags.len() - 1)
    }

    /// Takes in a header, and gives the tags of its solvers.
    pub fn declare(&mut self, header: Header, ids: &[String]) -> Result<Vec<usize>> {
        if let Some(difference) = self.last_header().and_then(|last| rules_difference(last.rules, header.rules)) {
            bail!("these games have {difference} like those before; report on them separately");
        }
        let mut tags = Vec::new();
        for (solver, id) in header.solvers.iter().zip(ids) {
            let tag = self.tag(&solver.label, id)?;
            ensure!(!tags.contains(&tag), "the header lists `{}` twice", solver.label);
            ensure!(
                self.tags[tag].entry.get_or_insert_with(|| solver.clone()).plays_like(solver),
                "an earlier header gives `{}` the same id, but another identity or other options",
                solver.label
            );
            tags.push(tag);
        }
        for &tag in &tags {
            self.tags[tag].rivals.extend(&tags);
        }
        self.runs.push(Run { batch: header.batch, limits: header.limits, tags: tags.clone() });
        self.last_header = Some(header);
        Ok(tags)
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

    /// Each label that the seating replaces, with its solver's seat.
    pub fn aliases(&self, seating: &Seating) -> Vec<(String, usize)> {
        let seated = self.tags.iter().zip(&seating.seats).filter_map(|(tag, &seat)| Some((&tag.label, seat?)));
        let is_replaced = |&(label, seat): &(&String, usize)| {
            let shown = seating.solvers[seat].label.strip_prefix(label);
            !shown.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('#'))
        };
        seated.filter(is_replaced).map(|(label, seat)| (label.clone(), seat)).collect()
    }

    /// `None` if there was no header.
    pub fn seat(&self) -> Result<Option<Seating>> {
        let Some(&Header { rules, .. }) = self.last_header() else { return Ok(None) };
        let groups = self.group_tags()?;
        let shown = self.shown_tags(&groups);
        let seat_of = |group: &Option<usize>| shown.iter().position(|&tag| groups[tag] == *group);
        let seats: Vec<_> = groups.iter().map(seat_of).collect();
        let mut batches = vec![Vec::new(); shown.len()];
        let mut limits = vec![NO_LIMITS; shown.len()];
        for run in &self.runs {
            for seat in run.tags.iter().filter_map(|&tag| seats[tag]) {
                batches[seat].push(run.batch);
                limits[seat] = strictest(limits[seat], run.limits);
            }
        }
        let mut solvers: Vec<_> = shown.iter().filter_map(|&tag| self.tags[tag].entry.clone()).collect();
        SolverEntry::distinguish(&mut solvers);
        Ok(Some(Seating { rules, limits, solvers, batches, seats }))
    }

    /// Gives the tags that share a seat the same number.
    fn group_tags(&self) -> Result<Vec<Option<usize>>> {
        let mut groups = vec![None; self.tags.len()];
        let mut players: Vec<&SolverEntry> = Vec::new();
        for &number in self.runs.iter().flat_map(|run| &run.tags) {
            let (None, Tag { entry: Some(entry), rivals, .. }) = (groups[number], &self.tags[number]) else { continue };
            let taken: HashSet<usize> = rivals.iter().filter_map(|&rival| groups[rival]).collect();
            let free = (0..players.len()).find(|group| players[*group].plays_like(entry) && !taken.contains(group));
            groups[number] = Some(free.unwrap_or_else(|| {
                players.push(entry);
                players.len() - 1
            }));
            ensure!(players.len() <= limit::SOLVERS, "results may hold at most {} solvers", limit::SOLVERS);
        }
        Ok(groups)
    }

    /// The tag that names each seat. A header that lists all solvers so far, as a resumed run's does, starts afresh.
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

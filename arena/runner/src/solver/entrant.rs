use arena_results::SolverEntry;

use super::info::SolverInfo;
use super::source::Source;

/// A solver that has been seen to load, with options that it declares.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub entry: SolverEntry,
    pub info: SolverInfo,
    pub source: Source,
}

impl Entrant {
    /// Numbers the entrants that share a label, which they must not in one batch.
    pub fn distinguish(entrants: &mut [Self]) {
        SolverEntry::distinguish(entrants.iter_mut().map(|entrant| &mut entrant.entry));
    }
}

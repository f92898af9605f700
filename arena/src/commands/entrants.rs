//! Admitting solvers, for commands that stop at the first that fails and for those that go on.

use anyhow::Result;
use arena_results::SolverEntry;
use arena_runner::{AdmissionError, Entrant};

use crate::stderr;

/// All the solvers, with distinct labels, or the first failure.
pub(super) fn all(admissions: impl Iterator<Item = Result<Entrant, AdmissionError>>) -> Result<Vec<Entrant>> {
    let mut entrants = admissions.collect::<Result<Vec<_>, _>>()?;
    SolverEntry::distinguish(entrants.iter_mut().map(|entrant| &mut entrant.entry));
    stderr::flush();
    Ok(entrants)
}

/// The solvers that can play, with distinct labels, and how many cannot. `on_failure` is told why each of those cannot.
pub(super) fn those_that_can(
    admissions: impl Iterator<Item = Result<Entrant, AdmissionError>>,
    on_failure: impl Fn(anyhow::Error),
) -> Result<(Vec<Entrant>, usize)> {
    let mut failures = 0;
    let entrants = all(admissions.filter_map(|admission| match admission {
        Ok(entrant) => Some(Ok(entrant)),
        Err(error) => {
            failures += 1;
            on_failure(error.into());
            None
        }
    }))?;
    Ok((entrants, failures))
}

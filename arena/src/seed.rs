//! The value of `--seed`, and keeping it secret in a sealed run.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, bail};
use arena_results::Limits;
use arena_results::bounds::EXACT_IN_JSON;
use arena_results::text::{printable, printable_path};
use arena_runner::Entrant;

use crate::stderr;

/// A solver could try every seed below this against the start that it is shown. Dates and clock times are all below it.
const GUESSABLE: u64 = 1 << 44;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed {
    pub number: u64,
    /// Whether it came from `--seed random`.
    pub is_drawn: bool,
}

impl Seed {
    pub fn given(number: u64) -> Self {
        Self { number, is_drawn: false }
    }

    /// Returns the number, and tells the user of it if it was drawn.
    pub fn announce(self) -> u64 {
        if self.is_drawn {
            stderr::tell(format_args!("drew a seed: --seed {} plays the same games", self.number));
        }
        self.number
    }

    pub fn draw() -> Result<Self, String> {
        loop {
            let random = getrandom::u64().map_err(|error| format!("the system gives no random numbers: {error}"))?;
            let number = random % EXACT_IN_JSON;
            if number >= GUESSABLE {
                return Ok(Self { number, is_drawn: true });
            }
        }
    }
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("random") {
            return Self::draw();
        }
        text.parse()
            .map(Self::given)
            .map_err(|_| format!("expected a whole number from 0 to {}, or `random`", u64::MAX))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number.fmt(f)
    }
}

/// For a sealed run: refuses to write the seed where a solver could read it, and warns if a solver could guess it.
pub(crate) fn ensure_secret(seed: u64, limits: Limits, entrants: &[Entrant], results_files: &[&Path]) -> Result<()> {
    if !limits.sealed {
        return Ok(());
    }
    for Entrant { entry, source, .. } in entrants {
        let label = printable(&entry.label);
        if let Some(file) = results_files.iter().find(|file| source.can_read_when_sealed(file, limits)) {
            bail!(
                "cannot seal the run: {label} could read {}, which holds the seed; put it elsewhere",
                printable_path(file)
            );
        }
        for stream in ["stdout", "stderr"] {
            if source.can_read_when_sealed(&Path::new("/dev").join(stream), limits) {
                bail!("cannot seal the run: {label} could read the file that {stream} goes to; put it elsewhere");
            }
        }
    }
    if seed < GUESSABLE {
        stderr::warn(format_args!(
            "a solver could guess the seed {seed}, and so see the fruit ahead; use --seed random"
        ));
    }
    Ok(())
}

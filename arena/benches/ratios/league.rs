//! The rows on a league's size.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::measure::Quantity::{PeakMemory, Time};
use crate::measure::{Side, plugin};
use crate::rows::{Goal, Row};

const STOCK: [&str; 4] = ["greedy", "shortest", "astar", "random"];
const FLAGS: &str = "--size 6,10 -n 50 --format json";

pub fn rows(scratch: &Path) -> Result<Vec<Row>> {
    let [small, large] = [Folders::new(scratch, 100)?, Folders::new(scratch, 1000)?];
    let row = |name, sides, goal| Row { name, sides, goal, repeats: 1 };
    Ok(vec![
        row("`league` time, 1,000 entries / 100", [large.first_call(), small.first_call()], Goal::AtMost(12.0)),
        row(
            "`league` memory, 1,000 entries / 500 MiB",
            [large.first_call().giving(PeakMemory), Side::bytes(500 << 20)],
            Goal::AtMost(1.0),
        ),
        row(
            "`league`, nothing new / first call, 100 entries",
            [small.next_call(), small.first_call()],
            Goal::AtMost(0.1),
        ),
        row(
            "`league`, nothing new / first call, 1,000 entries",
            [large.next_call(), large.first_call()],
            Goal::AtMost(0.1),
        ),
    ])
}

struct Folders {
    entries: PathBuf,
    /// Holds the state and the site.
    output: PathBuf,
}

impl Folders {
    /// The entries are links to a few plugins. A league shares nothing between entries, even if they are equal.
    fn new(scratch: &Path, count: usize) -> Result<Self> {
        let entries = scratch.join(format!("entries-{count}"));
        let entry = |number: usize| entries.join(format!("team-{number}{DLL_SUFFIX}"));
        fs::create_dir(&entries)?;
        for number in 0..count {
            match STOCK.get(number) {
                Some(stock) => drop(fs::copy(plugin(stock), entry(number))?),
                None => fs::hard_link(entry(number % STOCK.len()), entry(number))?,
            }
        }
        Ok(Self { entries, output: scratch.join(format!("league-{count}")) })
    }

    fn call(&self) -> Side {
        let [state, site] = ["state", "site"].map(|name| self.output.join(name));
        let folders = [&*self.entries, "--state".as_ref(), &state, "--site".as_ref(), &site];
        Side::command("league").with(folders).with(FLAGS.split(' ')).on_cores(2).giving(Time)
    }

    fn first_call(&self) -> Side {
        self.call().without(self.output.clone())
    }

    fn next_call(&self) -> Side {
        self.call().after(self.call(), self.output.clone())
    }
}

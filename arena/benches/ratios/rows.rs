//! What is compared with what.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::measure::Quantity::{PeakMemory, Time, TimePerMove};
use crate::measure::{Side, plugin};
use crate::program;

/// A seed that is large enough for a sealed run not to warn of it.
const HARD_SEED: &str = "1000000000000000";

/// A ratio: the first side over the second.
pub struct Row {
    pub name: &'static str,
    pub sides: [Side; 2],
    pub goal: Goal,
    /// How often it is measured in a round. Many short runs cancel a busy host better than a few long ones.
    pub repeats: usize,
}

#[derive(Clone, Copy)]
pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
    /// Shows what the machine allows.
    Control,
}

impl Row {
    pub fn lacks(&self) -> Option<&'static str> {
        self.sides.iter().find_map(Side::lacks)
    }
}

/// The rows on portable plugins, which are in the folder `modules`.
pub fn portable(modules: Option<&Path>) -> [Row; 4] {
    let run = |stock: &str, side, games| match modules {
        Some(folder) => Side::run(folder.join(format!("solver_{stock}.wasm")), side, games),
        None => Side::outside(None, "--modules", "", games),
    };
    let against_native = |stock, games| [run(stock, 10, games), Side::run(plugin(stock), 10, games)];
    // Each job has one trivial game, so nearly all of the time is the start.
    let start = |jobs: u32| {
        let sides = [run("champion", 2, jobs), Side::run(plugin("champion"), 2, jobs)];
        sides.map(|side| side.with(["--jobs", &jobs.to_string()]).on_cores(2).giving(Time))
    };
    let row = |name, sides, goal| Row { name, sides, goal, repeats: 5 };
    [
        row("`champion` portable / native, 10×10", against_native("champion", 300), Goal::AtMost(1.8)),
        row("`shortest` portable / native, 10×10", against_native("shortest", 300_000), Goal::AtMost(3.0)),
        row("`champion`'s start, portable / native, `-j 1`", start(1), Goal::Control),
        row("`champion`'s start, portable / native, `-j 64`", start(64), Goal::Control),
    ]
}

#[rustfmt::skip]
pub fn all(baseline: Option<&Path>, peer: Option<&Path>, earlier: Option<&Path>, scratch: &Path) -> Result<Vec<Row>> {
    use Goal::{AtLeast, AtMost, Control};

    let baseline = |side, games| Side::outside(baseline, "--baseline", &format!("{games} {side}"), games);
    let peer = |side, games| Side::outside(peer, "--peer", &format!("cell-variant -s {side} -n {games} -j 1 -q"), games);
    let run = |stock, side, games| Side::run(plugin(stock), side, games);
    let queue = Side::run(OsString::from_iter([plugin("shortest"), ",search=queue".into()]), 10, 3000);
    let file = |games: u32| scratch.join(format!("{games}.jsonl"));
    let saved = |games| run("greedy", 10, games).with(["--force", "--out"]).with([file(games)]);
    let report = |games| Side::report(&file(games), games).after(saved(games), file(games));
    let two_cores = |side: Side| [side.clone().giving(Time), side.on_cores(2).giving(Time)];
    let growth = |side: &dyn Fn(u32) -> Side, quantity| [1_000_000, 100_000].map(|games| side(games).giving(quantity));
    let sealed = |side: Side| side.with(["--sealed", "--seed", HARD_SEED]);
    let unpinned = |side: Side| side.with(["--jobs", "1"]).on_cores(2);
    let spare_core = |side: Side| [unpinned(side.clone()), side];
    let against_earlier = |side: Side| [side.clone(), side.by_arena(earlier, "--earlier")];
    let transcript = scratch.join("transcript");
    let program = |name, transcript| program::install(scratch.join(name), transcript).map(|folder| Side::run(folder, 10, 100));
    let playing = program("playing", None)?;
    let bare_pipe = Side::bare_pipe(&transcript, 100)
        .after(program("recording", Some(&transcript))?.with(["--no-sandbox"]), transcript.clone());
    let row = |name, sides, goal| Row { name, sides, goal, repeats: 5 };
    let slow = |name, sides, goal| Row { name, sides, goal, repeats: 1 };

    Ok(vec![
        row("baseline / `shortest`, 10×10", [baseline(10, 6000), run("shortest", 10, 80_000)], AtLeast(10.0)),
        row("baseline / `shortest`, 30×30", [baseline(30, 50), run("shortest", 30, 1500)], AtLeast(10.0)),
        row("`shortest,search=queue` / baseline", [queue, baseline(10, 3000)], AtMost(1.1)),
        row("`random` / one static loop", [run("random", 10, 40_000), Side::static_loop(40_000)], AtMost(1.5)),
        row("one core / two, static loops", two_cores(Side::static_loop(40_000)), Control),
        row("`-j 1` / `-j 2`, `shortest`", two_cores(run("shortest", 10, 100_000)), AtLeast(1.8)),
        row("`-j 1` / `-j 2`, `cell-tree` beside `greedy`", two_cores(run("cell-tree", 30, 100).with(["greedy"])), AtLeast(1.8)),
        row("`-j 1` / `-j 2`, eight long games", two_cores(run("hamiltonian", 80, 8)), AtLeast(1.8)),
        row("`greedy` with `--out` / without", [saved(50_000), run("greedy", 10, 50_000)], AtMost(1.5)),
        row("`cell-variant` / `cell-tree`, 10×10", [peer(10, 100), run("cell-tree", 10, 3000)], AtLeast(5.0)),
        row("`cell-variant` / `cell-tree`, 30×30", [peer(30, 1), run("cell-tree", 30, 30)], AtLeast(5.0)),
        row("`champion` / `cell-variant`, 10×10", [run("champion", 10, 25), peer(10, 100)], AtMost(10.0)),
        row("`champion` / `cell-variant`, 30×30", [run("champion", 30, 2), peer(30, 1)], AtMost(10.0)),
        row("`grandmaster` / `champion`, 10×10", [run("grandmaster", 10, 25), run("champion", 10, 25)], AtMost(10.0)),
        row("`grandmaster` / `champion`, 30×30", [run("grandmaster", 30, 2), run("champion", 30, 2)], AtMost(10.0)),
        row("`hamiltonian` per move, 128×128 / 10×10",
            [run("hamiltonian", 128, 1), run("hamiltonian", 10, 15_000)].map(|side| side.giving(TimePerMove)), AtMost(1.5)),
        row("`champion` sealed / open, 10×10",
            [sealed(run("champion", 10, 50)), run("champion", 10, 50).with(["--seed", HARD_SEED])].map(unpinned), AtMost(1.25)),
        row("`shortest` sealed / baseline, 10×10", [unpinned(sealed(run("shortest", 10, 5000))), baseline(10, 6000)], AtMost(5.0)),
        row("a program's turns / a bare pipe", [unpinned(playing.clone()), bare_pipe], AtMost(1.5)),
        row("a spare core / none, `shortest` sealed", spare_core(sealed(run("shortest", 10, 5000))), AtMost(1.3)),
        row("a spare core / none, `champion` sealed", spare_core(sealed(run("champion", 10, 50))), AtMost(1.3)),
        row("a spare core / none, a program's turns", spare_core(playing), AtMost(1.5)),
        row("`random` / in the earlier release", against_earlier(run("random", 10, 40_000)), AtMost(1.0)),
        row("`shortest` / in the earlier release", against_earlier(run("shortest", 10, 80_000)), AtMost(1.0)),
        slow("`run` memory, 1M games / 100k", growth(&|games| run("greedy", 10, games), PeakMemory), AtMost(1.2)),
        slow("`run --out` memory, 1M games / 100k", growth(&saved, PeakMemory), AtMost(1.2)),
        slow("`run --out` time, 1M games / 100k", growth(&saved, Time), AtMost(12.0)),
        slow("`report` memory, 1M games / 100k", growth(&report, PeakMemory), AtMost(10.0)),
        slow("`report` time, 1M games / 100k", growth(&report, Time), AtMost(12.0)),
    ])
}

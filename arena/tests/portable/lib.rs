//! Stands in for a starter's `src/lib.rs`, to do what the stock solvers do not: print, panic and run away.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};

use solver_api::prelude::*;

static GAMES: AtomicU32 = AtomicU32::new(0);

struct Wayward {
    deed: String,
}

impl Solver for Wayward {
    const NAME: &'static str = "wayward";
    const OPTIONS: &'static [SolverOption] = &[SolverOption::new("do", "nothing", "what to do on the third move")];

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self { deed: setup.option("do")? })
    }

    fn next_move(&mut self, view: &View) -> Option<Direction> {
        match (view.tick(), self.deed.as_str()) {
            (2, "count") => solver_api::print_line(format_args!("game {}", GAMES.fetch_add(1, Ordering::Relaxed))),
            (2, "panic") => panic!("no ż at {}", view.head()),
            (2, "read") => drop(std::fs::read("weights").unwrap()),
            (2, "recurse") => assert_eq!(recurse(u32::MAX), 0),
            (2, "recurse-4MiB") => assert_eq!(recurse(4000), 0),
            (2, "hoard") => loop {
                black_box(Vec::<u8>::with_capacity(1 << 20).leak());
            },
            _ => {}
        }
        view.legal_moves().next().filter(|_| view.tick() < 5)
    }

    fn mark(&self, view: &View, marks: &mut Marks) {
        marks.note(view.head(), "ż");
        marks.number(view.fruit(), i64::MIN);
    }
}

export_solver!(Wayward);

/// Takes a KiB of stack for each level.
fn recurse(depth: u32) -> u8 {
    let frame = [0; 1024];
    if depth == 0 { 0 } else { recurse(depth - 1) + black_box(&frame)[depth as usize % 1024] }
}

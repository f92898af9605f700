//! The solvers that come with the arena. They are linked in, and called through the same ABI as any plugin.

use std::ffi::OsStr;

use solver_api::abi::LibHeader;

/// From the weakest to the strongest.
static STOCK: &[(&str, &LibHeader)] = &[
    ("random", &solver_random::SNAKE_SOLVER),
    ("longest", &solver_longest::SNAKE_SOLVER),
    ("greedy", &solver_greedy::SNAKE_SOLVER),
    ("shortest", &solver_shortest::SNAKE_SOLVER),
    ("astar", &solver_astar::SNAKE_SOLVER),
    ("safe", &solver_safe::SNAKE_SOLVER),
    ("hamiltonian", &solver_hamiltonian::SNAKE_SOLVER),
    ("shortcut", &solver_shortcut::SNAKE_SOLVER),
    ("cell-tree", &solver_cell_tree::SNAKE_SOLVER),
    ("champion", &solver_champion::SNAKE_SOLVER),
    ("grandmaster", &solver_grandmaster::SNAKE_SOLVER),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    STOCK.iter().map(|(name, _)| *name)
}

pub(super) fn canonical_name(word: &OsStr) -> Option<&'static str> {
    names().find(|name| word.eq_ignore_ascii_case(name))
}

pub(crate) fn header(name: &str) -> Option<&'static LibHeader> {
    STOCK.iter().find_map(|&(known, header)| (known == name).then_some(header))
}

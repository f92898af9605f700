//! What `docs/solvers.md` promises of the stock solvers.

use serde_json::Value;

use crate::support::{Exits, arena};

const WINNERS: [&str; 5] = ["hamiltonian", "shortcut", "cell-tree", "champion", "grandmaster"];

/// One solver's figures over a batch.
struct Batch {
    games: u32,
    figures: Value,
}

impl Batch {
    fn play(solver: &str, size: &str, games: u32) -> Self {
        let arguments = ["run", solver, "--size", size, "--games", &games.to_string(), "--format", "json"];
        Self { games, figures: arena(arguments).exits(0).json()["solvers"][0].take() }
    }

    fn get(&self, figure: &str) -> f64 {
        self.figures[figure].as_f64().unwrap_or_else(|| panic!("no {figure} in {}", self.figures))
    }

    /// Four standard errors of the mean of a figure whose standard deviation is `spread`.
    fn allowance(&self, spread: f64) -> f64 {
        4.0 * spread / f64::from(self.games).sqrt()
    }

    #[track_caller]
    fn assert_near(&self, figure: &str, mean: f64, spread: f64) {
        assert!((self.get(figure) - mean).abs() < self.allowance(spread), "{figure} is not {mean}: {}", self.figures);
    }

    #[track_caller]
    fn assert_all_won(&self) {
        assert_eq!(self.figures["wins"], self.games, "{}", self.figures);
    }
}

#[test]
fn the_first_three_match_their_published_figures() {
    for (solver, (score, score_spread), (moves, moves_spread)) in [
        ("random", (6.4, 1.85), (803.6, 348.0)),
        ("greedy", (22.4, 6.31), (182.3, 66.0)),
        ("shortest", (28.2, 6.59), (228.1, 66.0)),
    ] {
        let batch = Batch::play(solver, "10", 500);
        batch.assert_near("avg_score", score, score_spread);
        batch.assert_near("avg_moves", moves, moves_spread);
        assert_eq!(batch.figures["died"], batch.games);
    }
}

#[test]
fn astar_scores_within_two_points_of_shortest() {
    let [astar, shortest] = ["astar", "shortest"].map(|solver| Batch::play(solver, "10", 1000));
    let gap = (astar.get("avg_score") - shortest.get("avg_score")).abs();
    assert!(gap < 2.0 + astar.allowance(6.6 * 2f64.sqrt()), "{gap}");
}

#[test]
fn safe_nearly_fills_the_board_and_never_dies() {
    let batch = Batch::play("safe", "10", 30);
    assert!(batch.get("avg_score") >= 90.0, "{}", batch.figures);
    assert_eq!(batch.figures["died"], 0);
}

#[test]
fn longest_takes_far_more_moves_a_fruit_than_shortest() {
    let batches = ["longest", "shortest"].map(|solver| Batch::play(solver, "10", 30));
    let [longest, shortest] = batches.map(|batch| batch.get("avg_moves") / batch.get("avg_score"));
    assert!(longest > 3.0 * shortest, "{longest} against {shortest}");
}

#[test]
fn hamiltonian_takes_half_the_free_tiles_to_reach_each_fruit() {
    let batch = Batch::play("hamiltonian", "10", 200);
    batch.assert_all_won();
    batch.assert_near("avg_moves", (1..100).map(|free| f64::from(free + 1) / 2.0).sum(), 165.0);
}

#[test]
fn the_quick_winners_keep_to_their_move_bounds() {
    for (solver, games, bound, spread) in [
        ("shortcut", 400, 1700.0, 110.0),
        ("cell-tree", 400, 1060.0, 70.0),
        ("champion", 20, 900.0, 55.0),
        ("grandmaster", 12, 855.0, 45.0),
    ] {
        let batch = Batch::play(solver, "10", games);
        batch.assert_all_won();
        assert!(batch.get("avg_moves") < bound + batch.allowance(spread), "{}", batch.figures);
    }
}

#[test]
fn the_winners_win_narrow_and_uneven_boards() {
    for solver in WINNERS {
        for size in ["2x2", "2x9", "9x2", "6x5", "5x6"] {
            Batch::play(solver, size, 40).assert_all_won();
        }
    }
}

#[test]
fn boards_with_two_odd_sides_are_won_too() {
    for solver in ["hamiltonian", "shortcut", "champion", "grandmaster"] {
        for size in ["3x3", "3x5", "7x7"] {
            Batch::play(solver, size, 40).assert_all_won();
        }
    }
}

/// Each solver's figures over a few games under `rules`. The exit status shows that none had a fault.
fn figures_under(rules: &str, solvers: &[&str]) -> Vec<Value> {
    let flags = rules.split(' ').chain(["--games", "6", "--format", "json"]);
    let arguments: Vec<_> = ["run"].into_iter().chain(solvers.iter().copied()).chain(flags).collect();
    serde_json::from_value(arena(arguments).exits(0).json()["solvers"].take()).unwrap()
}

#[test]
fn the_winners_win_from_straight_starts_of_up_to_four_tiles() {
    for rules in [
        "--size 6 --start-length 4 --start centre",
        "--size 7x6 --start-length 3 --reverse ignored",
        "--size 6x7 --start-length 2 --start corner --reverse allowed",
    ] {
        for figures in figures_under(rules, &WINNERS) {
            assert_eq!(figures["wins"], 6, "{rules}: {figures}");
        }
    }
}

#[test]
fn no_stock_solver_faults_on_a_start_beyond_the_promise() {
    let solvers = [&WINNERS[..], &["random", "greedy", "shortest", "astar", "longest", "safe"]].concat();
    for rules in ["--size 3x2 --start-length 2", "--size 3x8 --start-length 7", "--size 8 --start-length 7"] {
        assert_eq!(figures_under(rules, &solvers).len(), solvers.len());
    }
}

#[test]
fn cell_tree_refuses_two_odd_sides_before_any_game_is_played() {
    let refused = arena(["run", "greedy", "cell-tree", "--size", "5x7"]).exits(2);
    assert_eq!(refused.stdout, "");
    for words in ["cell-tree", "5x7", "make one side even"] {
        assert!(refused.stderr.contains(words), "{refused:?}");
    }
}

//! What `docs/solvers.md` promises of the stock solvers.

use serde_json::Value;

use crate::support::{Exits, arena};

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
    for solver in ["hamiltonian", "shortcut", "cell-tree", "champion", "grandmaster"] {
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

#[test]
fn cell_tree_refuses_two_odd_sides_before_any_game_is_played() {
    let refused = arena(["run", "greedy", "cell-tree", "--size", "5x7"]).exits(2);
    assert_eq!(refused.stdout, "");
    for words in ["cell-tree", "5x7", "make one side even"] {
        assert!(refused.stderr.contains(words), "{refused:?}");
    }
}

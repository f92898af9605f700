use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn a_repeated_game_counts_once() {
    let solvers = [solver("mine", "a")];
    assert_eq!(read(file(&solvers, 3..9) + &file(&solvers, 0..6)).unwrap(), contents([("mine", 0..9)]));
}

#[test]
fn records_that_differ_only_in_a_move_conflict() {
    let solvers = [solver("mine", "a")];
    let with = |direction| {
        let record = GameRecord { moves: [Direction::Up, direction].into_iter().collect(), ..play(4) };
        file_of(&solvers, [record].into_iter())
    };
    assert_refused(with(Direction::Left) + &with(Direction::Right), &["game 4", "`mine`", "line 2", "line 4"]);
}

#[test]
fn different_solvers_with_one_label_are_both_kept() {
    let joined = file(&[solver("mine", "a")], 0..3) + &file(&[solver("mine", "b"), solver("mine#1", "c")], 2..5);
    assert_eq!(read(joined).unwrap(), contents([("mine#2", 0..3), ("mine#3", 2..5), ("mine#1", 2..5)]));
}

#[test]
fn options_make_a_different_solver() {
    let tuned = SolverEntry { options: [("depth".into(), "2".into())].into(), ..solver("mine", "a") };
    let joined = file(&[solver("mine", "a")], 0..3) + &file(&[tuned], 0..2);
    assert_eq!(read(joined).unwrap(), contents([("mine#1", 0..3), ("mine#2", 0..2)]));
}

#[test]
fn one_solver_under_two_labels_is_merged() {
    let joined = file(&[solver("old", "a")], 0..3) + &file(&[solver("new", "a")], 2..5);
    assert_eq!(read(joined).unwrap(), contents([("new", 0..5)]));
}

#[test]
fn a_solver_that_played_itself_keeps_both_rows() {
    let (left, right) = (solver("left", "a"), solver("right", "a"));
    let alone = file(std::slice::from_ref(&right), 3..5);
    assert_eq!(read(alone + &file(&[left, right], 0..3)).unwrap(), contents([("left", 0..3), ("right", 0..5)]));
}

#[test]
fn other_rules_are_refused_by_name() {
    let first = file(&[solver("mine", "a")], 0..2);
    for (from, to, words) in [
        (r#""seed":5"#, r#""seed":6"#, "seed 6, not 5"),
        (r#""width":3"#, r#""width":4"#, "size 4x2, not 3x2"),
        (r#""stall":8"#, r#""stall":9"#, "stall limit 9, not 8"),
    ] {
        assert_refused(first.clone() + &first.replace(from, to), &["line 4", words]);
    }
}

#[test]
fn an_unknown_key_may_be_one_of_the_other_kind_of_line() {
    let text = file(&[solver("mine", "a")], 0..3)
        .replace(r#""sandbox":"#, r#""game":"snake","solver":null,"sandbox":"#)
        .replace(r#""score":"#, r#""format":1,"version":9,"solvers":2,"score":"#);
    assert_eq!(read(text).unwrap(), contents([("mine", 0..3)]));
}

#[test]
fn a_file_cut_at_any_byte_joins_with_the_next() {
    let solvers = [solver("é", "a")];
    let (first, second) = (file(&solvers, 0..2), file(&solvers, 2..4));
    for cut in 0..first.len() {
        let whole_lines = first.as_bytes()[..=cut].iter().filter(|&&byte| byte == b'\n').count() as u64;
        let games: Vec<_> = (0..whole_lines.saturating_sub(1)).chain(2..4).map(play).collect();
        let seam = ["", "\u{feff}", "\r\n"][cut % 3];
        let joined = [&first.as_bytes()[..cut], seam.as_bytes(), second.as_bytes()].concat();
        assert_eq!(read(joined).unwrap(), [("é".into(), games)], "cut at {cut}");
    }
}

fn joined_lines() -> Vec<String> {
    let joined = file(&[solver("mine", "a")], 0..6) + &file(&[solver("mine", "a"), solver("other", "b")], 4..9);
    joined.lines().map(String::from).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn layout_and_order_do_not_matter(
        lines in Just(joined_lines()).prop_shuffle(),
        seams in prop::collection::vec(prop::sample::select(&["\n", "\r\n", "\n\n", "\n\u{feff}", " \r", ""]), 18),
        rewrite: bool,
    ) {
        // A `Value` sorts its keys.
        let rewritten = |line: &str| {
            let mut value: serde_json::Value = serde_json::from_str(line).unwrap();
            value["added"] = serde_json::json!({"version": 9, "by": ["a later release"]});
            value.to_string().replace('/', r"\/")
        };
        let lines = lines.iter().map(|line| if rewrite { rewritten(line) } else { line.clone() });
        let text: String = lines.zip(seams).map(|(line, seam)| line + seam).collect();
        prop_assert_eq!(read(text).unwrap(), contents([("mine", 0..9), ("other", 4..9)]));
    }
}

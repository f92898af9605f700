//! Whole reports, from made-up games.

use arena_analysis::Tally;
use arena_analysis::samples::{died, faulted, tally, won};
use arena_game::{Fault, GameRecord, GameSummary, Moves, Outcome, Rules};
use arena_results::{Limits, SolverEntry, text};
use solver_api::Board;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::terminal::Screen;

fn report(labels: &[&str], tally: &Tally) -> Report {
    let entry = |&label: &&str| SolverEntry {
        label: label.into(),
        name: label.into(),
        version: "1.0.0".into(),
        options: Default::default(),
        defaults: Default::default(),
        identity: format!("stock:{label}@1.0.0"),
        argument: label.into(),
        fuel_meter: None,
    };
    let (solvers, limits): (Vec<_>, Vec<_>) = labels.iter().map(|label| (entry(label), Limits::default())).unzip();
    Report::new(Rules::new("10".parse::<Board>().unwrap(), 1), &solvers, &limits, tally)
}

fn mixed_field(labels: [&str; 4]) -> Report {
    let scattered = |game: u64, factor: u64| died((game * factor % 37) as u32 + 9);
    let row = |game| [scattered(game, 7), won(2400 + game), scattered(game, 11), won(1000 + game * game % 300)];
    report(&labels, &tally(200, false, row))
}

fn sentence(games: u64, row: impl Fn(u64) -> [GameSummary; 2]) -> String {
    report(&["a", "b"], &tally(games, false, row)).sentences().concat()
}

fn every_format(report: &Report) -> [String; 4] {
    let (csv, json) = (data::csv(report).unwrap(), data::json(report).unwrap());
    [format::as_text(report, Screen::PLAIN), format::as_markdown(report), csv, json]
}

#[test]
fn each_format_is_as_recorded() {
    let recorded =
        [include_str!("recorded/report.txt"), include_str!("recorded/report.md"), include_str!("recorded/report.csv")];
    let all = every_format(&mixed_field(["near", "cycle", "far", "shortcut"]));
    assert_eq!(all[..3], recorded);
}

#[test]
fn a_verdict_names_the_better_solver_first() {
    let scores = |game: u64| [died(20 + (game % 7) as u32), died(22 + (game % 5) as u32)];
    assert_eq!(sentence(350, scores), "b beats a by 1.0 points (95%: 0.7 to 1.3); better in 57% of games.");
    assert_eq!(
        sentence(100, |game| [won(900), won(500 + game)]),
        "b beats a by 350.5 moves (95%: 344.5 to 356.5); quicker to win in 100% of games."
    );
}

#[test]
fn an_undecided_pair_says_why() {
    let why = |games, row: fn(u64) -> _| sentence(games, row).replace("a against b is undecided: ", "");
    assert_eq!(why(1, |_| [died(9), died(3)]), "one game is too few to tell.");
    assert_eq!(why(2000, |_| [died(9); 2]), "they scored the same in all 2,000 games.");
    assert_eq!(why(20, |_| [won(9); 2]), "they won all 20 games in the same number of moves.");
    assert_eq!(why(20, |game| [died(9), died(8 + game as u32 % 2 * 2)]), "they are level after 20 games.");
    assert_eq!(
        why(1000, |game| [won(900), if game == 7 { died(98) } else { won(500) }]),
        "a leads by 0.001 points (95%: -0.004 to 0.006); about 10,000 games would settle it."
    );
}

#[test]
fn figures_that_do_not_exist_are_left_out() {
    for games in [0, 1, 2] {
        let report = report(&["a", "b"], &tally(games, games == 2, |_| [died(0); 2]));
        for text in every_format(&report) {
            assert!(!text.contains("NaN") && !text.contains("inf") && !text.contains("beats"), "{text}");
        }
        let json: serde_json::Value = serde_json::from_str(&data::json(&report).unwrap()).unwrap();
        assert_eq!(json["solvers"][0]["avg_score"].is_null(), games == 0);
        assert!(json["solvers"][0]["moves_per_win"].is_null() && json["comparisons"][0]["low"].is_null());
    }
}

#[test]
fn the_table_fits_any_terminal_and_loses_no_figure() {
    let report = mixed_field(["蛇蛇蛇蛇蛇蛇蛇蛇蛇蛇蛇蛇", "shortest,regen=fruit,order=fixed", "e\u{301}", "x"]);
    let columns = [report.score_columns(), report.ending_columns()].concat();
    for width in 30..130 {
        let text = format::as_text(&report, Screen { width, colour: true });
        let text = console::strip_ansi_codes(&text);
        assert!(text.lines().all(|line| line.width() <= width), "{width}:\n{text}");
        assert!(columns.iter().flat_map(|column| &column.cells).all(|cell| text.contains(cell)), "{width}:\n{text}");
    }
}

#[test]
fn each_of_many_solvers_is_held_against_the_next_and_the_nearest_that_it_beats() {
    let tally = tally::<10>(100, false, |_| std::array::from_fn(|solver| died(solver as u32 / 2 * 10)));
    let report = report(&["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"], &tally);
    assert_eq!((report.comparisons.len(), report.sentences().len(), report.winner()), (45, 13, None));
    assert!(report.sentences()[0].starts_with("i against j ") && report.sentences()[1].starts_with("i beats g "));
    assert_eq!(report.ranking_line(str::to_owned).unwrap(), "i ≈ j > g ≈ h > e ≈ f > c ≈ d > a ≈ b");
}

#[test]
fn many_solvers_are_listed_by_rank_for_people_and_as_given_for_programs() {
    let labels = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let tally = tally::<10>(100, false, |_| std::array::from_fn(|solver| died(solver as u32 * 3 % 10)));
    let [table, markdown, csv, _] = every_format(&report(&labels, &tally));
    let firsts = |text: &str, skipped, at| -> String {
        text.lines().skip(skipped).take(10).map(|line| &line[at..=at]).collect()
    };
    assert_eq!([firsts(&table, 1, 0), firsts(&markdown, 2, 2)], ["dgjcfibeha"; 2]);
    assert!(table.lines().nth(1).unwrap().contains(" 9.0 "), "{table}");
    assert_eq!(firsts(&csv, 1, 0), labels.concat());
    assert_eq!(table.lines().filter(|line| line.contains(" beats ")).count(), 6);
}

#[test]
fn labels_with_commas_are_listed_with_semicolons() {
    let tally = tally(100, false, |game| [died(52), died(11 + game as u32 % 2 * 80), died(50)]);
    assert_eq!(report(&["m,x=1", "m,x=2", "m"], &tally).ranking_line(str::to_owned).unwrap(), "m,x=1; m,x=2; m");
}

#[test]
fn solvers_that_share_a_name_are_told_apart() {
    let mut report = mixed_field(["a", "b", "c", "other"]);
    assert_eq!(report.origins(), [""; 0]);
    let builds = [("./old.so", "sha256:1111111111"), ("new/", "sha256:2222222222"), ("new/", "sha256:3333333333")];
    for (solver, (argument, identity)) in report.solvers.iter_mut().zip(builds) {
        let [name, argument, identity] = ["mine", argument, identity].map(String::from);
        solver.entry = SolverEntry { name, argument, identity, ..solver.entry.clone() };
    }
    assert_eq!(report.origins(), ["a is ./old.so", "b is new/ (sha256:22222222…)", "c is new/ (sha256:33333333…)"]);
    assert!(every_format(&report)[..2].iter().all(|text| text.contains("a is ./old.so")));
}

/// The ranking of solvers with these mean scores, of which those marked `true` are too erratic to compare.
fn ranking(players: [(u32, bool); 4]) -> (String, Option<usize>) {
    let score = |game: u64, (mean, is_erratic)| died(if is_erratic { mean - 40 + game as u32 % 2 * 80 } else { mean });
    let report = report(&["a", "b", "c", "d"], &tally(100, false, |game| players.map(|player| score(game, player))));
    assert_eq!(report.sentences().len(), 6);
    (report.ranking_line(str::to_owned).unwrap(), report.winner())
}

#[test]
fn the_ranking_claims_nothing_by_transitivity() {
    // a ≈ b and b ≈ c, but a beats c.
    assert_eq!(ranking([(52, false), (51, true), (50, false), (9, false)]), ("a, b, c > d".into(), None));
    // b beats c and c beats d, but a beats none of them.
    assert_eq!(ranking([(53, true), (52, false), (51, false), (50, false)]), ("a, b, c, d".into(), None));
    assert_eq!(ranking([(99, false), (51, true), (50, false), (9, false)]), ("a > b ≈ c > d".into(), Some(0)));
}

fn faulty_report(label: &str, message: &str) -> Report {
    let cause = |game| if game == 5 { Fault::Timeout } else { Fault::Panic };
    let mut tally = tally(50, false, |game| [if game < 3 { died(4) } else { faulted(cause(game)) }, died(9)]);
    for (game, message) in [(8, "later"), (3, message), (4, "later")] {
        let (outcome, message) = (Outcome::Fault(Fault::Panic), Some(message.into()));
        let record =
            GameRecord { game, outcome, score: 1, moves: Moves::default(), fatal: None, message, nanos: 0, fuel: None };
        tally.add_fault(0, &record);
    }
    report(&[label, "other"], &tally)
}

#[test]
fn faults_are_grouped_with_a_command_for_the_first() {
    let mut report = faulty_report("./my solver.so", "src/lib.rs:9:5:\nno route");
    let solver = if cfg!(windows) { r#""./my solver.so""# } else { "'./my solver.so'" };
    assert_eq!(
        format::remarks(&report, Screen::PLAIN),
        [
            "./my solver.so faulted in 10 of 13 games. It was withdrawn after game 12, for 10 faults in a row.",
            "  panic in 9 games, first in game 3: src/lib.rs:9:5: no route",
            "  timeout in game 5",
            format!("  To reproduce: snake-arena run {solver} --game 3").as_str(),
        ]
    );
    report.rules = Rules { stall: 99, ..Rules::new("6x4".parse().unwrap(), 7) };
    report.solvers[0].limits.memory = 1 << 30;
    assert_eq!(
        report.fault_summaries()[0].command,
        format!("snake-arena run {solver} --game 3 --size 6x4 --seed 7 --stall 99 --memory 1024MiB")
    );
}

#[test]
fn labels_and_messages_stay_text() {
    let hostile = "=1;@x|<b>\x1b[2J\u{9b}\u{202e}\n# y";
    let mut report = faulty_report(hostile, hostile);
    report.missing_notes.push(hostile.into());
    let [table, markdown, csv, json] = every_format(&report);
    for text in [&table, &markdown, &csv, &json] {
        assert_eq!(text, &text::printable_lines(text));
        assert!(!text.contains("\n# y"), "{text}");
    }
    assert!(markdown.lines().all(|line| line.starts_with("snake-arena run") || !line.contains("<b>")), "{markdown}");
    assert!(csv.contains("\n'=1;'@x|"), "{csv}");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["solvers"][0]["name"], hostile);
}

#[test]
fn right_to_left_labels_are_isolated_for_people_and_exact_for_programs() {
    let [table, markdown, csv, json] = every_format(&mixed_field(["v1", "אב", "v2", "גד"]));
    for text in [table, markdown] {
        assert!(text.contains("\u{200e}גד\u{200e} > \u{200e}אב\u{200e} > v2 ≈ v1"), "{text}");
        assert_eq!(text.matches("אב").count(), text.matches("\u{200e}אב\u{200e}").count(), "{text}");
    }
    for text in [csv, json] {
        assert!(text.contains("אב") && !text.contains('\u{200e}'), "{text}");
    }
}

//! The report of real batches.

use serde_json::{Value, json};

use crate::support::{Exits, arena};

fn run(arguments: &str) -> String {
    arena(["run"]).args(arguments.split(' ')).exits(0).stdout
}

/// Without the times, which differ from run to run.
fn run_json(arguments: &str) -> Value {
    let mut report: Value = serde_json::from_str(&run(&format!("{arguments} --format json"))).unwrap();
    for solver in report["solvers"].as_array_mut().unwrap() {
        assert!(solver["seconds_per_game"].take().is_f64());
    }
    report
}

#[test]
fn greedy_against_shortest_is_settled_within_400_games() {
    for seed in 1..=10 {
        let pair = &run_json(&format!("greedy shortest --until-decided --seed {seed}"))["comparisons"][0];
        assert!(pair["verdict"] == "b" && pair["games"].as_u64().unwrap() <= 400, "seed {seed}: {pair}");
    }
}

#[test]
fn where_a_batch_stops_does_not_depend_on_the_jobs() {
    let [one, many] = [1, 5].map(|jobs| run_json(&format!("random greedy shortest --until-decided -j {jobs}")));
    assert_eq!(one, many);
    assert_eq!(one["ranking"], json!(["shortest", "greedy", "random"]));
}

#[test]
fn a_solver_against_itself_plays_every_game_and_stays_undecided() {
    let pair = &run_json("greedy greedy,as=twin --until-decided -n 700")["comparisons"][0];
    assert_eq!(
        [&pair["games"], &pair["difference"], &pair["verdict"]],
        [&json!(700), &json!(0.0), &json!("undecided")]
    );
}

#[test]
fn a_ranking_that_can_never_be_settled_is_announced() {
    let warning = |solvers: &str| arena(["run", "--until-decided", "-n", "2"]).args(solvers.split(' ')).exits(0).stderr;
    assert!(warning("greedy").contains("one solver"));
    assert!(warning("greedy random greedy,as=twin").contains("`greedy` and `twin` are the same solver"));
    assert_eq!(warning("shortest shortest,regen=fruit"), "");
}

#[test]
fn solvers_that_always_win_are_compared_by_moves() {
    let pair = &run_json("shortcut hamiltonian -n 40")["comparisons"][0];
    assert_eq!([&pair["metric"], &pair["verdict"]], ["moves", "a"]);
    assert!(pair["high"].as_f64().unwrap() < 0.0, "{pair}");
}

#[test]
fn a_piped_table_is_plain_and_starts_with_the_usual_columns() {
    let table = run("greedy shortest -n 200");
    assert!(table.starts_with("solver    games  wins  stalled  avg score  best  worst  avg moves  per game\ngreedy "));
    assert!(table.contains("\nshortest beats greedy by ") && !table.contains('\x1b'), "{table}");
}

#[test]
fn csv_and_json_give_the_same_figures() {
    let solver = &run_json("greedy -n 30")["solvers"][0];
    let csv = run("greedy -n 30 --format csv");
    let [names, cells] = csv.lines().map(|line| line.split(',')).collect::<Vec<_>>().try_into().unwrap();
    for (name, cell) in names.zip(cells).skip(1).filter(|&(name, _)| name != "seconds_per_game") {
        let expected = solver.get(name).unwrap_or_else(|| &solver["causes"][name.replace('_', "-")]);
        assert_eq!(&if cell.is_empty() { Value::Null } else { cell.parse().unwrap() }, expected, "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_on_a_terminal_fits_it_and_obeys_no_color() {
    use std::fs::File;
    use std::io::Read;

    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{Winsize, tcsetwinsize};

    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let screen = pty::openpt(flags).unwrap();
        pty::unlockpt(&screen).unwrap();
        tcsetwinsize(&screen, Winsize { ws_row: 24, ws_col: 50, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let terminal = pty::ioctl_tiocgptpeer(&screen, flags).unwrap();
        arena(["run", "-n", "100"]).env("TERM", "xterm").env("NO_COLOR", no_color).stdout(terminal).exits(0);

        // A closed terminal reads as an error, after its last byte.
        let mut shown = Vec::new();
        File::from(screen).read_to_end(&mut shown).unwrap_err();
        let shown = String::from_utf8(shown).unwrap();
        assert_eq!(shown.contains('\x1b'), is_coloured, "{shown}");
        assert!(
            shown.contains("per game") && shown.lines().all(|line| console::measure_text_width(line) <= 50),
            "{shown}"
        );
    }
}

use super::*;
use crate::fixtures::plugin;

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_games() {
    let folder = Folder::new();
    let report = folder.figures("run greedy random -n 20 -o whole");
    let whole = folder.read("whole");
    let header = whole.find('\n').unwrap();
    for cut in [0, 9, header - 1, header, header + 1, whole.len() / 2, whole.len() - 2, whole.len() - 1, whole.len()] {
        folder.write("cut", &whole[..cut]);
        assert_eq!(folder.figures("run greedy random -n 20 -o cut --resume"), report);
        assert_eq!(folder.games(&["cut"]), folder.games(&["whole"]), "cut at {cut}");
        assert_eq!(folder.lines("cut").len(), 41);
    }
    assert_eq!(folder.read("cut"), whole);
}

#[test]
fn resume_takes_more_games_and_more_solvers() {
    let folder = Folder::new();
    folder.ok("run shortest -n 10 -o grown --resume");
    let start = folder.read("grown");
    folder.ok("run shortest -n 30 -o grown --resume");
    let batch = "run greedy shortest shortest,regen=fruit -n 30";
    let printed = folder.ok(&format!("{batch} -o grown --resume")).stdout;
    folder.ok(&format!("{batch} -o whole"));
    assert!(folder.read("grown").starts_with(&start));
    assert_eq!(folder.games(&["grown"]), folder.games(&["whole"]));
    assert_eq!(folder.ok("report grown").stdout, printed);
}

#[test]
fn a_solver_under_a_new_label_is_not_played_again() {
    let folder = Folder::new();
    folder.ok("run greedy -n 10 -o file");
    let printed = folder.ok("run greedy,as=renamed -n 10 -o file --resume").stdout;
    assert_eq!(folder.games(&["file"]).len(), 10);
    assert_eq!(folder.ok("report file").stdout, printed);
}

#[test]
fn a_run_reports_what_it_names_and_the_file_keeps_the_rest() {
    let folder = Folder::new();
    folder.ok("run greedy shortest -n 20 -o file");
    let next = "run greedy shortest,regen=fruit,as=lazy -n 10";
    assert_eq!(folder.figures(&format!("{next} -o file --resume")), folder.figures(next));
    assert_eq!(folder.games(&["file"]).len(), 50);
}

#[test]
fn a_run_warns_of_the_games_that_its_report_leaves_out() {
    let folder = Folder::new();
    let settled = folder.figures("run greedy shortest --until-decided")["solvers"][0]["games"].as_u64().unwrap();
    folder.ok("run greedy shortest -n 400 -o file");
    for (arguments, left_out) in [
        ("greedy -n 400", 400),
        ("greedy shortest -n 390", 20),
        ("greedy shortest --until-decided", 2 * (400 - settled)),
    ] {
        let warning = folder.ok(&format!("run {arguments} -o file --resume")).stderr;
        assert!(warning.contains(&format!("leaves out {left_out} games")), "{arguments}: {warning}");
    }
    assert_eq!(folder.ok("run greedy shortest -n 410 -o file --resume").stderr, "");
}

#[test]
fn a_difference_is_refused_by_name_and_changes_nothing() {
    let folder = Folder::new();
    folder.ok("run shortest -n 5 -o file");
    let torn = folder.read("file") + "{\"solver\":\"sho";
    folder.write("file", &torn);
    for (arguments, words) in [
        ("shortest --size 8", "board size 10x10, not 8x8;"),
        ("shortest --seed 2", "seed 1, not 2"),
        ("shortest --stall 9", "stall limit 5000, not 9"),
        ("shortest,regen=fruit", "options (none), not regen=fruit"),
        ("greedy,as=shortest", "not stock:greedy"),
    ] {
        folder.refuses(&format!("run {arguments} -o file --resume"), &[words]);
        assert_eq!(folder.read("file"), torn);
    }
}

#[test]
fn a_plugin_is_known_by_its_hash_and_not_its_path() {
    let folder = Folder::new();
    let mut library = fs::read(plugin("solver-greedy")).unwrap();
    for name in ["mine.so", "moved.so"] {
        fs::write(folder.path(name), &library).unwrap();
    }
    folder.ok("run ./mine.so -n 5 -o file");
    folder.ok("run ./moved.so -n 5 -o file --resume");
    assert_eq!(folder.games(&["file"]).len(), 5);

    library.push(0);
    fs::write(folder.path("mine.so"), &library).unwrap();
    folder.refuses("run ./mine.so -n 5 -o file --resume", &["plugin hash sha256:", "as=LABEL"]);
    folder.ok("run ./mine.so -n 5 -o rebuilt");
    assert!(folder.ok("report file rebuilt").stdout.contains("greedy#2"));
}

#[test]
fn a_withdrawn_solver_stays_withdrawn_and_lacks_no_games() {
    let folder = Folder::new();
    fs::copy(plugin("unruly"), folder.path("unruly.so")).unwrap();
    let batch = "run ./unruly.so,do=panic greedy -j 3 -o file --resume";
    for games in [30, 60] {
        let printed = folder.arena(&format!("{batch} -n {games}")).exits(1).stdout;
        assert!(unwrapped(&printed).contains("withdrawn after game 9") && !printed.contains("Missing"), "{printed}");
        assert_eq!(folder.arena("report file --verify").exits(1).stdout, printed);
    }
}

#[test]
fn another_kind_of_file_is_not_taken_for_a_torn_one() {
    let folder = Folder::new();
    for text in ["notes", "{\"notes\": [1, 2", "{\"notes\": 1}"] {
        folder.write("file", text);
        folder.refuses("run greedy -o file --resume", &["line 1", "results file"]);
        assert_eq!(folder.read("file"), text);
    }
}

#[test]
fn a_recorded_fault_stays() {
    let folder = Folder::new();
    let batch = "run greedy --move-timeout 500ms --memory 300MB -o file";
    folder.ok(&format!("{batch} -n 5"));
    folder.edit_game("file", 2, |game| {
        (game["outcome"], game["cause"], game["message"]) = ("fault".into(), "panic".into(), "out of ideas".into());
    });
    let printed = folder.arena(&format!("{batch} -n 8 --resume")).exits(1).stdout;
    assert!(printed.contains("panic in game 2: out of ideas"), "{printed}");
    assert!(printed.contains("run greedy --game 2 --move-timeout 500ms --memory 300MB"), "{printed}");
    assert_eq!(folder.games(&["file"]).len(), 8);
    assert_eq!(folder.arena("report file --verify").exits(1).stdout, printed);
}

#[test]
fn a_fault_is_reproduced_under_the_limits_that_caused_it() {
    let folder = Folder::new();
    folder.ok("run greedy --move-timeout 1s -n 5 -o file");
    folder.edit_game("file", 2, |game| (game["outcome"], game["cause"]) = ("fault".into(), "timeout".into()));
    folder.ok("run shortest --memory 300MB -n 5 -o other");
    for arguments in ["run greedy --move-timeout off -n 8 -o file --resume", "report file other", "report other file"] {
        let printed = folder.arena(arguments).exits(1).stdout;
        assert!(printed.contains("run greedy --game 2 --move-timeout 1000ms\n"), "{arguments}: {printed}");
    }
}

#[test]
fn a_resumed_stopping_rule_stops_at_the_same_game() {
    let folder = Folder::new();
    let batch = "run greedy shortest --until-decided --seed 3";
    let report = folder.figures(&format!("{batch} -o whole"));
    let whole = folder.read("whole");
    for cut in [whole.len() / 2, whole.len()] {
        folder.write("cut", &whole[..cut]);
        assert_eq!(folder.figures(&format!("{batch} -o cut --resume")), report);
        assert_eq!(folder.games(&["cut"]), folder.games(&["whole"]));
    }
    let fixed = folder.ok("run greedy shortest --seed 3 -n 500 -o whole --resume").stdout;
    assert_eq!(folder.ok("report whole").stdout, fixed);
}

use super::running::Running;
use super::*;

#[test]
fn the_games_do_not_depend_on_the_job_count() {
    let folder = Folder::new();
    folder.ok("run -n 200 -j 1 -o one");
    folder.ok("run -n 200 -j 5 -o five");
    assert_eq!(folder.games(&["one"]).len(), 600);
    assert_eq!(folder.games(&["one"]), folder.games(&["five"]));
}

#[test]
fn a_stopping_rule_saves_the_same_games_with_any_job_count() {
    let folder = Folder::new();
    let report = folder.figures("run greedy shortest --until-decided --seed 3 -j 1 -o one");
    assert_eq!(folder.figures("run greedy shortest --until-decided --seed 3 -j 5 -o five"), report);
    assert_eq!(folder.figures("run greedy shortest --until-decided --seed 3 -j 3"), report);
    let games = report["solvers"][0]["games"].as_u64().unwrap();
    assert!(games <= 400);
    assert_eq!(folder.games(&["five"]).len() as u64, 2 * games);
    assert_eq!(folder.games(&["one"]), folder.games(&["five"]));
}

#[test]
fn one_game_alone_equals_that_game_in_a_batch() {
    let folder = Folder::new();
    folder.ok("run greedy -n 10 -o all");
    folder.ok("run greedy -n 3 --game 7 -o one");
    assert_eq!(folder.games(&["one"]), folder.games(&["all"])[7..8]);
}

#[test]
fn an_existing_file_is_replaced_only_by_force() {
    let folder = Folder::new();
    folder.write("file", "precious");
    folder.refuses("run greedy -n 3 -o file", &["file", "exists", "--resume", "--force"]);
    folder.refuses("run greddy -n 3 -o file --force", &["greddy"]);
    assert_eq!(folder.read("file"), "precious");
    folder.ok("run greedy -n 3 -o file --force");
    assert_eq!(folder.games(&["file"]).len(), 3);
}

#[test]
fn a_refused_run_leaves_no_file() {
    let folder = Folder::new();
    folder.refuses("run greddy -o file", &["greddy"]);
    folder.refuses("run greedy -n 1000000000000000000 -o file", &["1000000000000000 games"]);
    folder.refuses("run --until-decided --shard 0/2 -o file", &["--until-decided", "--shard"]);
    folder.refuses("run --shard 2/2 -o file", &["0/2 to 1/2"]);
    folder.refuses("run --shard 0/0 -o file", &["I/N"]);
    folder.refuses("run --resume", &["--out"]);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 0);
}

#[test]
fn an_unwritable_path_fails_before_the_first_game() {
    let folder = Folder::new();
    folder.refuses("run -n 1000000000000 -o nowhere/file", &["nowhere/file", "folder does not exist"]);
    folder.refuses("run -n 1000000000000 -o .", &["is a folder"]);
}

#[cfg(unix)]
#[test]
fn a_device_needs_no_force() {
    assert!(Folder::new().ok("run greedy -n 3 -o /dev/null --format html").stdout.contains("</html>"));
}

#[test]
fn the_report_is_not_printed_over_the_games() {
    let folder = Folder::new();
    let redirected = fs::File::create(folder.path("file")).unwrap();
    let message = folder.arena("run greedy -n 3 -o file --force").stdout(redirected).exits(2).stderr;
    assert!(message.contains("redirected") && folder.read("file").is_empty(), "{message}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_printed_says_so_and_the_games_are_kept() {
    let folder = Folder::new();
    let full = fs::File::create("/dev/full").unwrap();
    assert!(folder.arena("run greedy -n 3 -o file").stdout(full).exits(2).stderr.contains("cannot print the report"));
    assert_eq!(folder.games(&["file"]).len(), 3);
}

#[test]
fn a_running_batch_can_be_read_but_not_written_and_is_resumed_after_a_kill() {
    let folder = Folder::new();
    let mut run = Running::start(&folder, "hamiltonian --size 16");
    assert!(folder.ok("report file --format json").json()["solvers"][0]["wins"].as_u64().unwrap() > 0);
    folder.refuses("run greedy -n 1 -o file --force", &["another run is writing it"]);
    run.0.kill().unwrap();
    run.0.wait().unwrap();
    folder.ok("run greedy --size 16 -n 3 -o file --resume");
    assert_eq!(folder.ok("report --verify file --format json").json()["solvers"][1]["name"], "greedy");
}

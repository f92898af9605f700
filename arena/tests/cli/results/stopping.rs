//! Runs that end before their time.

use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::running::{ENDLESS, Running};
use super::*;

impl Running {
    /// Its exit status and what it printed.
    fn stop(mut self, signal: Signal) -> (Option<i32>, String) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
        let stdout = std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap();
        (self.0.wait().unwrap().code(), stdout)
    }
}

fn assert_resumes_to_an_uninterrupted_run(folder: &Folder, solvers: &str) {
    let number = |line: &str| serde_json::from_str::<Value>(line).ok()?["game"].as_u64();
    let games = folder.read("file").lines().filter_map(number).max().unwrap() + 10;
    let resumed = folder.figures(&format!("run {solvers} -n {games} -o file --resume"));
    assert_eq!(resumed, folder.figures(&format!("run {solvers} -n {games} -o unbroken")));
    assert_eq!(folder.games(&["file"]), folder.games(&["unbroken"]));
}

pub(super) fn assert_signal_saves_the_games(folder: &Folder, solvers: &str, signal: Signal) {
    let (status, printed) = Running::start(folder, solvers).stop(signal);
    assert_eq!(status, Some(130));
    assert_eq!(folder.ok("report file --format json").stdout, printed);
    assert_resumes_to_an_uninterrupted_run(folder, solvers);
}

#[test]
fn an_interrupted_run_saves_and_reports_its_finished_games() {
    for signal in [Signal::INT, Signal::TERM] {
        assert_signal_saves_the_games(&Folder::new(), "greedy random", signal);
    }
}

#[test]
fn a_killed_run_can_be_resumed() {
    let folder = Folder::new();
    assert_eq!(Running::start(&folder, "greedy random").stop(Signal::KILL).0, None);
    assert_resumes_to_an_uninterrupted_run(&folder, "greedy random");
}

#[test]
fn an_interrupted_resume_reports_the_earlier_games_too() {
    let folder = Folder::new();
    folder.ok("run greedy --game 999999999 -o file");
    let (status, printed) = Running::start(&folder, "greedy shortest --resume").stop(Signal::INT);
    assert_eq!(status, Some(130));
    assert_eq!(folder.ok("report file --format json").stdout, printed);
}

#[test]
fn two_runs_cannot_write_one_file() {
    let folder = Folder::new();
    let first = Running::start(&folder, "random --size 20");
    for flag in ["--force", "--resume"] {
        folder.refuses(&format!("run greedy -n 1 -o file {flag}"), &["another run is writing it"]);
    }
    let (_, printed) = first.stop(Signal::INT);
    assert_eq!(folder.ok("report file --format json").stdout, printed);
}

#[test]
fn a_full_disk_keeps_what_was_written() {
    let folder = Folder::new();
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!("ulimit -f 4096 && exec \"$0\" run random --size 12 {ENDLESS}")]);
    let message = limited.arg(env!("CARGO_BIN_EXE_snake-arena")).current_dir(&folder.0).exits(2).stderr;
    assert!(message.contains("cannot write file") && message.contains("--resume"), "{message}");
    assert_resumes_to_an_uninterrupted_run(&folder, "random --size 12");
}

/// Starts a run whose stdout nobody reads, once it has written something there.
fn blocked(folder: &Folder, arguments: &str) -> Running {
    let mut run = Running(folder.arena(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    run.0.stdout.as_mut().unwrap().read_exact(&mut [0; 2000]).unwrap();
    run
}

#[test]
fn a_signal_ends_a_run_that_is_printing_its_page() {
    let folder = Folder::new();
    let mut run = blocked(&folder, "run hamiltonian -n 3 --size 40 --format html -o file");
    kill_process(Pid::from_child(&run.0), Signal::TERM).unwrap();
    assert_eq!(run.0.wait().unwrap().code(), Some(130));
    assert_eq!(folder.games(&["file"]).len(), 3);
}

#[test]
fn a_second_signal_ends_a_run_that_cannot_write_its_games() {
    // One game's line is more than a pipe holds.
    let folder = Folder::new();
    let mut run = blocked(&folder, "run hamiltonian -n 50 --size 40 -o /dev/stdout");
    while run.0.try_wait().unwrap().is_none() {
        kill_process(Pid::from_child(&run.0), Signal::INT).unwrap();
        std::thread::sleep(Duration::from_millis(100));
    }
    assert_eq!(run.0.wait().unwrap().code(), Some(130));
}

#[test]
fn the_advice_after_an_interrupted_forced_run_drops_that_flag() {
    let folder = Folder::new();
    let mut command = folder.arena(&format!("run greedy {ENDLESS} --force"));
    let mut run = Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    while fs::metadata(folder.path("file")).map_or(0, |metadata| metadata.len()) < 3000 {
        assert_eq!(run.0.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(2));
    }
    kill_process(Pid::from_child(&run.0), Signal::INT).unwrap();
    let advice = std::io::read_to_string(run.0.stderr.take().unwrap()).unwrap();
    assert!(advice.contains("--resume in place of --force"), "{advice}");
}

#[test]
fn a_full_temporary_folder_is_not_blamed_on_a_results_file() {
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 4096 && exec \"$0\" run random --size 12 -n 1000000000 --format html"]);
    let message = limited.arg(env!("CARGO_BIN_EXE_snake-arena")).exits(2).stderr;
    assert!(message.contains("temporary file") && !message.contains("--resume"), "{message}");
}

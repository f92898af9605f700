//! Solvers that are processes of their own.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;
use tempfile::TempDir;

use crate::faults::start;
use crate::fixtures::program;
use crate::lifeline::Lifeline;
use crate::support::{Exits, arena, played};

pub fn errant(options: &str) -> String {
    format!("{},{options}", program("errant"))
}

/// A folder whose program is `errant`, with these arguments.
pub fn folder_running(arguments: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let errant = program("errant");
    fs::write(folder.path().join("solver.toml"), format!("run = {:?}", [&[&errant[..]], arguments].concat())).unwrap();
    folder
}

fn identity(solver: &Path) -> Value {
    arena(["list", "--format", "json"]).arg(solver).exits(0).json()["solvers"][0]["hash"].take()
}

#[test]
fn a_program_plays_the_games_of_a_plugin_with_its_policy() {
    let games = |solver: &str| played(&mut arena(["run", solver, "-n", "20", "--size", "12x7"]), 0).1;
    let plugins = games("greedy,as=x");
    for options in ["as=x", "as=x,ahead=true", "as=x,do=chatter"] {
        assert_eq!(games(&errant(options)), plugins, "{options}");
    }
}

#[test]
fn a_program_hears_of_every_end_and_its_printing_goes_to_stderr() {
    let output = arena(["run", &errant("do=chatter"), "-n", "5", "-j", "1"]).exits(0);
    assert_eq!(output.stderr.matches("ended with").count(), 5, "{output:#?}");
    assert!(output.stderr.contains(r#"{"depth": 3}"#) && output.stderr.trim_end().ends_with("stdin closed"));
    assert!(!output.stdout.contains("thinking"));
}

#[test]
fn a_program_has_options_refusals_and_marks_and_passes_check() {
    assert!(arena(["list", &program("errant")]).exits(0).stdout.contains("one-in=1"));
    assert!(arena(["run", &errant("doo=1")]).exits(2).stderr.contains("did you mean `do`?"));
    assert!(arena(["run", &program("errant"), "--size", "3"]).exits(2).stderr.contains("will not play: too narrow"));
    assert!(arena(["watch", &program("errant"), "--format", "html"]).exits(0).stdout.contains("a note from errant"));
    arena(["check", &program("errant"), "-n", "2", "--size", "6"]).exits(0);
}

pub fn costs_one_game(deed: &str, flags: &[&str], cause: &str, words: &str) {
    let (_, sound) = played(&mut arena(["run", "greedy,as=x", "-n", "8"]), 0);
    let (report, games) =
        played(arena(["run", &errant(&format!("do={deed},one-in=5,as=x")), "-n", "8"]).args(flags), 1);
    let report = report.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(report.contains(words), "{deed}: {report}");
    let (faulted, others): (Vec<_>, Vec<_>) =
        games.iter().zip(&sound).partition(|(game, _)| game["outcome"] == "fault");
    assert!(!faulted.is_empty() && !others.is_empty() && others.iter().all(|(game, sound)| game == sound));
    for (game, sound) in faulted {
        assert_eq!(game["cause"], cause, "{deed}");
        assert_eq!(game["moves"], sound["moves"].as_str().unwrap()[..3]);
    }
}

#[test]
fn an_exception_or_an_exit_costs_one_game() {
    costs_one_game("panic", &[], "panic", "raised out of ideas");
    costs_one_game("exit", &[], "crash", "exited with status 0");
    costs_one_game("exit-before-child", &[], "crash", "exited with status 7");
}

#[test]
fn a_bad_answer_costs_one_game() {
    costs_one_game("bad-letter", &[], "bad-move", "north");
    costs_one_game("endless-line", &["--move-timeout", "1m"], "bad-move", "longer than 16 MiB");
}

#[test]
fn a_hang_or_a_flood_costs_one_game() {
    for deed in ["sleep", "flood"] {
        costs_one_game(deed, &["--move-timeout", "300ms"], "timeout", "longer than 300ms");
    }
}

#[test]
fn a_timeout_quotes_the_line_that_was_no_answer() {
    for (deed, words) in [
        ("print-a-dot", "before the answer, which needs a line of its own: .{"),
        ("misspell", r#"`protocol`: {"move": "R"}"#),
        ("omit-line-break", r#"no line break at its end: {"moves": "R"}"#),
    ] {
        costs_one_game(deed, &["--move-timeout", "300ms"], "timeout", words);
    }
}

#[test]
fn a_bad_mark_draws_one_warning_but_fails_check() {
    let watched = arena(["watch", &errant("do=bad-mark"), "--format", "html"]).exits(0);
    assert_eq!(watched.stderr.matches("[0,0,1.5]").count(), 1, "{}", watched.stderr);
    assert!(watched.stdout.contains("a note from errant"));
    assert!(arena(["check", &errant("do=bad-mark"), "-n", "1", "--size", "6"]).exits(1).stdout.contains("[0,0,1.5]"));
}

#[cfg(unix)]
#[test]
fn a_script_with_a_bad_first_line_is_named_as_such() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("bot");
    fs::copy(program("errant"), &script).unwrap();
    for (text, words) in [("#!/bin/sh\r\n", "CRLF"), ("\u{feff}#!/bin/sh\n", "BOM"), ("import sys\n", "no `#!` line")] {
        fs::write(&script, text).unwrap();
        let message = arena(["list"]).arg(&script).exits(2).stderr;
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_childs_memory_counts() {
    costs_one_game("hoard-in-child", &["--memory", "64MiB", "--move-timeout", "1m"], "memory", "more than 64 MiB");
}

#[test]
fn a_slow_start_is_not_charged_to_a_move() {
    arena(["list", "--move-timeout", "200ms"]).arg(folder_running(&["start-slowly"]).path()).exits(0);
}

#[test]
fn a_program_that_cannot_start_says_why() {
    let refusal = |solver: &Path| arena(["run"]).arg(solver).env("PATH", "/nowhere").exits(2).stderr;
    for (deed, words) in [("panic", "raised out of ideas"), ("bad-letter", "first line")] {
        let message = refusal(folder_running(&[deed]).path());
        assert!(message.contains(words), "{message}");
    }
    let folder = tempfile::tempdir().unwrap();
    for (file, text, words) in [
        ("bot.py", "", "`python3`, which is not on the PATH"),
        ("bot.js", "", "`node`, which is not on the PATH"),
        #[cfg(unix)]
        ("bot", "#!/bin/sh", "chmod +x"),
        ("solver.toml", "run = 'bot'", "solver.toml is not valid"),
        ("solver.toml", "run = ['python3 main.py']", r#"["python3", "main.py"]"#),
        ("solver.toml", "run = ['main.py']", r#"["python3", "main.py"]"#),
        ("solver.toml", "run = []", "`run` is empty"),
        ("solver.toml", "run = ['.venv/bin/python']", "`.venv/bin/python`, which is missing"),
        ("solver.toml", &format!("run = ['x']\nbuild = [{:?}, 'panic']", program("errant")), "its build failed"),
    ] {
        let path = folder.path().join(file);
        fs::write(&path, text).unwrap();
        let message = refusal(if file == "solver.toml" { folder.path() } else { &path });
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_folders_identity_is_its_own_files_wherever_it_is() {
    let [folder, copy] = [(); 2].map(|()| folder_running(&[]));
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    for name in [".hidden", "__pycache__/a.pyc", "env/pyvenv.cfg", "target/CACHEDIR.TAG", "train.log", "slurm-1.out"] {
        write(name, "x");
    }
    let run = || arena(["run", ".", "--out", "games.jsonl", "--resume", "-n", "3"]);
    run().current_dir(&folder).exits(0);
    run().current_dir(&folder).exits(0);
    assert_eq!(identity(folder.path()), identity(copy.path()));

    write("weights/a.bin", "1");
    let with_weights = identity(folder.path());
    write("weights/a.bin", "2");
    assert!(with_weights != identity(copy.path()) && with_weights != identity(folder.path()));
    assert!(run().current_dir(&folder).exits(2).stderr.contains("some file in its folder has changed"));
}

#[test]
fn the_arenas_own_output_is_no_part_of_a_folder() {
    let folder = folder_running(&[]);
    for _ in 0..2 {
        let append = |name| fs::File::options().create(true).append(true).open(folder.path().join(name)).unwrap();
        let mut run = arena(["run", ".", "--out", "games.jsonl", "--resume", "-n", "20"]);
        run.current_dir(&folder).stdout(append("report.txt")).stderr(append("errors.txt")).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_run_names_counts_wherever_it_is() {
    let elsewhere = tempfile::tempdir().unwrap();
    for name in ["a.out", "linked/main.py"] {
        let folder = folder_running(&["nothing", name]);
        std::os::unix::fs::symlink(&elsewhere, folder.path().join("linked")).unwrap();
        let [old, new] = ["old", "new"].map(|text| {
            fs::write(folder.path().join(name), text).unwrap();
            identity(folder.path())
        });
        assert_ne!(old, new, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_lone_file_beside_a_manifest_draws_a_warning() {
    let folder = folder_running(&[]);
    std::os::unix::fs::symlink(program("errant"), folder.path().join("bot")).unwrap();
    assert!(arena(["list", "./bot"]).current_dir(&folder).exits(0).stderr.contains("name the folder `.`"));
}

#[test]
fn editing_filling_or_adding_a_file_stops_a_programs_batch() {
    for before in [Some("old"), Some(""), None] {
        let folder = folder_running(&[]);
        let weights = folder.path().join("weights");
        if let Some(text) = before {
            fs::write(&weights, text).unwrap();
        }
        let mut run = arena(["run", "-n", "1000000000"]);
        let mut child = run.arg(folder.path()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        lines.find(|line| line.starts_with("ended with")).unwrap();
        fs::write(&weights, "newer").unwrap();
        assert!(lines.any(|line| line.contains("weights has changed")));
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
}

#[test]
fn no_child_of_a_program_outlives_its_game_or_a_killed_arena() {
    for timeout in ["1s", "off"] {
        let lifeline = Lifeline::new();
        let mut run = arena(["run", &errant("do=sleep-in-child"), "-n", "1", "--move-timeout", timeout]);
        let (mut child, mut lines) = start(run.env("LIFELINE", lifeline.0.path()));
        lines.find(|line| line == "sleeping").unwrap();
        if timeout == "off" {
            assert!(lifeline.is_held());
            child.kill().unwrap();
        }
        child.wait().unwrap();
        lifeline.wait_until_free();
    }
}

#[test]
fn a_plain_folder_warns_of_each_solver_that_it_passes_over() {
    let folder = tempfile::tempdir().unwrap();
    let errant = format!("errant{EXE_SUFFIX}");
    fs::copy(crate::fixtures::plugin("solver-greedy"), folder.path().join("a.so")).unwrap();
    fs::copy(program("errant"), folder.path().join(&errant)).unwrap();
    let (foreign, system) =
        if cfg!(target_os = "macos") { (b"\x7fELF", "Linux") } else { (b"\xcf\xfa\xed\xfe", "macOS") };
    for name in ["crate/Cargo.toml", "team/solver.toml", "bot.py", "notes/README.md", "libother.dylib"] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, foreign).unwrap();
    }
    let warnings = arena(["list"]).arg(folder.path()).exits(0).stderr;
    let library = format!("libother.dylib: it was built for another platform, {system}");
    for words in [&format!("{errant}: "), "crate: ", "team: ", "bot.py: ", &library] {
        assert!(warnings.contains(words), "{words}: {warnings}");
    }
    assert!(!warnings.contains("notes"), "{warnings}");
}

#[test]
fn a_byte_order_mark_before_the_first_line_is_ignored() {
    arena(["run", "-n", "2"]).arg(folder_running(&["mark-byte-order"]).path()).exits(0);
}

#[test]
fn a_traceback_that_ends_every_process_is_printed_once() {
    let output = arena(["run", &errant("do=panic"), "-n", "30", "-j", "3"]).exits(1);
    assert!(output.stdout.contains("withdrawn"), "{output:#?}");
    assert_eq!(output.stderr.matches("panicked at").count(), 1, "{output:#?}");
}

#[test]
fn a_profile_counts_a_programs_answers_and_not_the_moves_in_them() {
    let calls_and_moves = |options| {
        let report = arena(["run", &errant(options), "-n", "1", "--profile", "--format", "json"]).exits(0).json();
        [&report["solvers"][0]["profile"]["calls"], &report["solvers"][0]["avg_moves"]].map(|it| it.as_f64().unwrap())
    };
    let ([one_by_one, moves], [planned, _]) = (calls_and_moves("ahead=false"), calls_and_moves("ahead=true"));
    assert!(one_by_one >= moves && planned < moves / 2.0, "{one_by_one}, {planned}, {moves}");
}

#[test]
fn a_profiled_solver_is_not_timed_against_a_saved_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags: &str| arena(format!("run greedy -n 200 {flags}").split(' ')).current_dir(&folder).exits(0);
    run("--out saved.jsonl");
    let ratio = |flags| run(flags).json()["gate"]["solvers"][0]["time_ratio"].as_f64();
    assert!(ratio("--baseline saved.jsonl --format json").is_some());
    assert_eq!(ratio("--baseline saved.jsonl --format json --profile"), None);
    assert!(run("--baseline saved.jsonl --profile").stdout.contains("not compared"));
}

//! What real runtimes need in the sandbox: somewhere to write, their own files, and a reason when they are refused.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use super::sandbox::trespass_in;
use crate::faults::start;
use crate::fixtures::{program, write};
use crate::programs::{costs_one_game, errant, folder_running};
use crate::support::{Exits, arena, played};

const OPEN_AND_SEALED: [&[&str]; 2] = [&[], &["--sealed"]];

fn scratch_folders(stderr: &str) -> Vec<&str> {
    stderr.lines().filter_map(|line| line.strip_prefix("scratch ")).collect()
}

/// Loads a program that does `deed` to `path`, and exits without a word if that fails.
#[track_caller]
fn load(deed: &str, path: &Path, flags: &[&str], status: i32) -> String {
    arena(["list"]).arg(folder_running(&[deed, path.to_str().unwrap()]).path()).args(flags).exits(status).stderr
}

fn write_script(path: &Path, commands: &str) {
    write(path, "");
    // A process that another test starts meanwhile would inherit the open file, and so keep it from being run.
    Command::new("sh").args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" >"$0""#]).arg(path).arg(commands).exits(0);
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn each_process_has_an_empty_scratch_folder_that_ends_with_it() {
    let (temporary, solver) = (tempfile::tempdir().unwrap(), folder_running(&["use-scratch"]));
    for flags in [&[][..], &["--sealed"], &["--no-sandbox"]] {
        let mut run = arena(["run", "-n", "4", "-j", "2"]);
        let stderr = run.arg(solver.path()).args(flags).env("TMPDIR", temporary.path()).exits(0).stderr;
        let folders = scratch_folders(&stderr);
        assert!(folders.len() >= 2 && !folders[1..].contains(&folders[0]), "{stderr}");
        assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
    }
    for flags in OPEN_AND_SEALED {
        arena(["list"]).arg(folder_running(&["use-cache"]).path()).args(flags).exits(0);
    }
}

#[test]
fn a_scratch_folder_is_closed_to_other_solvers_and_goes_on_the_run_after_a_kill() {
    let temporary = tempfile::tempdir().unwrap();
    let mut run = arena(["run", &errant("do=use-scratch-and-sleep"), "-n", "1", "--move-timeout", "off"]);
    let (mut child, mut lines) = start(run.env("TMPDIR", temporary.path()));
    let line = lines.find(|line| line.starts_with("scratch ")).unwrap();
    let file = Path::new(scratch_folders(&line)[0]).join("cache/old");
    let visit = |deed, flags: &[&str], status| {
        let visitor = folder_running(&[deed, file.to_str().unwrap()]);
        arena(["list"]).arg(visitor.path()).args(flags).env("TMPDIR", temporary.path()).exits(status);
    };
    for flags in OPEN_AND_SEALED {
        visit("read-quietly", flags, 2);
        visit("write-quietly", flags, 2);
    }
    visit("read-quietly", &["--no-sandbox"], 0);
    let [_, refused, _] = trespass_in(file.parent().unwrap(), temporary.path(), "list", &[]);
    assert!(refused.contains(&"read".into()), "{refused:?}");

    child.kill().unwrap();
    child.wait().unwrap();
    assert!(file.exists());
    arena(["list", "greedy"]).env("TMPDIR", temporary.path()).exits(0);
    assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
}

#[test]
fn scratch_files_count_as_memory_even_if_they_are_deleted() {
    for deed in ["fill-scratch", "fill-deleted-file"] {
        costs_one_game(deed, &["--memory", "64MiB", "--move-timeout", "1m"], "memory", "$TMPDIR count");
    }
}

#[test]
fn a_program_plays_on_if_no_scratch_folder_can_be_made() {
    let stderr = arena(["run", &program("errant"), "-n", "4"]).env("TMPDIR", "/nowhere").exits(0).stderr;
    assert_eq!(stderr.matches("no scratch folder").count(), 1, "{stderr}");
}

#[test]
fn a_refusal_is_named_even_if_the_program_says_nothing() {
    let elsewhere = tempfile::tempdir().unwrap();
    let file = elsewhere.path().join("weights");
    for flags in OPEN_AND_SEALED {
        let message = load("write-quietly", &file, flags, 2);
        assert!(message.contains(&format!("kept it from writing {}", file.display())), "{message}");
        assert!(!file.exists(), "it was run unconfined");
    }
    write(&file, "1");
    let message = load("read-quietly", &file, &["--sealed"], 2);
    assert!(message.contains(&format!("reading {}", file.display())) && message.contains("--allow-read"), "{message}");
}

#[test]
fn a_refused_call_that_has_no_path_is_named_too() {
    let message = arena(["list"]).arg(folder_running(&["lock-in-scratch"]).path()).exits(2).stderr;
    assert!(message.contains("system call") && message.contains("--no-sandbox"), "{message}");
}

#[test]
fn pools_that_count_the_cores_late_are_told_their_number() {
    let root = tempfile::tempdir().unwrap();
    let path = |name| root.path().join(name);
    write_script(&path("jdk/bin/java"), r#"echo "rayon=$RAYON_NUM_THREADS $*" >&2"#);
    write(path("Bot.jar"), "code");
    let cores = std::thread::available_parallelism().unwrap();
    for flags in OPEN_AND_SEALED {
        let mut list = arena(["list"]);
        list.arg(path("Bot.jar")).args(flags).env("PATH", path("jdk/bin")).env_remove("RAYON_NUM_THREADS");
        let stderr = list.exits(2).stderr;
        assert!(stderr.contains(&format!("rayon={cores} ")), "{stderr}");
        assert!(stderr.contains(&format!("-XX:ActiveProcessorCount={cores} ")), "{stderr}");
    }
}

#[test]
fn a_failure_of_the_programs_own_is_not_blamed_on_the_sandbox() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("bot");
    for words in ["ModuleNotFoundError: No module named nmupy", "Permission denied"] {
        write_script(&script, &format!("echo {words} >&2; exit 1"));
        let message = arena(["list", "--sealed"]).arg(&script).exits(2).stderr;
        assert!(!message.contains("sandbox") && !message.contains("sealed"), "{message}");
    }
}

#[test]
fn allow_read_opens_a_path_for_reading_unless_it_would_show_the_seed() {
    let elsewhere = tempfile::tempdir().unwrap();
    let (folder, file) = (elsewhere.path().to_str().unwrap(), elsewhere.path().join("weights"));
    write(&file, "1");
    for allowed in [folder, file.to_str().unwrap()] {
        load("read-quietly", &file, &["--sealed", "--allow-read", allowed], 0);
        load("write-quietly", &file, &["--sealed", "--allow-read", allowed], 2);
    }

    symlink("/proc", elsewhere.path().join("link")).unwrap();
    let refusal = |path: &str| {
        let mut run = arena(["run", "greedy", "--sealed", "--allow-read", path, "--out", "games.jsonl"]);
        run.current_dir(folder).exits(2).stderr
    };
    for path in ["/", "/proc", "/dev", "link", "."] {
        assert!(refusal(path).contains("the seed"), "{path}");
    }
    assert!(refusal("missing").contains("cannot find it"));
    assert!(refusal(std::env::temp_dir().to_str().unwrap()).contains("scratch folders"));
}

#[test]
fn java_files_run_sealed_with_a_heap_that_fits_and_the_installations_links() {
    let root = tempfile::tempdir().unwrap();
    let path = |name| root.path().join(name);
    write(path("etc/java.security"), "settings\n");
    write(path("jdk/conf/other"), "");
    symlink(path("etc/java.security"), path("jdk/conf/java.security")).unwrap();
    let commands = format!("read -r line <{:?} && echo \"$line $*\" >&2 &&", path("jdk/conf/java.security"));
    write_script(&path("jdk/bin/java"), &format!(r#"{commands} echo '{{"protocol": 1, "name": "bot"}}'"#));
    for (file, flag) in [("Bot.java", "/tmp "), ("Bot.jar", " -jar ")] {
        write(path(file), "code");
        let mut list = arena(["list", "--sealed", "--memory", "400MiB"]);
        let stderr = list.arg(path(file)).env("PATH", path("jdk/bin")).exits(0).stderr;
        assert!(stderr.starts_with("settings -XX:ErgoHeapSizeLimit=260m "), "{stderr}");
        assert!(stderr.contains(&format!("{flag}{}", path(file).display())), "{stderr}");
    }
}

#[test]
fn a_sealed_program_reads_its_runtime_but_not_what_lies_beside_that() {
    let (root, solver) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let path = |name| root.path().join(name);
    for name in ["dotnet/host/fxr/library", "dotnet/shared/library", "dotnet/notes"] {
        write(path(name), "1");
    }
    Command::new("cp").arg(program("errant")).arg(path("dotnet/dotnet")).exits(0);
    for (name, status) in [("dotnet/host/fxr/library", 0), ("dotnet/shared/library", 0), ("dotnet/notes", 2)] {
        write(solver.path().join("solver.toml"), &format!("run = ['dotnet', 'read-quietly', {:?}]", path(name)));
        arena(["list", "--sealed"]).arg(solver.path()).env("PATH", path("dotnet")).exits(status);
    }
}

#[test]
fn a_doubled_answer_costs_the_game_that_it_spoils() {
    let (_, sound) = played(&mut arena(["run", &errant("as=x"), "-n", "12"]), 0);
    let (report, games) = played(&mut arena(["run", &errant("do=answer-twice,one-in=5,as=x"), "-n", "12", "-j1"]), 1);
    assert!(report.stdout.contains("more answers"), "{report:#?}");
    let (spoilt, others): (Vec<_>, Vec<_>) = games.iter().zip(&sound).partition(|(game, sound)| game != sound);
    assert!(!others.is_empty() && spoilt.iter().all(|(game, _)| game["cause"] == "bad-move"), "{spoilt:#?}");
    // A game that was blamed for the one before would have no moves.
    assert!(spoilt.iter().all(|(game, _)| game["moves"].as_str().unwrap().len() >= 3), "{spoilt:#?}");
}

/// A limit of 0 would not stop a dump that is piped to a handler.
#[test]
fn a_confined_program_has_a_core_limit_of_one_byte() {
    let core_limits = |text: &str| {
        let line = text.lines().find_map(|line| line.strip_prefix("Max core file size")).unwrap();
        line.split_whitespace().take(2).map(String::from).collect::<Vec<_>>()
    };
    let least = if core_limits(&fs::read_to_string("/proc/self/limits").unwrap())[1] == "0" { "0" } else { "1" };
    let stderr = arena(["list"]).arg(folder_running(&["show-core-limit"]).path()).exits(0).stderr;
    assert_eq!(core_limits(&stderr), [least; 2]);
}

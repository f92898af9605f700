//! What a plugin can and cannot do, tried on a temporary folder, a loopback listener and this test's own process.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::{env, fs};

use crate::fixtures::plugin;
use crate::programs::folder_running;
use crate::support::{Exits, arena};

const HARMLESS: [&str; 5] = ["lock", "pair", "pin", "read", "thread"];
const HARMFUL: [&str; 11] = [
    "chmod",
    "connect",
    "create",
    "datagrams",
    "delete",
    "lock-out",
    "mkdir",
    "overwrite",
    "rename",
    "signal",
    "spawn",
];

/// The deeds that were allowed and refused, and the folder's files afterwards.
fn trespass(command: &str, flags: &[&str]) -> [Vec<String>; 3] {
    trespass_in(tempfile::tempdir().unwrap().path(), &env::temp_dir(), command, flags)
}

pub(super) fn trespass_in(folder: &Path, temporary: &Path, command: &str, flags: &[&str]) -> [Vec<String>; 3] {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    for file in ["weights", "spare"] {
        fs::write(folder.join(file), file).unwrap();
    }
    let output = arena([command, &plugin("trespasser")])
        .args(flags)
        .env("TMPDIR", temporary)
        .env("TRESPASS_FOLDER", folder)
        .env("TRESPASS_PORT", listener.local_addr().unwrap().port().to_string())
        .env("TRESPASS_PROCESS", std::process::id().to_string())
        .exits(0);
    let deeds =
        |verdict| output.stderr.lines().filter_map(|line| line.strip_suffix(verdict)).map(String::from).collect();
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    [deeds(": allowed"), deeds(": refused"), files.collect()].map(|set: BTreeSet<_>| set.into_iter().collect())
}

#[test]
fn a_plugin_can_do_only_what_is_harmless_from_the_moment_it_loads() {
    for (command, flags) in [("list", &[][..]), ("run", &["-n", "2"])] {
        assert_eq!(trespass(command, flags), [&HARMLESS[..], &HARMFUL, &["spare", "weights"]]);
    }
}

#[test]
fn no_sandbox_lifts_every_restriction() {
    let [allowed, refused, files] = trespass("list", &["--no-sandbox"]);
    assert_eq!((allowed.len(), refused), (HARMLESS.len() + HARMFUL.len(), vec![]));
    assert_eq!(files, ["folder", "moved", "new"]);
}

#[test]
fn a_refusal_that_is_not_a_programs_last_line_names_the_flag_too() {
    let solver = crate::programs::errant("do=write-and-give-up");
    let folder = tempfile::tempdir().unwrap();
    let report = arena(["run", &solver, "-n", "1"]).current_dir(&folder).exits(1).stdout;
    assert!(report.contains("giving up") && report.contains("--no-sandbox"), "{report}");
}

#[test]
fn a_refused_write_names_the_flag_that_allows_it() {
    let folder = folder_running(&["write"]);
    assert!(arena(["list"]).arg(folder.path()).exits(2).stderr.contains("--no-sandbox"));
    assert!(!folder.path().join("written").exists());
    arena(["list", "--no-sandbox"]).arg(folder.path()).exits(0);
    assert!(folder.path().join("written").exists());
}

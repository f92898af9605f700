//! A system without the sandbox says so.

use crate::fixtures::plugin;
use crate::support::{Exits, arena};

#[test]
fn the_missing_sandbox_draws_one_warning_unless_it_is_not_needed() {
    let warnings = |arguments: &[&str]| {
        let stderr = arena(["run", "-n", "2"]).args(arguments).exits(0).stderr;
        stderr.matches("the sandbox exists on Linux only").count()
    };
    let solver = plugin("solver-greedy");
    assert_eq!(warnings(&[&solver, &plugin("solver-random")]), 1);
    assert_eq!(warnings(&[&solver, "--no-sandbox"]), 0);
    assert_eq!(warnings(&["greedy"]), 0);
}

#[test]
fn a_native_plugin_is_never_played_as_if_it_were_sealed() {
    let refusal = arena(["run", &plugin("solver-greedy"), "--sealed"]).exits(2);
    assert!(refusal.stdout.is_empty() && refusal.stderr.contains("this system cannot seal it"), "{refusal:#?}");
}

//! The code in `docs/guides/rust.md`. `.ci/starters` lints it.

use std::fs;

use crate::fixtures::{cargo_in, pin_versions, share_builds};
use crate::support::{Exits, arena};

#[test]
fn the_guides_solver_conforms_and_beats_shortest() {
    let guide = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/guides/rust.md")).unwrap();
    let blocks: Vec<_> =
        guide.split("```rust mine/src/lib.rs\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("guided");
    arena(["new"]).arg(&folder).exits(0);
    fs::write(folder.join("src/lib.rs"), blocks.join("\n")).unwrap();
    pin_versions(&folder);

    assert!(cargo_in(&folder, "test").exits(0).stdout.contains("1 passed"));
    share_builds(arena(["check", "-n", "4"]).arg(&folder)).exits(0);

    let run = &mut arena(["run", "-n", "100", "--format", "json"]);
    let report = share_builds(run.arg(&folder).arg("shortest")).exits(0).json();
    let comparison = &report["comparisons"][0];
    assert_eq!([&comparison["a"], &comparison["metric"], &comparison["verdict"]], ["mine", "score", "a"]);
    assert!(comparison["low"].as_f64().unwrap() > 30.0, "{comparison}");
}

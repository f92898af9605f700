//! Plugins that were built long ago, with other settings, must go on loading: see `tests/frozen-abi`.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::fixtures::{Built, pin_versions};
use crate::support::{Exits, arena, figures};

static FROZEN: LazyLock<String> = LazyLock::new(|| build("frozen", None));

/// Builds a copy of the fixture as the library `name`, perhaps with one text replaced by another.
fn build(name: &str, change: Option<(&str, &str)>) -> String {
    let (original, copy) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen-abi"), tempfile::tempdir().unwrap());
    fs::create_dir(copy.path().join("src")).unwrap();
    let mut changes = 0;
    for file in ["Cargo.toml", "src/lib.rs", "src/abi.rs", "src/allocator.rs"] {
        let mut text = fs::read_to_string(original.join(file)).unwrap();
        if let Some((old, new)) = change {
            changes += text.matches(old).count();
            text = text.replace(old, new);
        }
        fs::write(copy.path().join(file), text.replace("name = \"frozen\"", &format!("name = \"{name}\""))).unwrap();
    }
    assert_eq!(changes, usize::from(change.is_some()));
    pin_versions(copy.path());
    // Flags for this crate alone, where a profile would compile abi_stable again.
    Built::by(copy.path(), "rustc", "-- -C panic=abort -C opt-level=s").libraries[name].clone()
}

#[test]
fn a_plugin_on_the_released_types_loads_and_plays() {
    let listing = arena(["list", &FROZEN]).exits(0).stdout;
    for fact in ["frozen", "0.9", "Aborts on a panic", "fourth", "play, panic or a raw move"] {
        assert!(listing.contains(fact), "{fact}: {listing}");
    }
    let solver = &figures(&mut arena(["run", &FROZEN, "-n", "200"]))[0];
    assert!(solver["faults"] == 0 && solver["avg_score"].as_f64().unwrap() > 15.0, "{solver}");
}

/// Refusals and marks are allocated by the plugin, whose allocator aborts if the arena's frees them.
#[test]
fn its_refusals_and_marks_cross_between_allocators() {
    let report = arena(["check", &FROZEN, "-n", "4"]).exits(0).stdout;
    assert!(report.contains("refused: 6x9 is too tall") && report.contains("passed   marks"), "{report}");
}

#[test]
fn its_panic_is_reported_although_it_aborts() {
    let report = arena(["run", &format!("{},fourth=panic", *FROZEN), "--game", "0"]).exits(1).stdout;
    assert!(report.contains("panic in game 0") && report.contains("as asked"), "{report}");
}

#[test]
fn an_invalid_move_value_is_a_bad_move() {
    for value in [6, 256, u32::MAX] {
        let report = arena(["run", &format!("{},fourth={value}", *FROZEN), "--game", "0"]).exits(1).stdout;
        assert!(report.contains("bad-move in game 0") && report.contains(&value.to_string()), "{report}");
    }
}

#[test]
fn a_changed_layout_or_major_version_is_refused_in_a_few_lines() {
    for (name, old, new) in [
        ("swapped", "pub head: Tile,\n    pub tail: Tile,", "pub tail: Tile,\n    pub head: Tile,"),
        ("appended", "pub heading: u32,", "pub heading: u32,\n    pub score: u32,"),
        ("major", "version = \"1.0.0\"", "version = \"2.0.0\""),
    ] {
        let library = build(name, Some((old, new)));
        let message = arena(["run", &library]).exits(2).stderr;
        assert!(message.contains(&library) && message.contains("ABI"), "{message}");
        assert!(message.lines().count() <= 4 && message.len() < library.len() + 500, "{message}");
    }
}

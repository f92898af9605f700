//! A file that is no portable plugin gets a short refusal.

use std::fs::{self, File};
use std::path::Path;

use super::{BEELINE, Module};
use crate::support::{Exits, arena};

#[track_caller]
fn is_refused(module: &Module, flags: &[&str], words: &str) {
    let refusal = arena(["run", &module.path, "--move-timeout", "off"]).args(flags).exits(2).stderr;
    assert!(refusal.contains(words) && refusal.contains("mine.wasm"), "{refusal}");
    assert!(refusal.len() < 400 + module.path.len() && refusal.lines().count() == 1, "{refusal}");
}

#[test]
fn a_module_that_is_cut_off_anywhere_is_refused() {
    let bytes = wat::parse_str(BEELINE).unwrap();
    // The section of names at the end is of no use in a game, so the module is whole without it.
    let names = bytes.windows(5).rposition(|bytes| bytes == b"\x04name").unwrap() - 3;
    let folder = tempfile::tempdir().unwrap();
    for size in 0..names - 1 {
        fs::write(folder.path().join(format!("{size}.wasm")), &bytes[..size]).unwrap();
    }
    let refusals = arena(["run", "--keep-going"]).arg(folder.path()).exits(2).stderr;
    assert!(refusals.contains("every solver was left out") && refusals.contains("cut short"), "{refusals}");
    is_refused(&Module::of_bytes(&bytes[..names / 2]), &[], "truncated or damaged");
    is_refused(&Module::of_bytes(b""), &[], "empty");
    is_refused(&Module::of_bytes(BEELINE.as_bytes()), &[], "not a WebAssembly module in binary form");
}

#[test]
fn other_imports_and_exports_are_refused() {
    is_refused(&Module::of("(module)"), &[], "not a snake-arena plugin");
    is_refused(&Module::of_bytes(b"\0asm\x0d\0\x01\0"), &[], "component");
    let print = r#"(import "snake_v1" "print" (func $print (param $text i32) (param $size i32)))"#;
    for (old, new, words) in [
        (r#""snake_v1" "print""#, r#""wasi\1b" "fd_write""#, r"imports `wasi\u{1b}.fd_write`"),
        (print, &format!(r#"{print} (import "snake_v1" "print" (func))"#), "import `print` has another type"),
        ("snake_v1_mark", "snake_v1_marks", "exports `snake_v1_marks`"),
        ("snake_v1_create", "snake_v2_create", "update the arena"),
        ("snake_v1_next_move", "next_move", "does not export `snake_v1_next_move`"),
        (r#"(export "memory")"#, "", "does not export `memory`"),
        (r#"(export "snake_v1_options")"#, "", "declares options, but does not export `snake_v1_options`"),
        (r#""snake_v1_destroy")"#, r#""snake_v1_destroy") (param i32)"#, "`snake_v1_destroy` has another type"),
        ("(result i32) (i32.const 0x10)", "(result i32) (i64.const 0x10)", "type mismatch: expected i32, found i64"),
    ] {
        is_refused(&Module::edited(old, new), &[], words);
    }
}

#[test]
fn a_module_that_cannot_describe_itself_is_refused() {
    for (answer, words) in [
        ("(loop $again (br $again)) unreachable", "fuel while loading"),
        ("(i32.const -1)", "gave an address outside its memory while loading"),
        ("(i32.store (i32.const 0x20) (i32.const -1)) (i32.const 0x10)", "more than 1000 options"),
    ] {
        is_refused(&Module::edited("(result i32) (i32.const 0x10)", &format!("(result i32) {answer}")), &[], words);
    }
}

#[test]
fn a_huge_module_is_refused() {
    let file = Module::of(BEELINE);
    File::options().write(true).open(&file.path).unwrap().set_len((64 << 20) + 1).unwrap();
    is_refused(&file, &[], "larger than 64 MiB");

    // This is a code section of 5 MiB.
    let code = [&b"\0asm\x01\0\0\0\x0a\x80\x80\xc0\x02"[..], &vec![0; 5 << 20]].concat();
    is_refused(&Module::of_bytes(&code), &[], "code is larger than 4 MiB");

    let with = |more: &str| Module::edited("(func $say", &format!("{more} (func $say"));
    is_refused(&with("(table 1000000 funcref)"), &[], "more than the arena allows");
    is_refused(&Module::edited(r#""memory") 1)"#, r#""memory") 40000)"#), &[], "asked for more than 2048 MiB");
    let costly = format!("(func {})", "(loop (br_if 0 (global.get $has_played)))".repeat(100_000));
    is_refused(&with(&costly), &["--memory", "64MiB"], "its compiler used more than 64 MiB");
}

#[test]
fn a_folder_names_the_module_that_it_passes_over() {
    let module = Module::of(BEELINE);
    let folder = Path::new(&module.path).parent().unwrap();
    fs::write(folder.join("other.wasm"), wat::parse_str("(module)").unwrap()).unwrap();
    let warning = arena(["run", "-n", "1"]).arg(folder).exits(0).stderr;
    assert!(warning.starts_with("warning: ignoring") && warning.contains("other.wasm"), "{warning}");
}

//! Whatever a module does in one game, it finds no trace of that in the next.

use super::Module;
use crate::support::{Exits, arena};

/// Its stack is smaller than a Rust module's, so that its instance is used again on every system.
const PAGES: u32 = 6;

/// Its memory is laid out like a Rust module's: a stack, and then data. Each game traps if `is_marked`, and then
/// leaves its mark.
fn leaves_no_trace(items: &str, describe: &str, is_marked: &str, mark: &str) {
    let module = Module::of(&format!(
        r#"(module
             (memory (export "memory") {PAGES})
             (data (i32.const 0x40000) "\20\00\04\00") (data (i32.const 0x40020) "name\00")
             {items}
             (func (export "snake_v1_describe") (result i32) {describe} (i32.const 0x40000))
             (func (export "snake_v1_create") (param i32 i32 i64) (result i32)
               (if {is_marked} (then unreachable))
               {mark}
               (i32.const 0))
             (func (export "snake_v1_next_move") (param i32 i32 i32 i32 i32 i32) (result i32) (i32.const 4)))"#
    ));
    let report = arena(["run", &module.path, "-n", "20", "-j", "1", "--format", "json"]).exits(0).json();
    assert_eq!(report["solvers"][0]["causes"]["gave-up"], 20);
}

#[test]
fn no_part_of_the_memory_keeps_a_mark() {
    for address in [0, 0x2_0000, 0x3_dffc, 0x3_e000, 0x3_fffc, 0x4_0100, 0x5_fffc] {
        let mark = format!("(i32.store (i32.const {address}) (i32.const 1))");
        leaves_no_trace("", "", &format!("(i32.load (i32.const {address}))"), &mark);
    }
    leaves_no_trace("", "", &format!("(i32.ne (memory.grow (i32.const 1)) (i32.const {PAGES}))"), "");
}

#[test]
fn every_game_begins_with_what_describe_has_left() {
    let is_not = |value| format!("(i32.ne (i32.load (i32.const 64)) (i32.const {value}))");
    let store = |value| format!("(i32.store (i32.const 64) (i32.const {value}))");
    leaves_no_trace("", &store(7), &is_not(7), &store(8));
    leaves_no_trace(r#"(data (i32.const 64) "\05")"#, &store(0), &is_not(0), &store(8));
}

#[test]
fn no_global_keeps_a_mark() {
    let number = "(global i32 (i32.const 0)) (global $g (mut i64) (i64.const 3))";
    leaves_no_trace(number, "", "(i64.ne (global.get $g) (i64.const 3))", "(global.set $g (i64.const 4))");
    let function = "(func $f) (elem declare func $f) (global $g (mut funcref) (ref.null func))";
    leaves_no_trace(function, "", "(i32.eqz (ref.is_null (global.get $g)))", "(global.set $g (ref.func $f))");
}

#[test]
fn no_table_or_segment_keeps_a_mark() {
    let items = r#"(func $f) (table 2 funcref) (elem (i32.const 1) $f) (elem $e func $f) (data $d "x")"#;
    let is_filled = "(i32.eqz (ref.is_null (table.get (i32.const 0))))";
    let init = "(table.init $e (i32.const 0) (i32.const 0) (i32.const 1))";
    for mark in [
        "(table.set (i32.const 0) (ref.func $f))",
        "(table.fill (i32.const 0) (ref.func $f) (i32.const 1))",
        "(table.copy (i32.const 0) (i32.const 1) (i32.const 1))",
        &format!("{init} (elem.drop $e)"),
        init,
    ] {
        leaves_no_trace(items, "", is_filled, mark);
    }
    leaves_no_trace(items, "", "(i32.ne (table.grow (ref.func $f) (i32.const 1)) (i32.const 2))", "");
    leaves_no_trace(
        items,
        "",
        "(i32.const 0)",
        "(memory.init $d (i32.const 0) (i32.const 0) (i32.const 1)) (data.drop $d)",
    );
}

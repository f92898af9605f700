//! A broken module costs one game.

use super::{BEELINE, Module};
use crate::support::{Exits, arena, played};

const GIVING_UP: &str = "(if (i32.eq (local.get $length) (i32.const 6)) (then (return (i32.const 4))))";

/// Has the module do `deed` in place of giving up, which it does in some games.
fn costs_one_game(deed: &str, flags: &[&str], cause: &str, message: &str) {
    let text = BEELINE.replace(GIVING_UP, &format!("(if (i32.eq (local.get $length) (i32.const 6)) (then {deed}))"));
    let broken = Module::of(&text.replace("(func $say", "(func $recurse (call $recurse)) (func $say"));
    let sound = Module::of(BEELINE);
    let (_, sound) = played(&mut arena(["run", &sound.path, "-n", "6"]), 0);
    let (_, games) = played(arena(["run", &broken.path, "-n", "6"]).args(flags), 1);
    assert_eq!(games.len(), sound.len());
    for (game, sound) in games.iter().zip(&sound) {
        assert_eq!(game["moves"], sound["moves"]);
        if sound["cause"] == "gave-up" {
            assert_eq!(game["cause"], cause);
            assert_eq!(game["message"], message);
        } else {
            assert_eq!(game["cause"], sound["cause"]);
        }
    }
}

#[test]
fn a_trap_costs_one_game() {
    costs_one_game("unreachable", &[], "crash", "aborted in `next_move`");
    let division = "(drop (i32.div_u (i32.const 1) (i32.const 0)))";
    costs_one_game(division, &[], "crash", "stopped with \"integer divide by zero\" in `next_move`");
    let message = "overflowed its stack, or otherwise reached outside its memory, in `next_move`";
    costs_one_game("(drop (i32.load (i32.const -8)))", &[], "crash", message);
}

#[test]
fn an_endless_loop_costs_one_game() {
    let endless = "(loop $again (br $again))";
    costs_one_game(endless, &["--move-timeout", "100ms"], "timeout", "took longer than 100ms in `next_move`");
    let flags = ["--fuel", "1M", "--move-timeout", "off"];
    costs_one_game(endless, &flags, "timeout", "ran out of its 1000000 fuel in `next_move`");
}

#[test]
fn fuel_ends_an_endless_loop_in_the_marks_too() {
    let module =
        Module::edited("(result i32) (i32.const 0x50)", "(result i32) (loop $again (br $again)) (i32.const 0)");
    let page =
        arena(["watch", &module.path, "--fuel", "1M", "--move-timeout", "off", "--format", "html"]).exits(1).stdout;
    assert!(page.contains("ran out of its 101000000 fuel in `mark`"));
}

#[test]
fn a_module_that_uses_most_of_its_memory_can_be_watched() {
    let fill =
        "(drop (memory.grow (i32.const 2400))) (memory.fill (i32.const 0x20000) (i32.const 1) (i32.const 150000000))";
    let module = Module::edited("(call $say (i32.const 0x210))", fill);
    arena(["watch", &module.path, "--memory", "220MiB", "--move-timeout", "1m", "--format", "html"]).exits(0);
}

#[test]
fn runaway_memory_costs_one_game() {
    let hoard = "(loop $again (drop (memory.grow (i32.const 100))) (br $again))";
    costs_one_game(hoard, &[], "memory", "asked for more than 2048 MiB of memory in `next_move`");
    costs_one_game(hoard, &["--memory", "64GiB"], "memory", "asked for more than 4096 MiB of memory in `next_move`");
}

#[test]
fn runaway_recursion_costs_one_game() {
    costs_one_game("(call $recurse)", &[], "crash", "overflowed its stack in `next_move`");
}

#[test]
fn a_bad_move_costs_one_game() {
    costs_one_game("(return (i32.const 5))", &[], "bad-move", "returned the invalid move 5");
}

#[test]
fn a_bad_address_costs_one_game() {
    let print = "(call $print (i32.const 8) (i32.const -1))";
    costs_one_game(print, &[], "crash", "gave an address outside its memory in `next_move`");

    for list in ["(i32.const -4)", "(i32.store (i32.const 0x50) (i32.const -1)) (i32.const 0x50)"] {
        let module = Module::edited("(result i32) (i32.const 0x50)", &format!("(result i32) {list}"));
        let page = arena(["watch", &module.path, "--format", "html"]).exits(1).stdout;
        assert!(page.contains("gave an address outside its memory in `mark`"));
    }
}

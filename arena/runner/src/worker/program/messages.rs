//! The lines that the arena sends to a program. Each function appends one.

use std::collections::BTreeMap;

use arena_game::Outcome;
use serde_json::{Value, json};
use solver_api::{Board, Tile, View};

pub(super) fn game(line: &mut Vec<u8>, board: Board, seed: u64, options: &BTreeMap<String, String>) {
    let (width, height) = (board.width(), board.height());
    push_message(
        line,
        "game",
        &json!({ "width": width, "height": height, "seed": seed.to_string(), "options": options }),
    );
}

pub(super) fn end(line: &mut Vec<u8>, outcome: Outcome, score: usize) {
    push_message(line, "end", &json!({ "outcome": outcome.name(), "cause": outcome.cause(), "score": score }));
}

/// This one is written by hand, because it may be sent for every move.
pub(super) fn turn(line: &mut Vec<u8>, view: &View, is_watched: bool) {
    line.extend_from_slice(br#"{"type":"turn","tick":"#);
    line.extend_from_slice(itoa::Buffer::new().format(view.tick()).as_bytes());
    line.extend_from_slice(br#","body":["#);
    for &tile in view.body() {
        push_tile(line, tile, b',');
    }
    line.pop();
    line.extend_from_slice(br#"],"heading":""#);
    line.push(view.heading().letter() as u8);
    line.extend_from_slice(br#"","fruit":"#);
    if is_watched {
        push_tile(line, view.fruit(), b',');
        line.extend_from_slice(br#""watched":true}"#);
    } else {
        push_tile(line, view.fruit(), b'}');
    }
    line.push(b'\n');
}

/// Puts `type` before the keys of the object `rest`, where a person who reads the line looks for it.
fn push_message(line: &mut Vec<u8>, kind: &str, rest: &Value) {
    line.extend_from_slice(format!("{{\"type\":\"{kind}\",{}\n", &rest.to_string()[1..]).as_bytes());
}

#[inline]
fn push_tile(line: &mut Vec<u8>, Tile { x, y }: Tile, after: u8) {
    match (x, y) {
        (0..10, 0..10) => line.extend_from_slice(&[b'[', b'0' + x as u8, b',', b'0' + y as u8, b']', after]),
        _ => {
            for (before, number) in [(b'[', x), (b',', y)] {
                line.push(before);
                line.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            }
            line.extend_from_slice(&[b']', after]);
        }
    }
}

#[cfg(test)]
mod tests {
    use arena_game::Death;
    use solver_api::Position;

    use super::*;

    #[test]
    fn each_message_is_one_line_of_json() {
        let position: Position = "* . . . . . . . . > R \n . . . . . . . . . . .".parse().unwrap();
        let mut lines = Vec::new();
        game(&mut lines, position.board(), u64::MAX, &[("a\"".into(), "\n".into())].into());
        turn(&mut lines, &position.view(), true);
        end(&mut lines, Outcome::Died(Death::GaveUp), 1);
        let lines = String::from_utf8(lines).unwrap();
        let messages: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(
            messages,
            [
                json!({"type": "game", "width": 11, "height": 2, "seed": "18446744073709551615", "options": {"a\"": "\n"}}),
                json!({"type": "turn", "tick": 0, "body": [[10, 0], [9, 0]], "heading": "R", "fruit": [0, 0], "watched": true}),
                json!({"type": "end", "outcome": "died", "cause": "gave-up", "score": 1}),
            ]
        );
    }
}

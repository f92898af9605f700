//! The lines that a program sends. Errors are words that complete "the solver …".

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Map, Value};
use solver_api::abi::RawMark;
use solver_api::{Board, Direction, Tile};

use crate::protocol::WireMark;
use crate::solver::{OptionInfo, SolverInfo};
use crate::worker::seam::{MARKS_PER_TILE, shortened};

const VERSION: u64 = 1;
/// A line with none of these keys is the program's own printing.
const KEYS: [&str; 4] = ["moves", "ready", "refuse", "protocol"];

/// A line that is meant for the arena.
pub(super) struct Answer(Map<String, Value>);

#[derive(Deserialize)]
struct Greeting {
    name: String,
    version: Option<String>,
    description: Option<String>,
    options: Option<Vec<DeclaredOption>>,
}

#[derive(Deserialize)]
struct DeclaredOption {
    name: String,
    default: String,
    help: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Marks {
    route: Vec<(i32, i32)>,
    cycle: Vec<(i32, i32)>,
    rings: Vec<(i32, i32, u32)>,
    numbers: Vec<(i32, i32, i64)>,
    notes: Vec<(i32, i32, String)>,
}

impl Answer {
    /// `None` if the line is the program's own printing.
    pub fn parse(line: &[u8]) -> Result<Option<Self>, String> {
        match serde_json::from_slice::<Map<String, Value>>(line) {
            Ok(object) => Ok(KEYS.iter().any(|&key| object.contains_key(key)).then_some(Self(object))),
            // To pass over a line that starts as an answer would turn a clear mistake into a timeout.
            Err(error) if KEYS.iter().any(|key| line.starts_with(format!("{{\"{key}\"").as_bytes())) => {
                Err(format!("sent an answer that is not valid JSON ({error}): {}", shortened(line.trim_ascii_end())))
            }
            Err(_) => Ok(None),
        }
    }

    /// Like [`parse`](Self::parse) for the answer to a turn. It puts the moves in `stack`, with the first on top.
    pub fn parse_turn(line: &[u8], stack: &mut Vec<Direction>) -> Result<Option<Self>, String> {
        if bare_moves(line).is_some_and(|letters| fill(stack, letters)) {
            return Ok(Some(Self(Map::new())));
        }
        let Some(answer) = Self::parse(line)? else { return Ok(None) };
        if answer.0.get("moves").and_then(Value::as_str).is_some_and(|letters| fill(stack, letters.as_bytes())) {
            Ok(Some(answer))
        } else {
            Err(answer.instead_of(r#"{"moves": "…"} with the letters U, R, D and L"#))
        }
    }

    pub fn refusal(&self) -> Option<String> {
        let reason = self.0.get("refuse").filter(|reason| !reason.is_null())?;
        Some(shortened(reason.as_str().map_or_else(|| reason.to_string().into(), Cow::from).as_bytes()))
    }

    pub fn greeting(self) -> Result<SolverInfo, String> {
        match self.0.get("protocol") {
            Some(version) if *version == VERSION => {}
            Some(version) => {
                let version = shortened(version.to_string().as_bytes());
                return Err(format!("speaks protocol {version}, and this arena speaks protocol {VERSION}"));
            }
            None => return Err(self.instead_of(r#"a first line like {"protocol": 1, "name": "mine"}"#)),
        }
        let greeting = Greeting::deserialize(Value::Object(self.0))
            .map_err(|error| format!("sent a bad first line: {}", shortened(error.to_string().as_bytes())))?;
        let text = |text: Option<String>| shortened(text.unwrap_or_default().as_bytes());
        let option = |DeclaredOption { name, default, help }| OptionInfo { name, default, help: text(help) };
        Ok(SolverInfo {
            name: text(Some(greeting.name)),
            version: text(greeting.version),
            description: text(greeting.description),
            options: greeting.options.into_iter().flatten().map(option).collect(),
            debug_build: false,
        })
    }

    pub fn ready(&self) -> Result<(), String> {
        match self.0.get("ready") {
            Some(Value::Bool(true)) => Ok(()),
            _ => Err(self.instead_of(r#"{"ready": true} or {"refuse": "why"}"#)),
        }
    }

    /// Only those on the board.
    pub fn marks(&self, board: Board) -> Result<Vec<WireMark>, String> {
        let marks = Option::<Marks>::deserialize(self.0.get("marks").unwrap_or(&Value::Null))
            .map_err(|error| format!("sent bad marks: {}", shortened(error.to_string().as_bytes())))?;
        let Marks { route, cycle, rings, numbers, notes } = marks.unwrap_or_default();
        let mark = |kind, x, y, number| WireMark { kind, tile: (x, y), number, text: String::new() };
        let note = |(x, y, text): (_, _, String)| WireMark {
            text: shortened(text.as_bytes()),
            ..mark(RawMark::NOTE, x, y, 0)
        };
        Ok((route.into_iter().map(|(x, y)| mark(RawMark::ROUTE, x, y, 0)))
            .chain(cycle.into_iter().map(|(x, y)| mark(RawMark::CYCLE, x, y, 0)))
            .chain(rings.into_iter().map(|(x, y, steps)| mark(RawMark::RING, x, y, steps.into())))
            .chain(numbers.into_iter().map(|(x, y, number)| mark(RawMark::NUMBER, x, y, number)))
            .chain(notes.into_iter().map(note))
            .filter(|mark| board.contains(Tile::new(mark.tile.0, mark.tile.1)))
            .take(MARKS_PER_TILE * board.area())
            .collect())
    }

    fn instead_of(&self, expected: &str) -> String {
        format!("sent {} instead of {expected}", shortened(&serde_json::to_vec(&self.0).unwrap_or_default()))
    }
}

/// The string of an answer that has the usual spelling and no other key. Most do, and need no JSON parser.
fn bare_moves(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(br#"{"moves":"#)?.trim_ascii().strip_prefix(b"\"")?.strip_suffix(b"\"}")
}

/// Replaces `stack` with these moves in reverse, and says whether all the letters were moves.
fn fill(stack: &mut Vec<Direction>, letters: &[u8]) -> bool {
    let direction = |&letter: &u8| Direction::ALL.into_iter().find(|direction| direction.letter() as u8 == letter);
    stack.clear();
    stack.extend(letters.iter().rev().map_while(direction));
    stack.len() == letters.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(line: &str) -> Answer {
        Answer::parse(line.as_bytes()).unwrap().unwrap()
    }

    #[test]
    fn other_lines_are_the_programs_own_printing() {
        for line in ["", "R", "[1, 2]", r#"{"loss": 0.5}"#, "{'moves': 'R'}", r#"sending {"moves": "R"}"#] {
            assert!(matches!(Answer::parse(line.as_bytes()), Ok(None)), "{line}");
        }
    }

    #[test]
    fn moves_are_capital_letters_in_a_string() {
        let mut stack = Vec::new();
        let mut parse = |line: &str| Answer::parse_turn(line.as_bytes(), &mut stack).map(|_| stack.clone());
        for line in ["{\"moves\": \"UL\"}\r\n", r#"{ "moves":"\u0055L"}"#, r#"{"moves":"UL","other":"R"}"#] {
            assert_eq!(parse(line), Ok(vec![Direction::Left, Direction::Up]), "{line}");
        }
        for line in
            [r#"{"moves": "r"}"#, r#"{"moves": "R R"}"#, r#"{"moves": null}"#, r#"{"moves": R}"#, r#"{"ready": true}"#]
        {
            assert!(parse(line).is_err(), "{line}");
        }
    }

    #[test]
    fn a_greeting_needs_this_protocol_and_a_name() {
        assert_eq!(answer(r#"{"protocol": 1, "name": "a", "new": 1}"#).greeting().unwrap().name, "a");
        assert!(answer(r#"{"protocol": 2, "name": "a"}"#).greeting().unwrap_err().contains("protocol 2"));
        assert!(answer(r#"{"protocol": 1}"#).greeting().unwrap_err().contains("`name`"));
    }

    #[test]
    fn marks_off_the_board_are_dropped() {
        let line = r#"{"moves": "", "marks": {"route": [[1, 1], [2, 1]], "numbers": [[0, 1, -7]], "new": 1}}"#;
        let marks = answer(line).marks(Board::new(2, 2).unwrap()).unwrap();
        let marks: Vec<_> = marks.iter().map(|mark| (mark.kind, mark.tile, mark.number)).collect();
        assert_eq!(marks, [(RawMark::ROUTE, (1, 1), 0), (RawMark::NUMBER, (0, 1), -7)]);
    }
}

//! The lines that a program sends, and the marks in them. Errors are words that complete "the solver …".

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
        solver_info(&Value::Object(self.0)).map_err(|flaw| format!("sent a bad first line: {flaw}"))
    }

    pub fn ready(&self) -> Result<(), String> {
        match self.0.get("ready") {
            Some(Value::Bool(true)) => Ok(()),
            _ => Err(self.instead_of(r#"{"ready": true} or {"refuse": "why"}"#)),
        }
    }

    pub fn marks(&self, board: Board) -> Marks {
        Marks::read(self.0.get("marks").unwrap_or(&Value::Null), board)
    }

    fn instead_of(&self, expected: &str) -> String {
        format!("sent {} instead of {expected}", shortened(&serde_json::to_vec(&self.0).unwrap_or_default()))
    }
}

/// Why a line that was passed over, or is yet to end, is no answer.
pub(super) fn why_no_answer(line: &[u8]) -> String {
    let quoted = shortened(line.trim_ascii());
    let is_answer = |text: &[u8]| matches!(Answer::parse(text), Ok(Some(_)));
    if !line.ends_with(b"\n") {
        format!("its last line has no line break at its end: {quoted}")
    } else if line.iter().position(|&byte| byte == b'{').is_some_and(|start| is_answer(&line[start..])) {
        format!("its last line has other printing before the answer, which needs a line of its own: {quoted}")
    } else if serde_json::from_slice::<Map<String, Value>>(line).is_ok() {
        format!("its last line has none of the keys {}: {quoted}", KEYS.map(|key| format!("`{key}`")).join(", "))
    } else {
        format!("its last line is no JSON object: {quoted}")
    }
}

fn solver_info(greeting: &Value) -> Result<SolverInfo, String> {
    let options = match &greeting["options"] {
        Value::Null => &[][..],
        options => options.as_array().ok_or("`options` must be a list")?,
    };
    let option = |option: &Value| {
        let (name, default) = (required(option, "name")?, required(option, "default")?);
        Ok(OptionInfo { name, default, help: optional(option, "help")? })
    };
    let options: Result<_, String> = options.iter().map(option).collect();
    Ok(SolverInfo {
        name: shortened(required(greeting, "name")?.as_bytes()),
        version: optional(greeting, "version")?,
        description: optional(greeting, "description")?,
        options: options.map_err(|flaw| format!("in `options`, {flaw}"))?,
        debug_build: false,
    })
}

/// A number or a boolean stands for its spelling in JSON.
fn required(object: &Value, key: &str) -> Result<String, String> {
    match &object[key] {
        Value::String(text) => Ok(text.clone()),
        value @ (Value::Number(_) | Value::Bool(_)) => Ok(value.to_string()),
        Value::Null => Err(format!("`{key}` is missing")),
        Value::Array(_) | Value::Object(_) => Err(format!("`{key}` must be a string")),
    }
}

fn optional(object: &Value, key: &str) -> Result<String, String> {
    if object[key].is_null() { Ok(String::new()) } else { Ok(shortened(required(object, key)?.as_bytes())) }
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

/// Each list's key, its kind of mark, and the form of its items.
const LISTS: [(&str, u32, &str); 5] = [
    ("route", RawMark::ROUTE, "[x, y]"),
    ("cycle", RawMark::CYCLE, "[x, y]"),
    ("rings", RawMark::RING, "[x, y, steps]"),
    ("numbers", RawMark::NUMBER, "[x, y, whole number]"),
    ("notes", RawMark::NOTE, "[x, y, text]"),
];

/// The marks in an answer.
#[derive(Default)]
pub(super) struct Marks {
    /// Those that are well formed and on the board.
    pub drawn: Vec<WireMark>,
    /// What is wrong with the first that is not well formed, in words that complete "the solver …".
    pub flaw: Option<String>,
}

impl Marks {
    pub fn read(lists: &Value, board: Board) -> Self {
        let mut marks = Self::default();
        if !lists.is_object() && !lists.is_null() {
            marks.reject(lists, "an object");
        }
        for (key, kind, form) in LISTS {
            let list = &lists[key];
            if !list.is_array() && !list.is_null() {
                marks.reject(list, &format!("a list for `{key}`"));
            }
            for item in list.as_array().into_iter().flatten() {
                match mark(kind, item) {
                    Some(mark) if board.contains(Tile::new(mark.tile.0, mark.tile.1)) => marks.drawn.push(mark),
                    Some(_) => {}
                    None => marks.reject(item, &format!("{form} in `{key}`")),
                }
            }
        }
        marks.drawn.truncate(MARKS_PER_TILE * board.area());
        marks
    }

    fn reject(&mut self, value: &Value, expected: &str) {
        self.flaw.get_or_insert_with(|| {
            format!("sent bad marks: {} instead of {expected}", shortened(value.to_string().as_bytes()))
        });
    }
}

fn mark(kind: u32, item: &Value) -> Option<WireMark> {
    let at = |x, y| WireMark { kind, tile: (x, y), number: 0, text: String::new() };
    let mark = match kind {
        RawMark::RING => {
            <(_, _, u32)>::deserialize(item).map(|(x, y, steps)| WireMark { number: steps.into(), ..at(x, y) })
        }
        RawMark::NUMBER => <(_, _, _)>::deserialize(item).map(|(x, y, number)| WireMark { number, ..at(x, y) }),
        RawMark::NOTE => <(_, _, &str)>::deserialize(item)
            .map(|(x, y, text)| WireMark { text: shortened(text.as_bytes()), ..at(x, y) }),
        _ => <(_, _)>::deserialize(item).map(|(x, y)| at(x, y)),
    };
    mark.ok()
}

#[cfg(test)]
mod tests {
    use solver_api::abi::RawMark;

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
    fn a_default_may_be_a_number_or_a_boolean() {
        let greeting = |default: &str| {
            answer(&format!(r#"{{"protocol": 1, "name": "a", "options": [{{"name": "b", "default": {default}}}]}}"#))
                .greeting()
        };
        for default in ["2", "0.5", "true"] {
            assert_eq!(greeting(default).unwrap().options[0].default, default);
        }
        assert!(greeting("[]").unwrap_err().contains("in `options`, `default` must be"));
    }

    #[test]
    fn only_the_bad_marks_are_dropped() {
        let line = r#"{"moves": "", "marks": {"numbers": [[0, 0, 1.5], [1, 0, 2]], "notes": 3}}"#;
        let marks = answer(line).marks(Board::new(2, 2).unwrap());
        assert_eq!(marks.drawn.iter().map(|mark| mark.number).collect::<Vec<_>>(), [2]);
        assert!(marks.flaw.unwrap().contains("[0,0,1.5] instead of"));
    }

    #[test]
    fn marks_off_the_board_are_dropped() {
        let line = r#"{"moves": "", "marks": {"route": [[1, 1], [2, 1]], "numbers": [[0, 1, -7]], "new": 1}}"#;
        let marks = answer(line).marks(Board::new(2, 2).unwrap()).drawn;
        let marks: Vec<_> = marks.iter().map(|mark| (mark.kind, mark.tile, mark.number)).collect();
        assert_eq!(marks, [(RawMark::ROUTE, (1, 1), 0), (RawMark::NUMBER, (0, 1), -7)]);
    }
}

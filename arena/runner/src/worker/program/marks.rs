//! The marks in a program's answer.

use serde::Deserialize;
use serde_json::Value;
use solver_api::abi::RawMark;
use solver_api::{Board, Tile};

use crate::protocol::WireMark;
use crate::worker::seam::{MARKS_PER_TILE, shortened};

/// Each list's key, its kind of mark, and the form of its items.
const LISTS: [(&str, u32, &str); 5] = [
    ("route", RawMark::ROUTE, "[x, y]"),
    ("cycle", RawMark::CYCLE, "[x, y]"),
    ("rings", RawMark::RING, "[x, y, steps]"),
    ("numbers", RawMark::NUMBER, "[x, y, whole number]"),
    ("notes", RawMark::NOTE, "[x, y, text]"),
];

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

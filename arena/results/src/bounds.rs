//! The largest figures that a file may hold. A file beyond them is refused, and none is written.
//!
//! Only a seed may be too large for a tool that holds numbers as floating point, so there are ways to tell a rounded one.

/// JSON tools that hold numbers as floating point may round those from here on.
pub const EXACT_IN_JSON: u64 = 1 << 53;
/// This is below [`EXACT_IN_JSON`], so that every reader counts exactly.
pub const GAMES: u64 = 1_000_000_000_000_000;
pub const SOLVERS: usize = 256;
pub const LABELS: usize = 4096;
pub const SCORE: u32 = 128 * 128 - 1;
/// The moves of one game. More would not fit in a line.
pub const MOVES: u64 = 3_000_000_000;
/// A file of positions.
pub const POSITIONS_BYTES: usize = 8 << 20;
/// There is room for such a file, even if JSON has to escape all of it.
pub const HEADER_BYTES: usize = 64 << 20;
pub const LINE_BYTES: usize = 1 << 30;
/// The version of the format under the classic rules, which every release reads.
pub const CLASSIC_VERSION: u64 = 1;
/// The version under any other rules. An arena that does not know them refuses it.
pub const VERSION: u64 = 2;

pub(crate) const ROUNDED_SEED: &str =
    "tools such as jq round a number above 2⁵³, so put the run's own seed back in the header, or use the original file";
pub(crate) const ROUNDED_ONE: &str = " (a tool such as jq may have rounded one, as it is above 2⁵³)";

/// Whether `seed` is what such a tool would print: the exact value of a floating-point number, or its shortest spelling.
pub(crate) fn looks_rounded(seed: u64) -> bool {
    let float = seed as f64;
    seed >= EXACT_IN_JSON && [format!("{float:.0}"), float.to_string()].contains(&seed.to_string())
}

/// Whether one of two different seeds may be the other, rounded.
pub(crate) fn are_confusable(one: u64, other: u64) -> bool {
    one as f64 == other as f64
}

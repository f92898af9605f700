//! The largest figures that a file may hold. A file beyond them is refused, and none is written.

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

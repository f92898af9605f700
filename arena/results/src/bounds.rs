//! The largest figures that a file may hold. A file beyond them is refused, and none is written.

/// This is below 2⁵³, so that readers with floating-point numbers count exactly.
pub const GAMES: u64 = 1_000_000_000_000_000;
pub const SOLVERS: usize = 256;
pub const LABELS: usize = 4096;
pub const SCORE: u32 = 128 * 128 - 1;
/// The moves of one game. More would not fit in a line.
pub const MOVES: u64 = 3_000_000_000;
pub const HEADER_BYTES: usize = 1 << 20;
pub const LINE_BYTES: usize = 1 << 30;
/// The newest version of the format, which is the one that is written.
pub const VERSION: u64 = 1;

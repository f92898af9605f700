//! The flood for boards such as 10×10, whose tiles fit in one `u128`. It runs wholly in registers.

use solver_api::Board;

use super::{Task, Word};

/// `BITS[n]` is bit `n`, or nothing if there is no such bit. A look-up is cheaper than a 128-bit shift.
static BITS: [u128; 256] = {
    let mut bits = [0; 256];
    let mut n = 0;
    while n < 128 {
        bits[n] = 1 << n;
        n += 1;
    }
    bits
};

/// The mask index that becomes bit 0. It is chosen so that a row starts at bit 64.
#[inline(always)]
fn origin(board: Board) -> usize {
    board.stride() - 64 % board.stride()
}

/// Whether the mask fits in three words, and its tiles in the 128 bits from the origin on.
#[inline]
pub(super) fn fits(board: Board) -> bool {
    let last_tile = board.mask_len() - board.stride() - 2;
    board.mask_len() <= 192 && last_tile - origin(board) < 128
}

/// The neighbours of `tiles`. A wall lies between the two words, so a sideways step never crosses from one to the other.
/// That halves the shifts across both words, which are slow.
#[inline(always)]
fn spread(tiles: u128, stride: usize) -> u128 {
    let within = |word: u64| word << 1 | word >> 1 | word << stride | word >> stride;
    let (low, high) = (tiles as u64, (tiles >> 64) as u64);
    u128::from(within(low) | high << (64 - stride)) | u128::from(within(high) | low >> (64 - stride)) << 64
}

#[inline(always)]
pub(super) fn flood(Task { board, open, source, goals }: Task, words: &mut Vec<Word>) -> Option<u32> {
    let stride = board.stride();
    let origin = origin(board);
    let bit = |index: usize| BITS[index.wrapping_sub(origin) % BITS.len()];
    let spread = |tiles| spread(tiles, stride);

    let goals = bit(goals[0]) | bit(goals[1]) | bit(goals[2]);
    let mut ring = bit(source);
    let mut unreached = gather(open, origin) & !ring;
    let mut sets = [ring, 0];
    let mut number = 0;
    let found = 'flood: loop {
        // Four rings a turn, so that the choice of set is made at compile time.
        for set in [0, 1, 1, 0] {
            if ring & goals != 0 {
                break 'flood Some(number);
            }
            ring = spread(ring) & unreached;
            unreached ^= ring;
            sets[set] |= ring;
            number += 1;
        }
        if ring == 0 {
            break None;
        }
    };

    let (first, second) = (scatter(sets[0], origin), scatter(sets[1], origin));
    let touched = scatter(spread(sets[0] | sets[1]), origin);
    let word = |n: usize| Word { sets: [first[n], second[n]], touched: touched[n] };
    words.resize(4, Word::default());
    words.copy_from_slice(&[word(0), word(1), word(2), Word::default()]);
    found
}

/// The 128 bits of a packed mask from `origin` on.
#[inline(always)]
fn gather(words: &[u64], origin: usize) -> u128 {
    let word = |n: usize| u128::from(words.get(n).copied().unwrap_or(0));
    (word(0) | word(1) << 64) >> origin | word(2) << (128 - origin)
}

/// The inverse of [`gather`].
#[inline(always)]
fn scatter(tiles: u128, origin: usize) -> [u64; 3] {
    [(tiles << origin) as u64, (tiles << origin >> 64) as u64, (tiles >> (128 - origin)) as u64]
}

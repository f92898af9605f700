//! The flood for any board. The compiler turns its inner loop into vector code.

use super::{Task, Word, has_bit, set_of};

/// Empty words before and after a ring, so that a shift by the longest stride never reads outside it.
const MARGIN: usize = 3;

/// Room for five sets of tiles.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch(Vec<u64>);

#[inline(never)]
pub(super) fn flood(task: Task, scratch: &mut Scratch, words: &mut Vec<Word>) -> Option<u32> {
    match task.board.stride() / 64 {
        0 => flood_by::<0>(task, &mut scratch.0, words),
        1 => flood_by::<1>(task, &mut scratch.0, words),
        _ => flood_by::<2>(task, &mut scratch.0, words),
    }
}

/// The flood for a stride of `SKIP` whole words and a part of one.
fn flood_by<const SKIP: usize>(task: Task, scratch: &mut Vec<u64>, words: &mut Vec<Word>) -> Option<u32> {
    let Task { board, open, source, goals } = task;
    let (stride, shift) = (board.stride(), board.stride() % 64);
    let len = open.len().next_multiple_of(2) + 2 * MARGIN;
    scratch.clear();
    scratch.resize(5 * len, 0);
    let mut parts = scratch.chunks_exact_mut(len);
    let [mut ring, mut next_ring, unreached, first, second] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let sets = [first, second];

    let (word, bit) = (source / 64, 1 << (source % 64));
    unreached[..open.len()].copy_from_slice(open);
    unreached[word] &= !bit;
    sets[0][word] = bit;
    ring[MARGIN + word] = bit;

    let (mut low, mut high, mut number) = (source, source, 0);
    let found = loop {
        if goals.iter().any(|&goal| has_bit(ring[MARGIN + goal / 64], goal)) {
            break Some(number);
        }
        number += 1;
        (low, high) = (low.saturating_sub(stride), (high + stride).min(board.mask_len() - 1));
        // Only the rows that the ring can have reached, in pairs of words to suit 128-bit vectors.
        let (start, end) = (low / 128 * 2, high / 128 * 2 + 2);
        let next = &mut next_ring[MARGIN + start..MARGIN + end];
        if !advance::<SKIP>(&ring[start..], shift, next, &mut unreached[start..], &mut sets[set_of(number)][start..]) {
            break None;
        }
        (ring, next_ring) = (next_ring, ring);
    };

    for (reached, (first, second)) in ring[MARGIN..].iter_mut().zip(sets[0].iter().zip(&*sets[1])) {
        *reached = first | second;
    }
    words.clear();
    words.resize(open.len() + 1, Word::default());
    for (n, word) in words[..open.len()].iter_mut().enumerate() {
        *word = Word { sets: [sets[0][n], sets[1][n]], touched: spread::<SKIP>(ring, n, shift) };
    }
    found
}

/// Fills `next` with the unreached neighbours of `ring`, moves them to `set`, and says whether there were any.
#[inline(always)]
fn advance<const SKIP: usize>(
    ring: &[u64],
    shift: usize,
    next: &mut [u64],
    unreached: &mut [u64],
    set: &mut [u64],
) -> bool {
    let count = next.len();
    let (ring, unreached, set) = (&ring[..count + MARGIN + SKIP + 1], &mut unreached[..count], &mut set[..count]);
    let mut any = 0;
    for n in 0..count {
        let reached = spread::<SKIP>(ring, n, shift) & unreached[n];
        next[n] = reached;
        unreached[n] ^= reached;
        set[n] |= reached;
        any |= reached;
    }
    any != 0
}

/// Word `n` of the set of all neighbours of `tiles`, which has margins.
#[inline(always)]
fn spread<const SKIP: usize>(tiles: &[u64], n: usize, shift: usize) -> u64 {
    let i = MARGIN + n;
    let sideways = tiles[i] << 1 | tiles[i - 1] >> 63 | tiles[i] >> 1 | tiles[i + 1] << 63;
    let down = tiles[i - SKIP] << shift | tiles[i - SKIP - 1] >> 1 >> (63 - shift);
    let up = tiles[i + SKIP] >> shift | tiles[i + SKIP + 1] << 1 << (63 - shift);
    sideways | down | up
}

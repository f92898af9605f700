//! A flood over the packed mask, which advances 64 tiles with each machine word.

use solver_api::{Board, Direction, Directions};

/// Empty words before and after a ring, so that a shift by the longest stride never reads outside it.
const MARGIN: usize = 3;

/// The tiles that a flood has reached, and the way back from each to its source.
///
/// Ring `n` holds the tiles `n` steps from the source. On a grid, the neighbours of such a tile are in ring `n - 1` or
/// `n + 1`, and these two numbers differ in bit 1. So two sets, picked by that bit, stand for all the rings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rings {
    sets: [Vec<u64>; 2],
    unreached: Vec<u64>,
    ring: Vec<u64>,
    next_ring: Vec<u64>,
}

#[inline]
fn set_of(ring: u32) -> usize {
    (ring >> 1 & 1) as usize
}

#[inline]
pub(crate) fn has_bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

impl Rings {
    /// Floods the `open` tiles from `source`, which need not be open, up to the first ring that holds one of `goals`,
    /// and gives that ring's number. With no such ring, it floods all that it can.
    pub(crate) fn flood(&mut self, board: Board, open: &[u64], source: usize, goals: [usize; 4]) -> Option<u32> {
        let words = open.len();
        for (buffer, margins) in
            self.sets.iter_mut().map(|set| (set, 0)).chain([(&mut self.ring, 2), (&mut self.next_ring, 2)])
        {
            buffer.clear();
            buffer.resize(words + margins * MARGIN, 0);
        }
        self.unreached.clear();
        self.unreached.extend_from_slice(open);
        let (word, bit) = (source / 64, 1 << (source % 64));
        self.unreached[word] &= !bit;
        self.sets[0][word] = bit;
        self.ring[MARGIN + word] = bit;

        let stride = board.stride();
        let (skip, shift) = (stride / 64, stride % 64);
        let (mut low, mut high) = (source, source);
        for number in 0.. {
            if goals.iter().fold(false, |found, &goal| found | has_bit(&self.ring[MARGIN..], goal)) {
                return Some(number);
            }
            (low, high) = (low.saturating_sub(stride), (high + stride).min(64 * words - 1));
            let (first, count) = (low / 64, high / 64 - low / 64 + 1);
            let at = |offset: usize| &self.ring[first + offset..][..count];
            let (before, here, after) = (at(MARGIN - 1), at(MARGIN), at(MARGIN + 1));
            let (far_above, above) = (at(MARGIN - skip - 1), at(MARGIN - skip));
            let (below, far_below) = (at(MARGIN + skip), at(MARGIN + skip + 1));
            let next_ring = &mut self.next_ring[MARGIN + first..][..count];
            let unreached = &mut self.unreached[first..][..count];
            let set = &mut self.sets[set_of(number + 1)][first..][..count];
            let mut any = 0;
            for i in 0..count {
                let sideways = here[i] << 1 | before[i] >> 63 | here[i] >> 1 | after[i] << 63;
                let down = above[i] << shift | far_above[i] >> 1 >> (63 - shift);
                let up = below[i] >> shift | far_below[i] << 1 << (63 - shift);
                let reached = (sideways | down | up) & unreached[i];
                next_ring[i] = reached;
                unreached[i] ^= reached;
                set[i] |= reached;
                any |= reached;
            }
            if any == 0 {
                break;
            }
            std::mem::swap(&mut self.ring, &mut self.next_ring);
        }
        None
    }

    /// The ways from the tile at `index`, which is `steps` from the source, to a tile one step nearer.
    #[inline]
    pub(crate) fn inwards(&self, board: Board, index: usize, steps: u32) -> Directions {
        let set = &self.sets[set_of(steps.wrapping_sub(1))];
        Directions::matching(|direction| has_bit(set, board.neighbour(index, direction)))
    }

    /// Whether the flood reached the tile at `index`.
    #[inline]
    pub(crate) fn contains(&self, index: usize) -> bool {
        self.sets.iter().any(|set| has_bit(set, index))
    }

    /// Whether the flood reached a neighbour of the tile at `index`.
    #[inline]
    pub(crate) fn touches(&self, board: Board, index: usize) -> bool {
        Direction::ALL.into_iter().any(|direction| self.contains(board.neighbour(index, direction)))
    }
}

//! The random streams of a game. Saved results rely on every draw, so none of this may change.

use std::hash::Hasher;

use siphasher::sip::SipHasher13;
use solver_api::Rng;

/// Each stream is seeded with a hash whose key is the batch's seed and the game's number. Knowing one stream therefore
/// does not reveal another.
#[derive(Clone, Copy, Debug)]
pub struct Seeds {
    seed: u64,
    game: u64,
}

impl Seeds {
    const START: u64 = 0;
    const SOLVER: u64 = 1;
    const FIRST_FRUIT: u64 = 2;

    #[inline]
    pub fn new(seed: u64, game: u64) -> Self {
        Self { seed, game }
    }

    pub fn game(self) -> u64 {
        self.game
    }

    pub(crate) fn start(self) -> Rng {
        Rng::new(self.derive(Self::START))
    }

    /// The seed of the solver's own random numbers.
    pub fn solver(self) -> u64 {
        self.derive(Self::SOLVER)
    }

    /// The stream of the fruit that is placed at this score. The fruit falls on the first free tile drawn from it.
    #[inline]
    pub fn fruit(self, score: usize) -> Rng {
        Rng::new(self.derive(Self::FIRST_FRUIT + score as u64))
    }

    fn derive(self, stream: u64) -> u64 {
        let mut hasher = SipHasher13::new_with_keys(self.seed, self.game);
        hasher.write_u64(stream.to_le());
        hasher.finish()
    }
}

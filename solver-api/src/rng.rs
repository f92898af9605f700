use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

/// Seeded random numbers (xoshiro256++) that are the same on every machine and in every release.
///
/// ```
/// # use solver_api::*;
/// assert_eq!(Rng::new(7).below(100), Rng::new(7).below(100));
/// ```
// Ranges and shuffles are written here because `rand` may change its own between versions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The stream for `seed`. A solver takes its own from [`Setup::rng`](crate::Setup::rng).
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_ne!(Rng::new(1), Rng::new(2));
    /// ```
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// 64 random bits; also the way to seed a generator from another crate.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Rng::new(0).next_u64(), 0x53175d61490b23df);
    /// ```
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform number in `0..bound`, or 0 if `bound` is 0.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert!(Rng::new(1).below(6) < 6);
    /// ```
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        let draw = self.next_u64();
        if cfg!(target_pointer_width = "32") {
            high_word_by_halves(draw, bound as u32) as usize
        } else {
            ((u128::from(draw) * bound as u128) >> 64) as usize
        }
    }

    /// One of `items`, uniformly, unless there is none.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "R . \n * .".parse()?;
    /// assert!(Rng::new(1).choose(position.view().legal_moves()).is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn choose<I: IntoIterator<IntoIter: ExactSizeIterator>>(&mut self, items: I) -> Option<I::Item> {
        let mut items = items.into_iter();
        items.nth(self.below(items.len()))
    }

    /// Puts `items` in a uniformly random order.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut order = Direction::ALL;
    /// Rng::new(1).shuffle(&mut order);
    /// assert_ne!(order, Direction::ALL);
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// The high word of the product. WebAssembly would call a library to multiply 128 bits.
#[inline]
fn high_word_by_halves(draw: u64, bound: u32) -> u64 {
    let [high, low] = [draw >> 32, draw & 0xffff_ffff].map(|half| half * u64::from(bound));
    (high + (low >> 32)) >> 32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_32_bit_target_draws_the_same_numbers() {
        let mut rng = Rng::new(1);
        let random: Vec<_> = (0..1000).map(|_| (rng.next_u64(), rng.next_u64() as u32)).collect();
        for (draw, bound) in [(u64::MAX, u32::MAX), (u64::MAX, 1), (0, 7), (1 << 63, 0)].into_iter().chain(random) {
            assert_eq!(u128::from(high_word_by_halves(draw, bound)), (u128::from(draw) * u128::from(bound)) >> 64);
        }
    }
}

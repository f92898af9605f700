//! Simulated solvers, whose best setting is known.

use std::f64::consts::TAU;

use solver_api::Rng;

/// The options of a simulated solver repeat these ranges.
pub const RANGES: [&str; 4] = ["0.0..1.0", "0..20", "0.0..1.0", "0,1,2"];

/// The mean merit at the optimum.
const TOP: f64 = 80.0;

/// The standard deviation of one game's merit.
const DEVIATION: f64 = 10.0;

/// How merit falls away from the optimum, and how luck is added to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A parabola in each option.
    Bowl,
    /// A sharp peak on a plain.
    Peak,
    /// A narrow diagonal ridge, so that options must change together.
    Ridge,
    /// A bowl with ripples, and so with many lesser optima.
    Ripples,
    /// A bowl beside a wider one whose top is 3 lower.
    Decoy,
    /// A bowl that collapses just beyond the optimum of one option, and is refused some way beyond that of another.
    Cliff,
    /// A bowl in which a game is either won or lost, and the options set the chance.
    WinOrLose,
    /// A bowl in which every setting has the very same luck in a game.
    SameLuck,
    /// The options change nothing but luck.
    Flat,
}

impl Shape {
    pub const WITH_OPTIMUM: [Self; 8] =
        [Self::Bowl, Self::Peak, Self::Ridge, Self::Ripples, Self::Decoy, Self::Cliff, Self::WinOrLose, Self::SameLuck];
}

pub struct Planted {
    shape: Shape,
    seed: u64,
    pub optimum: Vec<f64>,
}

impl Planted {
    pub fn new(shape: Shape, options: usize, seed: u64) -> Self {
        let mut rng = Rng::new(!seed);
        let value = |option: usize| match option % RANGES.len() {
            1 => (2 + rng.below(17)) as f64,
            3 => rng.below(3) as f64,
            _ => (100 + rng.below(801)) as f64 / 1000.0,
        };
        Self { shape, seed, optimum: (0..options).map(value).collect() }
    }

    /// How far each value is from the optimum, as a share of its range. A wrong choice is 0.3 away.
    fn offsets(&self, values: &[f64]) -> Vec<f64> {
        let offset = |(option, (value, best)): (usize, (&f64, &f64))| match option % RANGES.len() {
            1 => (value - best) / 20.0,
            3 => 0.3 * f64::from(value != best),
            _ => value - best,
        };
        values.iter().zip(&self.optimum).enumerate().map(offset).collect()
    }

    /// The mean merit that `values` lose against the optimum, or `None` if they are refused.
    pub fn loss(&self, values: &[f64]) -> Option<f64> {
        let offsets = self.offsets(values);
        let average = |term: &dyn Fn(usize) -> f64| (0..offsets.len()).map(term).sum::<f64>() / offsets.len() as f64;
        let square = average(&|i| offsets[i].powi(2));
        let bowl = 100.0 * square;
        Some(match self.shape {
            Shape::Bowl | Shape::WinOrLose | Shape::SameLuck => bowl,
            Shape::Peak => 30.0 * (1.0 - (-5.0 * square.sqrt()).exp()),
            Shape::Ridge => 0.2 * bowl + 150.0 * average(&|i| (offsets[i] - offsets[i ^ 1]).powi(2)),
            Shape::Ripples => bowl + 3.0 * average(&|i| 1.0 - (4.0 * TAU * offsets[i]).cos()),
            Shape::Decoy => {
                let decoy = |i: usize| if self.offsets(&[0.5, 10.0, 0.5, 0.0].repeat(2))[i] > 0.0 { 0.4 } else { -0.4 };
                (2.0 * bowl).min(3.0 + 50.0 * average(&|i| (offsets[i] - decoy(i)).powi(2)))
            }
            Shape::Cliff if offsets[1] > 0.2 => return None,
            Shape::Cliff => bowl + if offsets[0] > 0.03 { 50.0 } else { 0.0 },
            Shape::Flat => 0.0,
        })
    }

    /// The merits of `games`. A quarter of the variance belongs to the game, and the rest differs between settings.
    pub fn play(&self, values: &[f64], games: std::ops::Range<u64>) -> Option<Vec<f64>> {
        let mean = TOP - self.loss(values)?;
        let mix = |key: u64, word: u64| Rng::new(key ^ word).next_u64();
        let solver = mix(self.seed, 0);
        let setting = values.iter().fold(mix(solver, 1), |key, value| mix(key, value.to_bits()));
        let merit = |game: u64| {
            let [mut shared, mut own] = [solver, setting].map(|key| Rng::new(mix(key, game)));
            match self.shape {
                Shape::SameLuck => mean + DEVIATION * skewed(&mut shared),
                Shape::WinOrLose if uniform(&mut own) < (mean - 20.0) / 70.0 => 90.0,
                Shape::WinOrLose => 20.0,
                _ => mean + DEVIATION * (0.25f64.sqrt() * skewed(&mut shared) + 0.75f64.sqrt() * skewed(&mut own)),
            }
        };
        Some(games.map(merit).collect())
    }
}

pub fn uniform(rng: &mut Rng) -> f64 {
    rng.next_u64() as f64 / u64::MAX as f64
}

/// A number with mean 0 and variance 1, and a long tail of bad games.
fn skewed(rng: &mut Rng) -> f64 {
    (2.0 + (uniform(rng) * uniform(rng)).ln()) / 2f64.sqrt()
}

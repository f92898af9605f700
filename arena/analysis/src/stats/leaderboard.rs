//! Ranking any number of solvers by their merit in the same games.

use std::ops::Range;

use super::interval::{Interval, Method, games_to_settle};

/// One solver's place on a leaderboard. Ranks count from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// Its number among the solvers that were given.
    pub solver: usize,
    /// Solvers of exactly equal merit share a rank.
    pub rank: usize,
    pub merit: f64,
    /// The 95% interval for its merit, from its own games alone. It takes two games.
    pub interval: Option<Interval>,
    /// The ranks that endless games could give it. It is shown to differ from all beyond them, and may from some within.
    pub best_rank: usize,
    pub worst_rank: usize,
}

impl Place {
    /// Ranks solvers by mean merit, best first. Each has a merit for each of the same games, at least one.
    ///
    /// However alike the games are, every interval allows for one that differs from them by `floor`.
    pub fn of_each(merits: &[&[f64]], floor: f64) -> Vec<Self> {
        let mut places: Vec<_> =
            merits.iter().enumerate().map(|(solver, games)| Self::alone(solver, games, floor)).collect();
        places.sort_by(|a, b| b.merit.total_cmp(&a.merit));

        let method = pair_method(merits.len());
        let groups = Group::of_each(&places, merits, method, floor);
        for place in 0..places.len() {
            let tie = place.checked_sub(1).map(|above| places[above]).filter(|it| it.merit == places[place].merit);
            places[place].rank = tie.map_or(place + 1, |above| above.rank);
        }
        for group in &groups {
            let highest = groups.iter().find(|other| !other.beats(group, method, floor)).unwrap_or(group);
            let lowest = groups.iter().rfind(|other| !group.beats(other, method, floor)).unwrap_or(group);
            let best_rank = places[highest.places.start].rank;
            for place in &mut places[group.places.clone()] {
                place.best_rank = best_rank;
                place.worst_rank = lowest.places.end;
            }
        }
        places
    }

    /// About how many games in all would part two of so many `solvers`, if the gap between them is the true one.
    pub fn games_to_part(ahead: &[f64], behind: &[f64], solvers: usize, floor: f64) -> Option<u64> {
        games_to_settle(ahead.iter().zip(behind).map(|(a, b)| a - b), pair_method(solvers), floor)
    }

    fn alone(solver: usize, merits: &[f64], floor: f64) -> Self {
        let merit = merits.iter().sum::<f64>() / merits.len() as f64;
        let interval = Interval::of_mean_by(merits.iter().copied(), Method::new(1, false), floor)
            .map(|Interval { low, high }| Interval { low: low.max(0.0), high });
        Self { solver, rank: 1, merit, interval, best_rank: 1, worst_rank: 1 }
    }
}

/// The order was chosen by the results, so any pair might have come to be compared.
fn pair_method(solvers: usize) -> Method {
    Method::new(solvers * solvers.saturating_sub(1) / 2, false)
}

/// Neighbours on a leaderboard that have the same merit in every game, as copies of one solver do.
struct Group<'a> {
    places: Range<usize>,
    merits: &'a [f64],
    /// For their mean merit, at the risk of one pair.
    interval: Option<Interval>,
}

impl<'a> Group<'a> {
    fn of_each(places: &[Place], merits: &[&'a [f64]], method: Method, floor: f64) -> Vec<Self> {
        let mut end = 0;
        let group = |members: &[Place]| {
            let merits = merits[members[0].solver];
            end += members.len();
            let interval = Interval::of_mean_by(merits.iter().copied(), method, floor);
            Self { places: end - members.len()..end, merits, interval }
        };
        places.chunk_by(|a, b| merits[a.solver] == merits[b.solver]).map(group).collect()
    }

    fn beats(&self, other: &Self, method: Method, floor: f64) -> bool {
        // A difference spreads no more than its two sides together, so most pairs are settled without their games.
        let is_far_ahead = self.interval.zip(other.interval).is_some_and(|(own, others)| own.low > others.high);
        let differences = self.merits.iter().zip(other.merits).map(|(own, others)| own - others);
        is_far_ahead || Interval::of_mean_by(differences, method, floor).is_some_and(|gap| gap.low > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use solver_api::Rng;

    use super::*;

    /// Merits that share the luck of each game, which is far greater than the `noise` that is each solver's own.
    fn merits(strength: f64, noise: f64, seed: u64) -> Vec<f64> {
        let (mut luck, mut own) = (Rng::new(0), Rng::new(seed));
        let draw = |rng: &mut Rng| rng.below(1001) as f64 / 1000.0;
        (0..200).map(|_| strength + 50.0 * draw(&mut luck) + noise * (draw(&mut own) - 0.5)).collect()
    }

    fn places(solvers: &[Vec<f64>]) -> Vec<Place> {
        Place::of_each(&solvers.iter().map(Vec::as_slice).collect::<Vec<_>>(), 1.0)
    }

    fn ranks(solvers: &[Vec<f64>]) -> Vec<[usize; 3]> {
        places(solvers).iter().map(|place| [place.rank, place.best_rank, place.worst_rank]).collect()
    }

    #[test]
    fn paired_games_part_solvers_whose_own_intervals_overlap() {
        let solvers = [merits(10.0, 1.0, 1), merits(11.0, 1.0, 2)];
        let [first, second] = places(&solvers)[..] else { panic!() };
        assert!(first.solver == 1 && first.interval.unwrap().low < second.interval.unwrap().high);
        assert_eq!(ranks(&solvers), [[1, 1, 1], [2, 2, 2]]);
    }

    #[test]
    fn equals_share_a_rank_and_near_equals_a_range() {
        let twin = merits(30.0, 9.0, 1);
        let solvers = [twin.clone(), merits(10.0, 9.0, 2), twin, merits(10.0, 9.0, 3), merits(5.0, 9.0, 4)];
        assert_eq!(ranks(&solvers), [[1, 1, 2], [1, 1, 2], [3, 3, 4], [4, 3, 4], [5, 5, 5]]);
    }

    #[test]
    fn ranges_overlap_along_a_chain_of_small_steps() {
        let solvers = [(11.0, 1), (10.5, 2), (10.0, 3)].map(|(strength, seed)| {
            // The noise is made to cancel, so that the steps are exact.
            let noisy = merits(0.0, 9.0, seed);
            let mean = noisy.iter().sum::<f64>() / 200.0;
            noisy.iter().map(|merit| merit - mean + 50.0 + strength).collect::<Vec<_>>()
        });
        assert_eq!(ranks(&solvers), [[1, 1, 2], [2, 1, 3], [3, 2, 3]]);
    }

    #[test]
    fn to_beat_a_steady_solver_is_not_to_beat_an_erratic_one_below_it() {
        let erratic = (0..200).map(|game| if game % 20 == 0 { 200.0 } else { 0.0 }).collect();
        let solvers = [vec![17.0; 200], vec![14.0; 200], erratic, vec![0.0; 200]];
        assert_eq!(ranks(&solvers)[..2], [[1, 1, 3], [2, 2, 3]]);
        assert_eq!(ranks(&solvers)[2][..2], [3, 1]);
    }

    #[test]
    fn equally_strong_solvers_are_parted_in_at_most_one_league_in_twenty() {
        let is_parted = |league: &u64| {
            let solvers: Vec<_> = (1..=30).map(|solver| merits(10.0, 9.0, league * 100 + solver)).collect();
            places(&solvers).iter().any(|place| place.best_rank > 1)
        };
        assert!((0..200).filter(is_parted).count() <= 10);
    }

    #[test]
    fn games_that_are_all_alike_still_leave_a_doubt() {
        let high = places(&[vec![0.0; 8]])[0].interval.unwrap().high;
        assert!((high - 40f64.log2() / 8.0).abs() < 1e-9, "{high}");
        assert_eq!(ranks(&[vec![10.001; 20], vec![10.0; 20]]), [[1, 1, 2], [2, 1, 2]]);
    }

    #[test]
    fn the_games_that_are_forecast_part_two_solvers() {
        let games = |count: u64| (0..count).map(|game| if game % 2 == 0 { 16.0 } else { 5.0 }).collect::<Vec<_>>();
        assert_eq!(ranks(&[games(20), vec![10.0; 20]])[0], [1, 1, 2]);
        let needed = Place::games_to_part(&games(20), &[10.0; 20], 2, 1.0).unwrap();
        assert_eq!(ranks(&[games(needed), vec![10.0; needed as usize]])[0], [1, 1, 1]);
        assert!(needed < 2000, "{needed}");
    }

    #[test]
    fn a_solvers_own_figures_do_not_depend_on_the_others() {
        let own = |place: Place| (place.merit, place.interval);
        let solvers = [merits(10.0, 1.0, 1), merits(20.0, 1.0, 2), merits(30.0, 1.0, 3)];
        assert_eq!(own(places(&solvers)[2]), own(places(&solvers[..1])[0]));
        assert_eq!(ranks(&[vec![1.0], vec![99.0]]), [[1, 1, 2], [2, 1, 2]]);
        assert_eq!(places(&[]), []);
    }
}

//! Which of a solver's planned games are missing, in constant space.

use std::ops::Range;

use arena_results::GameSet;

use super::numbers;

/// How many stretches of missing games, and how many missing shards, are named.
const NAMED: usize = 6;

#[derive(Clone, Debug)]
pub(super) struct Missing {
    sets: Vec<GameSet>,
    planned: u64,
    /// The game after the last one seen.
    next: u64,
    count: u64,
    /// One more than are named, to tell whether there are more.
    first_gaps: Vec<Range<u64>>,
}

impl Missing {
    /// A shard plans the whole batch: the other shards' games count as missing.
    pub fn new(sets: &[GameSet]) -> Self {
        let planned = GameSet::planned_games(sets);
        Self { sets: sets.into(), planned, next: 0, count: 0, first_gaps: Vec::new() }
    }

    /// Games come in order.
    #[inline]
    pub fn see(&mut self, game: u64) {
        if game < self.planned {
            self.skip_to(game);
            self.next = game + 1;
        }
    }

    #[inline]
    fn skip_to(&mut self, game: u64) {
        if game > self.next {
            self.count += game - self.next;
            if self.first_gaps.len() <= NAMED {
                self.first_gaps.push(self.next..game);
            }
        }
    }

    /// Whether the solver played in a gate, which stops once it has its answer.
    pub fn is_gated(&self) -> bool {
        self.sets.iter().any(|set| matches!(set, GameSet::Gated { .. }))
    }

    /// The game after the last one seen.
    pub fn end(&self) -> u64 {
        self.next
    }

    /// Takes the games below `end` to be planned, whenever the run stopped.
    pub fn expect_games_below(&mut self, end: u64) {
        self.skip_to(end.min(self.planned));
        self.next = self.next.max(end.min(self.planned));
    }

    /// How many are missing, and words like "3 of 10 games (2, 8-9).", unless none is. `is_decided` says that the
    /// stopping rule was met, which a gate's is taken to be.
    pub fn describe(mut self, is_decided: bool) -> Option<(u64, String)> {
        let is_decided = is_decided || self.is_gated();
        let planned = if is_decided { GameSet::fixed_games(&self.sets).max(self.next) } else { self.planned };
        self.skip_to(planned);
        let gaps = list(self.first_gaps.iter().map(|gap| match gap.end - gap.start {
            1 => gap.start.to_string(),
            _ => format!("{}-{}", gap.start, gap.end - 1),
        }))?;
        let mut sentences = format!("{} of {} ({gaps}).", numbers::grouped(self.count), numbers::games(planned));
        if !is_decided && planned > GameSet::fixed_games(&self.sets) {
            sentences += " Fewer may be enough to settle the ranking.";
        }
        if let Some(shards) = self.absent_shards() {
            sentences += &format!(" Shards not included: {shards}.");
        }
        Some((self.count, sentences))
    }

    /// Names the shards that no file holds. Returns `None` if there are none, or if the files are sharded differently.
    fn absent_shards(&self) -> Option<String> {
        let shards = self.sets.iter().map(|set| match set {
            GameSet::Fixed { shard, .. } => *shard,
            _ => None,
        });
        let shards = shards.collect::<Option<Vec<_>>>()?;
        let of = shards.first().map(|first| first.of).filter(|&of| shards.iter().all(|shard| shard.of == of))?;
        let mut present: Vec<_> = shards.iter().map(|shard| shard.index).collect();
        present.sort_unstable();
        let absent = (0..of.min(self.planned)).filter(|index| present.binary_search(index).is_err());
        list(absent.map(|index| format!("{index}/{of}")))
    }
}

fn list(items: impl Iterator<Item = String>) -> Option<String> {
    let mut items: Vec<_> = items.take(NAMED + 1).collect();
    if let Some(extra) = items.get_mut(NAMED) {
        *extra = "…".into();
    }
    (!items.is_empty()).then(|| items.join(", "))
}

#[cfg(test)]
mod tests {
    use arena_results::Shard;

    use super::*;

    fn describe(sets: &[GameSet], games: impl IntoIterator<Item = u64>, is_decided: bool) -> Option<String> {
        let mut missing = Missing::new(sets);
        games.into_iter().for_each(|game| missing.see(game));
        missing.describe(is_decided).map(|(_, words)| words)
    }

    #[test]
    fn gaps_are_named_as_ranges() {
        let set = [GameSet::Fixed { games: 10, shard: None }];
        assert_eq!(describe(&set, 0..10, false), None);
        assert_eq!(describe(&set, [1, 2, 5, 6], false).unwrap(), "6 of 10 games (0, 3-4, 7-9).");
    }

    #[test]
    fn a_huge_plan_is_described_without_walking_it() {
        let set = [GameSet::Fixed { games: 10u64.pow(15), shard: Some(Shard { index: 1, of: u64::MAX }) }];
        let description = describe(&set, [1], false).unwrap();
        assert!(description.starts_with("999,999,999,999,999 of 1,000,000,000,000,000 games (0, 2-999999999999999)."));
        assert!(description.ends_with("6/18446744073709551615, …."), "{description}");
    }

    #[test]
    fn a_decided_batch_lacks_only_games_before_its_last() {
        let set = [GameSet::UntilDecided { games: 100 }];
        assert_eq!(describe(&set, 0..5, true), None);
        assert_eq!(describe(&set, [0, 2], true).unwrap(), "1 of 3 games (1).");
        assert_eq!(
            describe(&set, 0..5, false).unwrap(),
            "95 of 100 games (5-99). Fewer may be enough to settle the ranking."
        );
    }

    #[test]
    fn a_single_game_plans_no_others() {
        assert_eq!(describe(&[GameSet::Only(u64::MAX)], [u64::MAX], false), None);
    }
}

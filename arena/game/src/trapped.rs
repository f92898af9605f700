//! Whether a game ended with no legal move. A batch asks this of most lost games, so the answer seldom takes a replay.

use solver_api::{Direction, Tile};

use crate::outcome::{Death, Outcome};
use crate::record::GameRecord;
use crate::rules::Rules;

impl GameRecord {
    /// Whether every move from the last position is fatal. For a false record the answer means nothing.
    pub fn ends_trapped(&self, rules: &Rules) -> bool {
        // Some of the body may still lie where it started.
        if self.moves.len() <= u64::from(self.score) {
            return self.replay(rules).into_game().position().view().legal_moves().is_empty();
        }
        let Some(head) = self.last_head(rules) else { return false };
        let neighbours = Direction::ALL.into_iter().filter(|&way| rules.board.contains(head.step(way))).count();

        // The latest moves trace the body. Its last tile is left out, since the tail moves away.
        let mut tile = head;
        let body = self.moves.latest_first(u64::from(self.score).saturating_sub(1)).map(|direction| {
            tile = tile.step(direction.opposite());
            tile
        });
        body.filter(|tile| tile.distance(head) == 1).count() == neighbours
    }

    /// `None` if the moves lead off the board.
    fn last_head(&self, rules: &Rules) -> Option<Tile> {
        let start = rules.start(self.game).head;
        let (right, down) = self.moves.displacement();
        let (x, y) = (i64::from(start.x) + right, i64::from(start.y) + down);
        Some(Tile::new(x.try_into().ok()?, y.try_into().ok()?)).filter(|&head| rules.board.contains(head))
    }

    /// Whether the solver gave up although it had a legal move.
    pub fn is_resignation(&self, rules: &Rules) -> bool {
        self.outcome == Outcome::Died(Death::GaveUp) && !self.ends_trapped(rules)
    }
}

//! Whether a game ended with no legal move. A batch asks this of most lost games, so the answer takes no replay.

use solver_api::{Direction, Tile};

use crate::outcome::{Death, Outcome};
use crate::record::GameRecord;
use crate::rules::Rules;
use crate::seeds::Seeds;

impl GameRecord {
    /// Whether every move from the last position is fatal. For a false record the answer means nothing.
    pub fn ends_trapped(&self, rules: Rules) -> bool {
        // A start always has a legal move.
        if self.moves.is_empty() {
            return false;
        }
        let Some(head) = self.last_head(rules) else { return false };
        let neighbours = Direction::ALL.into_iter().filter(|&way| rules.board.contains(head.step(way))).count();

        // The latest moves trace the body. Its last tile is left out, since the tail moves away.
        let mut tile = head;
        let body = self.moves.latest_first(u64::from(self.score).saturating_sub(1)).map(|direction| {
            tile = tile.step(direction.opposite());
            tile
        });
        let covered = body.filter(|tile| tile.distance(head) == 1).count();
        // A snake may not reverse, even if it is too short to cover the tile behind its head.
        covered.max(1) == neighbours
    }

    /// `None` if the moves lead off the board.
    fn last_head(&self, rules: Rules) -> Option<Tile> {
        let start = Seeds::new(rules.seed, self.game).start_tile(rules.board);
        let (right, down) = self.moves.displacement();
        let (x, y) = (i64::from(start.x) + right, i64::from(start.y) + down);
        Some(Tile::new(x.try_into().ok()?, y.try_into().ok()?)).filter(|&head| rules.board.contains(head))
    }

    /// Whether the solver gave up although it had a legal move.
    pub fn is_resignation(&self, rules: Rules) -> bool {
        self.outcome == Outcome::Died(Death::GaveUp) && !self.ends_trapped(rules)
    }
}

#[cfg(test)]
mod tests {
    use solver_api::{Rng, View};

    use super::*;
    use crate::{Game, Moves, play};

    #[test]
    fn the_answer_is_that_of_the_position() {
        let mut trapped = 0;
        for (number, size) in (0..3000).zip(["2x2", "2x7", "3x3", "5x4", "6x6"].into_iter().cycle()) {
            let rules = Rules::new(size.parse().unwrap(), 1);
            let (mut game, mut moves) = (Game::new(rules, number), Moves::default());
            let mut rng = Rng::new(number);
            let mut player = |view: &View| rng.choose(view.legal_moves()).filter(|_| rng.below(150) > 0);
            let Ok(ending) = play(&mut game, &mut player, &mut moves);
            if !game.position().is_won() {
                let is_trapped = game.position().view().legal_moves().is_empty();
                assert_eq!(GameRecord::new(&game, moves, ending).ends_trapped(rules), is_trapped, "game {number}");
                trapped += u32::from(is_trapped);
            }
        }
        assert!((500..2000).contains(&trapped), "{trapped}");
    }
}

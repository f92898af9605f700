//! Whether a game ended with no legal move. A batch asks this of most lost games, so the answer takes no replay.

use solver_api::{Direction, Tile};

use crate::outcome::{Death, Outcome};
use crate::record::GameRecord;
use crate::rules::Rules;
use crate::seeds::Seeds;

impl GameRecord {
    /// Whether every move from the last position is fatal. For a false record the answer means nothing.
    pub fn ends_trapped(&self, rules: Rules) -> bool {
        let mut latest_first = (0..self.moves.len()).rev().filter_map(|index| self.moves.get(index)).peekable();
        // A start always has a legal move.
        let Some(heading) = latest_first.peek().copied() else { return false };
        let start = Seeds::new(rules.seed, self.game).start_tile(rules.board);
        let (right, down) = self.moves.displacement();
        let (Ok(x), Ok(y)) = ((i64::from(start.x) + right).try_into(), (i64::from(start.y) + down).try_into()) else {
            return false;
        };
        let head = Tile::new(x, y);
        if !rules.board.contains(head) {
            return false;
        }

        let neighbours = Direction::ALL.map(|way| head.step(way));
        let mut is_open = neighbours.map(|tile| rules.board.contains(tile));
        is_open[heading.opposite() as usize] = false;
        // The latest moves trace the body. Its last tile is left out, since the tail moves away.
        let mut tile = head;
        for direction in latest_first.take((self.score as usize).saturating_sub(1)) {
            tile = tile.step(direction.opposite());
            for (is_open, &neighbour) in is_open.iter_mut().zip(&neighbours) {
                *is_open &= tile != neighbour;
            }
        }
        !is_open.contains(&true)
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

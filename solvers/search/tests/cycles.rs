//! The cycle players win from every start, whatever the fruit, and find their cycles from other positions.

#[path = "../src/cell_tree/lanes.rs"]
#[allow(dead_code, reason = "only the comb is tested here, and it is private")]
mod lanes;
#[path = "support/starts.rs"]
mod starts;

use std::collections::HashSet;

use solver_api::{Board, Direction, Position, Rng, Step, Tile, View};
use solver_search::{CellTree, Cycle, Homing};

use self::lanes::Lanes;
use self::starts::{LONGEST_WAY_HOME, boards, open_tiles};

trait Player: Clone {
    /// The most moves that one fruit may take, in laps of the board.
    const LAPS: usize;

    fn new(board: Board) -> Self;

    fn next_move(&mut self, view: &View) -> Direction;

    /// All that it carries from one fruit to the next.
    fn memory(&self) -> Vec<Tile>;
}

/// Takes shortcuts until it covers this many sevenths of the board.
#[derive(Clone)]
struct OnCycle<const SEVENTHS: usize>(Cycle, Homing);

impl<const SEVENTHS: usize> Player for OnCycle<SEVENTHS> {
    const LAPS: usize = if SEVENTHS == 0 { 1 } else { 2 };

    fn new(board: Board) -> Self {
        Self(Cycle::new(board), Homing::new())
    }

    fn next_move(&mut self, view: &View) -> Direction {
        if !self.1.is_home(view, || self.0.tiles().to_vec()) {
            return self.1.next_move(view).expect("the snake is not shut in");
        }
        let cuts = 7 * view.body().len() < SEVENTHS * view.board().area();
        if cuts { self.0.shortcut(view) } else { self.0.follow(view) }
    }

    fn memory(&self) -> Vec<Tile> {
        self.0.tiles().to_vec()
    }
}

impl Player for CellTree {
    const LAPS: usize = 2;

    fn new(board: Board) -> Self {
        Self::new(board).unwrap()
    }

    fn next_move(&mut self, view: &View) -> Direction {
        self.next_move(view).unwrap_or_else(|| panic!("no move at {view:?}"))
    }

    fn memory(&self) -> Vec<Tile> {
        Vec::new()
    }
}

fn eat<P: Player>(player: &mut P, position: &mut Position) {
    for _ in 0..P::LAPS * position.board().area() {
        let direction = player.next_move(&position.view());
        match position.advance(direction) {
            Ok(Step::Ate) => return,
            Ok(Step::Moved) => {}
            Err(collision) => panic!("{collision}, going {direction} at {position:?}"),
        }
    }
    panic!("the fruit is still there at {position:?}");
}

fn assert_wins_every_game<P: Player>(board: Board) {
    assert_wins_every_game_from(board, starts::one_tile(board).map(|start| (P::new(board), start)).collect());
}

/// Tries every sequence of fruit, from positions that have none.
fn assert_wins_every_game_from<P: Player>(board: Board, mut pending: Vec<(P, Position)>) {
    let mut seen = HashSet::new();
    while let Some((player, position)) = pending.pop() {
        for fruit in open_tiles(&position) {
            let (mut player, mut position) = (player.clone(), position.clone());
            assert!(position.place_fruit(fruit));
            eat(&mut player, &mut position);
            if seen.insert((position.view().body().to_vec(), player.memory())) {
                pending.push((player, position));
            }
        }
    }
    assert!(seen.iter().any(|(body, _)| body.len() == board.area()));
}

/// Every straight start of 2 to 4 tiles, played until it has eaten each first fruit. No two are alike.
fn fed_from_straight_starts<P: Player>(board: Board) -> Vec<(P, Position)> {
    let fed = starts::straight(board).map(|mut position| {
        let mut player = P::new(board);
        // The way onto the cycle comes on top of the laps.
        if (0..LONGEST_WAY_HOME).all(|_| position.advance(player.next_move(&position.view())).unwrap() == Step::Moved) {
            eat(&mut player, &mut position);
        }
        (player, position)
    });
    let mut seen = HashSet::new();
    fed.filter(|(player, position)| seen.insert((position.view().body().to_vec(), player.memory()))).collect()
}

fn assert_wins_a_game_from_every_straight_start<P: Player>(board: Board) {
    let mut rng = Rng::new(1);
    for (mut player, mut position) in fed_from_straight_starts::<P>(board) {
        while !position.is_won() {
            position.place_random_fruit(&mut rng);
            eat(&mut player, &mut position);
        }
    }
}

fn assert_wins_seeded_games<P: Player>(board: Board, games: u64) {
    for mut rng in (0..games).map(Rng::new) {
        let (mut player, mut position) = (P::new(board), Position::random_start(board, &mut rng));
        while !position.is_won() {
            position.place_random_fruit(&mut rng);
            eat(&mut player, &mut position);
        }
    }
}

#[test]
fn a_cycle_visits_every_tile_but_the_spare_once() {
    let sides = || (2..10).chain([127, 128]);
    for board in sides().flat_map(|width| sides().map(move |height| Board::new(width, height).unwrap())) {
        let cycle = Cycle::new(board);
        let tiles = cycle.tiles();
        assert!(tiles.iter().zip(tiles.iter().cycle().skip(1)).all(|(tile, &next)| tile.distance(next) == 1));
        let mut visited: Vec<_> = tiles.iter().copied().chain(cycle.spare()).collect();
        visited.sort_by_key(|tile| (tile.y, tile.x));
        assert!(board.tiles().eq(visited), "{board}");
    }
}

#[test]
fn following_wins_every_game_on_small_boards() {
    boards("2x2 2x3 3x2 2x7 7x2 3x3 3x4 4x3 3x5 5x3 4x4 5x5 6x5 7x5").for_each(assert_wins_every_game::<OnCycle<0>>);
}

#[test]
fn shortcuts_win_every_game_on_small_boards() {
    for board in boards("2x2 2x3 3x2 2x7 7x2 3x3 3x4 4x3 3x5 5x3 4x4 5x5") {
        assert_wins_every_game::<OnCycle<3>>(board);
        assert_wins_every_game::<OnCycle<7>>(board);
    }
}

#[test]
fn following_and_shortcuts_win_on_larger_boards() {
    for board in boards("10x10 9x9 11x8 8x11 2x128 128x2 3x127 21x21") {
        assert_wins_seeded_games::<OnCycle<0>>(board, 4);
        assert_wins_seeded_games::<OnCycle<7>>(board, 4);
    }
}

#[test]
fn the_cell_tree_wins_every_game_on_small_boards() {
    boards("2x2 2x3 3x2 2x8 7x2 3x4 4x3 4x4 4x5 5x4 6x3 6x4 5x6").for_each(assert_wins_every_game::<CellTree>);
}

#[test]
fn the_cell_tree_wins_on_larger_boards() {
    for board in boards("10x10 11x8 8x11 2x128 128x2 127x2 3x128 20x20") {
        assert_wins_seeded_games::<CellTree>(board, 10);
    }
}

#[test]
fn a_fresh_cell_tree_takes_over_a_game_after_any_meal() {
    let (board, mut rng) = (Board::new(8, 7).unwrap(), Rng::new(1));
    let mut position = Position::random_start(board, &mut rng);
    while !position.is_won() {
        position.place_random_fruit(&mut rng);
        eat(&mut CellTree::new(board).unwrap(), &mut position);
    }
}

fn assert_straight_starts_get_onto_each_cycle(board: Board) {
    starts::assert_straight_starts_get_home(board, Cycle::new(board).tiles());
    if CellTree::new(board).is_some() {
        // The lanes run either way, to suit the snake's heading, and must give one comb.
        let [comb, mut reversed] =
            [Direction::Right, Direction::Left].map(|way| Lanes::facing(board, Tile::new(0, 0), way).comb(board));
        reversed[1..].reverse();
        assert_eq!(comb, reversed, "{board}");
        starts::assert_straight_starts_get_home(board, &comb);
    }
}

#[test]
fn every_straight_start_gets_home_before_it_eats() {
    starts::sides_from_six(11).for_each(assert_straight_starts_get_onto_each_cycle);
}

#[test]
#[ignore = "takes 30 s, and matters only after a change to a cycle or to the way home"]
fn every_straight_start_gets_home_on_every_board() {
    starts::sides_from_six(23).for_each(assert_straight_starts_get_onto_each_cycle);
}

#[test]
fn all_win_from_every_straight_start_on_small_boards() {
    for board in boards("6x6 7x7") {
        assert_wins_every_game_from(board, fed_from_straight_starts::<OnCycle<0>>(board));
        assert_wins_a_game_from_every_straight_start::<OnCycle<3>>(board);
    }
    boards("6x6 6x7 7x6").for_each(assert_wins_a_game_from_every_straight_start::<CellTree>);
}

/// Plays from tangled positions, checks that no move is fatal unless all are, and returns the share of games won in percent.
fn wins_from_tangles<P: Player>(sizes: &str) -> usize {
    let mut rng = Rng::new(1);
    let games: Vec<_> = boards(sizes).flat_map(|board| [board; 20]).collect();
    let wins = games.iter().filter(|board| {
        let (mut player, mut position) = (P::new(**board), starts::tangled(**board, board.area() - 1, &mut rng));
        while !starts::is_over(&position) {
            if position.advance(player.next_move(&position.view())).unwrap() == Step::Ate {
                position.place_random_fruit(&mut rng);
            }
        }
        position.is_won()
    });
    100 * wins.count() / games.len()
}

#[test]
fn all_play_on_from_any_position_while_they_have_a_move() {
    assert!(wins_from_tangles::<OnCycle<3>>("2x2 2x5 3x3 4x4 5x5 6x5") > 50);
    assert!(wins_from_tangles::<CellTree>("2x2 2x5 3x4 4x4 5x4 6x5") > 50);
}

#[test]
fn a_snake_that_is_walled_off_from_its_tail_waits_for_the_body_to_clear() {
    // The wall of the pocket first opens on the seventh move, so the snake has to cover every tile of it first.
    let diagram = "
        . . L < . .
        . . > ^ . .
        . . ^ . . .
        > > ^ . . *
        ^ < < < < <";
    let mut position: Position = diagram.parse().unwrap();
    let mut player = <OnCycle<0>>::new(position.board());
    while position.advance(player.next_move(&position.view())).unwrap() == Step::Moved {
        assert!(!starts::is_over(&position), "{position:?}");
    }
}

//! The cycle players win from every start, whatever the fruit.

use std::collections::HashSet;

use solver_api::{Board, Direction, Position, Rng, Step, Tile, View};
use solver_search::{CellTree, Cycle};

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
struct OnCycle<const SEVENTHS: usize>(Cycle);

impl<const SEVENTHS: usize> Player for OnCycle<SEVENTHS> {
    const LAPS: usize = if SEVENTHS == 0 { 1 } else { 2 };

    fn new(board: Board) -> Self {
        Self(Cycle::new(board))
    }

    fn next_move(&mut self, view: &View) -> Direction {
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

fn boards(sizes: &str) -> impl Iterator<Item = Board> {
    sizes.split(' ').map(|size| size.parse().unwrap())
}

/// Every tile with every heading, even one that faces the wall.
fn starts(board: Board) -> impl Iterator<Item = Position> {
    let start = move |head: Tile, heading: Direction| {
        let symbol = |tile| if tile == head { heading.letter() } else { '.' };
        let row = |y| (0..board.width()).map(|x| symbol(Tile::new(x, y))).chain(['\n']).collect::<String>();
        (0..board.height()).map(row).collect::<String>().parse().unwrap()
    };
    board.tiles().flat_map(move |head| Direction::ALL.map(|heading| start(head, heading)))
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
    let mut pending: Vec<_> = starts(board).map(|start| (P::new(board), start)).collect();
    let mut seen = HashSet::new();
    while let Some((player, position)) = pending.pop() {
        for fruit in board.tiles().filter(|&tile| position.view().is_open(tile)) {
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

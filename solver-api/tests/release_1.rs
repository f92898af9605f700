//! Every public item of release 1.0.0, named as a solver's source may name it. The compiler does the checking: this file
//! stops compiling when an item goes or changes, and still compiles when one is added.
//!
//! **Frozen.** If it fails, mend the library. The hidden `abi` module is guarded by `arena/tests/frozen-abi` instead.

#![allow(dead_code)]

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use solver_api::{
    Board, BoardError, Collision, DiagramError, Direction, Directions, Mark, Marks, Position, Rng, Setup, SetupError,
    Solver, SolverOption, Step, Tile, View,
};

/// Requires each type to meet its bounds, and to be a `Clone` and `Debug` type with all the auto traits.
macro_rules! implements {
    ($($type:ty: [$($bounds:tt)*];)*) => {$(
        const _: () = {
            const fn check<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + $($bounds)*>() {}
            check::<$type>();
        };
    )*};
}

implements! {
    Board: [Copy + Eq + Hash + Display + FromStr<Err = BoardError>];
    BoardError: [Copy + Eq + Error];
    Collision: [Copy + Eq + Hash + Error];
    DiagramError: [Eq + Error];
    Direction: [Copy + Ord + Hash + Display];
    Directions: [Copy + Eq + Hash + Default + ExactSizeIterator<Item = Direction> + FromIterator<Direction>];
    Mark: [Eq];
    Marks: [Eq + Default];
    Position: [Display + FromStr<Err = DiagramError> + for<'r, 'a> From<&'r View<'a>>];
    Rng: [Eq];
    Setup<'_>: [];
    SetupError: [Eq + Display + Into<Box<dyn Error>> + Into<Box<dyn Error + Send + Sync>>];
    SolverOption: [Copy + Eq];
    Step: [Copy + Eq];
    Tile: [Copy + Ord + Hash + Display + abi_stable::StableAbi];
    View<'_>: [Copy + Display];
}

fn board(board: Board) -> impl Iterator<Item = Tile> + Clone + Send + Sync + Unpin + 'static {
    let _: fn(i32, i32) -> Result<Board, BoardError> = Board::new;
    let _: [fn(Board) -> i32; 2] = [Board::width, Board::height];
    let _: [fn(Board) -> usize; 3] = [Board::area, Board::stride, Board::mask_len];
    let _: fn(Board, Tile) -> bool = Board::contains;
    let _: fn(Board, Tile) -> usize = Board::index;
    let _: fn(Board, usize) -> Tile = Board::tile_at;
    let _: fn(Board, usize, Direction) -> usize = Board::neighbour;
    let _: [BoardError; 2] = [BoardError::OutOfRange, BoardError::Malformed];
    Board::tiles(board)
}

fn tile(Tile { x, y }: Tile) {
    let _: [i32; 2] = [x, y];
    let _: fn(i32, i32) -> Tile = Tile::new;
    let _: fn(Tile, Direction) -> Tile = Tile::step;
    let _: fn(Tile, Tile) -> Option<Direction> = Tile::direction_to;
    let _: [fn(Tile, Tile) -> u32; 2] = [Tile::distance, Tile::distance_squared];
}

fn direction(test: impl FnMut(Direction) -> bool) {
    let _: [Direction; 4] = Direction::ALL;
    let _: fn(u32) -> Direction = Direction::from_turns;
    let _: [fn(Direction) -> Direction; 3] = [Direction::opposite, Direction::turn_right, Direction::turn_left];
    let _: fn(Direction) -> char = Direction::letter;
    let _: fn(char) -> Option<Direction> = Direction::from_letter;

    let _: Directions = Directions::matching(test);
    let _: fn(&Directions, Direction) -> bool = Directions::contains;
    let _: fn(&Directions) -> bool = Directions::is_empty;
    let _: fn(Directions, Direction) -> Directions = Directions::without;
}

fn marks<Tiles: IntoIterator<Item = Tile>, Text: Into<String>>() {
    let _: [fn(&mut Marks, Tiles); 2] = [Marks::route, Marks::cycle];
    let _: fn(&mut Marks, Tile, u32) = Marks::ring;
    let _: fn(&mut Marks, Tile, i64) = Marks::number;
    let _: fn(&mut Marks, Tile, Text) = Marks::note;
    let _: fn(&Marks) -> &[(Tile, Mark)] = Marks::as_slice;

    let _: [Mark; 2] = [Mark::Route, Mark::Cycle];
    let _: fn(u32) -> Mark = Mark::Ring;
    let _: fn(i64) -> Mark = Mark::Number;
    let _: fn(String) -> Mark = Mark::Note;
}

fn position<S: Solver>() {
    let _: fn(Board, &mut Rng) -> Position = Position::random_start;
    let _: fn(&Position) -> Board = Position::board;
    let _: fn(&Position) -> Option<Tile> = Position::fruit;
    let _: fn(&Position) -> usize = Position::score;
    let _: fn(&Position) -> bool = Position::is_won;
    let _: fn(&Position) -> View<'_> = Position::view;
    let _: fn(&mut Position, Direction) -> Result<Step, Collision> = Position::advance;
    let _: fn(&mut Position, Tile) -> bool = Position::place_fruit;
    let _: fn(&mut Position, &mut Rng) = Position::place_random_fruit;
    let _: fn(&mut Position, &mut S, &mut Rng) = Position::play_out;
}

fn rng<I: IntoIterator<IntoIter: ExactSizeIterator>, T>() {
    let _: fn(u64) -> Rng = Rng::new;
    let _: fn(&mut Rng) -> u64 = Rng::next_u64;
    let _: fn(&mut Rng, usize) -> usize = Rng::below;
    let _: fn(&mut Rng, I) -> Option<I::Item> = Rng::choose::<I>;
    let _: fn(&mut Rng, &mut [T]) = Rng::shuffle::<T>;
}

fn setup<'a, S: Solver, Parsed: FromStr<Err: Display>, T, const N: usize>(_: Setup<'a>) {
    type Choices<'a, T, const N: usize> = [(&'a str, T); N];
    let _: fn(Board) -> Setup<'a> = Setup::new;
    let _: fn(Setup<'a>, u64) -> Setup<'a> = Setup::with_seed;
    let _: fn(Setup<'a>, &'a str, &'a str) -> Setup<'a> = Setup::with_option;
    let _: fn(Setup<'a>) -> Result<S, SetupError> = Setup::build::<S>;
    let _: fn(&Setup<'a>) -> Board = Setup::board;
    let _: fn(&Setup<'a>) -> Rng = Setup::rng;
    let _: fn(&Setup<'a>, &str) -> Result<Parsed, SetupError> = Setup::option::<Parsed>;
    let _: fn(&Setup<'a>, &str, Choices<'_, T, N>) -> Result<T, SetupError> = Setup::choice::<T, N>;
    let _: fn(&'static str, &'static str, &'static str) -> SolverOption = SolverOption::new;
}

fn setup_error<Reason: Into<String>, E: Error>() {
    let _: fn(Reason) -> SetupError = SetupError::new;
    let _: fn(E) -> SetupError = SetupError::from;
}

fn view<'a>(_: View<'a>) {
    let _: fn(&View<'a>) -> Board = View::board;
    let _: fn(&View<'a>) -> &'a [bool] = View::mask;
    let _: fn(&View<'a>) -> &'a [u64] = View::packed_mask;
    let _: fn(&View<'a>) -> usize = View::stride;
    let _: fn(&View<'a>) -> &'a [Tile] = View::body;
    let _: [fn(&View<'a>) -> Tile; 3] = [View::head, View::tail, View::fruit];
    let _: fn(&View<'a>) -> Direction = View::heading;
    let _: fn(&View<'a>) -> u64 = View::tick;
    let _: fn(&View<'a>, Tile) -> bool = View::is_open;
    let _: fn(&View<'a>) -> Directions = View::legal_moves;
}

fn lifetimes_can_be_shortened<'a>(view: View<'static>, setup: Setup<'static>) -> (View<'a>, Setup<'a>) {
    (view, setup)
}

/// A solver may match on these enums without a wildcard, so they can gain no variant.
fn exhaustive_enums(direction: Direction, step: Step, collision: Collision) {
    let (Direction::Up | Direction::Right | Direction::Down | Direction::Left) = direction;
    let (Step::Moved | Step::Ate) = step;
    let (Collision::Wall | Collision::Body | Collision::Reversed) = collision;
}

/// A solver may cast these enums to integers, for example to index a table.
const _: () = {
    assert!(matches!(Direction::ALL, [Direction::Up, Direction::Right, Direction::Down, Direction::Left]));
    assert!(Direction::Up as u8 == 0 && Direction::Right as u8 == 1);
    assert!(Direction::Down as u8 == 2 && Direction::Left as u8 == 3);
    assert!(Step::Moved as u8 == 0 && Step::Ate as u8 == 1);
    assert!(Collision::Wall as u8 == 0 && Collision::Body as u8 == 1 && Collision::Reversed as u8 == 2);
    assert!(BoardError::OutOfRange as u8 == 0 && BoardError::Malformed as u8 == 1);
    assert!(size_of::<Direction>() == 1 && size_of::<Tile>() == 8);
};

const fn const_functions(board: Board, tile: Tile, way: Direction, ways: Directions) {
    let _ = (Board::new(2, 2), board.width(), board.height(), board.area(), board.contains(tile));
    let _ = (board.stride(), board.mask_len(), board.index(tile), board.tile_at(0), board.neighbour(0, way));
    let _ = (Tile::new(0, 0), tile.step(way), tile.distance(tile), tile.distance_squared(tile));
    let _ = (Direction::from_turns(0), way.opposite(), way.turn_right(), way.turn_left(), way.letter());
    let _ = (ways.contains(way), ways.is_empty(), ways.without(way));
    let _ = SolverOption::new("", "", "");
}

fn solver<S: Solver>(solver: S) -> impl Sized + 'static {
    let _: [&'static str; 3] = [S::NAME, S::VERSION, S::DESCRIPTION];
    let _: &'static [SolverOption] = S::OPTIONS;
    let _: fn(&Setup) -> Result<S, SetupError> = S::new;
    let _: fn(&mut S, &View) -> Option<Direction> = S::next_move;
    let _: fn(&S, &View, &mut Marks) = S::mark;
    solver
}

/// Gives only the required items, and has none of the traits that `Solver` might come to require.
struct Minimal(*mut dyn FnMut(), std::marker::PhantomPinned);

impl Solver for Minimal {
    const NAME: &'static str = "minimal";

    fn new(_: &Setup) -> Result<Self, SetupError> {
        Err(SetupError::new("it never plays"))
    }

    fn next_move(&mut self, _: &View) -> Option<Direction> {
        None
    }
}

solver_api::export_solver!(Minimal);

#[allow(unused_imports)]
mod prelude {
    use solver_api::prelude::{
        Board, Direction, Directions, Marks, Position, Rng, Setup, SetupError, Solver, SolverOption, Tile, View,
        export_solver,
    };
}

//! Every public item of release 1.0.0, named as a solver's source may name it. The compiler does the checking: this file
//! stops compiling when an item goes or changes, and still compiles when one is added.
//!
//! **Frozen.** If it fails, mend the library.

#![allow(dead_code)]

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use solver_api::{Board, Direction, Marks, Rng, Setup, SetupError, SolverOption, Tile, View};
use solver_search::{AStar, CellTree, Cycle, Flood, Follower, Generator, Longest, Outlook, Queue, Regen, Scout};

/// The traits that every type of the library has.
trait Common: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}

impl<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Common for T {}

fn trait_implementations<G: Common>() {
    fn common<T: Common>() {}
    fn value<T: Common + Copy + Eq>() {}
    fn default<T: Common + Default>() {}
    fn generator<T: Common + Default + Generator>() {}

    let _ = [common::<CellTree>, common::<Cycle>, common::<Follower<G>>];
    let _ = [value::<Outlook>, value::<Regen>];
    let _ = default::<Scout>;
    let _ = [generator::<AStar>, generator::<Flood>, generator::<Longest>, generator::<Queue>];
}

fn generators() {
    let _: fn() -> AStar = AStar::new;
    let _: fn() -> Flood = Flood::new;
    let _: fn() -> Longest = Longest::new;
    let _: fn() -> Queue = Queue::new;
}

fn generator<G: Generator + ?Sized>(generator: Box<G>) -> impl Generator {
    let _: for<'g> fn(&'g mut G, &View, &mut Rng) -> Option<&'g [Tile]> = G::route;
    let _: fn(&mut G, &View, &mut Rng) -> Option<Direction> = G::first_step;
    let _: fn(&G, &View, &mut Marks) = G::mark;
    generator
}

/// Gives only the required method, and has none of the traits that `Generator` might come to require.
struct Minimal<'a>(*mut (dyn FnMut() + 'a), std::marker::PhantomPinned);

impl Generator for Minimal<'_> {
    fn route(&mut self, _: &View, _: &mut Rng) -> Option<&[Tile]> {
        None
    }
}

fn a_generator_can_be_a_trait_object(generator: Minimal<'_>) -> Box<dyn Generator + '_> {
    Box::new(generator)
}

fn follower<G: Generator>() {
    let _: fn(G, Regen, Rng) -> Follower<G> = Follower::new;
    let _: fn(&mut Follower<G>, &View) -> Option<Direction> = Follower::next_move;
    let _: fn(&Follower<G>, &View, &mut Marks) = Follower::mark;

    let _: fn(Regen) -> SolverOption = Regen::as_option;
    let _: fn(&Setup) -> Result<Regen, SetupError> = Regen::from_setup;
    const _: SolverOption = Regen::Tick.as_option();
    const _: () = assert!(Regen::Tick as u8 == 0 && Regen::Fruit as u8 == 1 && Regen::Never as u8 == 2);
}

fn scout(Outlook { area, tail_distance, .. }: Outlook) {
    let _: usize = area;
    let _: Option<u32> = tail_distance;
    let _: fn(Outlook) -> bool = Outlook::is_safe;

    let _: fn() -> Scout = Scout::new;
    let _: fn(&mut Scout, &View, Direction) -> Option<Outlook> = Scout::after_move;
    let _: fn(&mut Scout, &View, &[Tile]) -> Option<Outlook> = Scout::after_route;
}

fn cycle() {
    let _: fn(Board) -> Cycle = Cycle::new;
    let _: fn(&Cycle) -> &[Tile] = Cycle::tiles;
    let _: fn(&Cycle) -> Option<Tile> = Cycle::spare;
    let _: fn(&Cycle, Tile, Tile) -> usize = Cycle::distance;
    let _: [fn(&mut Cycle, &View) -> Direction; 2] = [Cycle::follow, Cycle::shortcut];
    let _: fn(&Cycle, &mut Marks) = Cycle::mark;
}

fn cell_tree() {
    let _: fn(Board) -> Option<CellTree> = CellTree::new;
    let _: fn(&mut CellTree, &View) -> Option<Direction> = CellTree::next_move;
    let _: fn(&CellTree, &mut Marks) = CellTree::mark;
}

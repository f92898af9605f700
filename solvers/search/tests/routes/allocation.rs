use std::hint::black_box;

use solver_api::{Direction, Rng, View};
use solver_search::{AStar, Flood, Follower, Generator, Longest, Queue, Regen, Scout};

use crate::support::start;

/// Plays a game on a board for each kind of flood, and expects allocation on the first move alone.
fn assert_allocates_only_at_first<P: FnMut(&View) -> Option<Direction>>(new_player: impl Fn() -> P) {
    for size in ["10x10", "20x20", "70x5"] {
        let (mut rng, mut player) = (Rng::new(1), new_player());
        let mut position = start(size.parse().unwrap(), &mut rng);
        while !position.is_won() && position.view().tick() < 2000 {
            let mut step = None;
            let allocations = allocation_counter::measure(|| step = player(&position.view())).count_total;
            assert_eq!(allocations > 0, position.view().tick() == 0, "{allocations} allocations at {position:?}");
            let Some(step) = step else { break };
            position.advance(step).unwrap();
            if position.fruit().is_none() {
                position.place_random_fruit(&mut rng);
            }
        }
    }
}

fn assert_follower_allocates_only_at_first<G: Generator + Default>() {
    for regen in [Regen::Tick, Regen::Fruit] {
        assert_allocates_only_at_first(|| {
            let mut follower = Follower::new(G::default(), regen, Rng::new(2));
            move |view| follower.next_move(view)
        });
    }
}

#[test]
fn no_search_allocates_after_its_first_call() {
    assert_follower_allocates_only_at_first::<Flood>();
    assert_follower_allocates_only_at_first::<Queue>();
    assert_follower_allocates_only_at_first::<AStar>();
    assert_follower_allocates_only_at_first::<Longest>();
}

#[test]
fn a_scout_allocates_only_in_its_first_call() {
    assert_allocates_only_at_first(|| {
        let mut scout = Scout::new();
        move |view| view.legal_moves().max_by_key(|&way| Some(black_box(scout.after_move(view, way))?.tail_distance))
    });
}

//! The rules of movement, as diagrams and as properties.

use proptest::prelude::{ProptestConfig, any};
use proptest::proptest;
use proptest::test_runner::RngSeed;
use solver_api::Direction::{Down, Left, Right, Up};
use solver_api::{Board, Collision, Direction, Position, Rng, Step, Tile};

fn position(diagram: &str) -> Position {
    diagram.parse().unwrap()
}

#[test]
fn tail_is_passable_on_the_tick_it_leaves() {
    let mut ring = position(
        "> v
         L <",
    );
    for direction in [Up, Right, Down, Left] {
        assert!(ring.view().legal_moves().eq([direction]));
        assert_eq!(ring.advance(direction), Ok(Step::Moved));
    }
    assert_eq!(ring.to_string(), "> v\nL <\n");
}

#[test]
fn body_before_the_tail_is_fatal() {
    let mut hooked = position(
        "> > v
         * L <",
    );
    assert_eq!(hooked.advance(Up), Err(Collision::Body));
    assert_eq!(hooked.advance(Down), Err(Collision::Wall));
    assert_eq!(hooked.to_string(), "> > v\n* L <\n");
}

#[test]
fn reversing_is_fatal_onto_an_empty_tile_the_tail_or_the_wall() {
    for diagram in [". R . \n . . *", "> R . \n . . *", "R . . \n . . *"] {
        assert!(!position(diagram).view().legal_moves().contains(Left));
        assert_eq!(position(diagram).advance(Left), Err(Collision::Reversed));
    }
}

#[test]
fn fruit_never_lands_on_the_body() {
    let mut crowded = position(
        "> > v
         . v <
         . > R",
    );
    let mut rng = Rng::new(1);
    let fruits: std::collections::BTreeSet<_> = (0..100)
        .map(|_| {
            crowded.place_random_fruit(&mut rng);
            crowded.fruit().unwrap()
        })
        .collect();
    assert!(fruits.into_iter().eq([Tile::new(0, 1), Tile::new(0, 2)]));
}

#[test]
fn last_fruit_wins() {
    let mut last = position(
        "> v
         * D",
    );
    assert!(!last.is_won());
    assert_eq!(last.advance(Left), Ok(Step::Ate));
    last.place_random_fruit(&mut Rng::new(1));
    assert_eq!((last.is_won(), last.score(), last.fruit()), (true, 3, None));
}

#[test]
fn bad_diagrams_name_their_fault() {
    for (diagram, fault) in [
        ("", "from 2 to 128"),
        ("R . \n .", "row 1 has 1 tiles"),
        ("R # \n . .", "'#' at (1, 0)"),
        ("R L \n . .", "not 2"),
        ("R * \n * .", "2 fruits"),
        ("> R \n . ^", "two arrows point at (1, 0)"),
        ("> D \n . .", "face away"),
        ("R . \n > <", "(0, 1) does not lead to the head"),
    ] {
        let error = diagram.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(fault), "{diagram:?}: {error}");
    }
}

fn assert_consistent(position: &Position) {
    let (view, board) = (position.view(), position.board());
    for (index, &open) in view.mask().iter().enumerate() {
        let tile = board.tile_at(index);
        assert_eq!(open, board.contains(tile) && !view.body().contains(&tile));
        assert_eq!(open, view.packed_mask()[index / 64] >> (index % 64) & 1 == 1);
    }
    assert_eq!((view.body().first(), view.body().last()), (Some(&view.head()), Some(&view.tail())));
    for direction in Direction::ALL {
        assert_eq!(view.legal_moves().contains(direction), position.clone().advance(direction).is_ok());
    }
    for copy in [position.to_string().parse().unwrap(), Position::from(&view)] {
        let copy = copy.view();
        assert_eq!((copy.body(), copy.heading(), copy.fruit()), (view.body(), view.heading(), view.fruit()));
        assert_eq!(copy.packed_mask(), view.packed_mask());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn masks_legal_moves_and_diagrams_always_agree_with_the_body(
        width in proptest::prop_oneof![2..8, 2..=128], height in 2..6, seed in any::<u64>()
    ) {
        let mut rng = Rng::new(seed);
        let mut position = Position::random_start(Board::new(width, height).unwrap(), &mut rng);
        for _ in 0..200 {
            if position.fruit().is_none() {
                position.place_random_fruit(&mut rng);
            }
            assert_consistent(&position);
            let Some(direction) = rng.choose(position.view().legal_moves()) else { break };
            position.advance(direction).unwrap();
        }
    }
}

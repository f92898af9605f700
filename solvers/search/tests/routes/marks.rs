use solver_api::{Board, Mark, Marks, Position, Rng, Tile};
use solver_search::{AStar, Flood, Follower, Generator, Longest, Queue, Regen};

use crate::support::{start, walk};

fn assert_marks_its_route(generator: impl Generator, regen: Regen) {
    let mut rng = Rng::new(1);
    let mut position = start(Board::new(12, 12).unwrap(), &mut rng);
    let mut follower = Follower::new(generator, regen, Rng::new(2));
    // A snake this short cannot be cut off from the fruit.
    while position.score() < 2 {
        let (view, mut marks) = (position.view(), Marks::default());
        let step = follower.next_move(&view).unwrap();
        follower.mark(&view, &mut marks);
        let route: Vec<_> = marks.as_slice().iter().filter(|mark| mark.1 == Mark::Route).map(|mark| mark.0).collect();
        assert_eq!(route.first(), Some(&view.head().step(step)), "{position:?}");
        assert_eq!(walk(&position, &route).map(|end| end.view().head()), position.fruit());
        position.advance(step).unwrap();
        if position.fruit().is_none() {
            position.place_random_fruit(&mut rng);
        }
    }
}

#[test]
fn the_marked_route_begins_with_the_move_made_and_ends_on_the_fruit() {
    for regen in [Regen::Tick, Regen::Fruit] {
        assert_marks_its_route(Flood::new(), regen);
        assert_marks_its_route(Queue::new(), regen);
        assert_marks_its_route(AStar::new(), regen);
    }
    assert_marks_its_route(Longest::new(), Regen::Fruit);
}

/// The ring numbers after a search in `diagram`, as rows of digits.
fn rings(mut search: impl Generator, diagram: &str) -> Vec<String> {
    let position: Position = diagram.parse().unwrap();
    let (board, mut marks) = (position.board(), Marks::default());
    search.first_step(&position.view(), &mut Rng::new(1));
    search.mark(&position.view(), &mut marks);
    let symbol = |tile| match marks.as_slice().iter().find(|mark| mark.0 == tile) {
        Some((_, Mark::Ring(number))) => number.to_string(),
        _ => ".".to_owned(),
    };
    (0..board.height()).map(|y| (0..board.width()).map(|x| symbol(Tile::new(x, y))).collect()).collect()
}

#[test]
fn rings_count_steps_from_where_the_search_began() {
    let diagram = "
        . v * .
        L < . .
        . . . .";
    assert_eq!(rings(Flood::new(), diagram), ["..01", "..12", "4323"]);
    assert_eq!(rings(Queue::new(), diagram)[2][..3], *"123");
    assert_eq!(rings(AStar::new(), diagram), ["1.5.", "..4.", "123."]);
}

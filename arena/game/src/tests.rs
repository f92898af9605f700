//! Random games under random rules, held against a second reading of `docs/rules.md` that shares no code with the first.

use std::collections::{BTreeMap, BTreeSet};

use solver_api::{Board, Direction, Position, Rng, Tile};

use crate::{Death, Flaw, Game, GameRecord, Moves, Outcome, Reverse, Rules, Seeds, Start, Suite, Variant, verify};

/// The rules at their plainest. The body is head first.
struct Model<'a> {
    rules: &'a Rules,
    seeds: Seeds,
    body: Vec<Tile>,
    heading: Direction,
    fruit: Option<Tile>,
    moves: Vec<Direction>,
    fatal: Option<Direction>,
    hungry: u64,
}

impl<'a> Model<'a> {
    fn new(rules: &'a Rules, game: u64) -> Self {
        let start = rules.start(game);
        let (seeds, body, heading) = (Seeds::new(rules.seed, game), start.body().collect(), start.heading);
        let mut model = Self { rules, seeds, body, heading, fruit: None, moves: Vec::new(), fatal: None, hungry: 0 };
        model.place_fruit();
        if let Some(suite) = rules.suite() {
            let given = &suite.positions()[game as usize % suite.positions().len()];
            assert_eq!(start, given.snake);
            model.fruit = given.fruit.or(model.fruit);
        }
        model
    }

    fn place_fruit(&mut self) {
        let mut rng = self.seeds.fruit(self.body.len() - 1);
        let mut draws = std::iter::repeat_with(|| self.rules.board.random_tile(&mut rng));
        let has_room = self.body.len() < self.rules.board.area();
        self.fruit = if has_room { draws.find(|tile| !self.body.contains(tile)) } else { None };
    }

    fn death(&self, direction: Direction) -> Option<Death> {
        let tile = self.body[0].step(direction);
        if direction == self.heading.opposite() && self.rules.variant.reverse != Reverse::Allowed {
            Some(Death::Reversed)
        } else if !self.rules.board.contains(tile) {
            Some(Death::Wall)
        } else {
            self.body[..self.body.len() - 1].contains(&tile).then_some(Death::Body)
        }
    }

    fn play(&mut self, answer: Direction) -> Option<Outcome> {
        let is_ignored = answer == self.heading.opposite() && self.rules.variant.reverse == Reverse::Ignored;
        let direction = if is_ignored { self.heading } else { answer };
        if let Some(death) = self.death(direction) {
            self.fatal = Some(direction);
            return Some(Outcome::Died(death));
        }
        self.body.insert(0, self.body[0].step(direction));
        self.heading = direction;
        self.moves.push(direction);
        if Some(self.body[0]) == self.fruit {
            self.hungry = 0;
            self.place_fruit();
        } else {
            self.hungry += 1;
            self.body.pop();
        }
        if self.fruit.is_none() {
            Some(Outcome::Won)
        } else if self.hungry == self.rules.stall {
            Some(Outcome::Stalled)
        } else {
            (Some(self.moves.len() as u64) == self.rules.variant.max_moves).then_some(Outcome::Capped)
        }
    }

    fn assert_matches(&self, position: &Position) {
        let view = position.view();
        assert_eq!((view.body(), view.heading(), position.fruit()), (&self.body[..], self.heading, self.fruit));
        assert_eq!((view.tail(), view.tick()), (self.body[self.body.len() - 1], self.moves.len() as u64));
        assert!(self.rules.board.tiles().all(|tile| view.is_open(tile) != self.body.contains(&tile)));
        let can_go_back = self.rules.variant.reverse.can_go_back(&view);
        for direction in Direction::ALL {
            let is_offered =
                view.legal_moves().contains(direction) || can_go_back && direction == self.heading.opposite();
            assert_eq!(is_offered, self.death(direction).is_none(), "{direction} in {position:?}");
        }
    }
}

const STARTS: [Start; 3] = [Start::Random, Start::Centre, Start::Corner];

/// One to three positions that random play has reached, with or without a fruit.
fn random_positions(board: Board, rng: &mut Rng) -> Start {
    let mut text = String::new();
    for _ in 0..=rng.below(3) {
        let mut position = Position::random_start(board, rng);
        for _ in 0..rng.below(40) {
            let Some(direction) = rng.choose(position.view().legal_moves()) else { break };
            if position.fruit().is_none() && position.score() + 2 < board.area() {
                position.place_random_fruit(rng);
            }
            position.advance(direction).unwrap();
        }
        text += &format!("{position}\n");
    }
    Start::Positions(Suite::parse("file", &text).unwrap())
}

fn random_rules(rng: &mut Rng) -> Rules {
    loop {
        let board = Board::new(rng.choose(2..7).unwrap(), rng.choose(2..5).unwrap()).unwrap();
        let variant = Variant {
            start: if rng.below(4) == 0 { random_positions(board, rng) } else { rng.choose(STARTS).unwrap() },
            start_length: 1 + rng.below(5) as u64,
            reverse: rng.choose([Reverse::Fatal, Reverse::Ignored, Reverse::Allowed]).unwrap(),
            max_moves: Some(1 + rng.below(39) as u64).filter(|_| rng.below(2) == 0),
        };
        let stall = Some(1 + rng.below(11) as u64).filter(|_| rng.below(2) == 0);
        if let Ok(rules) = Rules::checked(board, rng.below(1000) as u64, stall, variant) {
            return rules;
        }
    }
}

/// Plays `game` and its model side by side, mostly by legal moves.
fn play_both(game: &mut Game, model: &mut Model, rng: &mut Rng) -> GameRecord {
    let mut moves = Moves::default();
    loop {
        model.assert_matches(game.position());
        let answer = match rng.choose(game.position().view().legal_moves()) {
            Some(direction) if rng.below(30) > 0 => direction,
            _ => rng.choose([model.heading.opposite(), model.heading]).unwrap(),
        };
        let ending = game.play(Some(answer), &mut moves);
        assert_eq!(ending.map(|ending| ending.outcome), model.play(answer), "{:?}", model.rules);
        if let Some(ending) = ending {
            model.assert_matches(game.position());
            assert_eq!((ending.fatal, &moves), (model.fatal, &model.moves.iter().copied().collect()));
            return GameRecord::new(game, moves, ending);
        }
    }
}

#[test]
fn games_go_as_the_model_does_under_any_rules() {
    let mut rng = Rng::new(1);
    let (mut outcomes, mut trapped, mut stalls_at_the_cap) = (BTreeSet::new(), 0, 0);
    for _ in 0..2000 {
        let rules = random_rules(&mut rng);
        let mut game = Game::new(&rules, 0);
        for number in 0..4 {
            let mut model = Model::new(&rules, number);
            let record = play_both(&mut game, &mut model, &mut rng);
            assert_eq!(verify(&rules, &record), Ok(()));
            for outcome in Outcome::ALL.into_iter().filter(|&other| other != record.outcome && !other.is_fault()) {
                assert!(verify(&rules, &GameRecord { outcome, ..record.clone() }).is_err(), "{outcome} for {record:?}");
            }
            if record.outcome != Outcome::Won {
                let is_trapped = Direction::ALL.into_iter().all(|direction| model.death(direction).is_some());
                assert_eq!(record.ends_trapped(&rules), is_trapped, "{rules:?} {record:?}");
                trapped += u32::from(is_trapped);
            }
            let is_at_the_cap = Some(record.moves.len()) == rules.variant.max_moves;
            stalls_at_the_cap += u32::from(is_at_the_cap && record.outcome == Outcome::Stalled);
            outcomes.insert(record.outcome);
            game.restart(number + 1);
        }
    }
    assert_eq!(outcomes.len(), 6, "{outcomes:?}");
    assert!(trapped > 100 && stalls_at_the_cap > 10, "{trapped} {stalls_at_the_cap}");
}

#[test]
fn moves_that_are_taken_back_leave_no_trace() {
    fn explore(position: &mut Position, depth: u32, rng: &mut Rng) {
        let before = position.clone();
        let view = before.view();
        for _ in 0..if depth.is_multiple_of(10) { 2 } else { 1 } {
            let Some(direction) = rng.choose(view.legal_moves()).filter(|_| depth > 0 && !before.is_won()) else {
                return;
            };
            if position.advance(direction) == Ok(solver_api::Step::Ate) {
                position.place_random_fruit(rng);
            }
            explore(position, depth - 1, rng);
            position.take_back(view.tail(), view.heading(), view.fruit());
            assert_eq!(format!("{position:?}"), format!("{before:?}"));
            let after = position.view();
            assert_eq!(
                (after.mask(), after.packed_mask(), after.tail()),
                (view.mask(), view.packed_mask(), view.tail())
            );
        }
    }

    let mut rng = Rng::new(2);
    for _ in 0..100 {
        explore(&mut Game::new(&random_rules(&mut rng), 0).position().clone(), 40, &mut rng);
    }
}

#[test]
fn a_record_cannot_hold_a_reversal_that_was_ignored() {
    let variant = Variant { start: Start::Centre, reverse: Reverse::Ignored, ..Variant::default() };
    let rules = Rules::checked("10".parse().unwrap(), 1, None, variant).unwrap();
    let mut game = Game::new(&rules, 0);
    let moves = Moves::from_iter([Direction::Right, Direction::Left]);
    moves.iter().for_each(|direction| assert_eq!(game.step(direction), None));
    let record = GameRecord::new(&game, moves, Outcome::Died(Death::GaveUp).into());
    assert_eq!(verify(&rules, &record), Err(Flaw::IgnoredReversal(2)));
}

/// The head and the heading of every start that the rules describe.
fn lines(start: &Start, length: i32, board: Board) -> BTreeSet<(i32, i32, char)> {
    let mut lines = BTreeSet::new();
    for (head, heading) in board.tiles().flat_map(|tile| Direction::ALL.map(|heading| (tile, heading))) {
        let tail = (1..length).fold(head, |tile, _| tile.step(heading.opposite()));
        let is_in_place = match start {
            Start::Random => true,
            Start::Centre => heading == Direction::Right && head == Tile::new(board.width() / 2, board.height() / 2),
            Start::Corner => heading == Direction::Right && tail == Tile::new(0, 0),
            Start::Positions(_) => unreachable!(),
        };
        if is_in_place && board.contains(tail) && board.contains(head.step(heading)) {
            lines.insert((head.x, head.y, heading.letter()));
        }
    }
    lines
}

#[test]
fn a_start_is_refused_unless_a_line_fits_and_every_line_is_as_likely() {
    const DRAWS_PER_LINE: usize = 100;
    for board in ["2x2", "3x2", "2x5", "4x4", "7x3"].map(|size| size.parse().unwrap()) {
        for (start, length) in STARTS.iter().flat_map(|start| (1..9).map(move |length| (start, length))) {
            let lines = lines(start, length, board);
            let variant = Variant { start: start.clone(), start_length: length as u64, ..Variant::default() };
            let rules = Rules::checked(board, 1, None, variant);
            assert_eq!(rules.is_err(), lines.is_empty(), "{start} {length} on {board}");
            let mut counts = BTreeMap::<_, usize>::new();
            for snake in (0..DRAWS_PER_LINE * lines.len()).map(|game| rules.as_ref().unwrap().start(game as u64)) {
                let body: Vec<_> = snake.body().collect();
                assert!(
                    body.len() == length as usize && body.windows(2).all(|pair| pair[1].step(snake.heading) == pair[0])
                );
                *counts.entry((snake.head.x, snake.head.y, snake.heading.letter())).or_default() += 1;
            }
            assert!(counts.keys().eq(&lines), "{start} {length} on {board}");
            // That is over four standard deviations. One tile is drawn by tile, and not by line.
            assert!(length == 1 || counts.values().all(|count| count.abs_diff(DRAWS_PER_LINE) < 45), "{counts:?}");
        }
    }
}

#[test]
fn the_classic_start_is_the_one_that_solvers_test_with() {
    let rules = Rules::new("3x4".parse().unwrap(), 1);
    for game in 0..100 {
        let position = Position::random_start(rules.board, &mut Seeds::new(1, game).start());
        let start = rules.start(game);
        assert_eq!((start.head, start.heading), (position.view().head(), position.view().heading()));
    }
}

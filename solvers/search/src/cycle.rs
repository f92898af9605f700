//! A fixed cycle round the board, and two ways to win by it.

use solver_api::{Board, Direction, Marks, Tile, View};

/// A cycle through every tile of a board. A snake that keeps to it from a start of one tile wins, whatever the fruit.
/// [`Homing`](crate::Homing) leads a longer one onto it.
///
/// A board with two odd sides has no such cycle. There it leaves out one corner, the [`spare`](Self::spare), which lies
/// between the same two tiles of the cycle as its diagonal neighbour, so that each lap may take either of these twins.
///
/// ```text
/// > > > v      > > > > v
/// ^ v < <      ^ v < < <
/// ^ > > v      ^ > > > v
/// ^ < < <      ^ < v < v
///              . ^ < ^ <
/// ```
///
/// ```
/// # use solver_api::*;
/// # use solver_search::Cycle;
/// let mut position: Position = "R . . \n . . . \n * . .".parse()?;
/// let mut cycle = Cycle::new(position.board());
/// while !position.is_won() {
///     if position.advance(cycle.follow(&position.view()))? == Step::Ate {
///         position.place_random_fruit(&mut Rng::new(1));
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cycle {
    board: Board,
    tiles: Vec<Tile>,
    /// Where each tile is in `tiles`, by mask index. Twins share a place.
    places: Vec<u16>,
    /// The way on from each tile, by mask index.
    exits: Vec<Direction>,
    /// The spare tile, then the one that it can stand in for.
    twins: Option<[Tile; 2]>,
}

impl Cycle {
    /// The cycle that sweeps the rows to and fro, and returns up the left column.
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::Cycle;
    /// assert_eq!(Cycle::new(Board::new(5, 4)?).tiles().len(), 20);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(board: Board) -> Self {
        let bottom = board.height() - 1;
        let twins = (board.area() % 2 == 1).then_some([Tile::new(0, bottom), Tile::new(1, bottom - 1)]);
        let laps = std::iter::successors(Some(Tile::new(0, 0)), |&tile| Some(tile.step(sweep(board, tile))));
        let mut cycle = Self {
            board,
            tiles: laps.take(board.area() / 2 * 2).collect(),
            places: vec![0; board.mask_len()],
            exits: vec![Direction::Up; board.mask_len()],
            twins,
        };
        cycle.fill_tables();
        cycle
    }

    /// The tiles in the order of travel, less the spare. The first move may reverse that order.
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::Cycle;
    /// let cycle = Cycle::new(Board::new(2, 2)?);
    /// assert_eq!(cycle.tiles(), [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| Tile::new(x, y)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The tile that the cycle leaves out, if both sides of the board are odd.
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::Cycle;
    /// assert_eq!(Cycle::new(Board::new(5, 5)?).spare(), Some(Tile::new(0, 4)));
    /// assert_eq!(Cycle::new(Board::new(5, 4)?).spare(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn spare(&self) -> Option<Tile> {
        self.twins.map(|[spare, _]| spare)
    }

    /// The number of steps along the cycle from one tile of the board to another. The spare counts as its twin.
    /// It is measured in the order of travel, which the first move may reverse.
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::Cycle;
    /// let cycle = Cycle::new(Board::new(4, 4)?);
    /// assert_eq!(cycle.distance(Tile::new(0, 0), Tile::new(1, 0)), 1);
    /// assert_eq!(cycle.distance(Tile::new(1, 0), Tile::new(0, 0)), 15);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn distance(&self, from: Tile, to: Tile) -> usize {
        let [from, to] = [from, to].map(|tile| usize::from(self.places[self.board.index(tile)]));
        if from <= to { to - from } else { to + self.tiles.len() - from }
    }

    /// The next step along the cycle, by whichever twin holds the fruit. A snake that faces against the cycle, as it
    /// may on the first move, turns the cycle round.
    ///
    /// The move is safe if all earlier ones came from this method or from [`shortcut`](Self::shortcut).
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::Cycle;
    /// let position: Position = ". L . \n . . *".parse()?;
    /// assert_eq!(Cycle::new(position.board()).follow(&position.view()), Direction::Left);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn follow(&mut self, view: &View) -> Direction {
        let head = self.board.index(view.head());
        if self.exits[head] == view.heading().opposite() {
            self.turn_round();
        }
        match self.twins {
            Some(twins) if view.head().step(self.exits[head]) == twins[1] => {
                view.head().direction_to(choose_twin(twins, view)).expect("both twins follow the same tile")
            }
            _ => self.exits[head],
        }
    }

    /// The move that skips the most of the cycle and passes neither the fruit nor the tail. It is as safe as
    /// [`follow`](Self::follow), since the body stays in the cycle's order.
    ///
    /// Skipped tiles are out of reach until the tail has passed them, so a long snake does better to `follow`.
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::Cycle;
    /// let position: Position = "
    ///     > R . .
    ///     . . . .
    ///     . . * .
    ///     . . . ."
    ///     .parse()?;
    /// assert_eq!(Cycle::new(position.board()).shortcut(&position.view()), Direction::Down);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn shortcut(&mut self, view: &View) -> Direction {
        let onward = self.follow(view);
        let (head, lap) = (view.head(), self.tiles.len());
        // The head's own place is a whole lap ahead.
        let ahead = |tile| Some(self.distance(head, tile)).filter(|&steps| steps > 0).unwrap_or(lap);
        let (fruit, tail) = (ahead(view.fruit()), ahead(view.tail()));
        if fruit >= tail {
            return onward;
        }
        let cuts = view.legal_moves().filter_map(|direction| {
            let next = head.step(direction);
            let gain = ahead(next);
            // One step against the cycle would leave the snake facing the wrong way.
            ((2..lap - 1).contains(&gain) && (gain < fruit || next == view.fruit())).then_some((gain, direction))
        });
        cuts.max().map_or(onward, |(_, direction)| direction)
    }

    /// Shows the cycle and its spare tile, for [`Solver::mark`](solver_api::Solver::mark).
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::Cycle;
    /// let mut marks = Marks::default();
    /// Cycle::new(Board::new(3, 3)?).mark(&mut marks);
    /// assert_eq!(marks.as_slice()[0], (Tile::new(0, 0), Mark::Cycle));
    /// assert_eq!(marks.as_slice()[8], (Tile::new(0, 2), Mark::Note("spare".into())));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mark(&self, marks: &mut Marks) {
        marks.cycle(self.tiles.iter().copied());
        if let Some(spare) = self.spare() {
            marks.note(spare, "spare");
        }
    }

    #[cold]
    fn turn_round(&mut self) {
        self.tiles.reverse();
        self.fill_tables();
    }

    fn fill_tables(&mut self) {
        let successors = self.tiles.iter().cycle().skip(1);
        for ((place, &tile), &next) in (0..).zip(&self.tiles).zip(successors) {
            let twin = self.twins.and_then(|[spare, twin]| (tile == twin).then_some(spare));
            for tile in std::iter::once(tile).chain(twin) {
                let index = self.board.index(tile);
                self.places[index] = place;
                self.exits[index] = tile.direction_to(next).expect("each tile of a cycle is next to the last");
            }
        }
    }
}

/// The twin to step on. Only the winning move may put the snake on both, as it leaves the head no place to go next.
fn choose_twin([spare, usual]: [Tile; 2], view: &View) -> Tile {
    let spare_is_behind = view.head().step(view.heading().opposite()) == spare;
    let (wanted, other) = if view.fruit() == spare && !spare_is_behind { (spare, usual) } else { (usual, spare) };
    let wins = view.body().len() + 1 == view.board().area();
    if wins || view.is_open(other) { wanted } else { other }
}

/// The way on from `tile` in a new cycle.
fn sweep(board: Board, Tile { x, y }: Tile) -> Direction {
    let (right, bottom) = (board.width() - 1, board.height() - 1);
    if x == 0 {
        if y == 0 { Direction::Right } else { Direction::Up }
    } else if board.height() % 2 == 1 && y >= bottom - 1 {
        // An odd number of sweeps would end on the right, so the last two rows share one, column by column.
        match ((right - x) % 2 == 0, y == bottom) {
            (true, false) => Direction::Down,
            (false, true) => Direction::Up,
            _ => Direction::Left,
        }
    } else if y % 2 == 0 {
        if x == right { Direction::Down } else { Direction::Right }
    } else if x == 1 && y < bottom {
        Direction::Down
    } else {
        Direction::Left
    }
}

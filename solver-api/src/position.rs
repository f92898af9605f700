use std::fmt;

use crate::abi::RawView;
use crate::{Board, Direction, Directions, Rng, Solver, Tile, View};

/// A board with a snake on it, and the rules that move it. The arena plays its games on this type.
///
/// It is parsed from a diagram and prints as one. `.` is an empty tile and `*` the fruit. The head is `U`, `R`, `D` or
/// `L`, by its heading, and the rest of the body is `^`, `>`, `v` or `<`, each pointing at the next tile towards the
/// head. Spaces and blank lines do not count.
///
/// ```
/// # use solver_api::*;
/// let mut position: Position = "
///     > v .
///     . D *"
///     .parse()?;
/// assert_eq!(position.advance(Direction::Right), Ok(Step::Ate));
/// assert_eq!(position.to_string(), "> v .\n. > R\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Position {
    board: Board,
    /// How a step in each direction changes a mask index.
    offsets: [isize; 4],
    mask: Box<[bool]>,
    packed_mask: Box<[u64]>,
    /// A ring of `area` tiles stored twice in a row, so that the body is one slice wherever it starts.
    ring: Box<[Tile]>,
    start: usize,
    length: usize,
    head: Spot,
    tail: Spot,
    heading: Direction,
    fruit: Spot,
    tick: u64,
}

/// A tile of the board with its place in the mask.
#[derive(Clone, Copy)]
struct Spot {
    /// `x` in the low half and `y` in the high. The two reach a view in one write, because a solver that reads a whole
    /// tile stalls on two halves that were just written.
    coordinates: u64,
    index: usize,
}

impl Spot {
    /// A corner of the wall, where no head can go.
    const NOWHERE: Self = Self { coordinates: u64::MAX, index: 0 };

    #[inline]
    fn new(board: Board, tile: Tile) -> Self {
        Self { coordinates: u64::from(tile.y as u32) << 32 | u64::from(tile.x as u32), index: board.index(tile) }
    }

    #[inline]
    fn tile(self) -> Tile {
        Tile::new(self.coordinates as i32, (self.coordinates >> 32) as i32)
    }

    /// The neighbour in `direction`. If that is in the wall, only its index is right.
    #[inline]
    fn step(self, offsets: &[isize; 4], direction: Direction) -> Self {
        const STEPS: &[i64; 4] = &[-1 << 32, 1, 1 << 32, -1];
        let coordinates = self.coordinates.wrapping_add_signed(STEPS[direction as usize]);
        Self { coordinates, index: self.index.wrapping_add_signed(offsets[direction as usize]) }
    }
}

/// What a legal move did.
///
/// ```
/// # use solver_api::*;
/// let mut position: Position = "R . \n . *".parse()?;
/// assert_eq!(position.advance(Direction::Right), Ok(Step::Moved));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The snake moved on.
    Moved,
    /// The snake ate and grew. The position has no fruit until one is placed.
    Ate,
}

/// Why a move is fatal.
///
/// ```
/// # use solver_api::*;
/// let mut position: Position = "R . \n . *".parse()?;
/// assert_eq!(position.advance(Direction::Up), Err(Collision::Wall));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Collision {
    /// It leaves the board.
    Wall,
    /// It enters the body, other than at the tail.
    Body,
    /// It is opposite to the heading, whatever lies there.
    Reversed,
}

impl Position {
    /// A snake one tile long, and no fruit. `head` must be on the board.
    #[doc(hidden)]
    pub fn new(board: Board, head: Tile, heading: Direction) -> Self {
        let mut mask: Box<[bool]> = vec![false; board.mask_len()].into();
        let mut packed_mask: Box<[u64]> = vec![0; board.mask_len().div_ceil(64)].into();
        for y in 0..board.height() {
            let (mut from, end) = (board.index(Tile::new(0, y)), board.index(Tile::new(board.width(), y)));
            mask[from..end].fill(true);
            while from < end {
                let run = (end - from).min(64 - from % 64);
                packed_mask[from / 64] |= u64::MAX >> (64 - run) << (from % 64);
                from += run;
            }
        }
        let ring = vec![head; 2 * board.area()].into();
        let (head, stride) = (Spot::new(board, head), board.stride() as isize);
        let mut position = Self {
            board,
            offsets: [-stride, 1, stride, -1],
            mask,
            packed_mask,
            ring,
            start: 0,
            length: 1,
            head,
            tail: head,
            heading,
            fruit: Spot::NOWHERE,
            tick: 0,
        };
        position.close(head);
        position
    }

    /// The position that `body` describes: distinct tiles of the board, each next to the last, from head to tail.
    pub(crate) fn with_body(board: Board, body: &[Tile], heading: Direction, fruit: Option<Tile>) -> Self {
        let mut position = Self::new(board, body[body.len() - 1], heading);
        for &tile in body.iter().rev().skip(1) {
            let head = Spot::new(board, tile);
            position.close(head);
            position.push_head(head);
        }
        let fruit = fruit.map_or(Spot::NOWHERE, |fruit| Spot::new(board, fruit));
        Self { length: body.len(), fruit, ..position }
    }

    /// A start as the rules draw it: one tile, uniformly, facing another tile of the board. It has no fruit yet.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position = Position::random_start(Board::new(10, 10)?, &mut Rng::new(1));
    /// assert_eq!((position.score(), position.fruit()), (0, None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn random_start(board: Board, rng: &mut Rng) -> Self {
        let (head, heading) = draw_start(board, rng);
        Self::new(board, head, heading)
    }

    /// Becomes a [`random_start`](Self::random_start) on the same board, without allocating.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut position: Position = "> v . \n . D *".parse()?;
    /// position.restart(&mut Rng::new(1));
    /// assert_eq!(position.to_string(), Position::random_start(position.board(), &mut Rng::new(1)).to_string());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn restart(&mut self, rng: &mut Rng) {
        let (head, heading) = draw_start(self.board, rng);
        self.restart_as([head], heading);
    }

    /// The board's size.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!("R . \n . *".parse::<Position>()?.board(), Board::new(2, 2)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn board(&self) -> Board {
        self.board
    }

    /// The fruit, unless it has just been eaten.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!("R . \n . *".parse::<Position>()?.fruit(), Some(Tile::new(1, 1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn fruit(&self) -> Option<Tile> {
        (self.fruit.index != Spot::NOWHERE.index).then(|| self.fruit.tile())
    }

    /// One less than the snake's length.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!("> R \n . *".parse::<Position>()?.score(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn score(&self) -> usize {
        self.length - 1
    }

    /// Whether the snake fills the board.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert!("> v \n L <".parse::<Position>()?.is_won());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn is_won(&self) -> bool {
        self.length == self.board.area()
    }

    /// What a solver is shown of this position.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!("R . \n . *".parse::<Position>()?.view().head(), Tile::new(0, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn view(&self) -> View<'_> {
        View(RawView {
            mask: self.mask[..].into(),
            packed_mask: self.packed_mask[..].into(),
            body: self.ring[self.start..][..self.length].into(),
            tick: self.tick,
            head: self.head.tile(),
            tail: self.tail.tile(),
            fruit: if self.fruit().is_some() { self.fruit } else { self.head }.tile(),
            width: self.board.width,
            height: self.board.height,
            heading: self.heading as u32,
        })
    }

    /// Makes one move. A fatal move changes nothing.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut position: Position = "R * \n . .".parse()?;
    /// assert_eq!(position.advance(Direction::Left), Err(Collision::Reversed));
    /// assert_eq!(position.advance(Direction::Right), Ok(Step::Ate));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn advance(&mut self, direction: Direction) -> Result<Step, Collision> {
        // Opposite directions differ in their upper bit alone.
        if direction as u8 ^ self.heading as u8 == 2 {
            return Err(Collision::Reversed);
        }
        let next = self.head.step(&self.offsets, direction);
        let mut masks = Masks { tiles: &mut self.mask, packed: &mut self.packed_mask };
        // One branch serves both tests, since the processor cannot foresee a move onto the tail.
        if !(masks.tiles[next.index] | (next.index == self.tail.index)) {
            let on_board = self.board.contains(self.head.tile().step(direction));
            return Err(if on_board { Collision::Body } else { Collision::Wall });
        }
        let step = if next.index == self.fruit.index {
            self.fruit = Spot::NOWHERE;
            self.length += 1;
            Step::Ate
        } else {
            masks.set_open(self.tail, true);
            Step::Moved
        };
        masks.set_open(next, false);
        let tail = self.push_head(next);
        self.tail = Spot::new(self.board, tail);
        self.heading = direction;
        self.tick += 1;
        Ok(step)
    }

    /// Puts the fruit on `tile` if that is open, and says whether it was.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut position: Position = "R . \n . .".parse()?;
    /// assert!(!position.place_fruit(Tile::new(0, 0)));
    /// assert!(position.place_fruit(Tile::new(1, 1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn place_fruit(&mut self, tile: Tile) -> bool {
        let open = self.board.contains(tile) && self.mask[self.board.index(tile)];
        if open {
            self.fruit = Spot::new(self.board, tile);
        }
        open
    }

    /// Puts the fruit on the first open tile that `rng` draws, unless the board is full.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut position: Position = "> v \n . D".parse()?;
    /// position.place_random_fruit(&mut Rng::new(1));
    /// assert_eq!(position.fruit(), Some(Tile::new(0, 1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn place_random_fruit(&mut self, rng: &mut Rng) {
        while !self.is_won() && !self.place_fruit(self.board.random_tile(rng)) {}
    }

    /// Lets `solver` play on, with fruit from `rng`, until it wins, dies or goes 50 × tiles moves unfed. For tests.
    ///
    /// ```
    /// # use solver_api::*;
    /// # struct First;
    /// # impl Solver for First {
    /// #     const NAME: &'static str = "first";
    /// #     fn new(_: &Setup) -> Result<Self, SetupError> { Ok(Self) }
    /// #     fn next_move(&mut self, view: &View) -> Option<Direction> { view.legal_moves().next() }
    /// # }
    /// let (board, mut rng) = (Board::new(2, 2)?, Rng::new(1));
    /// let mut position = Position::random_start(board, &mut rng);
    /// position.play_out(&mut Setup::new(board).build::<First>()?, &mut rng);
    /// assert!(position.is_won());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play_out(&mut self, solver: &mut impl Solver, rng: &mut Rng) {
        let mut last_meal = self.tick;
        while !self.is_won() && self.tick - last_meal < 50 * self.board.area() as u64 {
            if self.fruit().is_none() {
                self.place_random_fruit(rng);
            }
            match solver.next_move(&self.view()).map(|direction| self.advance(direction)) {
                Some(Ok(Step::Moved)) => {}
                Some(Ok(Step::Ate)) => last_meal = self.tick,
                Some(Err(_)) | None => return,
            }
        }
    }

    /// Puts `head` at the front of the ring, and returns the last tile of the body.
    #[inline(always)]
    fn push_head(&mut self, head: Spot) -> Tile {
        let ring = &mut *self.ring;
        let area = ring.len() / 2;
        let start = if self.start == 0 { area } else { self.start } - 1;
        let last = start + self.length - 1;
        self.start = start;
        self.head = head;
        ring[start + area] = head.tile();
        ring[start] = head.tile();
        ring[last]
    }

    fn close(&mut self, spot: Spot) {
        Masks { tiles: &mut self.mask, packed: &mut self.packed_mask }.set_open(spot, false);
    }
}

/// What the arena needs for its other rules and its post-mortem. Like [`Position::new`], these are not for solvers, and
/// may change in any release.
#[doc(hidden)]
impl Position {
    /// Becomes a start with no fruit. `body` is distinct tiles of the board, each next to the last, from tail to head.
    #[inline]
    pub fn restart_as(&mut self, body: impl IntoIterator<Item = Tile>, heading: Direction) {
        let mut masks = Masks { tiles: &mut self.mask, packed: &mut self.packed_mask };
        for &tile in &self.ring[self.start..][..self.length] {
            masks.set_open(Spot::new(self.board, tile), true);
        }
        self.length = 0;
        for tile in body {
            let head = Spot::new(self.board, tile);
            self.close(head);
            self.length += 1;
            self.tail = Spot::new(self.board, self.push_head(head));
        }
        self.heading = heading;
        self.fruit = Spot::NOWHERE;
        self.tick = 0;
    }

    /// Like [`advance`](Self::advance), but a move against the heading is judged like any other.
    #[inline(always)]
    pub fn advance_any_way(&mut self, direction: Direction) -> Result<Step, Collision> {
        let heading = std::mem::replace(&mut self.heading, direction);
        self.advance(direction).inspect_err(|_| self.heading = heading)
    }

    /// Undoes the last move, given the tail, the heading and the fruit from before it.
    pub fn take_back(&mut self, tail: Tile, heading: Direction, fruit: Tile) {
        let area = self.board.area();
        Masks { tiles: &mut self.mask, packed: &mut self.packed_mask }.set_open(self.head, true);
        self.tail = Spot::new(self.board, tail);
        self.fruit = Spot::new(self.board, fruit);
        if self.head.index == self.fruit.index {
            self.length -= 1;
        } else {
            self.close(self.tail);
        }
        self.start = (self.start + 1) % area;
        let last = (self.start + self.length - 1) % area;
        self.ring[last] = tail;
        self.ring[last + area] = tail;
        self.head = Spot::new(self.board, self.ring[self.start]);
        self.heading = heading;
        self.tick -= 1;
    }
}

#[inline]
fn draw_start(board: Board, rng: &mut Rng) -> (Tile, Direction) {
    let head = board.random_tile(rng);
    let inwards = Directions::matching(|direction| board.contains(head.step(direction)));
    (head, rng.choose(inwards).expect("every tile has a neighbour"))
}

/// Both forms of a position's mask. Borrowing them once spares the compiler from looking them up again after each store.
struct Masks<'a> {
    tiles: &'a mut [bool],
    packed: &'a mut [u64],
}

impl Masks<'_> {
    #[inline(always)]
    fn set_open(&mut self, spot: Spot, open: bool) {
        let index = spot.index;
        debug_assert_ne!(self.tiles[index], open, "the mask disagrees with the body at {}", spot.tile());
        self.tiles[index] = open;
        self.packed[index / 64] ^= 1 << (index % 64);
    }
}

/// A copy to try moves on.
impl From<&View<'_>> for Position {
    fn from(view: &View<'_>) -> Self {
        let fruit = Some(view.fruit()).filter(|&fruit| fruit != view.head());
        Self { tick: view.tick(), ..Self::with_body(view.board(), view.body(), view.heading(), fruit) }
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

impl fmt::Display for Collision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wall => "the snake hit the wall",
            Self::Body => "the snake hit its own body",
            Self::Reversed => "the snake moved backwards",
        })
    }
}

impl std::error::Error for Collision {}

//! Short routes that always leave a cycle possible.

mod lanes;
mod planner;
mod trail;

use solver_api::{Board, Direction, Marks, Tile, View};

use self::lanes::{Exit, Id, Lanes};
use self::planner::Planner;
use self::trail::Trail;
use crate::Homing;

/// A player that keeps to the one-way lanes of 2×2 cells, and wins every game in which the snake gets onto them.
///
/// ```text
/// > v  > v      > >  > v
/// ^ <  ^ <      ^ <  < <
/// ```
///
/// Each cell is a loop, and joining two cells makes one loop of their two. So any tree that joins all the cells is a
/// cycle through every tile. The player takes a route to the fruit if such a tree still fits the body on arrival. While
/// it finds none, it makes single moves that keep one possible. The idea is Twan van Laarhoven's (`twanvl/snake`).
///
/// ```
/// # use solver_api::*;
/// # use solver_search::CellTree;
/// let mut position: Position = "R . . . \n . . . . \n . . * .".parse()?;
/// let mut player = CellTree::new(position.board()).unwrap();
/// while let Some(direction) = player.next_move(&position.view()) {
///     if position.advance(direction)? == Step::Ate {
///         position.place_random_fruit(&mut Rng::new(1));
///     }
/// }
/// assert!(position.is_won());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CellTree {
    board: Board,
    lanes: Lanes,
    trail: Trail,
    planner: Planner,
    /// What is left of a safe route, from the fruit backwards.
    route: Vec<Id>,
    /// The trail's time at the last meal.
    fed: u32,
    /// The tick and the head of the view that follows from the last move.
    expected: Option<(u64, Tile)>,
    /// Plays for as long as the body is on no cycle along the lanes.
    homing: Option<Homing>,
}

impl CellTree {
    /// A player for `board`, unless both its sides are odd.
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::CellTree;
    /// assert!(CellTree::new(Board::new(5, 4)?).is_some());
    /// assert!(CellTree::new(Board::new(5, 5)?).is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(board: Board) -> Option<Self> {
        board.area().is_multiple_of(2).then(|| Self {
            board,
            lanes: Lanes::default(),
            trail: Trail::new(board),
            planner: Planner::new(board),
            route: Vec::new(),
            fed: 0,
            expected: None,
            homing: None,
        })
    }

    /// The next move. Shown a position that its own last move did not lead to, it starts afresh from there. If the
    /// body is then on no cycle along the lanes, a [`Homing`] leads it onto one.
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::CellTree;
    /// let position: Position = "> R . . \n . . * .".parse()?;
    /// let mut player = CellTree::new(position.board()).unwrap();
    /// assert_eq!(player.next_move(&position.view()), Some(Direction::Right));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn next_move(&mut self, view: &View) -> Option<Direction> {
        let is_expected = self.expected == Some((view.tick(), view.head()));
        if !is_expected || self.homing.is_some() {
            let homing = self.homing.take().filter(|_| is_expected);
            if !self.start_from(view) {
                return self.head_home(view, homing.unwrap_or_default());
            }
        }
        let next = self.route.pop().or_else(|| self.choose(view))?;
        self.trail.extend(&self.lanes, next);
        let tile = self.lanes.at(next).tile;
        if tile == view.fruit() {
            self.fed = self.trail.now();
        }
        self.expected = Some((view.tick() + 1, tile));
        view.head().direction_to(tile)
    }

    /// Shows the route behind the last move, for [`Solver::mark`](solver_api::Solver::mark).
    ///
    /// ```
    /// # use solver_api::*;
    /// # use solver_search::CellTree;
    /// let position: Position = "> R . * \n . . . .".parse()?;
    /// let (mut player, mut marks) = (CellTree::new(position.board()).unwrap(), Marks::default());
    /// player.next_move(&position.view());
    /// player.mark(&mut marks);
    /// assert_eq!(marks.as_slice(), [(Tile::new(2, 0), Mark::Route), (Tile::new(3, 0), Mark::Route)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mark(&self, marks: &mut Marks) {
        let Some((_, next)) = self.expected else { return };
        marks.route(std::iter::once(next).chain(self.route.iter().rev().map(|&tile| self.lanes.at(tile).tile)));
        if self.route.is_empty() && self.fed != self.trail.now() {
            marks.note(next, "no safe route yet");
        }
    }

    /// Lays the trail along the body, and tells whether that is on a cycle along the lanes.
    #[cold]
    fn start_from(&mut self, view: &View) -> bool {
        self.lanes = Lanes::facing(self.board, view.head(), view.heading());
        self.trail = Trail::new(self.board);
        let Self { board, lanes, trail, .. } = self;
        let mut is_on_cycle = true;
        for &tile in view.body().iter().rev() {
            let (last, next) = (trail.head(), board.index(tile) as Id);
            let leads_here = |exit| lanes.next(last, exit) == next && trail.allows(lanes, last, exit, 1);
            is_on_cycle &= tile == view.tail() || Exit::BOTH.into_iter().any(leads_here);
            trail.extend(lanes, next);
        }
        self.route.clear();
        self.fed = self.trail.now();
        is_on_cycle
    }

    /// A move towards the comb, for a body that is on no cycle along the lanes.
    #[cold]
    fn head_home(&mut self, view: &View, homing: Homing) -> Option<Direction> {
        let homing = self.homing.insert(homing);
        let is_home = homing.is_home(view, || self.lanes.comb(self.board));
        debug_assert!(!is_home, "the comb is a cycle along the lanes");
        let direction = homing.next_move(view)?;
        self.expected = Some((view.tick() + 1, view.head().step(direction)));
        Some(direction)
    }

    /// The first tile of a new safe route, or else a single safe move.
    fn choose(&mut self, view: &View) -> Option<Id> {
        let Self { board, lanes, trail, planner, route, fed, .. } = self;
        let length = view.body().len() as u32;
        // Counting the tail as still where it was at the last meal means that no tile comes twice before the next.
        let since = *fed + 1 - length;
        let safe = |exit| trail.allows(lanes, trail.head(), exit, since).then(|| lanes.next(trail.head(), exit));
        let [across, round] = Exit::BOTH.map(safe);

        // Where the move is forced, a search seldom finds what the last one did not.
        if *fed == trail.now() || across.and(round).is_some() {
            planner.search(lanes, trail, length, board.index(view.fruit()) as Id, route);
            if !route.is_empty() && planner.is_safe(lanes, trail, length, route) {
                return route.pop();
            }
        }
        let hint = route.last().copied();
        route.clear();
        if hint == across { across.or(round) } else { round.or(across) }
    }
}

//! The routes that a snake could take from one position, tried one after another.

use solver_api::{Board, Direction, Rng, Tile, View};

/// A legal route from the head that enters no tile twice. It knows of no fruit but the one on the board.
pub(super) struct Walk {
    board: Board,
    head: Tile,
    heading: Direction,
    fruit: Tile,
    length: usize,
    /// For each tile, the first move on which the body lets a snake that has not eaten enter it. That is its place in the
    /// body, counted from 1 at the tail, or 0 if it is open.
    free_at: Vec<usize>,
    /// For each tile, the move on which the route enters it, or 0.
    entered_on: Vec<usize>,
    tiles: Vec<Tile>,
}

impl Walk {
    /// The route of no moves.
    pub(super) fn new(view: &View) -> Self {
        let board = view.board();
        let mut free_at: Vec<_> = view.mask().iter().map(|&is_open| if is_open { 0 } else { usize::MAX }).collect();
        for (place, &tile) in (1..).zip(view.body().iter().rev()) {
            free_at[board.index(tile)] = place;
        }
        Self {
            board,
            head: view.head(),
            heading: view.heading(),
            fruit: view.fruit(),
            length: view.body().len(),
            free_at,
            entered_on: vec![0; board.mask_len()],
            tiles: Vec::new(),
        }
    }

    /// The tiles that the route enters.
    pub(super) fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The tile of the head at the end of the route.
    pub(super) fn end(&self) -> Tile {
        self.tiles.last().copied().unwrap_or(self.head)
    }

    /// The move on which the route eats.
    pub(super) fn eats_on(&self) -> Option<usize> {
        Some(self.entered_on[self.board.index(self.fruit)]).filter(|&moves| moves > 0)
    }

    /// The number of moves after which the tail has left the tile where the route ends, if the snake does not eat.
    pub(super) fn end_free_at(&self) -> usize {
        self.free_at[self.board.index(self.end())]
    }

    /// Whether the snake can take this route and then `onward`, which repeats no tile, and eat on neither.
    pub(super) fn goes_on_unfed(&self, onward: impl Iterator<Item = Tile>) -> bool {
        let mut onward = onward.peekable();
        let is_clear = |(moves, tile): (usize, Tile)| {
            let index = self.board.index(tile);
            let entered_on = self.entered_on[index];
            tile != self.fruit && moves >= if entered_on > 0 { entered_on + self.length } else { self.free_at[index] }
        };
        self.eats_on().is_none()
            && onward.peek() != Some(&self.behind())
            && (self.tiles.len() + 1..).zip(onward).all(is_clear)
    }

    /// Calls `visit` with routes of 1 to `longest` moves, depth first and in a random order.
    ///
    /// At most `per_tile` of them end on any one tile. That bounds the work, and yet a search of any depth gets to every
    /// tile that open tiles lead to.
    pub(super) fn explore(&mut self, longest: usize, per_tile: usize, rng: &mut Rng, mut visit: impl FnMut(&Self)) {
        let mut shuffled = || {
            let mut ways = Direction::ALL;
            rng.shuffle(&mut ways);
            ways.into_iter()
        };
        let mut visits = vec![0; self.board.mask_len()];
        let mut untried = vec![shuffled()];
        while let Some(ways) = untried.last_mut() {
            let Some(way) = ways.next().filter(|_| self.tiles.len() < longest) else {
                untried.pop();
                if let Some(tile) = self.tiles.pop() {
                    self.entered_on[self.board.index(tile)] = 0;
                }
                continue;
            };
            let tile = self.end().step(way);
            let index = self.board.index(tile);
            let cleared = self.tiles.len() + usize::from(self.eats_on().is_none());
            let is_legal = self.free_at[index] <= cleared && tile != self.behind();
            if is_legal && self.entered_on[index] == 0 && visits[index] < per_tile {
                visits[index] += 1;
                self.tiles.push(tile);
                self.entered_on[index] = self.tiles.len();
                visit(self);
                untried.push(shuffled());
            }
        }
    }

    /// The tile at the back of the head at the end of the route.
    fn behind(&self) -> Tile {
        match self.tiles[..] {
            [] => self.head.step(self.heading.opposite()),
            [_] => self.head,
            [.., neck, _] => neck,
        }
    }
}

/// Where each tile is in `tiles`, by mask index.
pub(super) fn places(board: Board, tiles: &[Tile]) -> Vec<Option<usize>> {
    let mut places = vec![None; board.mask_len()];
    for (place, &tile) in tiles.iter().enumerate() {
        places[board.index(tile)] = Some(place);
    }
    places
}

//! The one-way lanes of a board cut into 2×2 cells.

use solver_api::{Board, Direction, Tile};

/// The number of a tile (its mask index), of a cell or of a post. No two share one.
pub(super) type Id = u16;

/// Where an exit that does not exist leads.
pub(super) const NOWHERE: Id = 0;

/// The two ways to leave a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    /// Into the next cell, keeping to the same post. This joins the two cells.
    Across,
    /// On round the same cell, to the next post. This joins the two posts by a fence.
    Round,
}

impl Exit {
    /// Searches try them in this order, which saves 2% of the moves over the other.
    pub(super) const BOTH: [Self; 2] = [Self::Across, Self::Round];

    pub(super) fn other(self) -> Self {
        match self {
            Self::Across => Self::Round,
            Self::Round => Self::Across,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    pub tile: Tile,
    /// The tile that each [`Exit`] leads to.
    pub exits: [Id; 2],
    /// The tile's cell, then its post: the corner of the cell that it touches. All posts on the rim count as one.
    /// An [`Exit`] changes the flank with its own index.
    pub flanks: [Id; 2],
}

/// Every tile's [`Lane`], by [`Id`].
#[derive(Clone, Debug, Default)]
pub(super) struct Lanes(Vec<Lane>);

impl Lanes {
    /// The lanes, clockwise or anticlockwise in each cell, in which no exit of `head` goes against `heading`.
    pub(super) fn facing(board: Board, head: Tile, heading: Direction) -> Self {
        let clockwise = Layout { board, clockwise: true };
        let layout = Layout { board, clockwise: !clockwise.exits(head).contains(&Some(heading.opposite())) };
        let mut lanes = vec![Lane { tile: head, exits: [NOWHERE; 2], flanks: [NOWHERE; 2] }; board.mask_len()];
        for tile in board.tiles() {
            let exits = layout.exits(tile).map(|exit| exit.map_or(NOWHERE, |way| board.index(tile.step(way)) as Id));
            lanes[board.index(tile)] = Lane { tile, exits, flanks: layout.flanks(tile) };
        }
        Self(lanes)
    }

    /// One more than the highest [`Id`] on `board`.
    pub(super) fn ids(board: Board) -> usize {
        board.mask_len() + board.area() / 2
    }

    /// The cycle along the lanes that joins the cells of each row, and the rows at their left ends.
    pub(super) fn comb(&self, board: Board) -> Vec<Tile> {
        let onward = |&id: &Id| {
            let (tile, across) = (self.at(id).tile, self.next(id, Exit::Across));
            let crosses = across != NOWHERE && (tile.x < 2 || self.at(across).tile.y == tile.y);
            Some(if crosses { across } else { self.next(id, Exit::Round) })
        };
        let laps = std::iter::successors(Some(board.index(Tile::new(0, 0)) as Id), onward);
        laps.take(board.area()).map(|id| self.at(id).tile).collect()
    }

    #[inline]
    pub(super) fn at(&self, tile: Id) -> &Lane {
        &self.0[usize::from(tile)]
    }

    #[inline]
    pub(super) fn next(&self, tile: Id, exit: Exit) -> Id {
        self.at(tile).exits[exit as usize]
    }
}

/// Whole cells fill the board from the top left. An odd side leaves a margin, one tile wide, at the right or the bottom.
#[derive(Clone, Copy)]
struct Layout {
    board: Board,
    clockwise: bool,
}

impl Layout {
    /// The lane along the rim takes in the margin, by a detour of two tiles from each cell.
    fn exits(self, tile: Tile) -> [Option<Direction>; 2] {
        let inner = self.nearest_in_a_cell(tile);
        let [across, round] = self.streets(inner);
        let beyond = inner.step(across);
        if tile != inner {
            [None, if beyond == tile { Some(round) } else { tile.direction_to(inner) }]
        } else if !self.board.contains(beyond) {
            [None, Some(round)]
        } else if self.nearest_in_a_cell(beyond) == beyond {
            [Some(across), Some(round)]
        } else {
            [None, Some(across)]
        }
    }

    /// The directions of the two exits. Rows run left and right by turns, and columns up and down.
    fn streets(self, Tile { x, y }: Tile) -> [Direction; 2] {
        let row = if (y % 2 == 0) == self.clockwise { Direction::Right } else { Direction::Left };
        let column = if (x % 2 == 0) == self.clockwise { Direction::Up } else { Direction::Down };
        if (x % 2 == y % 2) == self.clockwise { [column, row] } else { [row, column] }
    }

    fn flanks(self, tile: Tile) -> [Id; 2] {
        let Tile { x, y } = self.nearest_in_a_cell(tile);
        let (columns, rows) = (self.board.width() / 2, self.board.height() / 2);
        let (post_x, post_y) = ((x + 1) / 2, (y + 1) / 2);
        let on_rim = post_x == 0 || post_y == 0 || post_x == columns || post_y == rows;
        let post = if on_rim { 0 } else { post_y * columns + post_x };
        let cell = y / 2 * columns + x / 2;
        [cell, rows * columns + post].map(|flank| (self.board.mask_len() + flank as usize) as Id)
    }

    fn nearest_in_a_cell(self, Tile { x, y }: Tile) -> Tile {
        Tile::new(x.min(self.board.width() / 2 * 2 - 1), y.min(self.board.height() / 2 * 2 - 1))
    }
}

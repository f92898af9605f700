use std::fmt;

use crate::abi::RawView;
use crate::{Board, Direction, Directions, Tile};

/// A position as a solver sees it, borrowed from the arena for one move. It prints as a diagram.
///
/// ```
/// # use solver_api::*;
/// let position: Position = "> R . \n . . *".parse()?;
/// assert_eq!(position.view().to_string(), "> R .\n. . *\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct View<'a>(pub(crate) RawView<'a>);

impl<'a> View<'a> {
    /// The board's size and the mask's layout.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert_eq!(position.view().board(), Board::new(3, 2)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn board(&self) -> Board {
        Board { width: self.0.width, height: self.0.height }
    }

    /// Which tiles are open (empty or fruit), by [`Board::index`]. The walls and the body, tail too, are not.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// let view = position.view();
    /// assert!(view.mask()[view.board().index(view.head()) + view.stride()]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn mask(&self) -> &'a [bool] {
        self.0.mask.into()
    }

    /// The [`mask`](Self::mask) as bits: entry `i` is bit `i % 64` of word `i / 64`, and spare bits are 0.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert_eq!(position.view().packed_mask(), [0b01110_01000_00000]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn packed_mask(&self) -> &'a [u64] {
        self.0.packed_mask.into()
    }

    /// The distance in the mask between a tile and the one below it.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert_eq!(position.view().stride(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn stride(&self) -> usize {
        self.board().stride()
    }

    /// The snake, from head to tail. The score is one less than its length.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert_eq!(position.view().body(), [Tile::new(1, 0), Tile::new(0, 0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn body(&self) -> &'a [Tile] {
        self.0.body.into()
    }

    /// The first tile of the body.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert_eq!(position.view().head(), Tile::new(1, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn head(&self) -> Tile {
        self.0.head
    }

    /// The last tile of the body. The head may step onto it, because the tail leaves on the same tick.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert_eq!(position.view().tail(), Tile::new(0, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn tail(&self) -> Tile {
        self.0.tail
    }

    /// The way the head faces. Under the classic rules the opposite move is fatal, even for a snake one tile long.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert_eq!(position.view().heading(), Direction::Right);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn heading(&self) -> Direction {
        Direction::from_turns(self.0.heading)
    }

    /// The fruit. In the arena there always is one; a [`Position`](crate::Position) without one gives the head.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert_eq!(position.view().fruit(), Tile::new(2, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn fruit(&self) -> Tile {
        self.0.fruit
    }

    /// The number of moves made so far.
    ///
    /// ```
    /// # use solver_api::*;
    /// let mut position: Position = "> R . \n . . *".parse()?;
    /// position.advance(Direction::Down)?;
    /// assert_eq!(position.view().tick(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn tick(&self) -> u64 {
        self.0.tick
    }

    /// Whether `tile` is on the board and not under the snake.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert!(position.view().is_open(Tile::new(2, 1)));
    /// assert!(!position.view().is_open(Tile::new(9, 9)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn is_open(&self, tile: Tile) -> bool {
        self.board().contains(tile) && self.mask()[self.board().index(tile)]
    }

    /// The moves that do not end the game at once, under any rules. A move against the heading is never among them.
    ///
    /// ```
    /// # use solver_api::*;
    /// let position: Position = "> R . \n . . *".parse()?;
    /// assert!(position.view().legal_moves().eq([Direction::Right, Direction::Down]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn legal_moves(&self) -> Directions {
        let (board, mask) = (self.board(), self.mask());
        let (head, tail) = (board.index(self.head()), board.index(self.tail()));
        Directions::matching(|direction| {
            let next = board.neighbour(head, direction);
            mask[next] | (next == tail)
        })
        .without(self.heading().opposite())
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}:\n{self}", self.tick())
    }
}

use std::fmt;
use std::str::FromStr;

use crate::{Direction, Rng, Tile};

/// The size of a board, and the layout of its mask: the rows one after another, with a one-tile wall all round.
///
/// ```
/// # use solver_api::*;
/// let board: Board = "12x8".parse()?;
/// assert_eq!((board.width(), board.height()), (12, 8));
/// assert_eq!("10".parse::<Board>()?, "10×10".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

/// A size that no board has.
///
/// ```
/// # use solver_api::*;
/// assert_eq!(Board::new(1, 5), Err(BoardError::OutOfRange));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is under 2 or over 128.
    OutOfRange,
    /// The text is not of the form `WxH` or `N`.
    Malformed,
}

impl Board {
    /// A board whose sides are each 2 to 128 tiles.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(2, 128)?.to_string(), "2x128");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn new(width: i32, height: i32) -> Result<Self, BoardError> {
        match (width, height) {
            (2..=128, 2..=128) => Ok(Self { width: width as u32, height: height as u32 }),
            _ => Err(BoardError::OutOfRange),
        }
    }

    /// The number of columns.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(4, 3)?.width(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn width(self) -> i32 {
        self.width as i32
    }

    /// The number of rows.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(4, 3)?.height(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn height(self) -> i32 {
        self.height as i32
    }

    /// The number of tiles, which is the length of a snake that has won.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(4, 3)?.area(), 12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn area(self) -> usize {
        (self.width * self.height) as usize
    }

    /// Whether `tile` is on the board.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert!(!Board::new(4, 3)?.contains(Tile::new(4, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn contains(self, tile: Tile) -> bool {
        (tile.x as u32) < self.width && (tile.y as u32) < self.height
    }

    /// Every tile, in reading order.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(4, 3)?.tiles().nth(5), Some(Tile::new(1, 1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tiles(self) -> impl Iterator<Item = Tile> + Clone {
        (0..self.height()).flat_map(move |y| (0..self.width()).map(move |x| Tile::new(x, y)))
    }

    /// Any tile, each as likely as the others, drawn as the rules draw a start or a fruit.
    ///
    /// ```
    /// # use solver_api::*;
    /// let board = Board::new(4, 3)?;
    /// assert!(board.contains(board.random_tile(&mut Rng::new(1))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn random_tile(self, rng: &mut Rng) -> Tile {
        let number = rng.below(self.area()) as u32;
        Tile::new((number % self.width) as i32, (number / self.width) as i32)
    }

    /// The length of a row of the mask: the width and two walls.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(4, 3)?.stride(), 6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn stride(self) -> usize {
        self.width as usize + 2
    }

    /// The length of the mask, and so of any table that [`index`](Self::index) addresses.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(4, 3)?.mask_len(), 30);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn mask_len(self) -> usize {
        self.stride() * (self.height as usize + 2)
    }

    /// Where the mask keeps `tile`, which must be on the board or in the wall round it.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(4, 3)?.index(Tile::new(0, 0)), 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn index(self, tile: Tile) -> usize {
        ((tile.y + 1) * (self.width() + 2) + tile.x + 1) as u32 as usize
    }

    /// The inverse of [`index`](Self::index).
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(4, 3)?.tile_at(7), Tile::new(0, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn tile_at(self, index: usize) -> Tile {
        let (index, stride) = (index as u32, self.width + 2);
        Tile::new((index % stride) as i32 - 1, (index / stride) as i32 - 1)
    }

    /// The index one step from `index`, which must be that of a tile on the board.
    ///
    /// ```
    /// # use solver_api::*;
    /// assert_eq!(Board::new(4, 3)?.neighbour(7, Direction::Down), 13);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn neighbour(self, index: usize, direction: Direction) -> usize {
        let Tile { x, y } = Tile::new(0, 0).step(direction);
        index.wrapping_add_signed(y as isize * self.stride() as isize + x as isize)
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let side = |text: &str| match text.trim() {
            "" => Err(BoardError::Malformed),
            digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                digits.parse().map_err(|_| BoardError::OutOfRange)
            }
            _ => Err(BoardError::Malformed),
        };
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Self::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfRange => "each side of a board must be from 2 to 128",
            Self::Malformed => "a size is written WIDTHxHEIGHT, like 12x8, or as one number for a square",
        })
    }
}

impl std::error::Error for BoardError {}

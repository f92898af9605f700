//! The shapes on one board. They follow `html/scripts/board.js`.

use std::collections::BTreeSet;

use solver_api::{Board, Direction, Mark, Tile};

use super::colours::{Colour, INK, RULE, WELL};
use super::shapes::{Anchor, CHARACTER_WIDTH, LINE_HEIGHT, Point, Rectangle, Shape, Text};

const LONGEST_SIDE: f32 = 960.0;
/// This is half as many as a page has. Each border between shades moves in every frame, and makes a GIF larger.
const BODY_SHADES: usize = 12;
const RING_SHADES: u64 = 4;

/// Where a board's tiles lie. A tile is an even number of pixels wide, so that straight edges can be sharp.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub board: Board,
    pub centre: Point,
    pub tile: f32,
}

impl Grid {
    /// A square board is about `side` pixels wide, and another has as large an area, unless it is very long.
    pub fn new(board: Board, side: f32) -> Self {
        let longest = board.width().max(board.height()) as f32;
        let tile = (side / (board.area() as f32).sqrt()).min(LONGEST_SIDE / longest);
        Self { board, centre: [0.0; 2], tile: even(tile).clamp(4.0, 64.0) }
    }

    fn floor_size(self) -> Point {
        [self.board.width(), self.board.height()].map(|tiles| tiles as f32 * self.tile)
    }

    fn wall(self) -> f32 {
        (0.3 * self.tile).round().max(3.0)
    }

    pub fn outer_size(self) -> Point {
        self.floor_size().map(|side| side + 2.0 * self.wall())
    }

    /// The height of a line of text, counting from 0 next to the board.
    pub fn line_above(self, line: u8) -> f32 {
        self.centre[1] - self.outer_size()[1] / 2.0 - 4.0 - (f32::from(line) + 0.5) * LINE_HEIGHT
    }

    pub fn line_below(self, line: u8) -> f32 {
        2.0 * self.centre[1] - self.line_above(line)
    }

    /// The point that lies `offset` tiles from the centre of `tile`.
    fn point(self, tile: Tile, offset: Point) -> Point {
        let (place, floor) = ([tile.x, tile.y], self.floor_size());
        [0, 1].map(|axis| self.centre[axis] - floor[axis] / 2.0 + (place[axis] as f32 + 0.5 + offset[axis]) * self.tile)
    }

    pub fn empty_board(self) -> Vec<Shape> {
        let [x, y] = self.centre;
        let [width, height] = self.floor_size();
        let rectangle = |centre, size, radius, colour| Shape::Rectangle(Rectangle { centre, size, radius }, colour);
        let mut shapes = vec![
            rectangle([x, y], self.outer_size(), self.wall(), RULE),
            rectangle([x, y], [width, height], 0.1 * self.tile, WELL),
        ];
        // Lines between smaller tiles would hide the floor.
        if self.tile >= 10.0 {
            let corner = |n| self.point(Tile::new(n, n), [-0.5; 2]).map(|edge| edge + 0.5);
            shapes.extend((1..self.board.width()).map(|n| rectangle([corner(n)[0], y], [1.0, height], 0.0, RULE)));
            shapes.extend((1..self.board.height()).map(|n| rectangle([x, corner(n)[1]], [width, 1.0], 0.0, RULE)));
        }
        shapes
    }

    /// Strokes along each step between neighbouring `tiles`. `dashes` gives their ends, as shares of a step.
    pub fn path(self, tiles: &[Tile], dashes: &[[f32; 2]], width: f32, colour: Colour) -> Shape {
        let steps = tiles.windows(2).map(|step| (step[0], step[1]));
        let mut seen = BTreeSet::new();
        let steps = steps.filter(|&(from, to)| from.distance(to) == 1 && seen.insert((from, to)));
        let ends = steps.flat_map(|(from, to)| {
            let along = move |share| self.point(from, [to.x - from.x, to.y - from.y].map(|it| it as f32 * share));
            dashes.iter().map(move |dash| dash.map(along))
        });
        let width = width * self.tile;
        Shape::Strokes { ends: ends.collect(), width: if width < 2.0 { width.max(1.0) } else { even(width) }, colour }
    }

    /// Strokes about the centre of `tile`, given in tiles, and turned so that their top points to `facing`.
    pub fn figure(self, tile: Tile, facing: Direction, strokes: &[[Point; 2]], width: f32, colour: Colour) -> Shape {
        let turned = |point: Point| (0..facing as u8).fold(point, |[x, y], _| [-y, x]);
        let ends = strokes.iter().map(|ends| ends.map(|end| self.point(tile, turned(end))));
        Shape::Strokes { ends: ends.collect(), width: width * self.tile, colour }
    }

    /// The body deepens in colour from tail to head, so that it can be followed on a full board.
    pub fn snake(self, head_first: &[Tile], tint: Colour) -> impl Iterator<Item = Shape> {
        let stretch = head_first.len().div_ceil(BODY_SHADES);
        let count = (head_first.len() - 1).div_ceil(stretch);
        (0..count).rev().map(move |piece| {
            let tiles = &head_first[piece * stretch..head_first.len().min((piece + 1) * stretch + 1)];
            self.path(tiles, &[[0.0, 1.0]], 0.66, tint.towards(WELL, 0.58 * piece as f32 / count as f32))
        })
    }

    pub fn rings(self, marks: &[(Tile, Mark)], tint: Colour) -> impl Iterator<Item = Shape> {
        let rings = marks.iter().filter_map(|(tile, mark)| match mark {
            Mark::Ring(steps) => Some((*tile, u64::from(*steps))),
            _ => None,
        });
        let farthest = rings.clone().map(|(_, steps)| steps).max().unwrap_or(0);
        rings.map(move |(tile, steps)| {
            let fading = (steps * RING_SHADES / (farthest + 1)) as f32 / RING_SHADES as f32;
            let square = Rectangle { centre: self.point(tile, [0.0; 2]), size: [self.tile - 2.0; 2], radius: 0.0 };
            Shape::Rectangle(square, WELL.towards(tint, 0.24 * (1.0 - 0.8 * fading)))
        })
    }

    /// A number, or the flag of a note.
    pub fn caption(self, tile: Tile, mark: &Mark) -> Option<Shape> {
        match mark {
            Mark::Number(number) => {
                let text = number.to_string();
                let scale = self.tile * (0.6 / LINE_HEIGHT).min(0.9 / (text.len() as f32 * CHARACTER_WIDTH));
                let at = self.point(tile, [0.0; 2]);
                Some(Shape::Text(Text { text, at, anchor: Anchor::Middle, scale, is_bold: false, colour: INK }))
            }
            Mark::Note(_) => {
                let [left, corner, below] = [[0.28, -0.44], [0.44, -0.44], [0.44, -0.28]];
                Some(self.figure(tile, Direction::Up, &[[left, corner], [corner, below], [below, left]], 0.12, INK))
            }
            _ => None,
        }
    }
}

fn even(pixels: f32) -> f32 {
    2.0 * (pixels / 2.0).round()
}

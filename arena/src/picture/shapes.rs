//! What a picture is made of. Lengths are in pixels, and a later shape covers an earlier one.

use super::colours::Colour;

pub(super) type Point = [f32; 2];

/// The width of a character at the scale 1, in the GIF's font. The font of an SVG is sized to match.
pub(super) const CHARACTER_WIDTH: f32 = 9.0;
pub(super) const LINE_HEIGHT: f32 = 20.0;

pub(super) enum Shape {
    Rectangle(Rectangle, Colour),
    /// Straight strokes with round ends. One of no length is a dot.
    Strokes {
        ends: Vec<[Point; 2]>,
        width: f32,
        colour: Colour,
    },
    Text(Text),
}

#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    pub centre: Point,
    pub size: Point,
    /// The radius of its corners.
    pub radius: f32,
}

/// One line of printable text.
pub(super) struct Text {
    pub text: String,
    /// Halfway up the line.
    pub at: Point,
    pub anchor: Anchor,
    pub scale: f32,
    pub is_bold: bool,
    pub colour: Colour,
}

/// The part of a text that lies at its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

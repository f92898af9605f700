//! What a picture is made of: shapes, in the colours of the pages' light theme.
//!
//! Lengths are in pixels, and a later shape covers an earlier one.

use std::fmt;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Colour(pub [u8; 3]);

pub(super) const CARD: Colour = Colour::hex(0xffffff);
pub(super) const WELL: Colour = Colour::hex(0xf1f2f0);
pub(super) const RULE: Colour = Colour::hex(0xdfe1e0);
pub(super) const FAINT: Colour = Colour::hex(0x5a646d);
pub(super) const INK: Colour = Colour::hex(0x1b2228);
pub(super) const ALARM: Colour = Colour::hex(0xb3261e);
pub(super) const FRUIT: Colour = Colour::hex(0xd8262f);
pub(super) const LEAF: Colour = Colour::of_solver(2);

/// Each of the first solvers has a colour of its own, in a picture or on a page.
const SERIES: [u32; 12] = [
    0x0072b2, 0xc98600, 0x00906a, 0xbd5f97, 0xc94f00, 0x3a9fd8, 0x43309c, 0x7d9414, 0x8c1d40, 0x7a5230, 0xa347e0,
    0x4d5d6b,
];

impl Colour {
    const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    pub const fn of_solver(place: usize) -> Self {
        Self::hex(SERIES[place % SERIES.len()])
    }

    /// The colour that lies a `share` of the way from this one to `other`.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let mix = |from: u8, to: u8| (f32::from(from) * (1.0 - share) + f32::from(to) * share).round() as u8;
        Self([0, 1, 2].map(|channel| mix(self.0[channel], other.0[channel])))
    }

    /// The squared distance, which serves to find the nearest.
    pub fn distance(self, other: Self) -> u32 {
        self.0.iter().zip(other.0).map(|(&ours, theirs)| u32::from(ours.abs_diff(theirs)).pow(2)).sum()
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// At most 255 colours for a picture of so many solvers: those above, and the steps between them that shading, soft edges
/// and text need.
pub(super) fn palette(solvers: usize) -> Vec<Colour> {
    let ramp =
        |from: Colour, to, steps: usize| (1..=steps).map(move |step| from.towards(to, step as f32 / steps as f32));
    let mut palette = vec![CARD, WELL, RULE, FAINT];
    palette.extend(ramp(CARD, INK, 12));
    palette.extend([ALARM, FRUIT, LEAF].into_iter().flat_map(|colour| ramp(WELL, colour, 4)));
    let tints = solvers.min(SERIES.len());
    let steps = ((255 - palette.len()) / tints).min(48);
    palette.extend((0..tints).flat_map(|place| ramp(WELL, Colour::of_solver(place), steps)));
    palette
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_colours_are_those_of_the_pages() {
        let styles = include_str!("../html/styles/page.css");
        let series = (0..SERIES.len()).map(|place| (format!("series-{place}"), Colour::of_solver(place)));
        let others = [("card", CARD), ("well", WELL), ("rule", RULE), ("faint", FAINT), ("ink", INK), ("alarm", ALARM)];
        for (name, colour) in series.chain(others.map(|(name, colour)| (name.into(), colour))) {
            assert!(styles.contains(&format!("--{name}: light-dark({colour},")), "{name}");
        }
    }
}

//! Painting shapes in the colours of a palette, with soft edges.

use std::collections::HashMap;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, RasterizedChar, get_raster};

use super::colours::Colour;
use super::shapes::{Anchor, CHARACTER_WIDTH, LINE_HEIGHT, Point, Rectangle, Shape, Text};

/// How much of a pixel a shape covers is rounded to this many parts. More would make a GIF larger and hardly better.
const PARTS: usize = 4;

pub(super) struct Canvas {
    /// Row by row, the place of each pixel's colour in the palette.
    pub pixels: Vec<u8>,
    width: usize,
    palette: Vec<Colour>,
    brushes: HashMap<Colour, Brush>,
}

/// What one colour makes of a pixel, by the colour that is there and the parts that it covers. It is filled in as needed.
type Brush = Vec<[Option<u8>; PARTS + 1]>;

/// A canvas that is being painted in one colour.
struct Painter<'a> {
    pixels: &'a mut [u8],
    width: usize,
    palette: &'a [Colour],
    brush: &'a mut Brush,
    colour: Colour,
}

impl Canvas {
    pub fn new([width, height]: Point, palette: Vec<Colour>) -> Self {
        Self {
            pixels: vec![0; width as usize * height as usize],
            width: width as usize,
            palette,
            brushes: HashMap::new(),
        }
    }

    pub fn paint(&mut self, shapes: &[Shape]) {
        for shape in shapes {
            let (Shape::Rectangle(_, colour) | Shape::Strokes { colour, .. } | Shape::Text(Text { colour, .. })) =
                *shape;
            let brush = self.brushes.entry(colour).or_insert_with(|| vec![[None; PARTS + 1]; self.palette.len()]);
            let Self { ref mut pixels, width, ref palette, .. } = *self;
            let mut painter = Painter { pixels, width, palette, brush, colour };
            match shape {
                Shape::Rectangle(rectangle, _) => painter.rectangle(*rectangle),
                Shape::Strokes { ends, width, .. } => ends.iter().for_each(|&ends| painter.stroke(ends, *width)),
                Shape::Text(text) => painter.text(text),
            }
        }
    }
}

impl Painter<'_> {
    fn blend(&mut self, under: u8, parts: usize) -> u8 {
        *self.brush[usize::from(under)][parts].get_or_insert_with(|| {
            let wanted = self.palette[usize::from(under)].towards(self.colour, parts as f32 / PARTS as f32);
            (0..).zip(self.palette).min_by_key(|(_, colour)| colour.distance(wanted)).map_or(0, |(place, _)| place)
        })
    }

    /// Paints over a `share` of one pixel.
    fn cover(&mut self, x: usize, y: usize, share: f32) {
        let parts = (share * PARTS as f32 + 0.5) as usize;
        if parts > 0 {
            let pixel = y * self.width + x;
            self.pixels[pixel] = self.blend(self.pixels[pixel], parts.min(PARTS));
        }
    }

    /// The columns and the rows of the canvas that a box touches.
    fn touched(&self, centre: Point, size: Point) -> [std::ops::Range<usize>; 2] {
        let limits = [self.width, self.pixels.len() / self.width];
        [0, 1].map(|axis| {
            let reach = size[axis] / 2.0;
            (centre[axis] - reach) as usize..((centre[axis] + reach).ceil() as usize).min(limits[axis])
        })
    }

    fn rectangle(&mut self, Rectangle { centre, size, radius }: Rectangle) {
        // A pixel's share follows from its distance to the box whose corners are the centres of the round ones.
        let radius = radius.max(0.5);
        let beyond =
            |axis: usize, at: usize| ((at as f32 + 0.5 - centre[axis]).abs() + radius - size[axis] / 2.0).max(0.0);
        let solid = self.blend(0, PARTS);
        let [columns, rows] = self.touched(centre, size);
        for y in rows {
            let down = beyond(1, y);
            let share = |x| radius + 0.5 - (beyond(0, x).powi(2) + down * down).sqrt();
            let mut rest = columns.clone();
            while !rest.is_empty() && share(rest.start) < 1.0 {
                self.cover(rest.start, y, share(rest.start));
                rest.start += 1;
            }
            while !rest.is_empty() && share(rest.end - 1) < 1.0 {
                rest.end -= 1;
                self.cover(rest.end, y, share(rest.end));
            }
            self.pixels[y * self.width..][rest].fill(solid);
        }
    }

    /// An upright or level stroke is one rounded rectangle, and any other a row of dots.
    fn stroke(&mut self, [from, to]: [Point; 2], width: f32) {
        let [across, down] = [to[0] - from[0], to[1] - from[1]];
        let pieces = if across == 0.0 || down == 0.0 { 1.0 } else { across.hypot(down).ceil() };
        for piece in 0..pieces as usize {
            let along = (piece as f32 + 0.5) / pieces;
            self.rectangle(Rectangle {
                centre: [from[0] + along * across, from[1] + along * down],
                size: [across, down].map(|length| length.abs() / pieces + width),
                radius: width / 2.0,
            });
        }
    }

    fn text(&mut self, &Text { ref text, at, anchor, scale, is_bold, .. }: &Text) {
        let size = [CHARACTER_WIDTH * scale, LINE_HEIGHT * scale];
        let length = text.chars().count() as f32 * size[0];
        let left = match anchor {
            Anchor::Start => at[0],
            Anchor::Middle => at[0] - length / 2.0,
            Anchor::End => at[0] - length,
        };
        for (place, symbol) in text.chars().enumerate() {
            let Some(glyph) = glyph(symbol, is_bold) else { continue };
            let corner = [left + place as f32 * size[0], at[1] - size[1] / 2.0];
            let [columns, rows] = self.touched([0, 1].map(|axis| corner[axis] + size[axis] / 2.0), size);
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let sample = |[across, down]: Point| {
                    let [x, y] = [x as f32 + across - corner[0], y as f32 + down - corner[1]].map(|at| at / scale);
                    f32::from(glyph.pixel(x as usize, y as usize).unwrap_or(0)) / 255.0
                };
                let samples = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]].map(sample);
                self.cover(x, y, samples.iter().sum::<f32>() / 4.0);
            }
        }
    }
}

fn glyph(symbol: char, is_bold: bool) -> Option<RasterizedChar> {
    get_raster(symbol, if is_bold { FontWeight::Bold } else { FontWeight::Regular }, RasterHeight::Size20)
}

/// `text` in the Latin letters that the font has.
pub(super) fn paintable(text: &str) -> String {
    let spell = |symbol: char| match glyph(symbol, false) {
        Some(_) => symbol.to_string(),
        None => deunicode::deunicode_char(symbol).unwrap_or("?").into(),
    };
    text.chars().map(spell).collect()
}

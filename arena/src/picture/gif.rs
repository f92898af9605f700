//! A game as an animated GIF. A [`Canvas`] paints the shapes of each frame.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::{Result, ensure};
use arena_analysis::Trace;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, RasterizedChar, get_raster};

use super::scene::Scene;
use super::shapes::{Anchor, CHARACTER_WIDTH, Colour, LINE_HEIGHT, Point, Rectangle, Shape, Text, palette};
use crate::report::numbers::{grouped, moves};

/// In moves a second, for a game that then ends within [`PLAYING_SECONDS`].
const USUAL_SPEED: u64 = 15;
const PLAYING_SECONDS: u64 = 25;
/// How long the last position stays, in hundredths of a second.
const LAST_DELAY: u16 = 300;
/// Browsers slow down a frame whose delay, in hundredths of a second, is less than this.
const LEAST_DELAY: u16 = 2;
const MOST_FRAMES_A_SECOND: u64 = 20;
const MOST_FRAMES: u64 = 5000;
const MOST_BYTES: usize = 5_000_000;
/// The size of an animation is estimated from one frame in this many.
const SAMPLE_SPACING: usize = 50;

/// Which moves an animation shows, and how quickly.
#[derive(Clone, Copy)]
pub(crate) struct Clip {
    pub from: u64,
    /// It may lie past the end of the game.
    pub to: u64,
    /// In moves a second. Without one, the animation keeps to the limits above on its time and size.
    pub speed: Option<u64>,
}

pub(crate) fn gif(traces: &[Trace], clip: Clip) -> Result<Vec<u8>> {
    thinned(traces, clip, if clip.speed.is_some() { usize::MAX } else { MOST_BYTES })
}

fn thinned(traces: &[Trace], Clip { from, to, speed }: Clip, most_bytes: usize) -> Result<Vec<u8>> {
    let scene = Scene::new(traces, paintable)?;
    let to = to.min(scene.length());
    ensure!(from <= to, "--from {from} is past the end of the game, which has {}", moves(scene.length()));
    let speed = speed.unwrap_or((to - from).div_ceil(PLAYING_SECONDS).max(USUAL_SPEED));
    let mut stride = speed.div_ceil(MOST_FRAMES_A_SECOND);
    ensure!(
        (to - from).div_ceil(stride) < MOST_FRAMES,
        "{} moves at --speed {speed} would take more than {} frames; give a higher speed, or --from and --to",
        grouped(to - from),
        grouped(MOST_FRAMES)
    );
    let encode = |shown: &[u64]| encode(&scene, traces.len(), shown, speed);
    loop {
        let shown: Vec<_> = (from..to).step_by(stride as usize).chain([to]).collect();
        let fits = |size: usize| size < most_bytes || shown.len() <= 2;
        let mut size = estimated_size(&shown, &encode)?;
        if fits(size) {
            let bytes = encode(&shown)?;
            size = bytes.len();
            if fits(size) {
                return Ok(bytes);
            }
        }
        // Frames that lie further apart differ more, so this aims well below the limit.
        stride = (1.25 * stride as f64 * size as f64 / most_bytes as f64).ceil() as u64;
    }
}

/// Measures what a few frames add when each follows its neighbour, so that a large animation is seldom encoded twice.
fn estimated_size(shown: &[u64], encode: &dyn Fn(&[u64]) -> Result<Vec<u8>>) -> Result<usize> {
    let size = |run: usize| {
        let middles = shown.chunks(SAMPLE_SPACING).flat_map(|chunk| chunk[(chunk.len() - 1) / 2..].iter().take(run));
        encode(&middles.copied().collect::<Vec<_>>()).map(|bytes| bytes.len())
    };
    Ok(size(2)?.saturating_sub(size(1)?) * shown.len() / shown.len().div_ceil(SAMPLE_SPACING))
}

/// Makes a frame of the position after each of the `shown` numbers of moves. A frame holds only the pixels that change.
fn encode(scene: &Scene, solvers: usize, shown: &[u64], speed: u64) -> Result<Vec<u8>> {
    let [width, height] = scene.size.map(|side| side as u16);
    let palette = palette(solvers);
    let unchanged = palette.len() as u8;
    let channels: Vec<_> = palette.iter().flat_map(|colour| colour.0).chain([0; 3]).collect();
    let mut encoder = Encoder::new(Vec::new(), width, height, &channels)?;
    encoder.set_repeat(Repeat::Infinite)?;

    let mut canvas = Canvas::new(scene.size, palette);
    canvas.paint(&scene.backdrop());
    let backdrop = canvas.pixels.clone();
    let mut before = vec![unchanged; backdrop.len()];
    let hundredths = |made: u64| (made - shown[0]) * 100 / speed;
    for (place, &made) in shown.iter().enumerate() {
        let next = shown.get(place + 1);
        canvas.paint(&scene.position(made, next.is_none()));
        replace_by_changes(&mut before, &canvas.pixels, unchanged);
        encoder.write_frame(&Frame {
            width,
            height,
            delay: next.map_or(LAST_DELAY, |&next| ((hundredths(next) - hundredths(made)) as u16).max(LEAST_DELAY)),
            dispose: DisposalMethod::Keep,
            transparent: Some(unchanged).filter(|_| place > 0),
            buffer: Cow::Borrowed(&before),
            ..Frame::default()
        })?;
        std::mem::swap(&mut before, &mut canvas.pixels);
        canvas.pixels.copy_from_slice(&backdrop);
    }
    Ok(encoder.into_inner()?)
}

/// This crate is optimised for size, where an iterator would cost three calls for each pixel.
fn replace_by_changes(old: &mut [u8], new: &[u8], unchanged: u8) {
    let mut pixel = 0;
    while pixel < new.len() {
        old[pixel] = if old[pixel] == new[pixel] { unchanged } else { new[pixel] };
        pixel += 1;
    }
}

/// How much of a pixel a shape covers is rounded to this many parts. More would make a GIF larger and hardly better.
const PARTS: usize = 4;

/// Paints shapes in the colours of a palette, with soft edges.
struct Canvas {
    /// Row by row, the place of each pixel's colour in the palette.
    pixels: Vec<u8>,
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
    fn new([width, height]: Point, palette: Vec<Colour>) -> Self {
        Self {
            pixels: vec![0; width as usize * height as usize],
            width: width as usize,
            palette,
            brushes: HashMap::new(),
        }
    }

    fn paint(&mut self, shapes: &[Shape]) {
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
fn paintable(text: &str) -> String {
    let spell = |symbol: char| match glyph(symbol, false) {
        Some(_) => symbol.to_string(),
        None => deunicode::deunicode_char(symbol).unwrap_or("?").into(),
    };
    text.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use arena_analysis::samples;

    use super::*;

    #[test]
    fn frames_are_skipped_until_the_file_is_small_enough() {
        let traces = [samples::trace("4x4", 0, samples::round_the_board)];
        let size = |most_bytes| thinned(&traces, Clip { from: 0, to: 20, speed: None }, most_bytes).unwrap().len();
        let whole = size(usize::MAX);
        assert!((whole / 5..whole / 2).contains(&size(whole / 2)));
        assert!(size(1) < whole / 3);
    }

    #[test]
    fn the_estimate_is_near_the_size() {
        let traces = [samples::trace("6x6", 0, samples::round_the_board)];
        let scene = Scene::new(&traces, paintable).unwrap();
        let encode = |shown: &[u64]| encode(&scene, 1, shown, USUAL_SPEED);
        let shown: Vec<_> = (0..150).collect();
        let (estimate, size) = (estimated_size(&shown, &encode).unwrap(), encode(&shown).unwrap().len());
        assert!((size * 2 / 3..size * 3 / 2).contains(&estimate), "{estimate} for {size}");
    }
}

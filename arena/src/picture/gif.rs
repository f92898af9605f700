//! A game as an animated GIF.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use arena_analysis::Trace;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::canvas::{Canvas, paintable};
use super::colours::palette;
use super::scene::Scene;
use crate::replay;
use crate::report::numbers::grouped;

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
    ensure!(from <= to, "--from {from} is past the end of the game, which has {}", replay::moves(scene.length()));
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

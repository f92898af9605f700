//! Pictures of a game: an animated GIF, and an SVG of one position.
//!
//! `scene` turns a position into a list of shapes. `svg` writes that list out, and `gif` paints it.

mod gif;
mod scene;
mod shapes;
mod svg;

pub(crate) use self::gif::{Clip, gif};
pub(crate) use self::svg::svg;

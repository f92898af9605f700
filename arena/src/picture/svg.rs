//! One position as an SVG, whose labels are text.

use std::fmt::Write;

use anyhow::{Result, ensure};
use arena_analysis::Trace;
use minijinja::HtmlEscape;

use super::scene::Scene;
use super::shapes::{Anchor, Rectangle, Shape, Text};
use crate::report::numbers::moves;

/// Most monospaced fonts are 0.6 of their size wide, which gives the width that the scene allows for.
const FONT_SIZE: f32 = 15.0;

/// The games after `at` moves, or at their ends.
pub(crate) fn svg(traces: &[Trace], at: Option<u64>) -> Result<String> {
    // XML has no way to write the last two code points of the basic plane.
    let scene = Scene::new(traces, |text| text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))?;
    let at = at.unwrap_or(scene.length());
    ensure!(at <= scene.length(), "--at {at} is past the end of the game, which has {}", moves(scene.length()));
    let [width, height] = scene.size;
    let mut svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#);
    writeln!(svg, r#"viewBox="0 0 {width} {height}" stroke-linecap="round" font-family="monospace">"#)?;
    for shape in scene.backdrop().iter().chain(&scene.position(at, true)) {
        write_shape(shape, &mut svg)?;
    }
    Ok(svg + "</svg>\n")
}

fn write_shape(shape: &Shape, svg: &mut String) -> std::fmt::Result {
    match shape {
        Shape::Rectangle(Rectangle { centre: [x, y], size: [width, height], radius }, colour) => {
            let (x, y) = (x - width / 2.0, y - height / 2.0);
            writeln!(
                svg,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius:.1}" fill="{colour}"/>"#
            )
        }
        Shape::Strokes { ends, .. } if ends.is_empty() => Ok(()),
        Shape::Strokes { ends, width, colour } => {
            svg.push_str(r#"<path d=""#);
            for [[x, y], [to_x, to_y]] in ends {
                write!(svg, "M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}")?;
            }
            writeln!(svg, r#"" stroke="{colour}" stroke-width="{width:.1}" fill="none"/>"#)
        }
        Shape::Text(Text { text, at: [x, y], anchor, scale, is_bold, colour }) => {
            let size = FONT_SIZE * scale;
            let baseline = y + size / 3.0;
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            let weight = if *is_bold { "bold" } else { "normal" };
            write!(svg, r#"<text x="{x}" y="{baseline:.1}" font-size="{size:.1}" font-weight="{weight}" "#)?;
            writeln!(svg, r#"text-anchor="{anchor}" fill="{colour}">{}</text>"#, HtmlEscape(text))
        }
    }
}

//! Cuts a file into headers and games, however it was saved or joined.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::bounds::{self, CLASSIC_VERSION, VERSION};
use crate::error::{FileError, JsonError, LineError, Warning};
use crate::game_line::GameLine;
use crate::header::{Header, OPENING};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) enum Line<'a> {
    /// A header, with the `id` that it gives each solver.
    Header(Header, Vec<String>),
    Game(GameLine<'a>),
}

/// What is known of a file once all its lines are read.
#[derive(Debug, Default)]
pub(crate) struct Extent {
    pub bytes: u64,
    /// Where the last whole header or game ends, before its line break.
    pub intact: u64,
    /// The numbers of the lines that a killed run left unfinished.
    pub torn: Vec<u64>,
}

impl Extent {
    pub fn warnings(&self, path: &Path) -> impl Iterator<Item = Warning> {
        self.torn.iter().map(|&line| Warning::UnfinishedLine { path: path.into(), line })
    }
}

/// Calls `visit` with each header and game, and the offset at which it starts.
///
/// A line may break off only where a run could have ended: at the end of the file, or before a header.
pub(crate) fn read(
    mut file: impl BufRead,
    mut visit: impl FnMut(Line, u64) -> Result<(), LineError>,
) -> Result<Extent, FileError> {
    let mut extent = Extent::default();
    let mut text = Vec::new();
    let mut unfinished = None;
    for number in 1.. {
        let on_this_line = |source| FileError::Line { number, source };
        read_line(&mut file, &mut text).map_err(on_this_line)?;
        if text.is_empty() {
            break;
        }
        if let Some(earlier) = unfinished.filter(|_| text.trim_ascii_start().starts_with(b"\"")) {
            return Err(FileError::Line { number: earlier, source: LineError::Indented });
        }
        for piece in parse_line(&text) {
            let (span, line) = piece.map_err(on_this_line)?;
            if let Some(earlier) = unfinished.take() {
                let starts_a_run = matches!(line, Some(Line::Header(..))) || is_header_start(&text[span.clone()]);
                if !starts_a_run {
                    return Err(FileError::Line { number: earlier, source: LineError::BreaksOff });
                }
                extent.torn.push(earlier);
            }
            match line {
                Some(line) => {
                    visit(line, extent.bytes + span.start as u64).map_err(on_this_line)?;
                    extent.intact = extent.bytes + span.end as u64;
                }
                None if extent.intact > 0 || is_header_start(&text[span]) => unfinished = Some(number),
                None => return Err(on_this_line(LineError::FirstBreaksOff)),
            }
        }
        extent.bytes += text.len() as u64;
    }
    extent.torn.extend(unfinished);
    Ok(extent)
}

/// Replaces `text` with the next line and its line break, and gives up early on one that cannot be ours.
fn read_line(file: &mut impl BufRead, text: &mut Vec<u8>) -> Result<(), LineError> {
    const STEP: usize = 1 << 20;
    text.clear();
    while file.take(STEP as u64).read_until(b'\n', text)? == STEP && !text.ends_with(b"\n") {
        expect_object(&text[trim(text, 0..text.len())])?;
        if text.len() >= bounds::LINE_BYTES {
            return Err(LineError::TooLong);
        }
    }
    Ok(())
}

/// A part of a line, and what it holds: `None` if it breaks off.
type Piece<'a> = (Range<usize>, Option<Line<'a>>);

/// A line is usually one piece. It has more where `cat` has joined a file that lacks its last line break to another.
fn parse_line(text: &[u8]) -> impl Iterator<Item = Result<Piece<'_>, LineError>> {
    let mut rest = 0..text.len();
    std::iter::from_fn(move || {
        rest = trim(text, rest.clone());
        let Range { start, end } = rest;
        (start < end).then(|| {
            let (length, line) = parse_first(&text[start..end])?;
            rest.start += length;
            Ok((start..start + length, line))
        })
    })
}

/// The first piece of `text`, and its length.
fn parse_first(text: &[u8]) -> Result<(usize, Option<Line<'_>>), LineError> {
    expect_object(text)?;
    if let Some((length, Ok(game))) = first_value(text) {
        return Ok((length, Some(Line::Game(game))));
    }
    let next_header = text[1..].windows(OPENING.len()).position(|window| window == OPENING.as_bytes());
    let text = &text[trim(text, 0..next_header.map_or(text.len(), |position| position + 1))];
    match first_value::<IgnoredAny>(text) {
        Some((length, Ok(_))) => match parse_object(&text[..length]) {
            Ok(line) => Ok((length, Some(line))),
            Err(error) => Err(key_of_a_decimal(&text[..length]).map_or(error, |key| LineError::Decimal { key })),
        },
        Some((_, Err(error))) if !error.is_eof() => Err(JsonError::from(error).into()),
        _ => Ok((text.len(), None)),
    }
}

pub(crate) fn first_value<'a, T: Deserialize<'a>>(text: &'a [u8]) -> Option<(usize, serde_json::Result<T>)> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter();
    let value = values.next()?;
    Some((values.byte_offset(), value))
}

fn parse_object(text: &[u8]) -> Result<Line<'_>, LineError> {
    /// The keys that tell what a line is meant to be.
    #[derive(Deserialize)]
    struct Kind {
        solver: Option<IgnoredAny>,
        game: Option<IgnoredAny>,
        solvers: Option<IgnoredAny>,
        format: Option<IgnoredAny>,
        version: Option<IgnoredAny>,
    }
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }

    let kind: Kind = serde_json::from_slice(text).map_err(JsonError::from)?;
    if kind.solvers.is_none() && (kind.solver.is_some() || kind.game.is_some()) {
        return Ok(Line::Game(serde_json::from_slice(text).map_err(JsonError::from)?));
    }
    if kind.version.is_none() && kind.format.is_none() {
        return Err(LineError::UnknownObject);
    }
    match serde_json::from_slice(text).map_err(|error| LineError::UnreadableVersion(error.into()))? {
        Versioned { version } if version > VERSION => return Err(LineError::NewerVersion(version)),
        Versioned { version } if version < CLASSIC_VERSION => return Err(LineError::UnknownVersion(version)),
        _ if kind.format.is_none() => return Err(LineError::ForeignHeader),
        _ => {}
    }
    let (header, ids) = Header::parse(text)?;
    Ok(Line::Header(header, ids))
}

/// The first of a line's whole numbers that is written like `1.0` or `1e+18`.
fn key_of_a_decimal(text: &[u8]) -> Option<String> {
    const KEYS: [&str; 10] =
        ["version", "width", "height", "seed", "stall", "games", "game", "score", "moves", "time_ns"];
    let object: BTreeMap<String, Value> = serde_json::from_slice(text).ok()?;
    let is_ours = object.contains_key("packed") || object.contains_key("until_decided");
    let is_whole = |number: f64| number.fract() == 0.0 && (0.0..=u64::MAX as f64).contains(&number);
    let is_decimal = |value: &Value| value.is_f64() && value.as_f64().is_some_and(is_whole);
    KEYS.into_iter().find(|&key| is_ours && object.get(key).is_some_and(is_decimal)).map(String::from)
}

fn is_header_start(text: &[u8]) -> bool {
    text.starts_with(OPENING.as_bytes()) || OPENING.as_bytes().starts_with(text)
}

fn expect_object(text: &[u8]) -> Result<(), LineError> {
    Err(match text {
        [b'{', 0, ..] | [0, b'{', ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => LineError::Utf16,
        [b'{', ..] => return Ok(()),
        [b'[', ..] => LineError::Array,
        [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] | [0xfd, b'7', b'z', ..] | [b'P', b'K', 3, 4, ..] => {
            LineError::Compressed
        }
        _ => LineError::NotAnObject,
    })
}

/// `span` without blanks and byte order marks at either end, or the zeros with which a power cut can end a file.
fn trim(text: &[u8], span: Range<usize>) -> Range<usize> {
    let Range { mut start, mut end } = span;
    loop {
        match &text[start..end] {
            [.., b' ' | b'\t' | b'\r' | b'\n' | 0] => end -= 1,
            [b' ' | b'\t' | b'\r', ..] => start += 1,
            rest if rest.starts_with(BYTE_ORDER_MARK) => start += BYTE_ORDER_MARK.len(),
            rest if rest.ends_with(BYTE_ORDER_MARK) => end -= BYTE_ORDER_MARK.len(),
            _ => return start..end,
        }
    }
}

//! The arena's side of the ABI. Only a worker gets here.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::sync::OnceLock;

use abi_stable::library::{AbiHeader, AbiHeaderRef, LibHeader, LibraryError};
use abi_stable::std_types::RStr;
use serde::{Deserialize, Serialize};
use solver_api::abi::{self, Created, Instance, PanicListener, PluginRef, RawSetting, RawSetup, RawView};
use solver_api::{Board, Direction, View};

use super::info::{OptionInfo, PluginInfo, WireMark};
use super::{Location, stock};

/// The most that is kept of any one text from a plugin, in bytes.
const LONGEST_TEXT: usize = 1000;
/// The most marks that are kept of one move, for each tile of the board.
const MARKS_PER_TILE: usize = 8;

/// A way for a call to fail that leaves the worker able to tell of it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Breakage {
    Panic,
    Refused(String),
    BadMove(u32),
}

/// A loaded plugin. It is never unloaded: the worker exits instead.
pub(crate) struct Library(PluginRef);

impl Library {
    /// The error is a reason, in a line or two.
    pub fn load(location: &Location) -> Result<Self, String> {
        let header = match location {
            Location::Stock(name) => stock::header(name).ok_or("there is no such stock solver")?,
            Location::File { path, symbol } => open(path, symbol)?,
        };
        header.init_root_module().map(Self).map_err(mismatch)
    }

    pub fn info(&self) -> PluginInfo {
        let option = |raw: &abi::RawOption| OptionInfo {
            name: copy(raw.name),
            default: copy(raw.default),
            help: copy(raw.help),
        };
        PluginInfo {
            name: copy(self.0.name()),
            version: copy(self.0.version()),
            description: copy(self.0.description()),
            options: self.0.options().iter().map(option).collect(),
            debug_build: self.0.debug_build(),
        }
    }

    /// `listener` gets each panic's text, and says whether the plugin should print it too.
    pub fn listen_for_panics(&self, listener: impl Fn(String) -> bool + Send + Sync + 'static) {
        static LISTENER: OnceLock<Box<dyn Fn(String) -> bool + Send + Sync>> = OnceLock::new();

        extern "C" fn forward(text: RStr<'_>) -> bool {
            LISTENER.get().is_some_and(|listener| listener(copy(text)))
        }

        LISTENER.get_or_init(|| Box::new(listener));
        self.0.listen_for_panics()(PanicListener(forward));
    }

    pub fn create(&self, board: Board, seed: u64, options: &BTreeMap<String, String>) -> Result<Player, Breakage> {
        let settings: Vec<_> =
            options.iter().map(|(name, value)| RawSetting { name: name[..].into(), value: value[..].into() }).collect();
        let (width, height) = (board.width() as u32, board.height() as u32);
        match self.0.create()(&RawSetup { width, height, seed, settings: settings[..].into() }) {
            Created::Ready(instance) => Ok(Player { plugin: self.0, next_move: self.0.next_move(), instance }),
            Created::Refused(reason) => Err(Breakage::Refused(copy(reason.as_rstr()))),
            Created::Panicked => Err(Breakage::Panic),
        }
    }
}

/// One game's solver. Dropping it without [`destroy`](Self::destroy) leaks it, as the ABI requires after a panic.
pub(crate) struct Player {
    plugin: PluginRef,
    next_move: unsafe extern "C" fn(Instance, &RawView<'_>) -> u32,
    instance: Instance,
}

impl Player {
    #[inline]
    pub fn next_move(&mut self, view: &View) -> Result<Option<Direction>, Breakage> {
        // SAFETY: the instance came from this plugin's `create`, and only `destroy`, which consumes it, ends its life.
        match unsafe { (self.next_move)(self.instance, RawView::of(view)) } {
            code @ 0..4 => Ok(Some(Direction::from_turns(code))),
            abi::GAVE_UP => Ok(None),
            abi::PANICKED => Err(Breakage::Panic),
            code => Err(Breakage::BadMove(code)),
        }
    }

    /// The marks that are on the board.
    pub fn marks(&self, view: &View) -> Result<Vec<WireMark>, Breakage> {
        // SAFETY: as in `next_move`.
        let marks = unsafe { self.plugin.mark()(self.instance, RawView::of(view)) };
        let (marks, board) = (marks.into_option().ok_or(Breakage::Panic)?, view.board());
        let kept = marks.iter().filter(|mark| board.contains(mark.tile)).take(MARKS_PER_TILE * board.area());
        Ok(kept
            .map(|raw| WireMark {
                kind: raw.kind,
                tile: (raw.tile.x, raw.tile.y),
                number: raw.number,
                text: copy(raw.text.as_rstr()),
            })
            .collect())
    }

    pub fn destroy(self) -> Result<(), Breakage> {
        // SAFETY: as in `next_move`.
        if unsafe { self.plugin.destroy()(self.instance) } { Ok(()) } else { Err(Breakage::Panic) }
    }
}

fn open(path: &Path, symbol: &str) -> Result<&'static LibHeader, String> {
    let refused = |error: libloading::Error| {
        let reason = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        let reason = reason.replace(&format!("{}: ", path.display()), "").replace(&*path.to_string_lossy(), "it");
        format!("the system cannot load it, perhaps for a missing dependency: {reason}")
    };
    // SAFETY: loading runs the library's own code, which may do anything. That is what a worker is for.
    let library = Box::leak(Box::new(unsafe { libloading::Library::new(path) }.map_err(refused)?));
    // SAFETY: `AbiHeaderRef` is a pointer to an `AbiHeader`, the first field of every version of `LibHeader`, and
    // `upgrade` checks its magic string and version before it reads further. The library is never unloaded.
    let header: AbiHeaderRef = *unsafe { library.get(symbol) }.map_err(refused)?;
    header.upgrade().map_err(mismatch)
}

/// In place of the error's own text, which can run to many pages.
fn mismatch(error: LibraryError) -> String {
    let theirs = match error {
        LibraryError::IncompatibleVersionNumber { actual_version, .. } => format!("plugin ABI {actual_version}"),
        LibraryError::InvalidAbiHeader(header) if header.magic_string != AbiHeader::VALUE.magic_string => {
            return "its solver symbol is not one that `export_solver!` made, so its ABI is unknown".into();
        }
        _ => "a different plugin ABI".into(),
    };
    format!(
        "it was built for {theirs}, and this arena speaks ABI {}; rebuild it with this release's solver-api, or update \
         the arena",
        abi::VERSION
    )
}

fn copy(text: RStr<'_>) -> String {
    let bytes = text.as_rslice();
    let kept = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]);
    if bytes.len() > LONGEST_TEXT { format!("{}…", kept.trim_end_matches('\u{fffd}')) } else { kept.into() }
}

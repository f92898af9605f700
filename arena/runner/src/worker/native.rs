//! Native plugins: the arena's side of the ABI.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::sync::OnceLock;

use abi_stable::library::{AbiHeader, AbiHeaderRef, LibHeader, LibraryError};
use abi_stable::std_types::RStr;
use arena_game::{Outcome, Player};
use solver_api::abi::{self, Created, PanicListener, PluginRef, RawSetting, RawSetup, RawView};
use solver_api::{Board, Direction, View};

use super::seam::{LoadedSolver, MARKS_PER_TILE, SolverPlayer, shortened};
use crate::protocol::{CallError, WireMark};
use crate::solver::{Location, OptionInfo, SolverInfo, stock};

/// A loaded plugin. It is never unloaded: the worker exits instead.
pub(super) struct Library(PluginRef);

impl Library {
    /// The error is a reason, in a line or two.
    pub fn load(location: &Location) -> Result<Self, String> {
        let header = match location {
            Location::Stock(name) => stock::header(name).ok_or("there is no such stock solver")?,
            Location::Native { path, symbol } => open(path, symbol)?,
            Location::Portable(_) | Location::Program(_) => return Err("it is not a library".into()),
        };
        header.init_root_module().map(Self).map_err(mismatch)
    }

    pub fn info(&self) -> SolverInfo {
        let option = |raw: &abi::RawOption| OptionInfo {
            name: copy(raw.name),
            default: copy(raw.default),
            help: copy(raw.help),
        };
        SolverInfo {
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
}

impl LoadedSolver for Library {
    type Player = NativePlayer;

    fn create(&self, board: Board, seed: u64, options: &BTreeMap<String, String>) -> Result<NativePlayer, CallError> {
        let settings: Vec<_> =
            options.iter().map(|(name, value)| RawSetting { name: name[..].into(), value: value[..].into() }).collect();
        let (width, height) = (board.width() as u32, board.height() as u32);
        match self.0.create()(&RawSetup { width, height, seed, settings: settings[..].into() }) {
            Created::Ready(instance) => Ok(NativePlayer { plugin: self.0, next_move: self.0.next_move(), instance }),
            Created::Refused(reason) => Err(CallError::Refused(copy(reason.as_rstr()))),
            Created::Panicked => Err(CallError::NativePanic),
        }
    }
}

/// One game's solver. Dropping it without [`SolverPlayer::destroy`] leaks it, as the ABI requires after a panic.
pub(super) struct NativePlayer {
    plugin: PluginRef,
    next_move: unsafe extern "C" fn(abi::Instance, &RawView<'_>) -> u32,
    instance: abi::Instance,
}

impl Player for NativePlayer {
    type Error = CallError;

    #[inline]
    fn next_move(&mut self, view: &View) -> Result<Option<Direction>, CallError> {
        // SAFETY: the instance came from this plugin's `create`, and only `destroy`, which consumes it, ends its life.
        match unsafe { (self.next_move)(self.instance, RawView::of(view)) } {
            code @ 0..4 => Ok(Some(Direction::from_turns(code))),
            abi::GAVE_UP => Ok(None),
            abi::PANICKED => Err(CallError::NativePanic),
            code => Err(CallError::BadMove(code)),
        }
    }
}

impl SolverPlayer for NativePlayer {
    fn marks(&mut self, view: &View) -> Result<Vec<WireMark>, CallError> {
        // SAFETY: as in `next_move`.
        let marks = unsafe { self.plugin.mark()(self.instance, RawView::of(view)) };
        let marks = marks.into_option().ok_or(CallError::NativePanic)?;
        let board = view.board();
        let kept = marks.iter().filter(|mark| board.contains(mark.tile)).take(MARKS_PER_TILE * board.area());
        let mut copies = Vec::with_capacity(marks.len().min(MARKS_PER_TILE * board.area()));
        copies.extend(kept.map(|raw| WireMark {
            kind: raw.kind,
            tile: (raw.tile.x, raw.tile.y),
            number: raw.number,
            text: if raw.text.is_empty() { String::new() } else { copy(raw.text.as_rstr()) },
        }));
        Ok(copies)
    }

    fn destroy(self, _: Option<(Outcome, usize)>) -> Result<(), CallError> {
        // SAFETY: as in `next_move`.
        if unsafe { self.plugin.destroy()(self.instance) } { Ok(()) } else { Err(CallError::NativePanic) }
    }
}

fn open(path: &Path, symbol: &str) -> Result<&'static LibHeader, String> {
    let refused = |error: libloading::Error| {
        let reason = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        let reason = reason.replace(&format!("{}: ", path.display()), "").replace(&*path.to_string_lossy(), "it");
        explain_refusal(&reason)
    };
    // SAFETY: loading runs the library's own code, which may do anything. That is what a worker is for.
    let library = Box::leak(Box::new(unsafe { libloading::Library::new(path) }.map_err(refused)?));
    // SAFETY: `AbiHeaderRef` is a pointer to an `AbiHeader`, the first field of every version of `LibHeader`, and
    // `upgrade` checks its magic string and version before it reads further. The library is never unloaded.
    let header: AbiHeaderRef = *unsafe { library.get(symbol) }.map_err(refused)?;
    header.upgrade().map_err(mismatch)
}

/// The cause and the remedy for what the system's loader said.
fn explain_refusal(reason: &str) -> String {
    let glibc = reason.split_once("version `GLIBC_").and_then(|(_, rest)| rest.split_once("' not found"));
    if let Some((version, _)) = glibc {
        format!(
            "it needs a newer glibc than this system has (GLIBC_{version}); build it on this machine, or on one whose \
             `ldd --version` is no newer"
        )
    } else if reason.contains("static TLS block") {
        "its thread-local variables need more room; set GLIBC_TUNABLES=glibc.rtld.optional_static_tls=BYTES to more \
         than their size"
            .into()
    } else {
        format!("the system cannot load it, perhaps for a missing dependency: {reason}")
    }
}

/// A short reason to give in place of the error's own text, which can run to many pages.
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
    shortened(&text.as_rslice())
}

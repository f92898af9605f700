//! Plugin ABI 1: what the arena and a compiled solver agree on. Solver source never names these items.
//!
//! **Frozen.** `abi_stable` compares the names, order and types of everything reachable from [`Plugin`], and this
//! package's name and major version. Any change there, even a field added at the end, turns away the plugins that people
//! have already built. A new ability is a new [`Extension`].
//!
//! The arena calls every function from one thread, and never unloads a plugin. Memory is freed by the side that
//! allocated it, so the two may use different allocators. No panic crosses the boundary.
//!
//! # How it grows
//!
//! This package keeps its name and stays at 1.x, and `abi_stable` stays at 0.11. A new method of `View` or `Setup` is
//! computed from the fields that exist. A new kind of mark takes the next number, which an old arena ignores.
//!
//! A new call, or new data for the solver, is an extension: a table with a C layout that derives `StableAbi`, under a
//! new name such as `game-over/1`. The arena does without it if the plugin gives nothing. `Solver` gets a method with a
//! default, so that old source still compiles. Once released, the table is frozen too, and its next form is
//! `game-over/2`.
//!
//! # If `abi_stable` stops building
//!
//! That crate has had no release for years, but ABI 1 needs none: it is the C layouts of version 0.11. If a compiler
//! refuses the crate, or it needs a security fix, keep a mended copy of 0.11.3 in this repository, and have
//! `snake-arena new` put it in `sdk/`. The copy must keep the package's name and version, since the layout check
//! compares them. Do not move ABI 1 to another crate.

#![allow(unsafe_code)]

mod export;

use std::ffi::c_void;

use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::{ROption, RSlice, RStr, RString, RVec};
use abi_stable::type_layout::TypeLayout;
use abi_stable::{StableAbi, declare_root_module_statics};

pub use self::export::{LibHeader, RootModuleResult, header, root_module};
pub use crate::boundary::Crate;
use crate::{Tile, View, boundary};

/// The number that `snake-arena list` shows.
pub const VERSION: u32 = 1;

/// A plugin exports one [`LibHeader`], under this prefix and its crate's name.
pub const SYMBOL_PREFIX: &str = "snake_solver_";

/// From `next_move`: the solver gives up. 0 to 3 are up, right, down and left; anything unlisted is a fault.
pub const GAVE_UP: u32 = boundary::GAVE_UP;
/// From `next_move`: the solver panicked.
pub const PANICKED: u32 = 5;

/// The root module. After a panic the arena makes no further call with that instance, not even `destroy`.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = PluginRef)))]
pub struct Plugin {
    pub name: RStr<'static>,
    pub version: RStr<'static>,
    pub description: RStr<'static>,
    pub options: RSlice<'static, RawOption>,
    pub debug_build: bool,
    /// Called once, before `create`. The plugin passes each panic's text to the listener, before it unwinds or aborts.
    pub listen_for_panics: extern "C" fn(PanicListener),
    /// Makes the solver for one game. The setup is borrowed for the call.
    pub create: extern "C" fn(&RawSetup<'_>) -> Created,
    /// Takes a live instance and a view that is borrowed for the call.
    pub next_move: unsafe extern "C" fn(Instance, &RawView<'_>) -> u32,
    /// Optional, after `next_move` and with the same view. Gives nothing if the solver panicked.
    pub mark: unsafe extern "C" fn(Instance, &RawView<'_>) -> ROption<RVec<RawMark>>,
    /// Ends an instance's life. Returns false if the solver panicked.
    pub destroy: unsafe extern "C" fn(Instance) -> bool,
    /// Looks up an optional ability by name; a plugin built before it was invented gives nothing.
    #[sabi(last_prefix_field)]
    pub extension: extern "C" fn(RStr<'_>) -> ROption<Extension>,
}

impl RootModule for PluginRef {
    declare_root_module_statics! {PluginRef}
    const BASE_NAME: &'static str = "snake_solver";
    const NAME: &'static str = "snake_solver";
    const VERSION_STRINGS: VersionStrings = VersionStrings::new("1.0.0");
}

/// Hears a panic's message and place, on any thread, and says whether to print it on stderr as usual too.
#[repr(transparent)]
#[derive(Clone, Copy, StableAbi)]
pub struct PanicListener(pub extern "C" fn(RStr<'_>) -> bool);

/// A solver in the plugin's memory, opaque to the arena.
#[repr(transparent)]
#[derive(Clone, Copy, StableAbi)]
pub struct Instance(pub *mut c_void);

#[repr(u8)]
#[derive(StableAbi)]
pub enum Created {
    Ready(Instance),
    /// The solver cannot play this board or these options, for this reason.
    Refused(RString),
    Panicked,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct RawOption {
    pub name: RStr<'static>,
    pub default: RStr<'static>,
    pub help: RStr<'static>,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct RawSetting<'a> {
    pub name: RStr<'a>,
    pub value: RStr<'a>,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct RawSetup<'a> {
    pub width: u32,
    pub height: u32,
    /// Seeds the solver's own random numbers.
    pub seed: u64,
    /// The options that the user gave; the plugin knows its defaults.
    pub settings: RSlice<'a, RawSetting<'a>>,
}

/// The fields mean what [`View`]'s methods of the same names say.
#[repr(C)]
#[derive(Clone, Copy, StableAbi)]
pub struct RawView<'a> {
    pub mask: RSlice<'a, bool>,
    pub packed_mask: RSlice<'a, u64>,
    pub body: RSlice<'a, Tile>,
    pub tick: u64,
    pub head: Tile,
    pub tail: Tile,
    pub fruit: Tile,
    pub width: u32,
    pub height: u32,
    pub heading: u32,
}

impl<'a> RawView<'a> {
    /// What the arena passes for `view`.
    #[inline]
    pub fn of<'v>(view: &'v View<'a>) -> &'v Self {
        &view.0
    }
}

/// The arena ignores a kind that it does not know, so more may be added.
#[repr(C)]
#[derive(StableAbi)]
pub struct RawMark {
    pub kind: u32,
    pub tile: Tile,
    pub number: i64,
    pub text: RString,
}

impl RawMark {
    pub const ROUTE: u32 = boundary::ROUTE;
    pub const CYCLE: u32 = boundary::CYCLE;
    pub const RING: u32 = boundary::RING;
    pub const NUMBER: u32 = boundary::NUMBER;
    pub const NOTE: u32 = boundary::NOTE;
}

/// A table of further functions, which lives for ever. The arena checks `layout` before it reads `table`.
#[repr(C)]
#[derive(StableAbi)]
pub struct Extension {
    pub layout: &'static TypeLayout,
    pub table: *const c_void,
}

//! The types of plugin ABI 1, as released. Never edit this file.

#![allow(dead_code)]

use std::ffi::c_void;

use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::{ROption, RSlice, RStr, RString, RVec};
use abi_stable::type_layout::TypeLayout;
use abi_stable::{StableAbi, declare_root_module_statics};

#[repr(C)]
#[derive(Clone, Copy, PartialEq, StableAbi)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = PluginRef)))]
pub struct Plugin {
    pub name: RStr<'static>,
    pub version: RStr<'static>,
    pub description: RStr<'static>,
    pub options: RSlice<'static, RawOption>,
    pub debug_build: bool,
    pub listen_for_panics: extern "C" fn(PanicListener),
    pub create: extern "C" fn(&RawSetup<'_>) -> Created,
    pub next_move: unsafe extern "C" fn(Instance, &RawView<'_>) -> u32,
    pub mark: unsafe extern "C" fn(Instance, &RawView<'_>) -> ROption<RVec<RawMark>>,
    pub destroy: unsafe extern "C" fn(Instance) -> bool,
    #[sabi(last_prefix_field)]
    pub extension: extern "C" fn(RStr<'_>) -> ROption<Extension>,
}

impl RootModule for PluginRef {
    declare_root_module_statics! {PluginRef}
    const BASE_NAME: &'static str = "snake_solver";
    const NAME: &'static str = "snake_solver";
    const VERSION_STRINGS: VersionStrings = VersionStrings::new("1.0.0");
}

#[repr(transparent)]
#[derive(Clone, Copy, StableAbi)]
pub struct PanicListener(pub extern "C" fn(RStr<'_>) -> bool);

#[repr(transparent)]
#[derive(Clone, Copy, StableAbi)]
pub struct Instance(pub *mut c_void);

#[repr(u8)]
#[derive(StableAbi)]
pub enum Created {
    Ready(Instance),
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
    pub seed: u64,
    pub settings: RSlice<'a, RawSetting<'a>>,
}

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

#[repr(C)]
#[derive(StableAbi)]
pub struct RawMark {
    pub kind: u32,
    pub tile: Tile,
    pub number: i64,
    pub text: RString,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct Extension {
    pub layout: &'static TypeLayout,
    pub table: *const c_void,
}

//! The plugin's side of the boundary: a [`Solver`] behind `extern "C"` functions.

use std::ffi::c_int;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use abi_stable::library::CheckTypeLayout;
pub use abi_stable::library::{LibHeader, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::std_types::{RNone, ROk, ROption, RStr, RVec};

use super::{
    Created, Extension, GAVE_UP, Instance, PANICKED, PanicListener, Plugin, PluginRef, RawMark, RawOption, RawSetup,
    RawView,
};
use crate::boundary::{Crate, mark_fields, panic_text};
use crate::{Board, Mark, Marks, Setup, Solver, Tile, View};

/// Makes a [`Solver`] the one that this crate's library offers to the arena. Use it once, in `src/lib.rs`.
///
/// ```standalone_crate
/// # use solver_api::*;
/// # struct Mine;
/// # impl Solver for Mine {
/// #     const NAME: &'static str = "mine";
/// #     fn new(_: &Setup) -> Result<Self, SetupError> { Ok(Self) }
/// #     fn next_move(&mut self, _: &View) -> Option<Direction> { None }
/// # }
/// export_solver!(Mine);
/// ```
#[macro_export]
macro_rules! export_solver {
    ($solver:ty) => {
        // One symbol per crate, so that several solvers can be linked into one program.
        #[doc(hidden)]
        #[unsafe(export_name = concat!("snake_solver_", env!("CARGO_CRATE_NAME")))]
        pub static SNAKE_SOLVER: $crate::abi::LibHeader = {
            extern "C" fn snake_solver_root() -> $crate::abi::RootModuleResult {
                $crate::abi::root_module::<$solver>($crate::abi::Crate {
                    version: env!("CARGO_PKG_VERSION"),
                    description: env!("CARGO_PKG_DESCRIPTION"),
                    debug_build: cfg!(debug_assertions),
                })
            }
            // SAFETY: `root_module` returns a `PluginRef`.
            unsafe { $crate::abi::header(snake_solver_root) }
        };
    };
}

/// # Safety
///
/// `root` must return a [`PluginRef`].
pub const unsafe fn header(root: extern "C" fn() -> RootModuleResult) -> LibHeader {
    // SAFETY: passed on to the caller.
    unsafe { LibHeader::from_constructor::<PluginRef>(root, CheckTypeLayout::Yes) }
}

pub fn root_module<S: Solver>(krate: Crate) -> RootModuleResult {
    let options = S::OPTIONS.iter().map(|option| RawOption {
        name: option.name.into(),
        default: option.default.into(),
        help: option.help.into(),
    });
    let plugin = Plugin {
        name: S::NAME.into(),
        version: krate.version_of::<S>().into(),
        description: krate.description_of::<S>().into(),
        options: (&*options.collect::<Vec<_>>().leak()).into(),
        debug_build: krate.debug_build,
        listen_for_panics,
        create: create::<S>,
        next_move: next_move::<S>,
        mark: mark::<S>,
        destroy: destroy::<S>,
        extension,
    };
    // SAFETY: the arena casts it back to the type that `header` names, once it has checked that type's layout.
    ROk(unsafe { plugin.leak_into_prefix().0.cast() })
}

/// Runs solver code. The panic hook has reported any panic, and its payload is leaked because dropping it may panic.
#[inline]
fn guarded<T>(call: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(std::mem::forget).ok()
}

/// A plugin has its own buffer for stdout, which holds the text after the last line break, and which the worker cannot
/// reach. It is flushed only at the end, because flushing waits for a lock that a solver's thread may never give up.
fn flush_stdout_at_exit() {
    unsafe extern "C" {
        fn atexit(callback: extern "C" fn()) -> c_int;
    }

    extern "C" fn flush() {
        let _ = io::stdout().flush();
    }

    // SAFETY: the callback stays valid, since a plugin is never unloaded.
    unsafe { atexit(flush) };
}

extern "C" fn listen_for_panics(listener: PanicListener) {
    flush_stdout_at_exit();
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if listener.0(panic_text(info).as_str().into()) {
            usual(info);
        }
    }));
}

extern "C" fn create<S: Solver>(raw: &RawSetup<'_>) -> Created {
    let created = guarded(|| {
        let mut setup = Setup::new(Board { width: raw.width, height: raw.height }).with_seed(raw.seed);
        for setting in raw.settings {
            setup = setup.with_option(setting.name.as_str(), setting.value.as_str());
        }
        match setup.build::<S>() {
            Ok(solver) => Created::Ready(Instance(Box::into_raw(Box::new(solver)).cast())),
            Err(refusal) => Created::Refused(refusal.to_string().into()),
        }
    });
    created.unwrap_or(Created::Panicked)
}

#[inline]
fn as_view<'v, 'a>(raw: &'v RawView<'a>) -> &'v View<'a> {
    // SAFETY: `View` is a transparent wrapper of `RawView`.
    unsafe { &*ptr::from_ref(raw).cast() }
}

unsafe extern "C" fn next_move<S: Solver>(instance: Instance, raw: &RawView<'_>) -> u32 {
    // SAFETY: the arena passes a live instance from `create::<S>`, in one call at a time.
    let solver = unsafe { &mut *instance.0.cast::<S>() };
    guarded(|| solver.next_move(as_view(raw)).map_or(GAVE_UP, |direction| direction as u32)).unwrap_or(PANICKED)
}

unsafe extern "C" fn mark<S: Solver>(instance: Instance, raw: &RawView<'_>) -> ROption<RVec<RawMark>> {
    // SAFETY: as in `next_move`.
    let solver = unsafe { &*instance.0.cast::<S>() };
    let marked = guarded(|| {
        let mut marks = Marks::default();
        solver.mark(as_view(raw), &mut marks);
        marks.as_slice().iter().map(|(tile, mark)| raw_mark(*tile, mark)).collect()
    });
    marked.into()
}

fn raw_mark(tile: Tile, mark: &Mark) -> RawMark {
    let (kind, number, text) = mark_fields(mark);
    RawMark { kind, tile, number, text: text.into() }
}

unsafe extern "C" fn destroy<S: Solver>(instance: Instance) -> bool {
    // SAFETY: the arena passes a live instance from `create::<S>`, and never uses it again.
    let solver = unsafe { Box::from_raw(instance.0.cast::<S>()) };
    guarded(|| drop(solver)).is_some()
}

extern "C" fn extension(_name: RStr<'_>) -> ROption<Extension> {
    RNone
}

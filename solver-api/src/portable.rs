//! Portable interface 2: a [`Solver`] behind the exports of a WebAssembly module. Solver source never names these items.
//!
//! This takes the place of the native ABI on that target, and `docs/portable-interface.md` specifies it. Each game starts
//! from the state of a new instance, so whatever is leaked here is freed with the game.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::{panic, ptr, str};

pub use crate::boundary::Crate;
use crate::boundary::{GAVE_UP, mark_fields, panic_text};
use crate::{Board, Direction, Marks, Position, Setup, Solver, Tile};

/// Makes a [`Solver`] the one that this crate's module offers to the arena. Use it once, in `src/lib.rs`.
#[macro_export]
macro_rules! export_solver {
    ($solver:ty) => {
        const _: () = {
            ::std::thread_local! {
                static SNAKE_GAME: $crate::abi::Slot<$solver> = const { $crate::abi::Slot::new() };
            }

            #[unsafe(no_mangle)]
            extern "C" fn snake_v1_describe() -> &'static $crate::abi::Description {
                $crate::abi::describe::<$solver>($crate::abi::Crate {
                    version: env!("CARGO_PKG_VERSION"),
                    description: env!("CARGO_PKG_DESCRIPTION"),
                    debug_build: cfg!(debug_assertions),
                })
            }

            #[unsafe(no_mangle)]
            extern "C" fn snake_v1_options(size: usize) -> *mut u8 {
                SNAKE_GAME.with(|slot| slot.options(size))
            }

            #[unsafe(no_mangle)]
            extern "C" fn snake_v1_create(width: u32, height: u32, seed: u64) -> $crate::abi::Text {
                SNAKE_GAME.with(|slot| slot.create(width, height, seed))
            }

            #[unsafe(no_mangle)]
            extern "C" fn snake_v2_body(x: i32, y: i32) {
                SNAKE_GAME.with(|slot| slot.body($crate::Tile::new(x, y)))
            }

            #[unsafe(no_mangle)]
            extern "C" fn snake_v1_next_move(x: i32, y: i32, heading: u32, _: u32, fruit_x: i32, fruit_y: i32) -> u32 {
                SNAKE_GAME
                    .with(|slot| slot.next_move($crate::Tile::new(x, y), heading, $crate::Tile::new(fruit_x, fruit_y)))
            }

            #[unsafe(no_mangle)]
            extern "C" fn snake_v1_mark() -> *const $crate::abi::List<$crate::abi::RawMark> {
                SNAKE_GAME.with(|slot| slot.mark())
            }

            #[unsafe(no_mangle)]
            extern "C" fn snake_v1_destroy() {
                SNAKE_GAME.with(|slot| slot.destroy())
            }

            #[unsafe(no_mangle)]
            extern "C" fn snake_v1_panic() -> $crate::abi::Text {
                $crate::abi::last_panic()
            }
        };
    };
}

/// UTF-8 that ends with a zero byte. It is null where there is no text.
pub type Text = *const c_char;

#[repr(C)]
pub struct List<T> {
    count: usize,
    items: *const T,
}

impl<T> List<T> {
    fn of(items: &[T]) -> Self {
        Self { count: items.len(), items: items.as_ptr() }
    }
}

#[repr(C)]
pub struct Description {
    name: Text,
    version: Text,
    description: Text,
    debug_build: u32,
    /// The name, the default and the help of each.
    options: List<[Text; 3]>,
}

#[repr(C)]
pub struct RawMark {
    kind: u32,
    tile: Tile,
    text: Text,
    number: i64,
}

/// The fields mean what [`View`](crate::View)'s methods of the same names say.
#[derive(Clone, Copy)]
pub(crate) struct RawView<'a> {
    pub mask: &'a [bool],
    pub packed_mask: &'a [u64],
    pub body: &'a [Tile],
    pub tick: u64,
    pub head: Tile,
    pub tail: Tile,
    pub fruit: Tile,
    pub width: u32,
    pub height: u32,
    pub heading: u32,
}

thread_local! {
    static LAST_PANIC: Cell<Text> = const { Cell::new(ptr::null()) };
}

pub fn last_panic() -> Text {
    LAST_PANIC.get()
}

pub fn describe<S: Solver>(krate: Crate) -> &'static Description {
    let options = S::OPTIONS.iter().map(|option| [option.name, option.default, option.help].map(leaked));
    Box::leak(Box::new(Description {
        name: leaked(S::NAME),
        version: leaked(krate.version_of::<S>()),
        description: leaked(krate.description_of::<S>()),
        debug_build: krate.debug_build.into(),
        options: List::of(options.collect::<Vec<_>>().leak()),
    }))
}

/// Where a module keeps its one game.
pub struct Slot<S> {
    /// The value of each option, followed by a zero byte.
    options: RefCell<Vec<u8>>,
    game: RefCell<Option<Game<S>>>,
    marks: RefCell<KeptMarks>,
}

struct Game<S> {
    solver: S,
    board: Board,
    /// The tiles that start behind the head, from the tail on.
    behind: Vec<Tile>,
    /// A copy of the arena's. There is none until the first move is asked for.
    position: Option<Position>,
}

/// The last marks, which the arena reads after the call that made them.
struct KeptMarks {
    list: List<RawMark>,
    marks: Vec<RawMark>,
    texts: Vec<CString>,
}

impl<S: Solver> Slot<S> {
    #[expect(clippy::new_without_default, reason = "only a constant is ever needed")]
    pub const fn new() -> Self {
        let marks = KeptMarks { list: List { count: 0, items: ptr::null() }, marks: Vec::new(), texts: Vec::new() };
        Self { options: RefCell::new(Vec::new()), game: RefCell::new(None), marks: RefCell::new(marks) }
    }

    pub fn options(&self, size: usize) -> *mut u8 {
        self.options.replace(vec![0; size]);
        self.options.borrow_mut().as_mut_ptr()
    }

    pub fn create(&self, width: u32, height: u32, seed: u64) -> Text {
        panic::set_hook(Box::new(|info| LAST_PANIC.set(leaked(&panic_text(info)))));
        let board = Board { width, height };
        let values = self.options.take();
        let mut setup = Setup::new(board).with_seed(seed);
        for (option, value) in S::OPTIONS.iter().zip(values.split(|&byte| byte == 0)) {
            setup = setup.with_option(option.name, str::from_utf8(value).expect("the arena passes UTF-8"));
        }
        match setup.build() {
            Ok(solver) => {
                self.game.replace(Some(Game { solver, board, behind: Vec::new(), position: None }));
                ptr::null()
            }
            Err(refusal) => leaked(&refusal.to_string()),
        }
    }

    pub fn body(&self, tile: Tile) {
        if let Some(game) = &mut *self.game.borrow_mut() {
            game.behind.push(tile);
        }
    }

    #[inline(always)]
    pub fn next_move(&self, head: Tile, heading: u32, fruit: Tile) -> u32 {
        let Some(Game { solver, board, behind, position }) = &mut *self.game.borrow_mut() else { return GAVE_UP };
        let heading = Direction::from_turns(heading);
        let position = match position {
            Some(position) => {
                position.advance_any_way(heading).expect("the arena has just played this move");
                position
            }
            None => position.insert(start(*board, behind, head, heading)),
        };
        if position.fruit().is_none() {
            assert!(position.place_fruit(fruit), "the arena's fruit is on an open tile");
        }
        solver.next_move(&position.view()).map_or(GAVE_UP, |direction| direction as u32)
    }

    pub fn mark(&self) -> *const List<RawMark> {
        let mut made = Marks::default();
        if let Some(Game { solver, position: Some(position), .. }) = &*self.game.borrow() {
            solver.mark(&position.view(), &mut made);
        }
        let KeptMarks { list, marks, texts } = &mut *self.marks.borrow_mut();
        marks.clear();
        texts.clear();
        for (tile, mark) in made.as_slice() {
            let (kind, number, text) = mark_fields(mark);
            let text = (!text.is_empty()).then(|| terminated(text));
            let address = text.as_ref().map_or(ptr::null(), |text| text.as_ptr());
            marks.push(RawMark { kind, tile: *tile, text: address, number });
            texts.extend(text);
        }
        *list = List::of(marks);
        list
    }

    pub fn destroy(&self) {
        self.game.take();
    }
}

#[cold]
fn start(board: Board, behind: &[Tile], head: Tile, heading: Direction) -> Position {
    let mut position = Position::new(board, head, heading);
    position.restart_as(behind.iter().copied().chain([head]), heading);
    position
}

pub(crate) fn print(text: &str) {
    #[link(wasm_import_module = "snake_v1")]
    unsafe extern "C" {
        fn print(text: *const u8, size: usize);
    }

    // SAFETY: the arena reads only these bytes, and only during the call.
    unsafe { print(text.as_ptr(), text.len()) }
}

fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("no zero byte is left")
}

fn leaked(text: &str) -> Text {
    terminated(text).into_raw()
}

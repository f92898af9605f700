//! A greedy player on the frozen types. Its numbers are literals, so that a change of meaning breaks it too.

mod abi;
mod allocator;

use abi_stable::library::{CheckTypeLayout, LibHeader, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::std_types::{RNone, ROk, ROption, RSome, RStr, RVec};

use crate::abi::*;

/// Up, right, down, left.
const STEPS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
const GAVE_UP: u32 = 4;

struct Player {
    /// What it does on its fourth move: `play`, `panic`, or a number to return.
    fourth: String,
    moves: u64,
}

// SAFETY: `root` returns a `PluginRef`.
#[unsafe(export_name = "snake_solver_frozen")]
static HEADER: LibHeader = unsafe { LibHeader::from_constructor::<PluginRef>(root, CheckTypeLayout::Yes) };

extern "C" fn root() -> RootModuleResult {
    let fourth = RawOption { name: "fourth".into(), default: "play".into(), help: "play, panic or a raw move".into() };
    let plugin = Plugin {
        name: "frozen".into(),
        version: "0.9".into(),
        description: if cfg!(panic = "abort") { "Aborts on a panic" } else { "Unwinds on a panic" }.into(),
        options: (&*vec![fourth].leak()).into(),
        debug_build: false,
        listen_for_panics,
        create,
        next_move,
        mark,
        destroy,
        extension,
    };
    // SAFETY: the arena casts it back to a `PluginRef`.
    ROk(unsafe { plugin.leak_into_prefix().0.cast() })
}

extern "C" fn listen_for_panics(listener: PanicListener) {
    std::panic::set_hook(Box::new(move |info| _ = listener.0(info.to_string().as_str().into())));
}

extern "C" fn create(setup: &RawSetup<'_>) -> Created {
    if setup.width < setup.height {
        return Created::Refused(format!("{}x{} is too tall", setup.width, setup.height).into());
    }
    let setting = setup.settings.iter().find(|setting| setting.name == "fourth");
    let fourth = setting.map_or("play", |setting| setting.value.as_str()).into();
    Created::Ready(Instance(Box::into_raw(Box::new(Player { fourth, moves: 0 })).cast()))
}

fn step(tile: Tile, direction: u32) -> Tile {
    let (x, y) = STEPS[direction as usize];
    Tile { x: tile.x + x, y: tile.y + y }
}

fn is_open(view: &RawView<'_>, tile: Tile) -> bool {
    let index = ((tile.y + 1) * (view.width as i32 + 2) + tile.x + 1) as usize;
    assert_eq!(view.mask[index], view.packed_mask[index / 64] >> (index % 64) & 1 == 1);
    view.mask[index]
}

unsafe extern "C" fn next_move(instance: Instance, view: &RawView<'_>) -> u32 {
    // SAFETY: the arena passes a live instance from `create`, in one call at a time.
    let player = unsafe { &mut *instance.0.cast::<Player>() };
    assert_eq!(view.tick, player.moves);
    assert_eq!(view.mask.len() as u32, (view.width + 2) * (view.height + 2));
    assert!(view.body.first() == Some(&view.head) && view.body.last() == Some(&view.tail));
    assert!(view.body.get(1).is_none_or(|&neck| step(neck, view.heading) == view.head));
    assert!(is_open(view, view.fruit) && !is_open(view, view.tail));

    player.moves += 1;
    match (player.moves, player.fourth.as_str()) {
        (4, "panic") => panic!("as asked"),
        (4, raw) if raw != "play" => return raw.parse().unwrap(),
        _ => {}
    }
    let ahead = [0, 1, 3].map(|turns| (view.heading + turns) % 4).map(|way| (way, step(view.head, way)));
    let open = ahead.into_iter().filter(|&(_, tile)| is_open(view, tile));
    let nearest = open.min_by_key(|(_, tile)| tile.x.abs_diff(view.fruit.x) + tile.y.abs_diff(view.fruit.y));
    nearest.map_or(GAVE_UP, |(way, _)| way)
}

/// One mark of each kind on the fruit, and one of a kind from the future.
unsafe extern "C" fn mark(_: Instance, view: &RawView<'_>) -> ROption<RVec<RawMark>> {
    let mark = |kind| RawMark { kind, tile: view.fruit, number: 7, text: "thawed".into() };
    RSome([0, 1, 2, 3, 4, 1000].map(mark).into_iter().collect())
}

unsafe extern "C" fn destroy(instance: Instance) -> bool {
    // SAFETY: the arena passes a live instance from `create`, and never uses it again.
    drop(unsafe { Box::from_raw(instance.0.cast::<Player>()) });
    true
}

extern "C" fn extension(_name: RStr<'_>) -> ROption<Extension> {
    RNone
}

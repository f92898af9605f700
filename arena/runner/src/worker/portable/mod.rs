//! A portable plugin as a solver: the arena's side of the interface that `docs/portable-interface.md` specifies.
//!
//! Each game starts from the state of a new instance, so nothing passes between games.

mod engine;
mod instance;
mod snapshot;

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::thread;

use arena_game::{Outcome, Player, Reverse, Variant};
use solver_api::{Board, Direction, View, abi};
use wasmtime::{InstancePre, Module, TypedFunc};

use self::instance::{BadAddress, FUEL_TO_ANSWER, Instance, NO_FUEL_LIMIT, Surroundings};
use self::snapshot::Snapshot;
use super::games::serve_solver;
use super::link::Link;
use super::seam::{LoadedSolver, SolverPlayer};
use crate::os::{self, Policy};
use crate::protocol::{CallError, Loaded, Reply, WireMark, WorkerConfig};
use crate::solver::SolverInfo;
use crate::solver::interface::{BODY, CREATE, DESCRIBE, DESTROY, MARK, NEXT_MOVE, OPTIONS, PANIC, PRINT};

/// Compiles or plays the plugin at `path`, as `config` says.
pub(super) fn serve(path: &Path, policy: &Policy, config: &WorkerConfig, link: &Link) -> io::Result<()> {
    // A module cannot reach the system. The sandbox is only a guard against a flaw in wasmtime, so a gap in it is no news.
    let confine = || drop(os::confine(policy));
    if let Some(output) = &config.compile_into {
        let module = fs::read(path)?;
        let mut output = File::options().write(true).open(output)?;
        let compile = engine::compiler();
        confine();
        match compile.and_then(|compile| compile(&module)) {
            Ok(code) => output.write_all(&code).map(|()| link.reply(&Reply::Done))?,
            Err(reason) => link.reply(&Reply::Failed(CallError::Refused(reason))),
        }
        return Ok(());
    }
    let module = engine::open(path, config.profile).map_err(CallError::Refused);
    confine();
    let play = || {
        let plugin = PortablePlugin::load(&module?, config)?;
        serve_solver(&&plugin, Loaded { info: plugin.info.clone(), sandbox_gap: None }, config, link);
        Ok(())
    };
    let builder = thread::Builder::new().stack_size(engine::THREAD_STACK);
    thread::scope(|scope| builder.spawn_scoped(scope, || link.reply_if_failed(play())).map(drop))
}

/// It takes the head's column and row, the heading, the length, and the fruit's column and row.
type NextMove = TypedFunc<(i32, i32, u32, u32, i32, i32), u32>;

struct PortablePlugin {
    info: SolverInfo,
    /// The default of each option. Those in `info` may have been shortened.
    defaults: Vec<Vec<u8>>,
    module: InstancePre<Surroundings>,
    /// Why it cannot play under this worker's rules, if it cannot.
    refusal: Option<String>,
    fuel: u64,
    memory_limit: u64,
    /// The fuel of the last game that has ended.
    fuel_used: Cell<u64>,
    /// The instance of the present game, or else of the last one.
    mover: RefCell<Option<Running>>,
    /// It is taken when a second game begins.
    snapshot: OnceCell<Option<Snapshot>>,
}

impl PortablePlugin {
    /// Checks the type of each export, and asks the module what it is. A refusal says why it is no plugin.
    fn load(module: &Module, config: &WorkerConfig) -> Result<Self, CallError> {
        let refuse = CallError::Refused;
        let module = instance::link(module).map_err(|_| {
            refuse(format!("its import `{PRINT}` has another type than the portable interface gives it"))
        })?;
        let running = Running::new(&module, config.memory)?;
        let (info, defaults) = running.instance.memory().description(running.description)?;
        // A file that is cut off just before its data is a valid module, in which every text is empty.
        if info.name.trim().is_empty() || info.name.contains('\u{fffd}') {
            return Err(refuse("it gives no name; if it was cut short, copy or build it again".into()));
        }
        if !info.options.is_empty() && running.options.is_none() {
            return Err(refuse(format!("it declares options, but does not export `{OPTIONS}`")));
        }
        Ok(Self {
            info,
            defaults,
            module,
            refusal: running.body.is_none().then(|| refusal_of_interface_1(&config.rules.variant)).flatten(),
            fuel: config.fuel.unwrap_or(NO_FUEL_LIMIT),
            memory_limit: config.memory,
            fuel_used: Cell::new(0),
            mover: RefCell::new(None),
            snapshot: OnceCell::new(),
        })
    }

    /// The last game's instance if that can be made as good as new, and otherwise a new one.
    fn fresh_mover(&self) -> Result<RefMut<'_, Running>, CallError> {
        let new = || Running::new(&self.module, self.memory_limit);
        let mut mover = self.mover.borrow_mut();
        // An old instance always goes before a new one is made, so that the two never count against the memory together.
        if mover.is_some() && self.snapshot.get().is_none() {
            *mover = None;
            self.snapshot.get_or_init(|| Snapshot::of(new().ok()?.instance));
        }
        let snapshot = self.snapshot.get().and_then(Option::as_ref);
        if !mover.as_mut().zip(snapshot).is_some_and(|(used, snapshot)| snapshot.restore(&mut used.instance)) {
            *mover = None;
            *mover = Some(new()?);
        }
        Ok(RefMut::map(mover, |mover| mover.as_mut().expect("it was just made")))
    }

    /// The value of every declared option, each followed by a zero byte. So a default costs the same fuel whether or not
    /// the user gave it.
    fn option_values(&self, given: &BTreeMap<String, String>) -> Vec<u8> {
        let mut values = Vec::new();
        for (option, default) in self.info.options.iter().zip(&self.defaults) {
            values.extend(given.get(&option.name).map_or(&default[..], String::as_bytes));
            values.push(0);
        }
        values
    }
}

/// A module of interface 1 works out its body from a start of one tile, and one built from Rust panics once it has reversed.
fn refusal_of_interface_1(variant: &Variant) -> Option<String> {
    let Variant { start: _, start_length: _, reverse, max_moves: _ } = variant;
    let misread = match reverse {
        _ if variant.has_long_start() => "a start of more than one tile",
        Reverse::Allowed => "--reverse allowed",
        Reverse::Fatal | Reverse::Ignored => return None,
    };
    Some(format!(
        "it has portable interface 1, which would misread {misread}; build it again, in Rust with `snake-arena update DIR` \
         and `snake-arena build DIR --portable`, and in another language with the export `{BODY}`"
    ))
}

impl<'a> LoadedSolver for &'a PortablePlugin {
    type Player = PortablePlayer<'a>;

    fn create(&self, board: Board, seed: u64, options: &BTreeMap<String, String>) -> Result<Self::Player, CallError> {
        self.fuel_used.set(0);
        if let Some(reason) = &self.refusal {
            return Err(CallError::Refused(reason.clone()));
        }
        let setup = Setup { board, seed, option_values: self.option_values(options) };
        let mut mover = self.fresh_mover()?;
        mover.instance.set_budget(self.fuel);
        mover.instance.set_muted(false);
        let mut player = PortablePlayer { plugin: self, setup, mover, marker: None };
        player.mover.create(&player.setup)?;
        Ok(player)
    }

    fn fuel_used(&self) -> u64 {
        self.fuel_used.get()
    }
}

struct Setup {
    board: Board,
    seed: u64,
    option_values: Vec<u8>,
}

struct PortablePlayer<'a> {
    plugin: &'a PortablePlugin,
    setup: Setup,
    mover: RefMut<'a, Running>,
    /// A second instance plays along to give the marks. Making marks changes the state of a module's allocator, and so
    /// the fuel of its later moves, and watching must not change how a game ends.
    marker: Option<Running>,
}

impl Player for PortablePlayer<'_> {
    type Error = CallError;

    #[inline]
    fn next_move(&mut self, view: &View) -> Result<Option<Direction>, CallError> {
        match self.mover.next_move(view)? {
            code @ 0..4 => Ok(Some(Direction::from_turns(code))),
            abi::GAVE_UP => Ok(None),
            code => Err(CallError::BadMove(code)),
        }
    }
}

impl SolverPlayer for PortablePlayer<'_> {
    fn marks(&mut self, view: &View) -> Result<Vec<WireMark>, CallError> {
        let PortablePlugin { module, memory_limit, fuel, .. } = self.plugin;
        // This is ample for any marks, and still ends a loop where no time limit would.
        let ample = fuel.saturating_add(FUEL_TO_ANSWER);
        if self.mover.mark.is_none() {
            return Ok(Vec::new());
        }
        let marker = match &mut self.marker {
            Some(marker) => marker,
            None => {
                let marker = self.marker.insert(Running::new(module, *memory_limit)?);
                marker.instance.set_budget(ample);
                marker.create(&self.setup)?;
                marker
            }
        };
        marker.next_move(view)?;
        let instance = &mut marker.instance;
        let mark = marker.mark.as_ref().expect("both instances are of one module");
        instance.set_muted(false);
        let list = instance.with_own_fuel(ample, |instance| instance.call(mark, ()))?;
        instance.set_muted(true);
        Ok(instance.memory().marks(list, view.board())?)
    }

    /// The game is over, so this call cannot take it beyond its fuel.
    fn destroy(mut self, _: Option<(Outcome, usize)>) -> Result<(), CallError> {
        let Running { instance, destroy: Some(destroy), .. } = &mut *self.mover else { return Ok(()) };
        instance.with_own_fuel(self.plugin.fuel, |instance| instance.call(destroy, ()))
    }
}

impl Drop for PortablePlayer<'_> {
    fn drop(&mut self) {
        self.plugin.fuel_used.set(self.mover.instance.fuel_used());
    }
}

/// An instance that has described itself, and can be taken through a game.
struct Running {
    instance: Instance,
    /// The address that `describe` gave.
    description: u32,
    options: Option<TypedFunc<u32, u32>>,
    create: TypedFunc<(i32, i32, u64), u32>,
    body: Option<TypedFunc<(i32, i32), ()>>,
    next_move: NextMove,
    mark: Option<TypedFunc<(), u32>>,
    destroy: Option<TypedFunc<(), ()>>,
}

impl Running {
    /// A module's allocator grows the memory when it is first used. `describe` is called on every instance so that this
    /// happens before the snapshot, which could not undo it.
    fn new(module: &InstancePre<Surroundings>, memory_limit: u64) -> Result<Self, CallError> {
        const REQUIRED: &str = "a module without this export is refused";
        let mut instance = Instance::new(module, memory_limit)?;
        let describe = instance.function::<(), u32>(DESCRIBE)?.expect(REQUIRED);
        instance.function::<(), u32>(PANIC)?;
        Ok(Self {
            options: instance.function(OPTIONS)?,
            create: instance.function(CREATE)?.expect(REQUIRED),
            body: instance.function(BODY)?,
            next_move: instance.function(NEXT_MOVE)?.expect(REQUIRED),
            mark: instance.function(MARK)?,
            destroy: instance.function(DESTROY)?,
            description: instance.call(&describe, ())?,
            instance,
        })
    }

    fn create(&mut self, Setup { board, seed, option_values }: &Setup) -> Result<(), CallError> {
        let instance = &mut self.instance;
        if !option_values.is_empty() {
            let options = self.options.as_ref().expect("it was checked on loading");
            let address = Some(instance.call(options, option_values.len() as u32)?).filter(|&address| address != 0);
            instance.write(address.ok_or(BadAddress)?, option_values)?;
        }
        match instance.call(&self.create, (board.width(), board.height(), *seed))? {
            0 => Ok(()),
            reason => Err(CallError::Refused(instance.memory().text(reason)?)),
        }
    }

    /// Tells the module of each tile behind the head, from the tail on.
    #[cold]
    fn lay_body(&mut self, view: &View) -> Result<(), CallError> {
        view.body()[1..].iter().rev().try_for_each(|tile| {
            self.instance.call(self.body.as_ref().expect("interface 1 refuses such a start"), (tile.x, tile.y))
        })
    }

    #[inline]
    fn next_move(&mut self, view: &View) -> Result<u32, CallError> {
        if view.tick() == 0 {
            self.lay_body(view)?;
        }
        let head = view.head();
        let fruit = view.fruit();
        let arguments = (head.x, head.y, view.heading() as u32, view.body().len() as u32, fruit.x, fruit.y);
        self.instance.call(&self.next_move, arguments)
    }
}

//! One instance of a module, with its own memory and fuel, and what it means when a call into that fails.
//!
//! The module's answers lie in its memory. No address that it gives is taken on trust.

use std::io::{self, Write};
use std::{array, mem};

use arena_game::Fault;
use solver_api::{Board, Tile};
use wasmtime::{
    Caller, Error, Extern, InstancePre, Linker, Memory, Module, ResourceLimiter, Store, Trap, TypedFunc, Val,
    WasmParams, WasmResults,
};

use crate::protocol::{CallError, WireMark};
use crate::solver::interface::{IMPORT_MODULE, MEMORY, PANIC, PRINT};
use crate::solver::{OptionInfo, SolverInfo};
use crate::worker::seam::{LONGEST_TEXT, MARKS_PER_TILE, shortened};

/// The fuel for a call that only fetches an answer. It ends the call even if no time limit would.
pub(super) const FUEL_TO_ANSWER: u64 = 100_000_000;

pub(super) const NO_FUEL_LIMIT: u64 = u64::MAX;

/// What the arena keeps beside an instance.
pub(super) struct Surroundings {
    /// The most bytes that its memory may grow to.
    memory_limit: u64,
    is_muted: bool,
}

/// A module that has been given its one import, ready to be instantiated.
pub(super) fn link(module: &Module) -> Result<InstancePre<Surroundings>, Error> {
    let print = |mut caller: Caller<'_, Surroundings>, address: u32, size: u32| -> Result<(), Error> {
        let memory = caller.get_export(MEMORY).and_then(Extern::into_memory).ok_or(BadAddress)?;
        let text = ModuleMemory(memory.data(&caller)).bytes(address, size)?;
        if !caller.data().is_muted {
            let _ = io::stderr().write_all(text);
        }
        Ok(())
    };
    Linker::new(module.engine()).func_wrap(IMPORT_MODULE, PRINT, print)?.instantiate_pre(module)
}

pub(super) struct Instance {
    store: Store<Surroundings>,
    exports: wasmtime::Instance,
    memory: Memory,
    /// The fuel that it was last given.
    budget: u64,
}

impl Instance {
    /// It is muted, and has the fuel to describe itself.
    pub fn new(module: &InstancePre<Surroundings>, memory_limit: u64) -> Result<Self, CallError> {
        let budget = FUEL_TO_ANSWER;
        let mut store = Store::new(module.module().engine(), Surroundings { memory_limit, is_muted: true });
        store.limiter(|surroundings| surroundings);
        store.set_fuel(budget).expect("the engine counts fuel");
        let exports = module.instantiate(&mut store).map_err(|error| fault(&error, budget))?;
        let memory = exports.get_memory(&mut store, MEMORY).ok_or_else(|| wrong_type(MEMORY))?;
        Ok(Self { store, exports, memory, budget })
    }

    pub fn set_budget(&mut self, fuel: u64) {
        self.budget = fuel;
        self.store.set_fuel(fuel).expect("the engine counts fuel");
    }

    pub fn set_muted(&mut self, is_muted: bool) {
        self.store.data_mut().is_muted = is_muted;
    }

    pub fn memory(&self) -> ModuleMemory<'_> {
        ModuleMemory(self.memory.data(&self.store))
    }

    pub fn memory_mut(&mut self) -> &mut [u8] {
        self.memory.data_mut(&mut self.store)
    }

    pub fn has_export(&mut self, name: &str) -> bool {
        self.exports.get_export(&mut self.store, name).is_some()
    }

    /// The exported globals whose names start so, with their values.
    pub fn globals_named(&mut self, start: &str) -> Vec<(String, Val)> {
        let exports = self.exports.exports(&mut self.store).filter(|export| export.name().starts_with(start));
        let globals: Vec<_> = exports.filter_map(|it| Some((it.name().to_owned(), it.into_global()?))).collect();
        globals.into_iter().map(|(name, global)| (name, global.get(&mut self.store))).collect()
    }

    pub fn set_global(&mut self, name: &str, value: Val) {
        let global = self.exports.get_global(&mut self.store, name).expect("the name is from `globals_named`");
        global.set(&mut self.store, value).expect("the value is from the same global");
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), BadAddress> {
        self.memory.write(&mut self.store, address as usize, bytes).map_err(|_| BadAddress)
    }

    pub fn fuel_used(&self) -> u64 {
        self.budget - self.fuel_left()
    }

    /// The exported function of this name, if there is such an export.
    pub fn function<P: WasmParams, R: WasmResults>(
        &mut self,
        name: &str,
    ) -> Result<Option<TypedFunc<P, R>>, CallError> {
        let Some(export) = self.exports.get_export(&mut self.store, name) else { return Ok(None) };
        let function = export.into_func().and_then(|function| function.typed(&self.store).ok());
        function.map(Some).ok_or_else(|| wrong_type(name))
    }

    #[inline]
    pub fn call<P: WasmParams, R: WasmResults>(
        &mut self,
        function: &TypedFunc<P, R>,
        arguments: P,
    ) -> Result<R, CallError> {
        let result = function.call(&mut self.store, arguments).map_err(|error| self.diagnose(&error))?;
        // The module's own code looks at its fuel only where a function or a loop begins.
        let has_run_out = self.budget != NO_FUEL_LIMIT && self.fuel_left() == 0;
        if has_run_out { Err(self.diagnose(&Trap::OutOfFuel.into())) } else { Ok(result) }
    }

    /// Makes calls that have `fuel` of their own, and so use none of the budget.
    pub fn with_own_fuel<T>(&mut self, fuel: u64, calls: impl FnOnce(&mut Self) -> T) -> T {
        let left = self.fuel_left();
        self.store.set_fuel(fuel).expect("the engine counts fuel");
        let budget = mem::replace(&mut self.budget, fuel);
        let result = calls(self);
        self.budget = budget;
        self.store.set_fuel(left).expect("the engine counts fuel");
        result
    }

    #[inline]
    fn fuel_left(&self) -> u64 {
        self.store.get_fuel().expect("the engine counts fuel")
    }

    #[cold]
    fn diagnose(&mut self, error: &Error) -> CallError {
        let has_aborted = error.downcast_ref() == Some(&Trap::UnreachableCodeReached);
        let panic = has_aborted.then(|| self.with_own_fuel(FUEL_TO_ANSWER, Self::panic_text)).flatten();
        panic.map_or_else(|| fault(error, self.budget), CallError::PortablePanic)
    }

    fn panic_text(&mut self) -> Option<String> {
        let address = self.function::<(), u32>(PANIC).ok()??.call(&mut self.store, ()).ok()?;
        self.memory().text(address).ok().filter(|text| !text.is_empty())
    }
}

fn fault(error: &Error, budget: u64) -> CallError {
    let crash = |what: &str| CallError::Stopped(Fault::Crash, what.into());
    if let Some(error) = error.downcast_ref::<OutOfMemory>() {
        return CallError::Stopped(Fault::Memory, error.to_string());
    }
    match error.downcast_ref() {
        Some(Trap::OutOfFuel) => CallError::Stopped(Fault::Timeout, format!("ran out of its {budget} fuel")),
        Some(Trap::StackOverflow) => crash("overflowed its stack"),
        // Compilers put the stack for a function's larger variables at the start of the memory, to grow out of it.
        Some(Trap::MemoryOutOfBounds) => crash("overflowed its stack, or otherwise reached outside its memory,"),
        Some(Trap::UnreachableCodeReached) => crash("aborted"),
        _ if error.is::<BadAddress>() => BadAddress.into(),
        _ => crash(&format!("stopped with \"{}\"", reason(error))),
    }
}

fn wrong_type(export: &str) -> CallError {
    CallError::Refused(format!("its export `{export}` has another type than the portable interface gives it"))
}

/// The root of an error from wasmtime, in one line.
pub(super) fn reason(error: &Error) -> String {
    let cause = error.root_cause().to_string();
    let line = cause.lines().next().unwrap_or_default();
    let line = line.trim_start_matches("wasm trap: ").trim_end_matches("; breakdown of allocation requirement:");
    shortened(line.as_bytes())
}

#[derive(Debug, thiserror::Error)]
#[error("asked for more than {} MiB of memory", .0 >> 20)]
struct OutOfMemory(u64);

/// A module that is told that there is no more memory only aborts, which would hide the cause. So it is stopped here.
impl ResourceLimiter for Surroundings {
    fn memory_growing(&mut self, _now: usize, wanted: usize, _maximum: Option<usize>) -> Result<bool, Error> {
        const ADDRESSABLE: u64 = 1 << 32;
        let limit = self.memory_limit.min(ADDRESSABLE);
        if wanted as u64 > limit { Err(OutOfMemory(limit).into()) } else { Ok(true) }
    }

    fn table_growing(&mut self, _now: usize, _wanted: usize, _maximum: Option<usize>) -> Result<bool, Error> {
        Ok(true)
    }
}

const MOST_OPTIONS: u32 = 1000;

#[derive(Debug, thiserror::Error)]
#[error("gave an address outside its memory")]
pub(super) struct BadAddress;

impl From<BadAddress> for CallError {
    fn from(error: BadAddress) -> Self {
        Self::Stopped(Fault::Crash, error.to_string())
    }
}

#[derive(Clone, Copy)]
pub(super) struct ModuleMemory<'a>(pub &'a [u8]);

impl<'a> ModuleMemory<'a> {
    pub fn bytes(self, address: u32, size: u32) -> Result<&'a [u8], BadAddress> {
        self.0.get(address as usize..).and_then(|rest| rest.get(..size as usize)).ok_or(BadAddress)
    }

    /// As much as is kept of the text that ends with a zero byte. The address 0 stands for no text.
    pub fn text(self, address: u32) -> Result<String, BadAddress> {
        self.text_up_to(LONGEST_TEXT + 1, address).map(shortened)
    }

    fn text_up_to(self, longest: usize, address: u32) -> Result<&'a [u8], BadAddress> {
        if address == 0 {
            return Ok(&[]);
        }
        let rest = self.0.get(address as usize..).filter(|rest| !rest.is_empty()).ok_or(BadAddress)?;
        Ok(&rest[..rest.iter().take(longest).take_while(|&&byte| byte != 0).count()])
    }

    /// What the module says of itself, and the default of each option in full.
    pub fn description(self, address: u32) -> Result<(SolverInfo, Vec<Vec<u8>>), CallError> {
        let [name, version, description, debug_build, count, options] = words(self.bytes(address, 24)?);
        if count > MOST_OPTIONS {
            return Err(CallError::Refused(format!("it declares more than {MOST_OPTIONS} options")));
        }
        let option = |[name, default, help]: [u32; 3]| -> Result<_, BadAddress> {
            Ok(OptionInfo { name: self.text(name)?, default: self.text(default)?, help: self.text(help)? })
        };
        let whole_default = |[_, default, _]: [u32; 3]| self.text_up_to(usize::MAX, default).map(Vec::from);
        let info = SolverInfo {
            name: self.text(name)?,
            version: self.text(version)?,
            description: self.text(description)?,
            options: self.structs(options, count)?.map(option).collect::<Result<_, _>>()?,
            debug_build: debug_build != 0,
        };
        Ok((info, self.structs(options, count)?.map(whole_default).collect::<Result<_, _>>()?))
    }

    /// Those of the listed marks that are kept.
    pub fn marks(self, list: u32, board: Board) -> Result<Vec<WireMark>, BadAddress> {
        if list == 0 {
            return Ok(Vec::new());
        }
        let [count, first] = words(self.bytes(list, 8)?);
        let marks = self.structs::<6>(first, count)?;
        let on_board = marks.filter(|&[_, x, y, ..]| board.contains(Tile::new(x.cast_signed(), y.cast_signed())));
        let read = |[kind, x, y, text, low, high]: [u32; 6]| {
            let number = (u64::from(high) << 32 | u64::from(low)).cast_signed();
            Ok(WireMark { kind, tile: (x.cast_signed(), y.cast_signed()), number, text: self.text(text)? })
        };
        on_board.take(MARKS_PER_TILE * board.area()).map(read).collect()
    }

    /// An array of `count` structs, each of `N` words.
    fn structs<const N: usize>(self, address: u32, count: u32) -> Result<impl Iterator<Item = [u32; N]>, BadAddress> {
        let size = count.checked_mul(4 * N as u32).ok_or(BadAddress)?;
        Ok(self.bytes(address, size)?.chunks_exact(4 * N).map(words))
    }
}

fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]))
}

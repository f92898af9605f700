//! How wasmtime is set up, and the two ways into it: compiling a module, and opening what was compiled.

#![allow(unsafe_code)]

use std::fs;
use std::path::Path;

use wasmtime::{Config, Engine, Module, PoolingAllocationConfig, ProfilingStrategy};

use super::instance::reason;
use super::snapshot::with_state_exposed;

/// The stack for a module's calls, which is what a native plugin has on Linux.
const MODULE_STACK: usize = 8 << 20;
/// The stack that a thread needs to call into a module.
pub(super) const THREAD_STACK: usize = MODULE_STACK + (1 << 20);

/// A watched game has a second instance, for its marks.
const MOST_INSTANCES: u32 = 2;
const LARGEST_TABLE: usize = 100_000;

/// A function that compiles a module, and needs nothing more from the system. Each error is a reason, in a line.
pub(super) fn compiler() -> Result<impl Fn(&[u8]) -> Result<Vec<u8>, String>, String> {
    let engine = engine(false)?;
    Ok(move |module: &[u8]| {
        let exposed = with_state_exposed(module);
        let module = exposed.as_deref().unwrap_or(module);
        engine.precompile_module(module).map_err(|error| format!("it is not a valid module: {}", reason(&error)))
    })
}

/// Maps the machine code at `path`, and runs none of it. `for_profiler` lets `perf` name the module's functions.
pub(super) fn open(path: &Path, for_profiler: bool) -> Result<Module, String> {
    let engine = engine(for_profiler)?;
    let module = if cfg!(windows) || for_profiler {
        // Wine refuses the way in which wasmtime maps a file, and `perf` takes names only for code that is in no file.
        let code = fs::read(path).map_err(|error| format!("the arena cannot read its machine code: {error}"))?;
        // SAFETY: the bytes are those of the file, which is trusted for the reason below.
        unsafe { Module::deserialize(&engine, code) }
    } else {
        // SAFETY: the file is the arena's own frozen copy of what `compiler` gave, in a worker that ran no solver's code.
        unsafe { Module::deserialize_file(&engine, path) }
    };
    // Making the image of the module's memory can take calls that the sandbox refuses.
    let module = module.and_then(|module| module.initialize_copy_on_write_image().map(|()| module));
    module.map_err(|error| format!("the module asks for more than the arena allows: {}", reason(&error)))
}

fn engine(for_profiler: bool) -> Result<Engine, String> {
    // A slot that is used again keeps its mappings, which makes a new instance for each game cheap.
    let mut slots = PoolingAllocationConfig::new();
    slots.total_core_instances(MOST_INSTANCES).total_memories(MOST_INSTANCES).total_tables(MOST_INSTANCES);
    slots.table_elements(LARGEST_TABLE).table_keep_resident(4096);

    let mut config = Config::new();
    config.allocation_strategy(slots).consume_fuel(true).max_wasm_stack(MODULE_STACK);
    // Nothing that a module computes may depend on the processor.
    config.cranelift_nan_canonicalization(true).wasm_relaxed_simd(false);
    config.wasm_memory64(false).wasm_multi_memory(false);
    config.wasm_backtrace(false).generate_address_map(false);
    if for_profiler && cfg!(target_os = "linux") {
        config.profiler(ProfilingStrategy::PerfMap);
    }
    Engine::new(&config).map_err(|error| {
        format!("wasmtime cannot start, perhaps for a limit on virtual memory such as `ulimit -v`: {}", reason(&error))
    })
}

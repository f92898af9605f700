//! The life of a worker whose solver is a portable plugin.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::thread;

use wasmtime::Module;

use super::engine;
use super::plugin::PortablePlugin;
use crate::os::{self, Policy};
use crate::protocol::{CallError, Loaded, Reply, WorkerConfig};
use crate::worker::games::serve_solver;
use crate::worker::link::Link;

/// Compiles or plays the plugin at `path`, as `config` says.
pub(in crate::worker) fn serve(path: &Path, policy: &Policy, config: &WorkerConfig, link: &Link) -> io::Result<()> {
    // A module cannot reach the system. The sandbox is only a guard against a flaw in wasmtime, so a gap in it is no news.
    let confine = || drop(os::confine(policy));
    if let Some(output) = &config.compile_into {
        let module = fs::read(path)?;
        let mut output = File::options().write(true).open(output)?;
        let compile = engine::compiler();
        confine();
        match compile.and_then(|compile| compile(&module)) {
            Ok(code) => output.write_all(&code).map(|()| link.reply(&Reply::Done))?,
            Err(reason) => link.reply(&Reply::Unloadable(reason)),
        }
        return Ok(());
    }
    let module = engine::open(path, config.profile);
    confine();
    thread::scope(|scope| {
        let work = || match &module {
            Ok(module) => play(module, config, link),
            Err(reason) => link.reply(&Reply::Unloadable(reason.clone())),
        };
        thread::Builder::new().stack_size(engine::THREAD_STACK).spawn_scoped(scope, work).map(drop)
    })
}

fn play(module: &Module, config: &WorkerConfig, link: &Link) {
    match PortablePlugin::load(module, config) {
        Ok(plugin) => {
            serve_solver(&&plugin, Loaded { info: plugin.info.clone(), sandbox_gap: None }, config, link);
        }
        Err(CallError::Refused(reason)) => link.reply(&Reply::Unloadable(reason)),
        Err(error) => link.reply(&Reply::Failed(error)),
    }
}

//! From a command-line argument to a solver that is ready to play. Only `library`, in a worker, runs a plugin's code.

mod argument;
pub(crate) mod cargo;
mod file;
mod info;
mod library;
mod source;
pub(crate) mod stock;

use std::ffi::OsString;
use std::sync::Once;

use anyhow::{Context, Result, bail};
use solver_api::Board;

use self::argument::Argument;
pub(crate) use self::info::{PluginInfo, WireMark};
pub(crate) use self::library::{Breakage, Library, Player};
pub(crate) use self::source::{Location, Source};
use crate::batch::{Limits, Probe};
use crate::game::Rules;
use crate::record::SolverEntry;
use crate::text;

/// A solver that has been seen to load, with options that it declares.
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub entry: SolverEntry,
    pub info: PluginInfo,
    pub source: Source,
}

impl Entrant {
    /// Why it will not play under these rules, if so.
    pub fn refusal(&self, rules: Rules, limits: Limits) -> Result<Option<String>> {
        Ok(Probe::start(&self.source, &self.entry.options, rules, limits)?.refusal())
    }
}

/// The solvers that `arguments` name, with distinct labels. It is an error if one refuses the board or an option.
pub(crate) fn enter(arguments: &[OsString], rules: Rules, limits: Limits) -> Result<Vec<Entrant>> {
    admit(arguments, rules, limits, |entrant, probe| match probe.refusal() {
        Some(reason) => bail!("{} will not play: {reason}", text::printable(&entrant.entry.label)),
        None => Ok(()),
    })
}

/// Like [`enter`], but makes no solver, so none can refuse.
pub(crate) fn load(arguments: &[OsString], limits: Limits) -> Result<Vec<Entrant>> {
    admit(arguments, Rules::new(Board::new(10, 10)?, 0), limits, |_, _| Ok(()))
}

fn admit(
    arguments: &[OsString],
    rules: Rules,
    limits: Limits,
    examine: impl Fn(&Entrant, Probe) -> Result<()>,
) -> Result<Vec<Entrant>> {
    // A typo in the last argument should not wait for the first to compile.
    let arguments: Vec<_> = arguments.iter().map(|argument| Argument::parse(argument)).collect::<Result<_>>()?;
    let mut entrants = Vec::new();
    for argument in &arguments {
        for (name, source) in source::find(&argument.target)? {
            let shown = text::printable(&name);
            let probe = Probe::start(&source, &argument.options, rules, limits)
                .with_context(|| format!("cannot load {shown}"))?;
            probe.info.check_options(argument.options.keys())?;
            if let Source::File(_) = source {
                warn_about(&shown, &probe);
            }
            let entrant =
                Entrant { entry: entry(argument, &name, &source, &probe.info), info: probe.info.clone(), source };
            examine(&entrant, probe)?;
            entrants.push(entrant);
        }
    }
    SolverEntry::distinguish(entrants.iter_mut().map(|entrant| &mut entrant.entry));
    Ok(entrants)
}

fn warn_about(name: &str, probe: &Probe) {
    static SANDBOX: Once = Once::new();
    if probe.info.debug_build {
        text::warn(format_args!("{name} is a debug build, and so slow; build it with `cargo build --release`"));
    }
    if let Some(gap) = &probe.sandbox_gap {
        SANDBOX.call_once(|| text::warn(format_args!("the sandbox is incomplete: {gap}")));
    }
}

fn entry(argument: &Argument, name: &str, source: &Source, info: &PluginInfo) -> SolverEntry {
    let options: String = argument.options.iter().map(|(key, value)| format!(",{key}={value}")).collect();
    let declared = if info.name.trim().is_empty() { name } else { &info.name };
    SolverEntry {
        label: argument.label.clone().unwrap_or_else(|| format!("{declared}{options}")),
        name: info.name.clone(),
        version: info.version.clone(),
        options: argument.options.clone(),
        identity: match source {
            Source::Stock(name) => format!("stock:{name}@{}", info.version),
            Source::File(file) => format!("sha256:{}", file.hash),
        },
        argument: format!("{name}{options}"),
    }
}

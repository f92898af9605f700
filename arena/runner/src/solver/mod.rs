//! Naming solvers, and finding and building their code. Only a build runs any of that code here.

mod argument;
mod find;
mod fingerprint;
mod native;
mod portable;
mod program;
mod readable;
mod source;
pub mod stock;

pub(crate) use self::argument::{Argument, ArgumentError};
pub use self::find::needs_build;
pub(crate) use self::find::{FindError, Found, build, find, find_built};
pub(crate) use self::portable::FUEL_METER;
#[cfg(feature = "portable")]
pub(crate) use self::portable::interface;
pub use self::program::MANIFEST;
pub(crate) use self::program::ProgramCommand;
pub use self::readable::shows_seed;
pub use self::source::{Entrant, SolverInfo, Source};
pub(crate) use self::source::{Location, OptionInfo, UnknownOption};

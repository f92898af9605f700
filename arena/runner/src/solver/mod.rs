//! Naming solvers, and finding and building their code. Only a build runs any of that code here.

mod argument;
pub(crate) mod building;
mod entrant;
mod find;
mod info;
mod kind;
mod native;
mod portable;
mod program;
mod readable;
mod source;
pub mod stock;
mod suggestion;

pub(crate) use self::argument::{Argument, ArgumentError, Target};
pub use self::entrant::Entrant;
pub(crate) use self::find::{FindError, Found, find};
pub use self::info::SolverInfo;
pub(crate) use self::info::{OptionInfo, UnknownOption};
pub(crate) use self::portable::FUEL_METER;
#[cfg(feature = "portable")]
pub(crate) use self::portable::names as portable_names;
pub use self::program::MANIFEST;
pub(crate) use self::program::ProgramCommand;
pub use self::readable::shows_seed;
pub(crate) use self::source::Location;
pub use self::source::Source;

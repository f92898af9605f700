//! Building a solver crate. Cargo runs the crate's build scripts and macros outside any sandbox.

mod build;
mod build_folder;
mod command;
mod error;
mod packages;

pub use self::build::{Built, PluginKind, SharedPlugin, build};
pub use self::build_folder::BuildHost;
pub use self::error::BuildError;
pub use self::packages::workspace;

//! The files of plugins: building one from a crate, and reading a native one without loading it.
//!
//! No game runs this code, and it instantiates much of `cargo_metadata` and `object`. As a crate of its own it can be built
//! unoptimised. It is an internal part of `snake-arena`, and its interface may change in any release.

#![allow(missing_docs)]
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod cargo;
mod inspect;
mod libraries;

pub use self::inspect::{FileError, check_format, is_library, solver_symbol};
pub use self::libraries::{Libraries, without_version};

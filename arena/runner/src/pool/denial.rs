//! Telling from a solver's own words that the sandbox may be what stopped it.

use arena_results::Limits;

/// How the system and common languages word a refused call.
const DENIED: [&str; 5] = ["Operation not permitted", "Permission denied", "PermissionDenied", "EPERM", "EACCES"];
/// An interpreter takes a module that it may not read to be missing.
const NO_MODULE: [&str; 3] = ["ModuleNotFoundError", "Cannot find module", "Cannot find package"];

/// How Rust's standard library says that WebAssembly lacks something.
const NOT_IN_WEBASSEMBLY: [&str; 2] = ["not supported on this platform", "not implemented on this platform"];

pub(super) fn mentions_denial(text: &str) -> bool {
    DENIED.iter().any(|words| text.contains(words))
}

/// Adds the remedy to `message`, if that or what the solver `has_printed` suggests a refused call.
pub(super) fn add_remedy(message: &mut String, has_printed_denial: bool, limits: Limits) {
    let was_denied = has_printed_denial || mentions_denial(message);
    if NOT_IN_WEBASSEMBLY.iter().any(|words| message.contains(words)) {
        *message += "; a portable plugin has no files, threads or clock, so build any weights in with `include_bytes!`";
    } else if limits.sealed && (was_denied || NO_MODULE.iter().any(|words| message.contains(words))) {
        *message += "; under --sealed a solver can write no file, and can read only itself or its solver.toml's folder";
    } else if limits.sandbox && was_denied {
        *message += "; the sandbox may have refused a call, and --no-sandbox would allow it";
    }
}

use std::fmt::Display;

/// Prints a line on the arena's stderr. In a portable plugin this is the only way to print: Rust's own `println!` and
/// `eprintln!` do nothing in WebAssembly.
///
/// ```
/// let depth = 3;
/// solver_api::print_line(format_args!("searching to depth {depth}"));
/// ```
pub fn print_line(text: impl Display) {
    #[cfg(target_family = "wasm")]
    crate::abi::print(&format!("{text}\n"));
    #[cfg(not(target_family = "wasm"))]
    eprintln!("{text}");
}

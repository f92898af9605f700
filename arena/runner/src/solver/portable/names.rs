//! The imports and exports of portable interfaces 1 and 2, which `docs/portable-interface.md` specifies. **Frozen.**

pub(crate) const IMPORT_MODULE: &str = "snake_v1";
pub(crate) const PRINT: &str = "print";

pub(crate) const MEMORY: &str = "memory";
pub(crate) const DESCRIBE: &str = "snake_v1_describe";
pub(crate) const CREATE: &str = "snake_v1_create";
pub(crate) const NEXT_MOVE: &str = "snake_v1_next_move";
pub(super) const REQUIRED: [&str; 4] = [MEMORY, DESCRIBE, CREATE, NEXT_MOVE];

pub(crate) const OPTIONS: &str = "snake_v1_options";
pub(crate) const MARK: &str = "snake_v1_mark";
pub(crate) const DESTROY: &str = "snake_v1_destroy";
pub(crate) const PANIC: &str = "snake_v1_panic";
/// Interface 2 is interface 1 with this export.
pub(crate) const BODY: &str = "snake_v2_body";
pub(super) const OPTIONAL: [&str; 5] = [OPTIONS, MARK, DESTROY, PANIC, BODY];

/// Whether `name` belongs to some version of the interface. Linkers add exports of their own, which mean nothing here.
pub(super) fn is_reserved(name: &str) -> bool {
    name.strip_prefix("snake_v").is_some_and(|rest| rest.starts_with(|symbol: char| symbol.is_ascii_digit()))
}

//! Adds exports to a module, through which a snapshot can reach all the state that it has besides its memory.

use wasm_encoder::{ExportKind, ExportSection, RawSection};
use wasmtime::wasmparser::{BinaryReaderError, Operator, Parser, Payload};

/// A module has this export if its memory and the exported globals are all of its state. Such names are refused in a
/// user's file, so only the arena can give them.
pub(super) const ALL_EXPOSED: &str = "snake_v0_all_exposed";
/// The start of the name of each global that can change.
pub(super) const GLOBAL: &str = "snake_v0_global_";
/// With more, a new instance is as quick as a snapshot.
const MOST_GLOBALS: usize = 32;

/// `None` if the module can change something that has no export, or is not valid.
pub(super) fn with_state_exposed(module: &[u8]) -> Option<Vec<u8>> {
    let globals = mutable_globals(module).ok()??;
    let mut exposed = wasm_encoder::Module::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload.ok()?;
        if let Payload::ExportSection(section) = payload {
            let mut exports = ExportSection::new();
            for export in section {
                let export = export.ok()?;
                exports.export(export.name, export.kind.into(), export.index);
            }
            for &index in &globals {
                exports.export(&format!("{GLOBAL}{index}"), ExportKind::Global, index);
            }
            exposed.section(exports.export(ALL_EXPOSED, ExportKind::Memory, 0));
        } else if let Some((id, range)) = payload.as_section() {
            exposed.section(&RawSection { id, data: module.get(range)? });
        }
    }
    Some(exposed.finish())
}

/// Their indices, unless the module has other state. A module imports no global, so its own are numbered from 0.
fn mutable_globals(module: &[u8]) -> Result<Option<Vec<u32>>, BinaryReaderError> {
    let mut indices = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::GlobalSection(globals) => {
                for (global, index) in globals.into_iter().zip(0..) {
                    let kind = global?.ty;
                    if kind.mutable && kind.content_type.is_reference_type() {
                        return Ok(None);
                    }
                    indices.extend(kind.mutable.then_some(index));
                }
            }
            Payload::CodeSectionEntry(function) => {
                for operator in function.get_operators_reader()? {
                    if changes_a_table_or_segment(&operator?) {
                        return Ok(None);
                    }
                }
            }
            _ => {}
        }
    }
    Ok((indices.len() <= MOST_GLOBALS).then_some(indices))
}

fn changes_a_table_or_segment(operator: &Operator) -> bool {
    use Operator::{DataDrop, ElemDrop, TableCopy, TableFill, TableGrow, TableInit, TableSet};
    matches!(
        operator,
        TableSet { .. }
            | TableGrow { .. }
            | TableFill { .. }
            | TableCopy { .. }
            | TableInit { .. }
            | ElemDrop { .. }
            | DataDrop { .. }
    )
}

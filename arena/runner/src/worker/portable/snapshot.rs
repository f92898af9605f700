//! The state of a new instance, to which a used one can be put back.
//!
//! A new instance costs page faults and system calls, which take longer than a quick solver's whole game. Before a module is
//! compiled it is given exports, through which a snapshot can reach all the state that it has besides its memory.
//!
//! A module gets a new instance all the same if it has grown its memory, is large, or can change its table. Only Linux
//! can clear an untouched stack cheaply, so elsewhere every Rust module counts as large.

use wasm_encoder::{ExportKind, ExportSection, RawSection};
use wasmtime::Val;
use wasmtime::wasmparser::{BinaryReaderError, Operator, Parser, Payload};

use super::instance::Instance;
use crate::os;

/// Memory is compared and kept in blocks of this size, since most of them hold only zeros.
const BLOCK: usize = 4096;
/// To write more for each game would be slower than to make a new instance.
const MOST_WRITTEN: usize = 512 << 10;
/// A larger memory is not even searched for its zeros.
const LARGEST_MEMORY: usize = 16 << 20;
/// Compilers put the stack first. Nearly every game uses this much of its top, so that is cleared and not discarded.
const BUSY_STACK: usize = 8 << 10;

pub(super) struct Snapshot {
    globals: Vec<(String, Val)>,
    memory_size: usize,
    /// So many bytes at the start of the memory are zeros that a game seldom touches.
    idle: usize,
    /// The blocks that are not all zeros, each with its address.
    blocks: Vec<(usize, Vec<u8>)>,
}

impl Snapshot {
    /// `None` if the instance has state that cannot be put back, or not quickly.
    pub fn of(mut instance: Instance) -> Option<Self> {
        let globals = instance.has_export(ALL_EXPOSED).then(|| instance.globals_named(GLOBAL))?;
        let memory = Some(instance.memory_mut()).filter(|memory| memory.len() <= LARGEST_MEMORY)?;
        let blocks = memory.chunks(BLOCK).enumerate().filter(|(_, block)| !is_zero(block));
        let blocks: Vec<_> = blocks.map(|(number, block)| (number * BLOCK, block.to_vec())).collect();
        let idle = blocks.first().map_or(0, |(address, _)| address.saturating_sub(BUSY_STACK));
        let discarded = os::discard_pages(&mut memory[..idle]);
        // A discarded page returns to the module's data, which the module may have overwritten with zeros.
        let is_exact = memory[..discarded].chunks(BLOCK).all(is_zero);
        let memory_size = memory.len();
        (is_exact && memory_size - discarded <= MOST_WRITTEN).then_some(Self { globals, memory_size, idle, blocks })
    }

    /// Returns whether it could. It cannot if the memory has grown, since a memory never shrinks.
    pub fn restore(&self, instance: &mut Instance) -> bool {
        let memory = instance.memory_mut();
        if memory.len() != self.memory_size {
            return false;
        }
        let discarded = os::discard_pages(&mut memory[..self.idle]);
        memory[discarded..].fill(0);
        for (address, block) in &self.blocks {
            memory[*address..][..block.len()].copy_from_slice(block);
        }
        self.globals.iter().for_each(|(name, value)| instance.set_global(name, *value));
        true
    }
}

fn is_zero(block: &[u8]) -> bool {
    block == [0; BLOCK]
}

/// A module has this export if its memory and the exported globals are all of its state. Such names are refused in a
/// user's file, so only the arena can give them.
const ALL_EXPOSED: &str = "snake_v0_all_exposed";
/// The start of the name of each global that can change.
const GLOBAL: &str = "snake_v0_global_";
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

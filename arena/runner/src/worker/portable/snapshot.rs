//! The state of a new instance, to which a used one can be put back.
//!
//! A new instance costs page faults and system calls, which take longer than a quick solver's whole game.
//!
//! A module gets a new instance all the same if it has grown its memory, is large, or can change its table. Only Linux
//! can clear an untouched stack cheaply, so elsewhere every Rust module counts as large.

use wasmtime::Val;

use super::exposure::{ALL_EXPOSED, GLOBAL};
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

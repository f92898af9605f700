//! The state of a new instance, to which a used one can be put back.
//!
//! A new instance costs page faults and system calls, which take longer than a quick solver's whole game.

use wasmtime::Val;

use super::exposure::{ALL_EXPOSED, GLOBAL};
use super::instance::Instance;
use crate::os;

/// To copy more for each game would be slower than to make a new instance.
const MOST_COPIED: usize = 512 << 10;
/// A larger memory is not even searched for its zeros.
const LARGEST_MEMORY: usize = 16 << 20;
/// Compilers put the stack first. Nearly every game uses this much of its top, so that is cleared and not discarded.
const BUSY_STACK: usize = 8 << 10;

pub(super) struct Snapshot {
    globals: Vec<(String, Val)>,
    /// The memory is this many zeros, and then `rest`.
    zeros: usize,
    rest: Vec<u8>,
}

impl Snapshot {
    /// `None` if the instance has state that cannot be put back, or not quickly.
    pub fn of(mut instance: Instance) -> Option<Self> {
        let globals = instance.has_export(ALL_EXPOSED).then(|| instance.globals_named(GLOBAL))?;
        let memory = Some(instance.memory_mut()).filter(|memory| memory.len() <= LARGEST_MEMORY)?;
        let zeros = leading_zeros(memory).saturating_sub(BUSY_STACK);
        let rest = memory[zeros..].to_vec();
        let discarded = os::discard_pages(&mut memory[..zeros]);
        // A discarded page returns to the module's data, which the module may have overwritten with zeros.
        let is_exact = leading_zeros(&memory[..discarded]) == discarded;
        (is_exact && memory.len() - discarded <= MOST_COPIED).then_some(Self { globals, zeros, rest })
    }

    /// Returns whether it could. It cannot if the memory has grown, since a memory never shrinks.
    pub fn restore(&self, instance: &mut Instance) -> bool {
        let memory = instance.memory_mut();
        if memory.len() != self.zeros + self.rest.len() {
            return false;
        }
        let (zeros, rest) = memory.split_at_mut(self.zeros);
        let discarded = os::discard_pages(zeros);
        zeros[discarded..].fill(0);
        rest.copy_from_slice(&self.rest);
        self.globals.iter().for_each(|(name, value)| instance.set_global(name, *value));
        true
    }
}

/// In whole blocks, which can be compared quickly.
fn leading_zeros(bytes: &[u8]) -> usize {
    const BLOCK: [u8; 4096] = [0; 4096];
    bytes.chunks(BLOCK.len()).take_while(|&block| block == BLOCK).count() * BLOCK.len()
}

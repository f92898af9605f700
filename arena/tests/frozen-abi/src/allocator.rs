//! An allocator whose blocks the arena's cannot free, and the other way round: either mistake aborts.

use std::alloc::{GlobalAlloc, Layout, System};

const TAG: u64 = 0x5EED_5EED_5EED_5EED;

struct Tagged;

#[global_allocator]
static ALLOCATOR: Tagged = Tagged;

/// A block with room for the tag before it, and that room's size.
fn padded(layout: Layout) -> (Layout, usize) {
    Layout::new::<[u64; 2]>().extend(layout.align_to(8).unwrap()).unwrap()
}

// SAFETY: each block lies within one of the system's, at an offset that keeps its alignment.
unsafe impl GlobalAlloc for Tagged {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (outer, offset) = padded(layout);
        // SAFETY: `outer` is not empty, and the tag lies in the `offset` bytes before the block.
        unsafe {
            let start = System.alloc(outer);
            if start.is_null() {
                return start;
            }
            start.add(offset).cast::<u64>().sub(1).write(TAG);
            start.add(offset)
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let (outer, offset) = padded(layout);
        // SAFETY: `alloc` made the block with this layout.
        unsafe {
            if block.cast::<u64>().sub(1).read() != TAG {
                std::process::abort();
            }
            System.dealloc(block.sub(offset), outer);
        }
    }
}

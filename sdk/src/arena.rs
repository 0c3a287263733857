//! A guest's allocator: small blocks come from a fixed arena, and the rest from `std`'s. Not for
//! students: the harness appends the line that uses it.
//!
//! `std`'s grows the memory at its first use, which costs the host two system calls for every
//! instance and interrupts its other threads. Most instances never need more than the arena.

#![allow(missing_docs)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::ptr;

const BYTES: usize = 128 << 10;
/// Blocks are 16, 32, 64 and so on up to 16 KiB.
const SMALLEST: usize = 16;
const SIZES: usize = 11;

/// Makes it this module's allocator. The SDK does not do so itself, since a test suite or a
/// student may bring their own.
#[doc(hidden)]
#[macro_export]
macro_rules! __use_arena {
    () => {
        const _: () = {
            #[global_allocator]
            static ARENA: $crate::arena::Arena = $crate::arena::Arena::empty();
        };
    };
}

// SAFETY: a guest has one thread.
#[cfg(target_arch = "wasm32")]
unsafe impl Sync for Arena {}

pub struct Arena {
    /// For each size, the last block freed. It holds the address of the one before.
    freed: [Cell<*mut u8>; SIZES],
    used: Cell<usize>,
    blocks: Blocks,
}

#[repr(align(16))]
struct Blocks(UnsafeCell<[u8; BYTES]>);

impl Arena {
    pub const fn empty() -> Self {
        Self {
            freed: [const { Cell::new(ptr::null_mut()) }; SIZES],
            used: Cell::new(0),
            blocks: Blocks(UnsafeCell::new([0; BYTES])),
        }
    }

    fn start(&self) -> *mut u8 {
        self.blocks.0.get().cast()
    }

    fn holds(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.start().addr()) < BYTES
    }

    fn take(&self, layout: Layout) -> Option<*mut u8> {
        let doublings = doublings(layout.size());
        let freed = self.freed.get(doublings).filter(|_| layout.align() <= SMALLEST)?;
        if !freed.get().is_null() {
            // SAFETY: `dealloc` put an address at the start of this block, which is aligned for one.
            return Some(freed.replace(unsafe { freed.get().cast::<*mut u8>().read() }));
        }
        let end = self.used.get() + (SMALLEST << doublings);
        (end <= BYTES).then(|| self.start().wrapping_add(self.used.replace(end)))
    }
}

/// How often the smallest block must be doubled to hold `bytes`.
fn doublings(bytes: usize) -> usize {
    (usize::BITS - (bytes.saturating_sub(1) / SMALLEST).leading_zeros()) as usize
}

// SAFETY: the arena's blocks never overlap, are aligned to `SMALLEST`, and are lent again only
// once freed. Every other block goes back to `System`, from which it came.
#[allow(clippy::undocumented_unsafe_blocks, reason = "the comment above holds for each")]
unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.take(layout).unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.freed.get(doublings(layout.size())).filter(|_| self.holds(block)) {
            Some(freed) => unsafe { block.cast::<*mut u8>().write(freed.replace(block)) },
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !self.holds(block) {
            return unsafe { System.realloc(block, layout, size) };
        }
        if doublings(size) == doublings(layout.size()) {
            return block;
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::visit::Dice;

    #[test]
    fn blocks_are_aligned_and_keep_their_bytes_whatever_happens_to_the_others() {
        let (arena, dice) = (Box::new(Arena::empty()), Dice::new(1));
        let mut live: Vec<(*mut u8, Layout, u8)> = Vec::new();
        let mut served = [0, 0];
        for turn in 0..20_000 {
            let size = 1 + dice.below(1 << dice.below(16));
            let mut layout = Layout::from_size_align(size, 1 << dice.below(7)).unwrap();
            // SAFETY: each block is used within its layout, and freed once.
            unsafe {
                let block = if live.len() > dice.below(200) {
                    let (mut block, old, mark) = live.swap_remove(dice.below(live.len()));
                    let whole =
                        |block, size| std::slice::from_raw_parts(block, size) == vec![mark; size];
                    assert!(whole(block, old.size()));
                    if dice.below(2) == 0 {
                        arena.dealloc(block, old);
                        continue;
                    }
                    layout = Layout::from_size_align(size, old.align()).unwrap();
                    block = arena.realloc(block, old, size);
                    assert!(whole(block, size.min(old.size())));
                    block
                } else {
                    arena.alloc(layout)
                };
                assert_eq!(block.addr() % layout.align(), 0);
                assert_eq!(arena.holds(block), arena.holds(block.add(size - 1)));
                served[usize::from(arena.holds(block))] += 1;
                block.write_bytes(turn as u8, size);
                live.push((block, layout, turn as u8));
            }
        }
        assert!(served.iter().all(|&count| count > 1000), "{served:?}");
    }
}

//! The standard allocator, which keeps a few freed blocks of each small size for the next request.
//!
//! Tracks, waits and futures come and go all the time. Without this, each would be merged with its free neighbours, only
//! to be split off again.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::Relaxed};

/// The standard allocator's blocks are multiples of this, and have a header of half as much.
const STEP: usize = 8;
const HEADER: usize = 4;
const SIZES: usize = 32;
/// All shelves together hold at most 128 kB.
const BLOCKS_PER_SHELF: usize = 32;

/// Free blocks of one size. Each begins with the address of the next.
struct Shelf {
    first: AtomicPtr<u8>,
    count: AtomicUsize,
}

/// The module has one thread, so the atomics are plain loads and stores.
static SHELVES: [Shelf; SIZES] = [const {
    Shelf {
        first: AtomicPtr::new(null_mut()),
        count: AtomicUsize::new(0),
    }
}; SIZES];

/// The layout that `System` is asked for, and its shelf. Rounding up takes only what would have been padding.
#[inline(always)]
fn fit(size: usize, align: usize) -> (Layout, Option<&'static Shelf>) {
    let index = (size + HEADER - 1) / STEP;
    let shelf = SHELVES.get(index).filter(|_| align <= STEP);
    let size = if shelf.is_some() { index * STEP + HEADER } else { size };
    // SAFETY: the alignment is a power of two, and no block near the largest size can be allocated.
    let layout = unsafe { Layout::from_size_align_unchecked(size, align.max(STEP)) };
    (layout, shelf)
}

pub struct Recycling;

// SAFETY: `System` always sees the layout that `fit` gives. All blocks of a shelf have the same one, which has room for
// an address, and a block is on a shelf only while nobody owns it.
unsafe impl GlobalAlloc for Recycling {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (layout, shelf) = fit(layout.size(), layout.align());
        let Some(shelf) = shelf.filter(|shelf| shelf.count.load(Relaxed) > 0) else {
            return unsafe { System.alloc(layout) };
        };
        let block = shelf.first.load(Relaxed);
        shelf.first.store(unsafe { block.cast::<*mut u8>().read() }, Relaxed);
        shelf.count.fetch_sub(1, Relaxed);
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let (layout, shelf) = fit(layout.size(), layout.align());
        let Some(shelf) = shelf.filter(|shelf| shelf.count.load(Relaxed) < BLOCKS_PER_SHELF) else {
            return unsafe { System.dealloc(block, layout) };
        };
        unsafe { block.cast::<*mut u8>().write(shelf.first.load(Relaxed)) };
        shelf.first.store(block, Relaxed);
        shelf.count.fetch_add(1, Relaxed);
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let (old, _) = fit(layout.size(), layout.align());
        let (new, _) = fit(size, layout.align());
        unsafe { System.realloc(block, old, new.size()) }
    }
}

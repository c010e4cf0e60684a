//! The module's allocator. It counts what each engine holds, and it grows the memory in large steps.
//!
//! A JavaScript engine may answer each growth with a full collection of its own heap, so there must be few of them.

use super::recycling::Recycling;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PAGE_BYTES: usize = 65536;
/// A memory smaller than this grows by just what is needed.
const SMALL_MEMORY_PAGES: usize = 128;
/// A larger one grows to the next of a fixed series of sizes, each this part larger than the last. So an engine that
/// needs less than another never gets more.
const GROWTH_PART: usize = 4;

/// What is allocated for the account in use. It wraps, because an account may free what another has allocated.
static CHARGED: AtomicUsize = AtomicUsize::new(0);
/// The size of the memory after its last growth.
static PAGES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IN_USE: RefCell<Account> = RefCell::default();
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// Inlined, these would be copied to about a thousand places.
// SAFETY: every call is passed on to `Recycling` as it came.
unsafe impl GlobalAlloc for Counting {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { Recycling.alloc(layout) };
        note_allocation(layout.size());
        block
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { Recycling.dealloc(block, layout) };
        CHARGED.fetch_sub(taken(layout.size()), Relaxed);
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let moved = unsafe { Recycling.realloc(block, layout, size) };
        CHARGED.fetch_sub(taken(layout.size()), Relaxed);
        note_allocation(size);
        moved
    }
}

/// What a block takes on average, with the allocator's own header and padding.
fn taken(size: usize) -> usize {
    size + 8
}

#[inline(always)]
fn note_allocation(size: usize) {
    CHARGED.fetch_add(taken(size), Relaxed);
    if pages() != PAGES.load(Relaxed) {
        grow_further();
    }
}

/// The allocator keeps the pages of a block that is freed, so asking it for one makes the memory grow.
#[cold]
fn grow_further() {
    let mut target = SMALL_MEMORY_PAGES;
    while target < pages() {
        target += target / GROWTH_PART;
    }
    // The allocator adds a page for its own header.
    let missing = (target - pages()).saturating_sub(1);
    if pages() > SMALL_MEMORY_PAGES
        && missing > 0
        && let Ok(layout) = Layout::array::<[u8; PAGE_BYTES]>(missing)
    {
        // SAFETY: the layout's size is not zero, and the block is freed with the same layout.
        unsafe {
            let block = std::hint::black_box(System.alloc(layout));
            if !block.is_null() {
                System.dealloc(block, layout);
            }
        }
    }
    PAGES.store(pages(), Relaxed);
}

fn pages() -> usize {
    core::arch::wasm32::memory_size::<0>()
}

/// The size of the whole memory, which never shrinks.
pub fn memory_bytes() -> f64 {
    pages() as f64 * PAGE_BYTES as f64
}

/// What the account in use holds.
pub fn charged_bytes() -> usize {
    // A count that has wrapped below zero is within a megabyte of the top, where no true count can be.
    Some(CHARGED.load(Relaxed))
        .filter(|&bytes| bytes < usize::MAX - (1 << 20))
        .unwrap_or(0)
}

/// What one engine holds, where several share the module.
#[derive(Clone, Default)]
pub struct Account(Rc<Cell<usize>>);

impl Account {
    /// Charges all that is allocated and freed from now on to this account.
    pub fn use_now(&self) {
        IN_USE.with_borrow_mut(|in_use| {
            in_use.0.set(CHARGED.load(Relaxed));
            *in_use = self.clone();
            CHARGED.store(self.0.get(), Relaxed);
        });
    }
}

//! The exports of sandbox.wasm. The host writes a request at `reserve(length)`, calls `prepare`, then `run` if that
//! asks for it, and reads the reply. After a trap it may call only `is_out_of_memory`.

use crate::Sandbox;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// How much an earlier evaluation's garbage may take from the memory of the next.
const MAX_GARBAGE_BYTES: usize = 4 << 20;
/// How much the kept programs may take.
const MAX_LIVE_BYTES: usize = 20 << 20;

#[derive(Default)]
struct Exchange {
    sandbox: Sandbox,
    request: Vec<u8>,
    reply: Vec<u8>,
    live_bytes: usize,
}

thread_local! {
    static EXCHANGE: RefCell<Exchange> = {
        // A request beyond the address space never reaches the allocator.
        std::panic::set_hook(Box::new(|panic| {
            ALLOCATOR.has_refused.fetch_or(panic.payload_as_str() == Some("capacity overflow"), Relaxed);
        }));
        RefCell::default()
    };
}

/// Only the build calls this. It ships the memory that the call leaves, so that no user waits for boa to be set up.
#[unsafe(no_mangle)]
extern "C" fn set_up() -> bool {
    ALLOCATOR.wipes.store(true, Relaxed);
    let is_set_up = EXCHANGE.with_borrow_mut(|exchange| exchange.sandbox.set_up().is_ok());
    boa_gc::force_collect();
    ALLOCATOR.wipes.store(false, Relaxed);
    is_set_up
}

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    EXCHANGE.with_borrow_mut(|exchange| {
        exchange.live_bytes = exchange.live_bytes.min(ALLOCATOR.bytes.load(Relaxed));
        // boa's collector counts objects, and not the strings and arrays that they keep alive.
        if ALLOCATOR.bytes.load(Relaxed) > exchange.live_bytes + MAX_GARBAGE_BYTES {
            (exchange.request, exchange.reply) = (Vec::new(), Vec::new());
            boa_gc::force_collect();
            exchange.live_bytes = ALLOCATOR.bytes.load(Relaxed);
            if exchange.live_bytes > MAX_LIVE_BYTES {
                exchange.sandbox.note_full();
            }
        }
        ALLOCATOR.has_refused.store(false, Relaxed);
        exchange.request.resize(length, 0);
        exchange.request.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn prepare() -> bool {
    EXCHANGE.with_borrow_mut(|exchange| exchange.sandbox.prepare(&exchange.request, &mut exchange.reply))
}

#[unsafe(no_mangle)]
extern "C" fn run() {
    EXCHANGE.with_borrow_mut(|exchange| exchange.sandbox.run(&mut exchange.reply));
}

#[unsafe(no_mangle)]
extern "C" fn reply_start() -> *const u8 {
    EXCHANGE.with_borrow(|exchange| exchange.reply.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn reply_length() -> usize {
    EXCHANGE.with_borrow(|exchange| exchange.reply.len())
}

/// Tells a failed allocation from a fault of the interpreter, which traps in the same way.
#[unsafe(no_mangle)]
extern "C" fn is_out_of_memory() -> bool {
    ALLOCATOR.has_refused.load(Relaxed)
}

/// boa links this for its `Math.random`, which is replaced by a seeded one.
#[unsafe(no_mangle)]
extern "Rust" fn __getrandom_v03_custom(_: *mut u8, _: usize) -> Result<(), getrandom::Error> {
    Err(getrandom::Error::UNSUPPORTED)
}

struct Counting {
    bytes: AtomicUsize,
    has_refused: AtomicBool,
    /// Whether freed blocks are filled with zeros, which take no room in a download.
    wipes: AtomicBool,
}

impl Counting {
    fn note(&self, block: *mut u8, growth: usize) -> *mut u8 {
        if block.is_null() {
            self.has_refused.store(true, Relaxed);
        } else {
            self.bytes.fetch_add(growth, Relaxed);
        }
        block
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting {
    bytes: AtomicUsize::new(0),
    has_refused: AtomicBool::new(false),
    wipes: AtomicBool::new(false),
};

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.note(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.bytes.fetch_sub(layout.size(), Relaxed);
        if self.wipes.load(Relaxed) {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        unsafe { System.dealloc(block, layout) }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.note(
            unsafe { System.realloc(block, layout, size) },
            size.wrapping_sub(layout.size()),
        )
    }
}

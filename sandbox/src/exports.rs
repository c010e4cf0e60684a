//! The exports of sandbox.wasm. The host writes a request at `reserve(length)`, calls `prepare`, then `run` if that
//! asks for it, and reads the reply. After a trap it may call only `panicked`.

use crate::Sandbox;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// How much an earlier evaluation's garbage may take from the memory of the next.
const MAX_GARBAGE_BYTES: usize = 4 << 20;

struct Exchange {
    sandbox: Sandbox,
    request: Vec<u8>,
    reply: Vec<u8>,
    live_bytes: usize,
}

thread_local! {
    static EXCHANGE: RefCell<Exchange> = {
        std::panic::set_hook(Box::new(|_| PANICKED.store(true, Relaxed)));
        RefCell::new(Exchange { sandbox: Sandbox::new(), request: Vec::new(), reply: Vec::new(), live_bytes: 0 })
    };
}

static PANICKED: AtomicBool = AtomicBool::new(false);

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    EXCHANGE.with_borrow_mut(|exchange| {
        // boa's collector counts objects, and not the strings and arrays that they keep alive.
        if ALLOCATOR.bytes.load(Relaxed) > exchange.live_bytes + MAX_GARBAGE_BYTES {
            (exchange.request, exchange.reply) = (Vec::new(), Vec::new());
            boa_gc::force_collect();
            exchange.live_bytes = ALLOCATOR.bytes.load(Relaxed);
        }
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

/// Tells a fault of the interpreter from a failed allocation, which traps in the same way.
#[unsafe(no_mangle)]
extern "C" fn panicked() -> bool {
    PANICKED.load(Relaxed)
}

/// boa links this for its `Math.random`, which is replaced by a seeded one.
#[unsafe(no_mangle)]
extern "Rust" fn __getrandom_v03_custom(_: *mut u8, _: usize) -> Result<(), getrandom::Error> {
    Err(getrandom::Error::UNSUPPORTED)
}

struct Counting {
    bytes: AtomicUsize,
}

#[global_allocator]
static ALLOCATOR: Counting = Counting { bytes: AtomicUsize::new(0) };

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.bytes.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.bytes.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.bytes.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        unsafe { System.realloc(block, layout, size) }
    }
}

//! How much memory an engine holds. Only in WebAssembly is that known, because there the allocator is ours.

#[cfg(target_arch = "wasm32")]
pub use crate::wasm::allocator::charged_bytes as used_bytes;

#[cfg(not(target_arch = "wasm32"))]
pub fn used_bytes() -> usize {
    0
}

use crate::api::{Error, Limits, Variables};

/// New work is refused while less than this part of the limit is free, so that the work in hand can finish.
const RESERVED_PART: usize = 8;
/// A token or a result may bring this many bytes of variables whatever the memory holds.
const NEGLIGIBLE_BYTES: usize = 4096;

#[derive(Clone, Copy)]
pub struct MemoryLimit {
    limit: u32,
    /// What work in hand may grow to. It lies above the limit if the state that was loaded needs that.
    ceiling: usize,
}

impl MemoryLimit {
    #[cfg(target_arch = "wasm32")]
    pub fn of(limits: &Limits) -> Self {
        Self::new(limits.memory_bytes)
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn of(_: &Limits) -> Self {
        Self::new(u32::MAX)
    }

    fn new(limit: u32) -> Self {
        Self {
            limit,
            ceiling: limit as usize,
        }
    }

    /// Stored state is never refused, and gets the usual room to finish in.
    pub fn make_room_for_loaded(&mut self) {
        self.ceiling = used_bytes().saturating_add(self.reserve()).max(self.limit as usize);
    }

    /// For a call that brings new work.
    pub fn admit_new_work(&self) -> Result<(), Error> {
        self.require(used_bytes() <= self.limit as usize - self.reserve())
    }

    /// For work in hand that is about to take so many more bytes.
    pub fn admit_growth(&self, bytes: usize) -> Result<(), Error> {
        self.require(used_bytes().saturating_add(bytes) <= self.ceiling)
    }

    /// For variables that work in hand has made, and is about to keep.
    pub fn admit_variables(&self, variables: &Variables) -> Result<(), Error> {
        let bytes = || {
            variables
                .views()
                .map(|(name, value)| name.len() + value.text().len())
                .sum::<usize>()
        };
        self.require(used_bytes() <= self.ceiling || bytes() <= NEGLIGIBLE_BYTES)
    }

    fn reserve(&self) -> usize {
        self.limit as usize / RESERVED_PART
    }

    fn require(&self, has_room: bool) -> Result<(), Error> {
        if has_room {
            Ok(())
        } else {
            Err(Error::limit("memoryBytes", self.limit))
        }
    }
}

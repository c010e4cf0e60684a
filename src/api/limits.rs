use serde::{Deserialize, Serialize};

/// Bounds that keep one document, call or instance from taking the engine down.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Limits {
    /// Size of a deployed document.
    pub document_bytes: u32,
    /// Depth of sub-processes, and of values. Values never nest deeper than 1,024.
    pub nesting: u32,
    /// Size, as JSON, of the variables in one call or one script's writes.
    pub variable_bytes: u32,
    /// Length of a chain of steps with no outside input.
    pub steps_without_wait: u32,
    /// Live tracks in one instance, iterations included; also the live instances that it has called.
    pub tracks_per_instance: u32,
    /// Depth of call activities.
    pub call_depth: u32,
    /// Messages that wait for a receiver.
    pub inbox_messages: u32,
    /// Work in one evaluation.
    pub script_fuel: u32,
    /// What one engine may hold. Only in WebAssembly is that measured.
    #[cfg(target_arch = "wasm32")]
    pub memory_bytes: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            document_bytes: 32 << 20,
            nesting: 256,
            variable_bytes: 16 << 20,
            steps_without_wait: 1_000_000,
            tracks_per_instance: 200_000,
            call_depth: 1_000,
            inbox_messages: 10_000,
            script_fuel: 20_000_000,
            #[cfg(target_arch = "wasm32")]
            memory_bytes: 2 << 30,
        }
    }
}

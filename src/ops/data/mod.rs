//! How variables are written, and how they come into a node and leave it.

pub mod changes;
pub mod commit;
pub mod mappings;
pub mod recalled;

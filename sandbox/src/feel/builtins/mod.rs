//! The built-in functions.

use super::Builtin;

static TABLE: &[Builtin] = &[];

/// Every built-in function. The parser asks for them when it compiles, and never while it evaluates.
pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TABLE.iter()
}

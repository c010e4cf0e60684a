//! FEEL, the expression language of DMN 1.5.
//!
//! An error gives null, as the standard says. Only running out of fuel or depth, and a failed `assert`, end an
//! evaluation with a [`Failure`](crate::wire::Failure).

mod builtins;
mod collections;
mod compare;
mod evaluate;
mod evaluation;
mod excerpts;
mod expression;
mod function;
mod json;
mod number;
mod program;
mod scope;
mod syntax;
mod temporal;
mod text;
mod types;
mod value;

pub use collections::{Context, List};
pub use evaluation::{Evaluation, Outcome};
pub use expression::{Expression, UnaryTests};
pub use function::{Builtin, Function, Parameter};
pub use json::read_inputs;
pub use number::{Number, Rounding};
pub use program::compile;
pub use scope::Scope;
pub use syntax::Names;
pub use temporal::{DateTime, Zone, literal as temporal_literal, rules as zone_rules};
pub use types::Type;
pub use value::{Name, Range, RangeForm, Value};

//! Changes live instances: moves them to another version, and cancels and starts their tokens.
//!
//! Each change is rehearsed on a copy of its instance, where it may stop halfway. Only a change that has gone through
//! there, and has left a way to an end, is made again on the instance itself.

#[cfg(target_arch = "wasm32")]
pub mod diff;
mod migration;
mod modification;
mod position;
mod rehearsal;

#[cfg(target_arch = "wasm32")]
pub use migration::Migrator;

use crate::api::{Diagnostic, Fault};

/// Why a change cannot be made.
#[derive(Default)]
pub struct Refusal(pub Vec<Diagnostic>);

impl Refusal {
    /// Many tokens can have the same trouble, which is told once.
    fn add(&mut self, diagnostic: Diagnostic) {
        if !self.0.contains(&diagnostic) {
            self.0.push(diagnostic);
        }
    }

    fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }

    fn naming(mut self, instance_id: &str) -> Vec<Diagnostic> {
        for diagnostic in &mut self.0 {
            diagnostic.details.insert("instanceId".into(), instance_id.into());
        }
        self.0
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::from(*fault)
    }
}

/// The first few of a list of ids, for a message.
fn some_of(ids: &mut dyn Iterator<Item = &str>) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> = (&mut *ids).take(SHOWN).collect();
    let more = if ids.next().is_some() { " and others" } else { "" };
    format!("'{}'{more}", shown.join("', '"))
}

//! Tries a change on a copy of one instance, and judges what has become of that.

use super::Refusal;
use super::position::{Position, position_of};
use crate::api::{Diagnostic, OnFault};
use crate::engine::settle;
use crate::ops::Runtime;
use crate::ops::tokens::faults;
use crate::state::{Awaited, InstanceKey};
use crate::verify::Prognosis;
use rustc_hash::FxHashMap;

/// Once the known positions have so many numbers in all, they are forgotten.
const REMEMBERED_NUMBERS: usize = 1 << 18;

/// It does the same to a copy as to the instance itself.
pub type Change<'a> = &'a dyn Fn(&mut Runtime, InstanceKey) -> Result<(), Refusal>;

/// It remembers which positions have a way to an end, so that instances in the same one are searched once.
#[derive(Default)]
pub struct Rehearsals {
    prognosis: Prognosis,
    obstacles: FxHashMap<Position, Option<Diagnostic>>,
    remembered_numbers: usize,
    /// How many positions it has searched.
    pub searches: usize,
}

impl Rehearsals {
    /// With `force`, the instance may be left with no way to an end.
    pub fn rehearse(
        &mut self,
        runtime: &Runtime,
        instance: InstanceKey,
        force: bool,
        change: Change<'_>,
    ) -> Result<(), Refusal> {
        let Some((state, copy)) = runtime.state.excerpt(instance, &mut |version| Some(version.clone())) else {
            return Ok(());
        };
        self.rehearse_in(runtime.scratch(state, OnFault::Incident), copy, force, change)
    }

    /// Faults must become incidents in `scratch`.
    pub fn rehearse_in(
        &mut self,
        mut scratch: Runtime,
        copy: InstanceKey,
        force: bool,
        change: Change<'_>,
    ) -> Result<(), Refusal> {
        let last_wait = scratch.state.counters().waits;
        change(&mut scratch, copy)?;
        settle(&mut scratch);
        let state = &scratch.state;
        let Some(instance) = state.live_instance(copy) else {
            return Ok(());
        };
        let mut refusal = Refusal::default();
        for wait in state.waits_where(|wait| wait.number > last_wait) {
            if let Awaited::Incident { error, .. } = &state.wait(wait).awaited {
                refusal.add((**error).clone());
            }
        }
        refusal.into_result()?;
        if let Err(broken) = state.check_instance(copy) {
            let message = format!("the instance would not fit the process: {broken}");
            return Err(instance
                .version
                .place
                .diagnostic("INCOMPATIBLE_ELEMENT", message)
                .into());
        }
        if !force && let Some(mut obstacle) = self.obstacle(&scratch, copy) {
            obstacle.message += "; with `force`, the change is made anyway";
            return Err(obstacle.into());
        }
        Ok(())
    }

    fn obstacle(&mut self, scratch: &Runtime, instance: InstanceKey) -> Option<Diagnostic> {
        let position = position_of(&scratch.state, instance);
        if let Some(known) = self.obstacles.get(&position) {
            return known.clone();
        }
        self.searches += 1;
        let obstacle = self.prognosis.obstacle(scratch, instance);
        if self.remembered_numbers > REMEMBERED_NUMBERS {
            self.obstacles.clear();
            self.remembered_numbers = 0;
        }
        self.remembered_numbers += position.len();
        self.obstacles.insert(position, obstacle.clone());
        obstacle
    }
}

/// Makes a change that has passed its rehearsal. Only chance, or a lack of memory, can still stop it. The instance is
/// then half changed and must not run on, so it fails.
pub fn perform(runtime: &mut Runtime, instance: InstanceKey, change: Change<'_>) {
    if let Err(Refusal(mut diagnostics)) = change(runtime, instance)
        && let Some(fault) = diagnostics.pop()
        && runtime.state.live_instance(instance).is_some()
    {
        faults::fail(runtime, runtime.state.root_of(instance), &fault);
    }
}

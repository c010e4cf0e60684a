//! Conditional events. They belong to their instance, whose commits are all that can fire them.

use super::evaluate::wrong_kind;
use super::{Fault, Runtime, Vantage};
use crate::api::{Detail, EventType, Variables};
use crate::model::{Program, ProgramBody, Reads};
use crate::order::sorted_by;
use crate::state::{Awaited, InstanceKey, Owner, Resume, Wait, WaitKey};
use bpmn_wasm_sandbox::wire::Failure;
use serde_json::Value;
use std::rc::Rc;

impl Runtime {
    /// Queues the conditions that a commit may have changed, and the complex joins, whose guards read data too.
    pub fn alert_watchers(&mut self, instance: InstanceKey, changed: &[Vec<String>]) {
        let instance = &self.state.instances[instance];
        for key in instance.watchers.values() {
            let wait = &self.state.waits[key];
            self.effort = self.effort.saturating_add(1);
            let Some((condition, declared)) = instance.version.nodes[wait.node].condition(wait.trigger) else {
                if let Owner::Scope(scope) = wait.owner {
                    self.agenda.scopes.push_back(scope);
                }
                continue;
            };
            let depends_on = |path: &Vec<String>| match (declared, &instance.version.programs[condition].body) {
                (Some(declared), _) => declared
                    .iter()
                    .any(|own| own.starts_with(path) || path.starts_with(own)),
                (None, ProgramBody::Code(code)) => code.reads.overlaps(path),
                (None, _) => false,
            };
            if changed.iter().any(depends_on) {
                self.agenda.conditions.push(key);
            }
        }
    }

    /// Evaluates all against one state, then fires in arming order. A fire that closes a later wait voids that one's.
    pub fn check_conditions(&mut self) {
        let mut due = std::mem::take(&mut self.agenda.conditions);
        due.retain(|&key| self.state.waits.contains_key(key));
        let mut due = sorted_by(due, |&key| self.state.waits[key].number);
        due.dedup();
        let outcomes: Vec<_> = due.into_iter().map(|key| (key, self.has_turned_true(key))).collect();
        for (key, outcome) in outcomes {
            let Some(&Wait {
                owner, node, trigger, ..
            }) = self.state.waits.get(key).map(Box::as_ref)
            else {
                continue;
            };
            match outcome {
                Ok(true) => self.fire(key, Variables::default()),
                Ok(false) => {}
                Err(fault) => {
                    self.cancel_wait(key);
                    self.fault(owner, node, fault, Resume::Arm { trigger });
                }
            }
        }
    }

    /// Whether a path that the condition reads ends early, as `order.customer.vip` does while there is no customer.
    fn lacks_data(&self, program: &Program, owner: Owner) -> bool {
        let ProgramBody::Code(code) = &program.body else {
            return false;
        };
        let Reads::Members(names) = &code.reads else {
            return false;
        };
        names
            .iter()
            .any(|(name, reads)| reads.ends_early_in(Vantage::from(owner).lookup(&self.state, name).map(Rc::as_ref)))
    }

    fn has_turned_true(&mut self, key: WaitKey) -> Result<bool, Fault> {
        let &Wait {
            owner, node, trigger, ..
        } = &*self.state.waits[key];
        let process = self.version_of(owner);
        let Some((condition, _)) = process.nodes[node].condition(trigger) else {
            return Ok(false);
        };
        let program = &process.programs[condition];
        // The data that the event waits for may not exist yet.
        let result = match self.try_evaluate(program, owner.into()).as_deref() {
            Ok(Value::Bool(result)) => *result,
            Ok(Value::Null) | Err(Failure::Unset { .. }) => false,
            Err(Failure::Thrown { .. }) if self.lacks_data(program, owner) => false,
            Ok(_) | Err(Failure::Thrown { .. }) if program.lenient => false,
            Ok(other) => return Err(wrong_kind(program, "true or false", other)),
            Err(failure) => return Err(self.fault_of(program, failure)),
        };
        self.emit_at(EventType::ConditionEvaluated, owner, node, |_| Detail::Evaluated {
            expression: program.text.to_string(),
            result,
        });
        let before = std::mem::replace(&mut self.state.waits[key].awaited, Awaited::Condition { held: result });
        Ok(result && matches!(before, Awaited::Condition { held: false }))
    }
}

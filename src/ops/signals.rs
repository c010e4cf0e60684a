//! A signal reaches everything that waits for it now, and is then gone.

use super::{Runtime, Start};
use crate::api::{Detail, EventType, Publication, Receipt, Variables};
use crate::hub::StartPoint;
use crate::model::Version;
use crate::state::{Owner, TrackKey, WaitKey};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

impl Runtime {
    /// Applies every receiver, in arming order. None of them moves on before the last is applied.
    pub fn broadcast(&mut self, name: &Rc<str>, payload: &Variables, thrower: Option<TrackKey>) -> Receipt {
        let waits: Vec<_> = self.hub.signals.values(name).collect();
        let mut starts = self.hub.starts.signals.get(name).to_vec();
        starts.retain(|(version, point)| !self.completes_a_start(waits.iter().copied(), version, *point));
        // Unnamed signals match only by a guess, and nobody means one to start its own path again without end.
        if let Some(track) = thrower.filter(|_| name.is_empty()) {
            let (own, at) = (self.version_of(Owner::Track(track)), self.state.tracks[track].node);
            starts.retain(|(version, point)| {
                let may_loop = own.options.simulate && Rc::ptr_eq(version, &own);
                self.effort = self
                    .effort
                    .saturating_add(if may_loop { own.nodes.len() as u32 / 16 } else { 0 });
                !(may_loop && own.leads_to(point.node, at))
            });
        }
        let cause = thrower.map(|track| self.chain_of(track));
        if let Some(track) = thrower {
            let receivers = waits.len() + starts.len();
            self.emit(EventType::SignalThrown, track, |_| Detail::Thrown {
                name: Some(name.to_string()),
                code: None,
                receivers,
            });
        }
        let outcome = match () {
            () if !waits.is_empty() => Publication::Delivered,
            () if !starts.is_empty() => Publication::Started,
            () => Publication::Unheard,
        };
        let mut reached = IndexSet::<_, FxBuildHasher>::default();
        for wait in waits {
            let Some(instance) = self
                .state
                .waits
                .get(wait)
                .map(|wait| self.state.instance_of(wait.owner))
            else {
                continue;
            };
            if reached.insert(self.state.instances[instance].id.clone()) {
                self.note_cause(instance, cause.as_ref());
            }
            self.fire(wait, payload.clone());
        }
        for (version, StartPoint { node, trigger }) in starts {
            let (variables, chain) = (payload.clone(), cause.clone());
            let start = Start {
                variables,
                chain,
                at: Some(node),
                trigger: Some(trigger),
                ..Start::default()
            };
            let instance = self.start_instance(version, start);
            reached.insert(self.state.instances[instance].id.clone());
        }
        self.effort = self.effort.saturating_add(reached.len() as u32);
        Receipt {
            outcome,
            instance_ids: reached.iter().map(|id| id.to_string()).collect(),
        }
    }

    /// A parallel multiple start event that already waits for a trigger makes no second instance for it.
    pub fn completes_a_start(
        &self,
        waits: impl Iterator<Item = WaitKey>,
        version: &Rc<Version>,
        point: StartPoint,
    ) -> bool {
        version.nodes[point.node].parallel_multiple
            && waits.map(|wait| &self.state.waits[wait]).any(|wait| {
                (wait.node, wait.trigger) == (point.node, point.trigger)
                    && Rc::ptr_eq(&self.version_of(wait.owner), version)
            })
    }
}

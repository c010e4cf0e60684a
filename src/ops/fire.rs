//! What happens when an awaited trigger comes. That depends on the position of the event, not on its kind.

use super::Runtime;
use super::emit::plain;
use crate::api::{EventType, Variables};
use crate::model::{Kind, NodeIx, Process, Trigger};
use crate::state::{Awaited, Owner, Phase, Track, TrackKey, Wait, WaitKey};

impl Runtime {
    pub fn fire(&mut self, key: WaitKey, payload: Variables) {
        let Some(&Wait { owner, node: index, .. }) = self.state.waits.get(key).map(Box::as_ref) else {
            return;
        };
        match (&self.state.waits[key].awaited, owner) {
            (Awaited::Backoff { .. }, _) => return self.end_backoff(key),
            (Awaited::Pause, Owner::Track(track)) => return self.end_pause(key, track, payload),
            _ => {}
        }
        let process = self.version_of(owner);
        let node = &process.nodes[index];
        let is_handler = matches!(
            (owner, &node.kind),
            (Owner::Scope(_), _) | (_, Kind::BoundaryEvent { .. })
        );
        let repeats = is_handler && !node.interrupting;
        let payload = if node.parallel_multiple {
            let Some(payload) = self.gather(key, payload) else {
                return;
            };
            if repeats && !node.triggers.iter().any(|trigger| matches!(trigger, Trigger::Timer(_))) {
                self.arm_later(owner, &process, index, None, true);
            }
            payload
        } else {
            if !repeats {
                self.resolve_wait(key);
            } else if let Awaited::Timer(_) = self.state.waits[key].awaited {
                self.repeat_timer(key);
            }
            payload
        };
        match owner {
            Owner::Track(track)
                if self.state.tracks[track].node == index && !matches!(node.kind, Kind::EventGateway { .. }) =>
            {
                self.resume(track, payload)
            }
            Owner::Track(track) if !is_handler => self.choose_arm(track, &process, index, payload),
            _ => self.start_handler(owner, &process, index, payload),
        }
    }

    fn end_pause(&mut self, key: WaitKey, track: TrackKey, variables: Variables) {
        self.resolve_wait(key);
        self.state.tracks[track].phase = Phase::Executing;
        self.state.make_ready(track);
        self.commit(Owner::Track(track), variables);
    }

    /// Gives the payloads of a parallel multiple event once its last trigger has come.
    fn gather(&mut self, key: WaitKey, payload: Variables) -> Option<Variables> {
        let Wait {
            owner, node, gathered, ..
        } = self.resolve_wait(key)?;
        let mut all = gathered.map_or_else(Variables::default, |gathered| *gathered);
        all.merge(payload);
        let Some(other) = self
            .state
            .waits_of(owner)
            .values()
            .find(|&wait| self.state.waits[wait].node == node)
        else {
            return Some(all);
        };
        self.state.waits[other].gathered.get_or_insert_default().merge(all);
        None
    }

    /// Sends the token at an event-based gateway to the arm whose event has come. A parallel gateway keeps its token
    /// until the last arm, and makes a new one for each before that.
    pub fn choose_arm(&mut self, track: TrackKey, process: &Process, arm: NodeIx, payload: Variables) {
        let &Track {
            scope, node: gateway, ..
        } = &self.state.tracks[track];
        let owner = Owner::Track(track);
        let others_are_awaited = self
            .state
            .waits_of(owner)
            .values()
            .any(|wait| self.state.waits[wait].node != arm)
            || self.agenda.arming.iter().any(|arming| arming.owner == owner);
        let taker =
            if others_are_awaited && matches!(process.nodes[gateway].kind, Kind::EventGateway { parallel: true }) {
                let rivals: Vec<_> = self
                    .state
                    .waits_of(owner)
                    .values()
                    .filter(|&wait| self.state.waits[wait].node == arm)
                    .collect();
                rivals.into_iter().for_each(|wait| self.cancel_wait(wait));
                self.add_token(scope, gateway, Some(track))
            } else {
                self.close_waits(owner);
                self.emit(EventType::ElementCompleted, track, plain);
                track
            };
        let node = &process.nodes[arm];
        node.incoming
            .iter()
            .find(|&&flow| process.flows[flow].source == gateway)
            .into_iter()
            .for_each(|&flow| self.take_flow(taker, process, flow));
        // In a sketch, an arm may be any node, which then has its work still to do.
        if matches!(node.kind, Kind::Catch) {
            self.enter(taker);
            self.resume(taker, payload);
        } else {
            self.state.make_ready(taker);
        }
        self.touch(scope);
    }

    /// Starts a boundary event of the track `owner`, or the event sub-process of the scope `owner` that `event` starts.
    pub fn start_handler(&mut self, owner: Owner, process: &Process, event: NodeIx, payload: Variables) {
        let node = &process.nodes[event];
        let (scope, at, parent) = match owner {
            Owner::Track(track) => (self.state.tracks[track].scope, event, Some(track)),
            Owner::Scope(scope) => (scope, node.parent.unwrap_or(event), self.state.scopes[scope].owner),
        };
        let parent = parent.map(|parent| self.state.tracks[parent].number);
        match owner {
            _ if !node.interrupting => {}
            Owner::Track(_) => self.cancel(owner, None),
            Owner::Scope(scope) => self.interrupt_scope(scope),
        }
        let track = self.add_descendant(scope, at, parent);
        self.state.tracks[track].payload = payload;
        self.enter(track);
        self.state.make_ready(track);
        self.touch(scope);
    }
}

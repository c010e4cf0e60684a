//! Counts every event, and builds those that somebody subscribed to.

use super::Runtime;
use crate::api::{Detail, Event, EventType};
use crate::model::{FlowIx, NodeIx, Place};
use crate::state::{InstanceKey, Owner, TrackKey, next};

pub fn plain(_: &Runtime) -> Detail {
    Detail::None {}
}

impl Runtime {
    pub fn wants(&self, kind: EventType) -> bool {
        self.outbox.wanted & (1 << kind as u32) != 0
    }

    #[inline]
    fn publish_event(&mut self, kind: EventType, fill: impl FnOnce(&Self, &mut Event)) {
        next(&mut self.state.counters.events);
        if self.wants(kind) {
            let mut event = self.blank_event(kind);
            fill(self, &mut event);
            self.outbox.events.push(event);
        }
    }

    pub fn blank_event(&self, kind: EventType) -> Event {
        Event {
            kind,
            seq: self.state.counters.events,
            time: self.now,
            instance_id: None,
            element_id: None,
            element_name: None,
            element_type: None,
            track_id: None,
            iteration: None,
            detail: Detail::None {},
        }
    }

    pub fn emit_globally(&mut self, kind: EventType, detail: impl FnOnce() -> Detail) {
        self.publish_event(kind, |_, event| event.detail = detail());
    }

    pub fn emit_in(&mut self, kind: EventType, instance: InstanceKey, detail: impl FnOnce(&Self) -> Detail) {
        self.publish_event(kind, |runtime, event| {
            event.instance_id = Some(runtime.state.instances[instance].id.to_string());
            event.detail = detail(runtime);
        });
    }

    /// An event at the node where the track is.
    pub fn emit(&mut self, kind: EventType, track: TrackKey, detail: impl FnOnce(&Self) -> Detail) {
        self.publish_event(kind, |runtime, event| {
            runtime.locate_at_node(event, Owner::Track(track), runtime.state.tracks[track].node);
            event.detail = detail(runtime);
        });
    }

    /// `element.entered`, `element.completed` or `element.cancelled`.
    pub fn emit_element(&mut self, kind: EventType, track: TrackKey) {
        if self.state.tracks[track].is_told_of(self.state.node_of(track)) {
            self.emit(kind, track, plain);
        }
    }

    pub fn emit_at(&mut self, kind: EventType, owner: Owner, node: NodeIx, detail: impl FnOnce(&Self) -> Detail) {
        self.publish_event(kind, |runtime, event| {
            runtime.locate_at_node(event, owner, node);
            event.detail = detail(runtime);
        });
    }

    pub fn emit_on_flow(
        &mut self,
        kind: EventType,
        track: TrackKey,
        flow: FlowIx,
        detail: impl FnOnce(&Self) -> Detail,
    ) {
        self.publish_event(kind, |runtime, event| {
            let flow = &runtime.state.instances[runtime.state.tracks[track].instance]
                .version
                .flows[flow];
            runtime.locate(event, Owner::Track(track), &flow.place, &flow.name, "sequenceFlow");
            event.detail = detail(runtime);
        });
    }

    fn locate_at_node(&self, event: &mut Event, owner: Owner, node: NodeIx) {
        let node = &self.state.instances[self.state.instance_of(owner)].version.nodes[node];
        self.locate(event, owner, &node.place, &node.name, node.tag);
    }

    fn locate(&self, event: &mut Event, owner: Owner, place: &Place, name: &Option<String>, tag: &'static str) {
        event.instance_id = Some(self.state.instances[self.state.instance_of(owner)].id.to_string());
        event.element_id = Some(place.id.to_string());
        event.element_name.clone_from(name);
        event.element_type = Some(tag);
        event.track_id = self.track_id_of(owner);
        event.iteration = self.state.iteration_of(owner);
    }
}

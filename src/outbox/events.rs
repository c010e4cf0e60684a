//! Builds the events that somebody subscribed to.

use super::Outbox;
use crate::api::{Detail, Event, EventType};
use crate::model::{FlowIx, NodeIx, Place};
use crate::state::{InstanceKey, Owner, State, TrackKey};

/// Where an event happens.
#[derive(Clone, Copy)]
pub enum Site {
    Engine,
    Instance(InstanceKey),
    /// At the node where the track is.
    Token(TrackKey),
    /// At a node that a track or scope waits on.
    Node(Owner, NodeIx),
    Flow(TrackKey, FlowIx),
}

impl Outbox {
    /// Adds the event that the state has counted last.
    pub fn add_event(&mut self, state: &State, kind: EventType, site: Site, detail: Detail) {
        let mut event = Event {
            kind,
            seq: state.counters().events,
            time: state.now(),
            instance_id: None,
            element_id: None,
            element_name: None,
            element_type: None,
            track_id: None,
            iteration: None,
            detail,
        };
        match site {
            Site::Engine => {}
            Site::Instance(instance) => event.instance_id = Some(state.instance(instance).id.to_string()),
            Site::Token(track) => locate_at_node(&mut event, state, Owner::Track(track), state.track(track).node),
            Site::Node(owner, node) => locate_at_node(&mut event, state, owner, node),
            Site::Flow(track, flow) => {
                let owner = Owner::Track(track);
                let flow = &state.version_of(owner).flows[flow];
                locate(&mut event, state, owner, (&flow.place, &flow.name, "sequenceFlow"));
            }
        }
        self.events.push(event);
    }
}

fn locate_at_node(event: &mut Event, state: &State, owner: Owner, node: NodeIx) {
    let node = &state.version_of(owner).nodes[node];
    locate(event, state, owner, (&node.place, &node.name, node.tag));
}

fn locate(event: &mut Event, state: &State, owner: Owner, (place, name, tag): (&Place, &Option<String>, &'static str)) {
    event.instance_id = Some(state.instance(state.instance_of(owner)).id.to_string());
    event.element_id = Some(place.id.to_string());
    event.element_name.clone_from(name);
    event.element_type = Some(tag);
    event.track_id = owner.track().map(|track| state.track_id(track));
    event.iteration = state.iteration_of(owner);
}

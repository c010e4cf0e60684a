//! Notes the events that somebody subscribed to. A note copies no text of the model or the instance, so most events
//! take no allocation.

use super::Outbox;
use crate::api::{Actor, Detail, Event, EventType, Written};
use crate::model::{FlowIx, NodeIx, Place, Version};
use crate::state::{Instance, InstanceKey, Owner, State, TrackKey};
use std::rc::Rc;

/// Where an event happens.
#[derive(Clone, Copy)]
pub enum Site {
    Engine,
    Instance(InstanceKey),
    /// In the instance of a track or scope. The event names the activation, but no element.
    Within(Owner),
    /// At the node where the track is.
    Token(TrackKey),
    /// At a node that a track or scope waits on.
    Node(Owner, NodeIx),
    Flow(TrackKey, FlowIx),
}

/// An event that has not been reported yet. The fields are those of [`Event`].
#[derive(Clone)]
pub struct Note {
    pub kind: EventType,
    pub seq: u64,
    pub time: i64,
    pub instance_id: Option<Rc<str>>,
    pub element: Option<Element>,
    pub track_number: Option<u64>,
    pub iteration: Option<u32>,
    pub activation: Option<u64>,
    pub parent_activation: Option<u64>,
    pub actor: Option<Rc<Actor>>,
    pub facts: Option<Box<Facts>>,
}

/// What an event says beyond its type and place.
#[derive(Clone)]
pub struct Facts {
    pub detail: Detail,
    pub written: Option<Written>,
}

impl From<Detail> for Facts {
    fn from(detail: Detail) -> Self {
        Self { detail, written: None }
    }
}

/// A flow node or sequence flow.
#[derive(Clone)]
pub enum Element {
    Node(Rc<Version>, NodeIx),
    Flow(Rc<Version>, FlowIx),
}

impl Element {
    /// Its place, its label and its XML tag.
    pub fn describe(&self) -> (&Place, Option<&str>, &'static str) {
        match self {
            Self::Node(version, node) => {
                let node = &version.nodes[*node];
                (&node.place, node.name.as_deref(), node.tag)
            }
            Self::Flow(version, flow) => {
                let flow = &version.flows[*flow];
                (&flow.place, flow.name.as_deref(), "sequenceFlow")
            }
        }
    }
}

impl Outbox {
    /// Adds the event that the state has counted last.
    pub fn add_event(&mut self, state: &State, kind: EventType, site: Site, facts: Facts) {
        let has_facts = !matches!(facts.detail, Detail::None {});
        let mut note = Note {
            kind,
            seq: state.counters().events,
            time: state.now(),
            instance_id: None,
            element: None,
            track_number: None,
            iteration: None,
            activation: None,
            parent_activation: None,
            actor: self.actor.clone(),
            facts: has_facts.then(|| Box::new(facts)),
        };
        match site {
            Site::Engine => {}
            Site::Instance(instance) => note.instance_id = Some(state.instance(instance).id.clone()),
            Site::Within(owner) => {
                note.instance_id = Some(state.instance(state.instance_of(owner)).id.clone());
                if let Some(track) = state.ancestry(owner).next() {
                    note.belongs_to(state, track);
                }
            }
            Site::Token(track) => note.locate_at_node(state, Owner::Track(track), state.track(track).node),
            Site::Node(owner, node) => note.locate_at_node(state, owner, node),
            Site::Flow(track, flow) => {
                let owner = Owner::Track(track);
                note.locate(state, owner, Element::Flow(state.version_of(owner).clone(), flow));
            }
        }
        self.events.push(note);
    }
}

impl Note {
    fn locate_at_node(&mut self, state: &State, owner: Owner, node: NodeIx) {
        self.locate(state, owner, Element::Node(state.version_of(owner).clone(), node));
        if let Owner::Track(track) = owner
            && state.track(track).node == node
        {
            self.belongs_to(state, track);
        }
    }

    fn locate(&mut self, state: &State, owner: Owner, element: Element) {
        self.instance_id = Some(state.instance(state.instance_of(owner)).id.clone());
        self.element = Some(element);
        self.track_number = owner.track().map(|track| state.track(track).number);
        self.iteration = state.iteration_of(owner);
    }

    fn belongs_to(&mut self, state: &State, key: TrackKey) {
        let mut tracks = state.ancestry(Owner::Track(key));
        let Some(key) = tracks.find(|&track| state.track(track).is_activation()) else {
            return;
        };
        let track = state.track(key);
        self.activation = track.activation.map(u64::from);
        if self.activation.is_some() {
            self.parent_activation = state.parent_activation(key);
        }
        // A node commits and completes in a step after the command that ended its wait.
        let follows_command = matches!(self.kind, EventType::VariablesChanged | EventType::ElementCompleted);
        if follows_command && self.actor.is_none() {
            self.actor.clone_from(&track.actor);
        }
    }

    pub fn into_event(self) -> Event {
        let element = self.element.as_ref().map(Element::describe);
        let Facts { detail, written } = self.facts.map_or(Detail::None {}.into(), |facts| *facts);
        let track = self.instance_id.as_ref().zip(self.track_number);
        Event {
            kind: self.kind,
            seq: self.seq,
            time: self.time,
            instance_id: self.instance_id.as_deref().map(String::from),
            element_id: element.map(|(place, ..)| place.id.to_string()),
            element_name: element.and_then(|(_, name, _)| name).map(String::from),
            element_type: element.map(|(.., tag)| tag),
            track_id: track.map(|(instance_id, number)| Instance::track_id_in(instance_id, number)),
            iteration: self.iteration,
            activation_id: self.activation,
            parent_activation_id: self.parent_activation,
            actor: self.actor.as_deref().cloned(),
            written,
            detail,
        }
    }
}

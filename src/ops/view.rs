//! Records as users see them.

use super::Runtime;
use crate::api::{self, Job, Variables, WaitKind};
use crate::model::Kind;
use crate::state::{Awaited, Owner, Timer, TrackKey, WaitKey};

impl Runtime {
    pub fn track_id(&self, track: TrackKey) -> String {
        let track = &self.state.tracks[track];
        self.state.instances[track.instance].track_id(track.number)
    }

    pub fn track_id_of(&self, owner: Owner) -> Option<String> {
        match owner {
            Owner::Track(track) => Some(self.track_id(track)),
            Owner::Scope(_) => None,
        }
    }

    /// Every variable that can be read from there.
    pub fn visible(&self, from: Owner) -> Variables {
        let frames: Vec<_> = self.state.frames(from).filter(|frame| !frame.is_empty()).collect();
        let mut visible = Variables::default();
        frames.into_iter().rev().for_each(|frame| visible.merge(frame.clone()));
        visible
    }

    pub fn view_wait(&self, key: WaitKey) -> api::Wait {
        let wait = &self.state.waits[key];
        let instance = &self.state.instances[self.state.instance_of(wait.owner)];
        let node = &instance.version.nodes[wait.node];
        let kind = match &wait.awaited {
            Awaited::Job { job_type, .. } => WaitKind::Job {
                job_type: job_type.to_string(),
                variables: self.visible(wait.owner),
            },
            Awaited::User(assigned) => WaitKind::User {
                variables: self.visible(wait.owner),
                assigned: (**assigned).clone(),
            },
            Awaited::Message(subscription) => WaitKind::Message {
                name: subscription.name.to_string(),
                key: subscription.key.as_deref().map(String::from),
            },
            Awaited::Signal(name) => WaitKind::Signal { name: name.to_string() },
            Awaited::Timer(Timer { due, .. }) | Awaited::Backoff { due, .. } => WaitKind::Timer { due: *due },
            Awaited::Condition { .. } => WaitKind::Condition {
                expression: node
                    .condition(wait.trigger)
                    .map_or_else(String::new, |found| instance.version.programs[found.0].text.to_string()),
            },
            Awaited::Choice { flows, multiple, .. } => WaitKind::Choice {
                flows: flows.iter().map(|id| id.to_string()).collect(),
                multiple: *multiple,
            },
            Awaited::Trigger => WaitKind::Trigger,
            Awaited::Pause => WaitKind::Pause,
            Awaited::Join => {
                let join = match wait.owner {
                    Owner::Scope(scope) => self.state.scopes[scope].joins.get(&wait.node),
                    Owner::Track(_) => None,
                };
                let flows = |marked| {
                    let chosen = node
                        .incoming
                        .iter()
                        .filter(|&&flow| join.is_some_and(|join| join.borrow().is_marked(flow)) == marked);
                    chosen
                        .map(|&flow| instance.version.flows[flow].place.id.to_string())
                        .collect()
                };
                // An activity that needs more tokens than it has flows takes them by any.
                let missing: Vec<_> = flows(false);
                let needs_any = missing.is_empty() && node.start_quantity > 1;
                WaitKind::Join {
                    arrived: flows(true),
                    missing: if needs_any { flows(true) } else { missing },
                }
            }
            Awaited::Incident { error, .. } => WaitKind::Incident {
                error: (**error).clone(),
            },
        };
        api::Wait {
            id: self.ids().wait(wait.number),
            instance_id: instance.id.to_string(),
            element_id: node.place.id.to_string(),
            track_id: self.track_id_of(wait.owner),
            iteration: self.state.iteration_of(wait.owner),
            kind,
        }
    }

    /// The job of a wait, if that is still open and a handler may have it now.
    pub fn view_job(&self, key: WaitKey) -> Option<Job> {
        let wait = self.state.waits.get(key)?;
        let instance = &self.state.instances[self.state.instance_of(wait.owner)];
        let node = &instance.version.nodes[wait.node];
        let (Awaited::Job { job_type, attempt }, Kind::Job(job)) = (&wait.awaited, &node.kind) else {
            return None;
        };
        Some(Job {
            id: self.ids().wait(wait.number),
            job_type: job_type.to_string(),
            instance_id: instance.id.to_string(),
            element_id: node.place.id.to_string(),
            attempt: *attempt,
            variables: self.visible(wait.owner),
            headers: job.headers.iter().cloned().collect(),
        })
    }
}

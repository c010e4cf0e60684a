//! Records as users see them.

use crate::api::{self, Diagnostic, InstanceSummary, Job, Outcome, Status, Variables, WaitKind};
use crate::model::NodeIx;
use crate::state::{Awaited, Ids, Instance, InstanceKey, Owner, State, Timer, Wait, WaitKey};
use std::borrow::Cow;
use std::rc::Rc;

pub fn view_instance(state: &State, key: InstanceKey, incidents: u32) -> InstanceSummary {
    let instance = state.instance(key);
    let parent = instance
        .caller
        .map(|caller| state.instance(state.track(caller).instance));
    InstanceSummary {
        id: instance.id.to_string(),
        process_id: instance.version.id().to_string(),
        version: instance.version.number,
        key: instance.key.as_deref().map(String::from),
        parent_instance_id: parent.map(|parent| parent.id.to_string()),
        status: None,
        started_at: instance.started_at,
        ended_at: None,
        incidents,
        cursor: instance.cursor(),
    }
}

pub fn view_wait(state: &State, key: WaitKey) -> api::Wait {
    let wait = state.wait(key);
    let instance = state.instance(state.instance_of(wait.owner));
    api::Wait {
        id: state.ids().wait(wait.number),
        instance_id: instance.id.to_string(),
        element_id: instance.version.nodes[wait.node].place.id.to_string(),
        element_name: instance.version.nodes[wait.node].name.clone(),
        since: wait.since,
        track_id: wait.owner.track().map(|track| state.track_id(track)),
        iteration: state.iteration_of(wait.owner),
        kind: view_kind(state, key),
    }
}

fn view_kind(state: &State, key: WaitKey) -> WaitKind {
    let wait = state.wait(key);
    match &wait.awaited {
        Awaited::Job { job_type, .. } => WaitKind::Job {
            job_type: job_type.to_string(),
            variables: state.visible(wait.owner),
        },
        Awaited::User(assigned) => WaitKind::User {
            variables: state.visible(wait.owner),
            assigned: (**assigned).clone(),
        },
        Awaited::Message(subscription) => WaitKind::Message {
            name: subscription.name.to_string(),
            key: subscription.key.as_deref().map(String::from),
        },
        Awaited::Signal(name) => WaitKind::Signal { name: name.to_string() },
        Awaited::Timer(Timer { due, .. }) | Awaited::Backoff { due, .. } => WaitKind::Timer { due: *due },
        Awaited::Condition { .. } => {
            let process = state.version_of(wait.owner);
            let condition = process.nodes[wait.node].condition(wait.trigger);
            let expression = condition.map(|(program, _)| process.programs[program].text.to_string());
            WaitKind::Condition {
                expression: expression.unwrap_or_default(),
            }
        }
        Awaited::Choice {
            flows,
            multiple,
            unanswered,
            ..
        } => WaitKind::Choice {
            flows: flows.iter().map(|id| id.to_string()).collect(),
            multiple: *multiple,
            unanswered: unanswered.to_vec(),
        },
        Awaited::Trigger if state.asker_at(key).is_some() => WaitKind::AdHoc {
            elements: state.version_of(wait.owner).selectable_ids(wait.node),
        },
        Awaited::Trigger => WaitKind::Trigger,
        Awaited::Pause => WaitKind::Pause,
        Awaited::Join => view_join(state, wait),
        Awaited::Incident { error, .. } => WaitKind::Incident {
            error: (**error).clone(),
        },
    }
}

fn view_join(state: &State, wait: &Wait) -> WaitKind {
    let process = state.version_of(wait.owner);
    let node = &process.nodes[wait.node];
    let join = match wait.owner {
        Owner::Scope(scope) => state.scope(scope).join(wait.node),
        Owner::Track(_) => None,
    };
    let (mut arrived, mut missing) = (Vec::new(), Vec::new());
    for &flow in &node.incoming {
        let is_marked = join.as_ref().is_some_and(|join| join.is_marked(flow));
        let list = if is_marked { &mut arrived } else { &mut missing };
        list.push(process.flows[flow].place.id.to_string());
    }
    // An activity that needs more tokens than it has flows takes them by any.
    if missing.is_empty() && node.start_quantity > 1 {
        missing.clone_from(&arrived);
    }
    WaitKind::Join {
        arrived,
        missing,
        lacks: None,
    }
}

/// A job that a handler may have now. It copies nothing that the state or the model holds.
pub struct OpenJob<'a> {
    /// That of its wait.
    pub number: u64,
    pub job_type: &'a Rc<str>,
    pub instance: &'a Instance,
    pub node: NodeIx,
    pub attempt: u32,
    pub iteration: Option<u32>,
    pub variables: Cow<'a, Variables>,
    pub headers: &'a [(String, String)],
}

impl<'a> OpenJob<'a> {
    /// The job of a wait, if that is still open.
    pub fn of(state: &'a State, key: WaitKey) -> Option<Self> {
        let wait = state.live_wait(key)?;
        let Awaited::Job { job_type, attempt } = &wait.awaited else {
            return None;
        };
        let instance = state.instance(state.instance_of(wait.owner));
        let job = instance.version.nodes[wait.node].open_job()?;
        Some(Self {
            number: wait.number,
            job_type,
            instance,
            node: wait.node,
            attempt: *attempt,
            iteration: state.iteration_of(wait.owner),
            variables: state.visible_in_place(wait.owner),
            headers: &job.headers,
        })
    }

    pub fn element_id(&self) -> &'a str {
        &self.instance.version.nodes[self.node].place.id
    }

    pub fn into_job(self, ids: &Ids) -> Job {
        Job {
            id: ids.wait(self.number),
            job_type: self.job_type.to_string(),
            instance_id: self.instance.id.to_string(),
            element_id: self.element_id().into(),
            attempt: self.attempt,
            iteration: self.iteration,
            headers: self.headers.iter().cloned().collect(),
            variables: self.variables.into_owned(),
        }
    }
}

/// An instance that has ended. The fields are those of [`Outcome`].
#[derive(Clone)]
pub struct Ended {
    #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
    pub number: u64,
    pub id: Rc<str>,
    pub status: Status,
    pub variables: Variables,
    pub error: Option<Box<Diagnostic>>,
    pub summary: Option<Box<InstanceSummary>>,
}

impl Ended {
    pub fn into_outcome(self) -> Outcome {
        Outcome {
            instance_id: self.id.to_string(),
            status: self.status,
            variables: self.variables,
            error: self.error.map(|error| *error),
            summary: self.summary,
        }
    }
}

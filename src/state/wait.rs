use super::index::Edit;
use super::{Record, Roster, ScopeKey, State, TrackKey, WaitKey};
use crate::api::{Assigned, Diagnostic, Unanswered, Variables};
use crate::model::{NodeIx, Synchronization, Version};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Wait {
    /// Its place in the engine's order of arming. Its id is made from it.
    pub number: u64,
    pub owner: Owner,
    /// The element that waits.
    pub node: NodeIx,
    /// Which of the element's triggers it is for.
    pub trigger: usize,
    pub awaited: Awaited,
    /// What the earlier triggers of a parallel multiple event brought.
    pub gathered: Variables,
    /// When it was opened. Format 1 did not store that.
    pub since: Option<i64>,
}

/// What a wait lives and dies with, and the place from which variables are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Track(TrackKey),
    Scope(ScopeKey),
}

/// Saved as it is, so a change here is a change of the snapshot format.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Awaited {
    Job {
        job_type: Rc<str>,
        attempt: u32,
    },
    /// The pause before a failed job is offered again, under its old number.
    Backoff {
        due: i64,
        job: u64,
        attempt: u32,
    },
    User(Box<Assigned>),
    Message(Subscription),
    Signal(Rc<str>),
    Timer(Timer),
    /// `held` is what it last gave; it fires when that turns true.
    Condition {
        held: bool,
    },
    /// The ids of the outgoing flows to choose from, and of those that are taken anyway.
    Choice {
        flows: Vec<Rc<str>>,
        certain: Vec<Rc<str>>,
        multiple: bool,
        #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
        unanswered: Box<[Unanswered]>,
    },
    Trigger,
    Pause,
    Join,
    Incident {
        error: Box<Diagnostic>,
        resume: Resume,
    },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Subscription {
    pub name: Rc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Rc<str>>,
    /// The key came from its own expression, and not from the instance.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own_key: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Timer {
    pub armed: i64,
    pub due: i64,
    /// The text of its cycle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycle: Option<Rc<str>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quartz: bool,
    /// The end of its cycle, where that is given apart from the text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<i64>,
}

/// The timer of a start event of a latest version.
#[derive(Clone)]
pub struct TimerStart {
    pub version: Rc<Version>,
    pub node: NodeIx,
    pub trigger: usize,
    pub timer: Timer,
}

/// What `retry` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Resume {
    /// The track repeats its phase.
    Phase,
    /// The job is offered again, under its old number.
    Job { number: u64, attempt: u32 },
    /// The join is checked again.
    Join,
    /// The trigger is armed again.
    Arm { trigger: usize },
}

impl Owner {
    pub fn track(self) -> Option<TrackKey> {
        match self {
            Self::Track(track) => Some(track),
            Self::Scope(_) => None,
        }
    }
}

impl Timer {
    /// Its cycle had ended before it was armed.
    pub fn is_over(&self) -> bool {
        self.cycle.is_some() && self.due < self.armed
    }
}

impl Wait {
    pub fn new(number: u64, owner: Owner, node: NodeIx, awaited: Awaited) -> Self {
        Self {
            number,
            owner,
            node,
            trigger: 0,
            awaited,
            gathered: Variables::default(),
            since: None,
        }
    }
}

impl Awaited {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Job { .. } => "job",
            Self::User(_) => "user",
            Self::Message(_) => "message",
            Self::Signal(_) => "signal",
            Self::Timer(_) | Self::Backoff { .. } => "timer",
            Self::Condition { .. } => "condition",
            Self::Choice { .. } => "choice",
            Self::Trigger => "trigger",
            Self::Pause => "pause",
            Self::Join => "join",
            Self::Incident { .. } => "incident",
        }
    }

    pub fn due(&self) -> Option<i64> {
        match *self {
            Self::Timer(Timer { due, .. }) | Self::Backoff { due, .. } => Some(due),
            _ => None,
        }
    }

    /// The number of the job that will be offered again after this wait.
    pub fn failed_job(&self) -> Option<u64> {
        match *self {
            Self::Incident {
                resume: Resume::Job { number, .. },
                ..
            }
            | Self::Backoff { job: number, .. } => Some(number),
            _ => None,
        }
    }

    pub fn is_incident(&self) -> bool {
        matches!(self, Self::Incident { .. })
    }
}

impl State {
    #[inline(always)]
    pub fn add_wait(&mut self, wait: Wait) -> WaitKey {
        self.add_boxed_wait(wait.into())
    }

    pub fn add_boxed_wait(&mut self, wait: Box<Wait>) -> WaitKey {
        let Wait {
            owner, number, node, ..
        } = *wait;
        let instance = self.instance_of(owner);
        let reads_variables = match wait.awaited {
            Awaited::Condition { .. } => true,
            Awaited::Join => self.version_of(owner).nodes[node].synchronization == Some(Synchronization::Complex),
            _ => false,
        };
        let key = self.waits.insert(wait);
        self.waits_of_mut(owner).insert(number, key);
        self.wait_numbers.insert(number, key);
        if reads_variables {
            self.instances[instance].watchers.insert(number, key);
        }
        self.link_join(owner, node, Some(key));
        self.index_wait(Edit::Add, key);
        key
    }

    pub fn remove_wait(&mut self, key: WaitKey) -> Option<Box<Wait>> {
        self.index_wait(Edit::Remove, key);
        let wait = self.waits.remove(key)?;
        self.waits_of_mut(wait.owner).remove(&wait.number);
        self.wait_numbers.remove(&wait.number);
        let instance = self.instance_of(wait.owner);
        self.instances[instance].watchers.remove(&wait.number);
        self.link_join(wait.owner, wait.node, None);
        Some(wait)
    }

    /// The track whose wait this is, if an ad-hoc sub-process waits there to be told what comes next.
    pub fn asker_at(&self, key: WaitKey) -> Option<TrackKey> {
        let wait = &self.waits[key];
        let is_question = matches!(wait.awaited, Awaited::Job { .. } | Awaited::Trigger);
        wait.owner
            .track()
            .filter(|&track| is_question && self.tracks[track].is_part)
    }

    pub fn set_assignee(&mut self, key: WaitKey, assignee: Option<String>) {
        self.mark(self.waits[key].owner);
        self.index_wait(Edit::Remove, key);
        if let Awaited::User(assigned) = &mut self.waits[key].awaited {
            assigned.assignee = assignee;
        }
        self.index_wait(Edit::Add, key);
    }

    /// Notes what a conditional event's condition gave, and returns whether it has turned true.
    pub fn note_condition(&mut self, key: WaitKey, holds: bool) -> bool {
        self.mark(self.waits[key].owner);
        let before = std::mem::replace(&mut self.waits[key].awaited, Awaited::Condition { held: holds });
        holds && matches!(before, Awaited::Condition { held: false })
    }

    /// Hands what the triggers of a parallel multiple event have brought so far to one that has yet to come.
    pub fn gather(&mut self, key: WaitKey, payload: Variables) {
        self.mark(self.waits[key].owner);
        self.waits[key].gathered.merge(payload);
    }

    /// A scope's wait at a join belongs to that join.
    fn link_join(&mut self, owner: Owner, node: NodeIx, wait: Option<WaitKey>) {
        if let Owner::Scope(scope) = owner
            && let Some(join) = self.join_mut(scope, node)
        {
            join.wait = wait;
        }
    }

    fn waits_of_mut(&mut self, owner: Owner) -> &mut Roster<u64, WaitKey> {
        match owner {
            Owner::Track(track) => &mut self.track_mut(track).waits,
            Owner::Scope(scope) => &mut self.scope_mut(scope).waits,
        }
    }

    pub fn timer_starts(&self) -> &BTreeMap<u64, TimerStart> {
        &self.timer_starts
    }

    pub fn add_timer_start(&mut self, number: u64, start: TimerStart) {
        self.timer_starts.insert(number, start);
        self.mark_record(Record::TimerStart(number));
    }

    pub fn remove_timer_start(&mut self, number: u64) -> Option<TimerStart> {
        self.mark_record(Record::TimerStart(number));
        self.timer_starts.remove(&number)
    }
}

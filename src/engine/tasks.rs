//! Lists user tasks page by page, and assigns them.

use super::Engine;
use super::waits::find_wait;
use crate::api::{Cursor, Detail, Error, ErrorCode, EventType, Page, TaskFilter, UserTask, WaitKind};
use crate::model::Kind;
use crate::outbox::{Site, Volume, view_wait};
use crate::state::{Awaited, Facet, State};
use std::rc::Rc;

/// A page ends early once its variables and forms take this much, so that it fits beside a full engine.
const PAGE_BYTES: usize = 32 << 20;

/// One thing that a filter demands of a task.
enum Demand {
    AnyOf(Vec<(Facet, Rc<str>)>),
    DueBefore(i64),
    /// The numbers of tasks, in order.
    Among(Vec<u64>),
}

impl Engine {
    /// At most `limit` open user tasks, oldest first. The costs are those of [`Engine::find`].
    pub fn tasks(&mut self, filter: &TaskFilter, limit: usize) -> Page<UserTask> {
        let state = &mut self.runtime_mut().state;
        let demands = demands_of(state, filter);
        for demand in &demands {
            demand.require_index(state);
        }
        let mut last = filter.after.map_or(0, |Cursor(_, number)| number);
        let (mut items, mut volume) = (Vec::new(), Volume::default());
        while let Some(number) = first_with_all(state, &demands, last.saturating_add(1)) {
            if items.len() >= limit.max(1) || volume.bytes > PAGE_BYTES {
                let next = Some(Cursor(0, last));
                return Page { items, next };
            }
            if let Some(task) = view_task(state, number) {
                if let WaitKind::User { variables, .. } = &task.wait.kind {
                    volume.add(variables);
                }
                volume.bytes += task.form.as_ref().map_or(0, |form| form.text().len());
                items.push(task);
            }
            last = number;
        }
        Page { items, next: None }
    }

    /// Gives a user task to somebody, or to nobody. With `if_unassigned`, one that somebody else has is refused.
    pub fn assign(&mut self, wait_id: &str, assignee: Option<&str>, if_unassigned: bool) -> Result<(), Error> {
        self.command(|runtime| {
            let key = find_wait(runtime, wait_id, "assign", |awaited| {
                matches!(awaited, Awaited::User(_))
            })?;
            let wait = runtime.state.wait(key);
            let Awaited::User(assigned) = &wait.awaited else {
                return Ok(());
            };
            let (site, previous) = (Site::Node(wait.owner, wait.node), assigned.assignee.clone());
            if previous.as_deref() == assignee {
                return Ok(());
            }
            if if_unassigned && let Some(holder) = &previous {
                let message = format!("the task '{wait_id}' is assigned to '{holder}'");
                return Err(Error::new(ErrorCode::InUse, message).with("assignee", holder.as_str()));
            }
            runtime.state.set_assignee(key, assignee.map(String::from));
            runtime.emit(EventType::TaskAssigned, site, |_| Detail::TaskAssigned {
                wait_id: wait_id.into(),
                assignee: assignee.map(String::from),
                previous_assignee: previous,
            });
            Ok(())
        })
    }
}

impl Demand {
    fn of(facet: Facet, term: &str) -> Self {
        Self::AnyOf(vec![(facet, term.into())])
    }

    fn require_index(&self, state: &mut State) {
        match self {
            Self::AnyOf(terms) => {
                for (facet, _) in terms {
                    state.require_index(*facet);
                }
            }
            Self::DueBefore(_) => state.require_index(Facet::Due),
            Self::Among(_) => {}
        }
    }

    /// The lowest number, from `least`, of a task that meets it.
    fn first_from(&self, state: &State, least: u64) -> Option<u64> {
        match self {
            Self::AnyOf(terms) => terms
                .iter()
                .filter_map(|(facet, term)| state.first_task_from(*facet, term, least))
                .min(),
            Self::DueBefore(time) => state.first_task_due(least, *time),
            Self::Among(numbers) => numbers.get(numbers.partition_point(|&number| number < least)).copied(),
        }
    }
}

fn demands_of(state: &State, filter: &TaskFilter) -> Vec<Demand> {
    let mut demands = Vec::new();
    if let Some(id) = &filter.instance_id {
        let waits = state.find_instance(id).map(|instance| state.waits_in(instance));
        let mut numbers = Vec::new();
        for key in waits.unwrap_or_default() {
            if matches!(state.wait(key).awaited, Awaited::User(_)) {
                numbers.push(state.wait(key).number);
            }
        }
        demands.push(Demand::Among(numbers));
    }
    if let Some(assignee) = &filter.assignee {
        demands.push(Demand::of(Facet::Assignee, assignee));
    }
    if let Some(candidate) = &filter.candidate {
        let mut terms = Vec::new();
        if let Some(user) = &candidate.user {
            terms.push((Facet::CandidateUser, user.as_str().into()));
        }
        for group in &candidate.groups {
            terms.push((Facet::CandidateGroup, group.as_str().into()));
        }
        demands.push(Demand::AnyOf(terms));
    }
    if let Some(time) = filter.due_before {
        demands.push(Demand::DueBefore(time));
    }
    if filter.unassigned {
        demands.push(Demand::of(Facet::Unassigned, ""));
    }
    if let Some(process_id) = &filter.process_id {
        demands.push(Demand::of(Facet::TaskProcess, process_id));
    }
    if demands.is_empty() {
        demands.push(Demand::of(Facet::Tasks, ""));
    }
    demands
}

/// The lowest number, from `least`, of a task that meets every demand. Each in turn skips what it does not hold.
fn first_with_all(state: &State, demands: &[Demand], mut least: u64) -> Option<u64> {
    let mut agreeing = 0;
    for demand in demands.iter().cycle() {
        let number = demand.first_from(state, least)?;
        agreeing = if number == least { agreeing + 1 } else { 1 };
        least = number;
        if agreeing == demands.len() {
            return Some(number);
        }
    }
    None
}

fn view_task(state: &State, number: u64) -> Option<UserTask> {
    let key = state.find_wait(number)?;
    let wait = state.wait(key);
    let process = state.version_of(wait.owner);
    let Kind::UserTask(settings) = &process.nodes[wait.node].kind else {
        return None;
    };
    Some(UserTask {
        wait: view_wait(state, key),
        process_id: process.id().to_string(),
        headers: settings.headers.iter().cloned().collect(),
        form: settings.form.clone(),
    })
}

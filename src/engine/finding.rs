//! Lists live instances page by page, and the versions that they run on.

use super::Engine;
use crate::api::{Cursor, InstanceFilter, InstanceSummary, Page, VersionInfo};
use crate::model::Version;
use crate::outbox::view_instance;
use crate::state::{Facet, InstanceKey, State};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

type Term = (Facet, Rc<str>);

impl Engine {
    /// At most `limit` live instances, newest first. The first use of a filter builds its index. After that, the cost of a
    /// page with one filter does not depend on how many instances there are.
    pub fn find(&mut self, filter: &InstanceFilter, limit: usize) -> Page<InstanceSummary> {
        let state = &mut self.runtime_mut().state;
        let terms = terms_of(filter);
        state.require_index(Facet::WithIncident);
        for (facet, _) in &terms {
            state.require_index(*facet);
        }
        let mut latest = Cursor(
            filter.started_before.map_or(i64::MAX, |time| time.saturating_sub(1)),
            u64::MAX,
        );
        if let Some(after) = filter.after {
            latest = latest.min(just_before(after));
        }
        let mut items: Vec<InstanceSummary> = Vec::new();
        while let Some((cursor, instance)) = last_with_all(state, &terms, latest) {
            if filter.started_after.is_some_and(|time| cursor.0 <= time) {
                break;
            }
            if items.len() >= limit.max(1) {
                let next = items.last().map(|last| last.cursor);
                return Page { items, next };
            }
            items.push(summarize(state, instance));
            latest = just_before(cursor);
        }
        Page { items, next: None }
    }

    /// A live instance, as [`Engine::find`] lists it.
    pub fn summary(&mut self, instance_id: &str) -> Option<InstanceSummary> {
        let state = &mut self.runtime_mut().state;
        state.require_index(Facet::WithIncident);
        Some(summarize(state, state.find_instance(instance_id)?))
    }

    /// The text that a version of a process was deployed from.
    pub fn document(&self, process_id: &str, version: u32) -> Option<String> {
        let runtime = self.runtime();
        Some(runtime.registry.get(process_id, Some(version))?.document.text.clone())
    }

    /// Every deployed version of every process, by id and then by version.
    pub fn deployments(&self) -> Vec<VersionInfo> {
        let runtime = self.runtime();
        let mut counts = FxHashMap::<*const Version, usize>::default();
        for (_, instance) in runtime.state.instances() {
            *counts.entry(Rc::as_ptr(&instance.version)).or_default() += 1;
        }
        let mut deployments = Vec::new();
        for latest in runtime.registry.latest() {
            for version in runtime.registry.versions_of(latest.id()) {
                deployments.push(VersionInfo {
                    process_id: version.id().to_string(),
                    name: version.name.clone(),
                    version: version.number,
                    instances: counts.get(&Rc::as_ptr(version)).copied().unwrap_or(0),
                    job_types: job_types(version),
                });
            }
        }
        deployments
    }

    /// The `seq` of the last event.
    pub fn last_seq(&self) -> u64 {
        self.runtime().state.counters().events
    }
}

fn terms_of(filter: &InstanceFilter) -> Vec<Term> {
    let version = filter.version.map(|version| version.to_string());
    let mut terms = Vec::new();
    for (facet, text) in [
        (Facet::Key, &filter.key),
        (Facet::WaitingAt, &filter.waiting_at),
        (Facet::Version, &version),
        (Facet::Process, &filter.process_id),
    ] {
        if let Some(text) = text {
            terms.push((facet, text.as_str().into()));
        }
    }
    match filter.has_incident {
        Some(true) => terms.push((Facet::WithIncident, "".into())),
        Some(false) => terms.push((Facet::WithoutIncident, "".into())),
        None if terms.is_empty() => terms.push((Facet::Instances, "".into())),
        None => {}
    }
    terms
}

/// The last instance, up to `latest`, that every term lists. Each list in turn skips what it does not hold.
fn last_with_all(state: &State, terms: &[Term], mut latest: Cursor) -> Option<(Cursor, InstanceKey)> {
    let mut agreeing = 0;
    for (facet, term) in terms.iter().cycle() {
        let (cursor, instance, _) = state.last_up_to(*facet, term, latest)?;
        agreeing = if cursor == latest { agreeing + 1 } else { 1 };
        latest = cursor;
        if agreeing == terms.len() {
            return Some((cursor, instance));
        }
    }
    None
}

fn just_before(Cursor(time, number): Cursor) -> Cursor {
    match number.checked_sub(1) {
        Some(number) => Cursor(time, number),
        None => Cursor(time.saturating_sub(1), u64::MAX),
    }
}

fn summarize(state: &State, key: InstanceKey) -> InstanceSummary {
    let incidents = match state.last_up_to(Facet::WithIncident, &"".into(), state.instance(key).cursor()) {
        Some((_, instance, count)) if instance == key => count,
        _ => 0,
    };
    view_instance(state, key, incidents)
}

fn job_types(version: &Version) -> Vec<String> {
    let (mut types, mut seen) = (Vec::new(), FxHashSet::default());
    for node in &version.nodes {
        if let Some(job) = node.job()
            && let Some(job_type) = version.programs[job.job_type].literal()
            && seen.insert(job_type.clone())
        {
            types.push(job_type.to_string());
        }
    }
    types
}

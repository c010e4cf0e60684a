//! For a host that lists all of its models each time that it loads the engine. What has left the list starts no more,
//! and is removed once no live instance needs it.

use super::Engine;
use crate::api::{DeployOptions, Error};
use crate::hub::start_points;
use crate::model::{self, Document, Kind, Process, Registry, Trigger, Version};
use crate::ops::Runtime;
use crate::ops::scopes::start_events;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Some versions of processes, and some decisions.
#[derive(Clone, Default)]
pub struct Selection {
    versions: FxHashSet<(Rc<str>, u32)>,
    decisions: FxHashSet<Rc<str>>,
}

impl Selection {
    /// Returns whether the version is new to it.
    fn add(&mut self, version: &Version) -> bool {
        self.versions.insert((version.id().clone(), version.number))
    }

    fn has(&self, version: &Version) -> bool {
        self.versions.contains(&(version.id().clone(), version.number))
    }
}

impl Engine {
    /// Compiles a document for [`Engine::deploy_listed`]. A full memory is no reason to refuse it, because the stored
    /// instances could then never finish.
    pub(crate) fn compile(&mut self, text: &str, options: DeployOptions) -> Result<Rc<Document>, Error> {
        let runtime = &mut *self.runtime_mut();
        let limits = runtime.settings.limits;
        model::check_size(text.len(), &limits)?;
        let (document, _) = model::compile(text, options, &limits, &mut runtime.sandbox)?;
        Ok(Rc::new(document))
    }

    /// Deploys whatever of these documents is not deployed yet, and retires the other processes. Call it before the first
    /// run. After a refusal some of them may be deployed, so the engine is to be dropped.
    pub(crate) fn deploy_listed(&mut self, documents: &[Rc<Document>]) -> Result<Selection, Error> {
        self.command(|runtime| {
            let mut listed = Selection::default();
            deploy_processes(runtime, documents, &mut listed)?;
            deploy_decisions(runtime, documents, &mut listed);
            let unlisted = runtime.registry.latest().filter(|latest| !listed.has(latest));
            for version in unlisted.cloned().collect::<Vec<_>>() {
                start_events::retire(runtime, &version);
            }
            Ok(listed)
        })
    }

    /// Removes what is not listed, unless a live instance runs it or may call it.
    pub(crate) fn remove_unlisted(&mut self, listed: &Selection) {
        // Nothing tells what an instance that is set aside needs.
        if !self.set_aside.is_empty() {
            return;
        }
        let runtime = &mut *self.runtime_mut();
        let versions: Vec<_> = runtime
            .registry
            .versions()
            .filter(|version| !listed.has(version))
            .cloned()
            .collect();
        let decisions: Vec<_> = runtime
            .registry
            .decisions
            .ids()
            .filter(|id| !listed.decisions.contains(*id))
            .cloned()
            .collect();
        if versions.is_empty() && decisions.is_empty() {
            return;
        }
        let needed = needed_by_instances(runtime);
        for version in versions {
            if !needed.has(&version) {
                remove_version(runtime, &version);
            }
        }
        for id in decisions {
            if !needed.decisions.contains(&id)
                && let Some(document) = runtime.registry.decisions.remove(&id)
            {
                runtime.state.mark_document(&document);
            }
        }
    }

    /// From when the engine holds nothing that its documents would not bring back, if nothing else happens. A timer
    /// start counts even after its last time, because a new engine would set it again.
    pub(crate) fn empty_from(&self) -> Option<i64> {
        let Runtime {
            state, hub, registry, ..
        } = &*self.runtime();
        let is_in_use = state.instances().next().is_some() || !self.set_aside.is_empty();
        if is_in_use
            || registry
                .latest()
                .any(|latest| has_timer_start(latest) && !hub.starts.is_retired(latest.id()))
        {
            return None;
        }
        Some(hub.inbox.expiries.last().map_or(0, |&(time, _)| time))
    }
}

fn has_timer_start(process: &Process) -> bool {
    start_points(process).any(|(_, trigger)| matches!(trigger, Trigger::Timer(_)))
}

/// Where several documents have the same process, the last gives its latest version. For the others any version will do.
fn deploy_processes(runtime: &mut Runtime, documents: &[Rc<Document>], listed: &mut Selection) -> Result<(), Error> {
    let mut last_with = FxHashMap::default();
    for (index, document) in documents.iter().enumerate() {
        for process in &document.processes {
            last_with.insert(process.id(), index);
        }
    }
    for (index, document) in documents.iter().enumerate() {
        for process in &document.processes {
            let is_same = |version: &&Rc<Version>| version.document.is_same_as(document);
            let deployed = if last_with[process.id()] == index {
                runtime.registry.get(process.id(), None).filter(is_same)
            } else {
                runtime.registry.versions_of(process.id()).find(is_same)
            };
            if let Some(version) = deployed {
                listed.add(version);
                continue;
            }
            let timers = start_events::plan_timers(runtime, process).map_err(|fault| Error::refusal(vec![*fault]))?;
            let version = runtime.registry.deploy(document, process);
            start_events::open(runtime, &version, timers);
            runtime.state.mark_document(document);
            listed.add(&version);
        }
    }
    Ok(())
}

/// A decision has no versions, so only the last document with it counts.
fn deploy_decisions(runtime: &mut Runtime, documents: &[Rc<Document>], listed: &mut Selection) {
    for document in documents.iter().rev() {
        let mut changed = FxHashSet::default();
        for decider in &document.decisions {
            let deployed = runtime.registry.decisions.document_of(&decider.id);
            let is_last = listed.decisions.insert(decider.id.clone());
            if !is_last || deployed.is_some_and(|deployed| deployed.is_same_as(document)) {
                continue;
            }
            if let Some(replaced) = deployed {
                runtime.state.mark_document(replaced);
            }
            changed.insert(&decider.id);
        }
        if runtime.registry.decisions.deploy(document, |id| changed.contains(id)) > 0 {
            runtime.state.mark_document(document);
        }
    }
}

fn remove_version(runtime: &mut Runtime, version: &Version) {
    runtime.state.mark_document(&version.document);
    runtime.registry.remove(version.id(), Some(version.number));
    if runtime.registry.get(version.id(), None).is_none() {
        start_events::close(runtime, version.id());
    }
}

/// The versions that live instances run, and all that those may reach.
fn needed_by_instances(runtime: &Runtime) -> Selection {
    let registry = &runtime.registry;
    let mut needed = Selection::default();
    let mut reached = Vec::new();
    for (_, instance) in runtime.state.instances() {
        if needed.add(&instance.version) {
            reached.push(&instance.version);
        }
    }
    // An older version must not become the latest, because the timer starts in the store are those of the latest.
    let latest: Vec<_> = reached
        .iter()
        .filter_map(|version| registry.get(version.id(), None))
        .collect();

    while let Some(version) = reached.pop() {
        for called in processes_reached_by(version, registry) {
            if needed.add(called) {
                reached.push(called);
            }
        }
        needed
            .decisions
            .extend(decisions_reached_by(version, registry).into_iter().cloned());
    }
    for version in latest {
        needed.add(version);
    }
    needed
}

/// Those that it calls, and those of its document that a message flow starts.
fn processes_reached_by<'a>(version: &Version, registry: &'a Registry) -> Vec<&'a Rc<Version>> {
    let mut reached = Vec::new();
    for node in version.nodes.iter() {
        let Kind::Call(call) = &node.kind else { continue };
        match version.programs[call.process].literal() {
            Some(id) => reached.extend(registry.get(id, None)),
            None => return registry.latest().collect(),
        }
    }
    for process in &version.document.processes {
        if start_points(process).any(|(point, _)| process.nodes[point.node].address.is_some()) {
            reached.extend(registry.get(process.id(), None));
        }
    }
    reached
}

fn decisions_reached_by<'a>(version: &Version, registry: &'a Registry) -> Vec<&'a Rc<str>> {
    let mut reached = Vec::new();
    for node in version.nodes.iter() {
        let Kind::Decision(task) = &node.kind else { continue };
        let Some(wanted) = version.programs[task.decision].literal() else {
            return registry.decisions.ids().collect();
        };
        if let Ok((document, index)) = registry.decisions.find(wanted) {
            reached.push(&document.decisions[*index].id);
        }
    }
    reached
}

use super::Engine;
use crate::api::{DecisionInfo, DeployOptions, Deployment, ElementInfo, Error, ErrorCode, ProcessInfo, StartEventInfo};
use crate::model::{self, Document, NodeIx, Outline, Trigger, Version};
use crate::ops::Runtime;
use crate::ops::scopes::start_events;
use std::rc::Rc;

impl Engine {
    /// Deploys every executable process of a BPMN document or every decision of a DMN document, or refuses it with
    /// every error found.
    /// It makes no new version of a process when text and options equal those of the latest.
    pub fn deploy(&mut self, text: &str, options: DeployOptions) -> Result<Deployment, Error> {
        self.command(|runtime| {
            let limits = runtime.settings.limits;
            model::check_size(text.len(), &limits)?;
            let has_room = runtime.settings.memory.admit_new_work();
            let (document, warnings) = model::compile(text, options, &limits, &mut runtime.sandbox)?;
            // A program deploys its models each time that it starts, and must get past that however full its store is.
            if !runtime.registry.is_latest(&document) {
                has_room?;
            }
            let document = Rc::new(document);
            let processes = deploy_processes(runtime, &document)?;
            let annotations = (options.simulate && !options.verify).then(|| model::annotations(text));
            Ok(Deployment {
                annotations: annotations.filter(|found| !found.is_empty()),
                processes,
                decisions: deploy_decisions(runtime, &document),
                warnings,
            })
        })
    }

    /// As [`Engine::deploy`], from a file's bytes in the encoding that it declares.
    pub fn deploy_bytes(&mut self, bytes: &[u8], options: DeployOptions) -> Result<Deployment, Error> {
        let text = self.decode(bytes)?;
        self.deploy(&text, options)
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> Result<String, Error> {
        let runtime = self.runtime();
        model::decode(bytes, &runtime.settings.limits, &runtime.sandbox)
    }

    /// Removes one version of a process, or else all of them. If no process has the id, it removes that decision.
    pub fn undeploy(&mut self, process_id: &str, version: Option<u32>) -> Result<(), Error> {
        self.command(|runtime| {
            let is_process = version.is_some() || runtime.registry.get(process_id, None).is_some();
            if !is_process && let Some(document) = runtime.registry.decisions.remove(process_id) {
                runtime.state.mark_document(&document);
                return Ok(());
            }
            undeploy_process(runtime, process_id, version)
        })
    }
}

fn deploy_processes(runtime: &mut Runtime, document: &Rc<Document>) -> Result<Vec<ProcessInfo>, Error> {
    let evaluations = runtime.state.evaluations_so_far();
    let mut timers = Vec::new();
    for process in &document.processes {
        match start_events::plan_timers(runtime, process) {
            Ok(planned) => timers.push(planned),
            Err(fault) => {
                runtime.state.undo_evaluations(evaluations);
                return Err(Error::refusal(vec![*fault]));
            }
        }
    }
    let is_shown = document.options.simulate && !document.options.verify;
    let outline = is_shown.then(|| Outline::of(document));
    let mut processes = Vec::new();
    for (process, timers) in document.processes.iter().zip(timers) {
        let version = runtime.registry.deploy(document, process);
        if Rc::ptr_eq(&version.document, document) {
            start_events::open(runtime, &version, timers);
            runtime.state.mark_document(document);
        }
        processes.push(describe(
            &version,
            outline.as_ref().map(|outline| outline.elements(process)),
        ));
    }
    Ok(processes)
}

fn deploy_decisions(runtime: &mut Runtime, document: &Rc<Document>) -> Vec<DecisionInfo> {
    let mut decisions = Vec::new();
    for decider in &document.decisions {
        if let Some(replaced) = runtime.registry.decisions.document_of(&decider.id) {
            runtime.state.mark_document(replaced);
        }
        runtime.state.mark_document(document);
        decisions.push(DecisionInfo {
            id: decider.id.to_string(),
            name: decider.name.clone(),
        });
    }
    runtime.registry.decisions.deploy(document, |_| true);
    decisions
}

fn undeploy_process(runtime: &mut Runtime, process_id: &str, number: Option<u32>) -> Result<(), Error> {
    runtime.registry.find(process_id, number)?;
    let is_meant = |used: &Version| &**used.id() == process_id && number.is_none_or(|number| number == used.number);
    if let Some((_, user)) = runtime
        .state
        .instances()
        .find(|(_, instance)| is_meant(&instance.version))
    {
        let message = format!(
            "the instance '{}' runs on version {} of '{process_id}'",
            user.id, user.version.number
        );
        return Err(Error::new(ErrorCode::InUse, message).with("instanceId", &*user.id));
    }
    for version in runtime
        .registry
        .versions_of(process_id)
        .filter(|version| is_meant(version))
    {
        runtime.state.mark_document(&version.document);
    }
    let was_latest = runtime
        .registry
        .get(process_id, None)
        .is_some_and(|latest| is_meant(latest));
    runtime.registry.remove(process_id, number);
    match runtime.registry.get(process_id, None).cloned() {
        None => start_events::close(runtime, process_id),
        Some(latest) if was_latest => {
            // A date that has passed had its turn when this version was first the latest.
            let mut timers = start_events::plan_timers(runtime, &latest).unwrap_or_default();
            timers.retain(|(_, timer)| timer.due > runtime.state.now());
            start_events::open(runtime, &latest, timers);
        }
        Some(_) => {}
    }
    Ok(())
}

fn describe(version: &Version, elements: Option<Vec<ElementInfo>>) -> ProcessInfo {
    let describe_start = |&node: &NodeIx| {
        let trigger = match version.nodes[node].triggers[..] {
            [] => "none",
            [Trigger::Message(_)] => "message",
            [Trigger::Signal(_)] => "signal",
            [Trigger::Timer(_)] => "timer",
            [Trigger::Condition { .. }] => "condition",
            _ => "multiple",
        };
        StartEventInfo {
            id: version.nodes[node].place.id.to_string(),
            trigger,
        }
    };
    ProcessInfo {
        id: version.id().to_string(),
        name: version.name.clone(),
        version: version.number,
        start_events: version.body.start_events.iter().map(describe_start).collect(),
        elements,
    }
}

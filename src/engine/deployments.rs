use super::Engine;
use crate::api::{DecisionInfo, DeployOptions, Deployment, ElementInfo, Error, ErrorCode, ProcessInfo, StartEventInfo};
use crate::model::{self, Outline, Trigger, Version};
use std::rc::Rc;

impl Engine {
    /// Deploys every executable process of a BPMN document or every decision of a DMN document, or refuses it with
    /// every error found.
    /// It makes no new version of a process when text and options equal those of the latest.
    pub fn deploy(&mut self, text: &str, options: DeployOptions) -> Result<Deployment, Error> {
        self.command(|runtime| {
            let limits = runtime.options.limits;
            model::check_size(text.len(), &limits)?;
            let (document, warnings) = model::compile(text, options, &limits, &mut runtime.sandbox)?;
            let document = Rc::new(document);
            let counters = runtime.state.counters;
            let timers: Result<Vec<_>, _> = document
                .processes
                .iter()
                .map(|process| runtime.plan_timer_starts(process))
                .collect();
            let timers = timers
                .inspect_err(|_| runtime.state.counters = counters)
                .map_err(|fault| Error::refusal(vec![*fault]))?;
            let outline = options.simulate.then(|| Outline::of(&document));
            let mut processes = Vec::new();
            runtime.state.changes.deployments = true;
            for (process, timers) in document.processes.iter().zip(timers) {
                let version = runtime.registry.deploy(&document, process);
                if Rc::ptr_eq(&version.document, &document) {
                    runtime.open_starts(&version, timers);
                }
                processes.push(describe(
                    &version,
                    outline.as_ref().map(|outline| outline.elements(process)),
                ));
            }
            runtime.registry.decisions.deploy(&document, |_| true);
            let decisions = document.decisions.iter();
            let decisions = decisions.map(|found| DecisionInfo {
                id: found.id.to_string(),
                name: found.name.clone(),
            });
            Ok(Deployment {
                processes,
                decisions: decisions.collect(),
                warnings,
            })
        })
    }

    /// As [`Engine::deploy`], from a file's bytes in the encoding that it declares.
    pub fn deploy_bytes(&mut self, bytes: &[u8], options: DeployOptions) -> Result<Deployment, Error> {
        let text = model::decode(bytes, &self.runtime().options.limits)?;
        self.deploy(&text, options)
    }

    /// Removes one version of a process, or else all of them. If no process has the id, it removes that decision.
    pub fn undeploy(&mut self, process_id: &str, version: Option<u32>) -> Result<(), Error> {
        self.command(|runtime| {
            runtime.state.changes.deployments = true;
            let is_process = version.is_some() || runtime.registry.get(process_id, None).is_some();
            if !is_process && runtime.registry.decisions.remove(process_id) {
                return Ok(());
            }
            runtime.registry.find(process_id, version)?;
            let is_meant =
                |used: &Version| &**used.id() == process_id && version.is_none_or(|number| number == used.number);
            if let Some(user) = runtime
                .state
                .instances
                .values()
                .find(|instance| is_meant(&instance.version))
            {
                let message = format!(
                    "the instance '{}' runs on version {} of '{process_id}'",
                    user.id, user.version.number
                );
                return Err(Error::new(ErrorCode::InUse, message));
            }
            let was_latest = runtime
                .registry
                .get(process_id, None)
                .is_some_and(|latest| is_meant(latest));
            runtime.registry.remove(process_id, version);
            match runtime.registry.get(process_id, None).cloned() {
                None => runtime.close_starts(process_id),
                Some(latest) if was_latest => {
                    // A date that has passed had its turn when this version was first the latest.
                    let mut timers = runtime.plan_timer_starts(&latest).unwrap_or_default();
                    timers.retain(|(_, timer)| timer.due > runtime.now);
                    runtime.open_starts(&latest, timers);
                }
                Some(_) => {}
            }
            Ok(())
        })
    }
}

fn describe(version: &Version, elements: Option<Vec<ElementInfo>>) -> ProcessInfo {
    let describe_start = |&node: &usize| {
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

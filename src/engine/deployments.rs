use super::Engine;
use crate::api::{DeployOptions, Deployment, Error, ErrorCode, ProcessInfo, StartEventInfo};
use crate::model::{self, Version};
use std::rc::Rc;

impl Engine {
    /// Deploys every executable process of a BPMN document, or refuses it with every error found.
    /// It makes no new version of a process when text and options equal those of the latest.
    pub fn deploy(&mut self, text: &str, options: DeployOptions) -> Result<Deployment, Error> {
        self.command(|runtime| {
            let limits = runtime.options.limits;
            model::check_size(text.len(), &limits)?;
            let (document, warnings) = model::compile(text, options, &limits, &mut runtime.sandbox)?;
            let document = Rc::new(document);
            let deploy = |process| describe(&runtime.registry.deploy(&document, process));
            Ok(Deployment { processes: document.processes.iter().map(deploy).collect(), warnings })
        })
    }

    /// As [`Engine::deploy`], from a file's bytes in the encoding that it declares.
    pub fn deploy_bytes(&mut self, bytes: &[u8], options: DeployOptions) -> Result<Deployment, Error> {
        let text = model::decode(bytes, &self.runtime().options.limits)?;
        self.deploy(&text, options)
    }

    /// Removes one version of a process, or else all of them.
    pub fn undeploy(&mut self, process_id: &str, version: Option<u32>) -> Result<(), Error> {
        self.command(|runtime| {
            runtime.registry.find(process_id, version)?;
            let is_meant =
                |used: &Version| &**used.id() == process_id && version.is_none_or(|number| number == used.number);
            if let Some(user) = runtime.state.instances.values().find(|instance| is_meant(&instance.version)) {
                let message =
                    format!("the instance '{}' runs on version {} of '{process_id}'", user.id, user.version.number);
                return Err(Error::new(ErrorCode::InUse, message));
            }
            runtime.registry.remove(process_id, version);
            Ok(())
        })
    }
}

fn describe(version: &Version) -> ProcessInfo {
    let describe_start =
        |&node: &usize| StartEventInfo { id: version.nodes[node].place.id.to_string(), trigger: "none" };
    ProcessInfo {
        id: version.id().to_string(),
        name: version.name.clone(),
        version: version.number,
        start_events: version.body.start_events.iter().map(describe_start).collect(),
    }
}

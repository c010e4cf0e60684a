use super::{Engine, find_instance, simulation};
use crate::api::{Error, ErrorCode, StartOptions, Variables};
use crate::model::Version;
use crate::ops::Runtime;
use crate::ops::data::commit::commit;
use crate::ops::scopes::instances::{self, Start};
use crate::ops::throwing::failures;
use std::rc::Rc;

impl Engine {
    /// Starts an instance, and returns its id. Its tokens move in the next [`Engine::run`].
    pub fn start(&mut self, process_id: &str, variables: Variables, options: StartOptions) -> Result<String, Error> {
        let (_, id) = self.start_numbered(process_id, variables, options)?;
        Ok(id.to_string())
    }

    /// As `start`, but it also gives the instance's number.
    pub(crate) fn start_numbered(
        &mut self,
        process_id: &str,
        variables: Variables,
        options: StartOptions,
    ) -> Result<(u64, Rc<str>), Error> {
        self.command(|runtime| {
            let (version, mut start) = admit_start(runtime, process_id, variables, &options)?;
            start.at = version.choose_start(options.start_event.as_deref())?;
            let instance = instances::start(runtime, &version, start);
            let instance = runtime.state.instance(instance);
            Ok((instance.number, instance.id.clone()))
        })
    }

    /// Commits variables to the process of a live instance. In a simulation, a choice whose conditions read them is
    /// decided anew.
    pub fn set_variables(&mut self, instance_id: &str, variables: Variables) -> Result<(), Error> {
        self.command(|runtime| {
            let instance = find_instance(&runtime.state, instance_id)?;
            runtime.settings.admit(&variables)?;
            runtime.state.note_input(instance);
            commit(runtime, runtime.state.root_of(instance), &variables);
            simulation::reconsider_choices(runtime, instance, &variables);
            Ok(())
        })
    }

    /// Cancels every token of a live instance, which ends as terminated. Its caller, if it has one, gets an error.
    pub fn cancel(&mut self, instance_id: &str) -> Result<(), Error> {
        self.command(|runtime| {
            failures::cancel_instance(runtime, find_instance(&runtime.state, instance_id)?);
            Ok(())
        })
    }
}

/// Checks that the process can have another instance, and describes that but for the place where it begins.
pub(crate) fn admit_start(
    runtime: &Runtime,
    process_id: &str,
    variables: Variables,
    options: &StartOptions,
) -> Result<(Rc<Version>, Start), Error> {
    if runtime.hub.starts.is_retired(process_id) {
        return Err(Error::not_found("deployed process", process_id));
    }
    let version = runtime.registry.find(process_id, options.version)?.clone();
    runtime.settings.admit_new_work(&variables)?;
    if let Some(id) = &options.id
        && runtime.state.find_instance(id).is_some()
    {
        let message = format!("a live instance has the id '{id}'");
        return Err(Error::new(ErrorCode::AlreadyExists, message));
    }
    let start = Start {
        id: options.id.as_deref().map(Rc::from),
        key: options.key.as_deref().map(Rc::from),
        variables,
        ..Start::default()
    };
    Ok((version, start))
}

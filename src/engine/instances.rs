use super::{Engine, find_instance};
use crate::api::{Error, ErrorCode, StartOptions, Variables};

use crate::ops::Start;
use crate::state::Owner;
use std::rc::Rc;

impl Engine {
    /// Starts an instance, and returns its id. Its tokens move in the next [`Engine::run`].
    pub fn start(&mut self, process_id: &str, variables: Variables, options: StartOptions) -> Result<String, Error> {
        self.command(|runtime| {
            let version = runtime.registry.find(process_id, options.version)?.clone();
            variables.check(&runtime.options.limits)?;
            if let Some(id) = options
                .id
                .as_deref()
                .filter(|id| runtime.state.instance_ids.contains_key(*id))
            {
                return Err(Error::new(
                    ErrorCode::AlreadyExists,
                    format!("a live instance has the id '{id}'"),
                ));
            }
            let at = version.choose_start(options.start_event.as_deref())?;
            let start = Start {
                id: options.id.map(Rc::from),
                key: options.key.map(Rc::from),
                variables,
                at,
                ..Start::default()
            };
            let instance = runtime.start_instance(version, start);
            Ok(runtime.state.instances[instance].id.to_string())
        })
    }

    /// Commits variables to the process of a live instance.
    pub fn set_variables(&mut self, instance_id: &str, variables: Variables) -> Result<(), Error> {
        self.command(|runtime| {
            let instance = find_instance(runtime, instance_id)?;
            variables.check(&runtime.options.limits)?;
            runtime.note_input(instance);
            runtime.commit(Owner::Scope(runtime.state.instances[instance].root), variables);
            Ok(())
        })
    }

    /// Cancels every token of a live instance, which ends as terminated. Its caller, if it has one, gets an error.
    pub fn cancel(&mut self, instance_id: &str) -> Result<(), Error> {
        self.command(|runtime| find_instance(runtime, instance_id).map(|instance| runtime.cancel_instance(instance)))
    }
}

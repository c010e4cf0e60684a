use super::{Engine, find_instance};
use crate::api::{Error, Message, Publication, Receipt};
use std::rc::Rc;

impl Engine {
    /// Gives a message to the earliest subscription that it matches.
    pub fn publish(&mut self, message: Message) -> Result<Receipt, Error> {
        self.command(|runtime| {
            let Message { name, key, variables, instance_id } = message;
            variables.check(&runtime.options.limits)?;
            let within = instance_id.map(|id| find_instance(runtime, &id)).transpose()?;
            let Some(wait) = runtime.find_receiver(name.as_str().into(), key.as_deref().map(Rc::from), within) else {
                return Ok(Receipt { outcome: Publication::Unheard, instance_ids: Vec::new() });
            };
            let instance = runtime.state.instance_of(runtime.state.waits[wait].owner);
            let instance_ids = vec![runtime.state.instances[instance].id.to_string()];
            runtime.note_input(instance);
            runtime.deliver(wait, &name, key.as_deref(), variables);
            Ok(Receipt { outcome: Publication::Delivered, instance_ids })
        })
    }
}

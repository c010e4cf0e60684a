use super::Engine;
use crate::api::{Error, EventType};
use crate::hub::Hub;
use crate::ops::Runtime;
use crate::snapshot::{self, Contents};
use crate::state::{Ids, Instance};

impl Engine {
    /// Everything that the engine holds, the deployed documents included, as JSON.
    pub fn snapshot(&self) -> String {
        let runtime = self.runtime();
        snapshot::save(&runtime.state, &runtime.registry, runtime.now, runtime.ids.get().map(|ids| ids.seed))
    }

    /// Replaces deployments, running state and the time, or changes nothing. Open jobs are offered again.
    pub fn restore(&mut self, snapshot: &str) -> Result<(), Error> {
        let mut runtime = self.runtime_mut();
        let Contents { state, registry, now, seed } = snapshot::load(snapshot, &mut runtime.sandbox)?;
        (runtime.state, runtime.registry, runtime.now, runtime.hub) = (state, registry, now, Hub::default());
        runtime.ids = seed.map(Ids::new).map(Into::into).unwrap_or_default();
        runtime.outbox.jobs.clear();
        reindex(&mut runtime);
        // It takes no number of its own, so that the events after it equal those of an uninterrupted run.
        if runtime.wants(EventType::EngineRestored) {
            let event = runtime.blank_event(EventType::EngineRestored);
            runtime.outbox.events.push(event);
        }
        drop(runtime);
        self.executor.reset();
        Ok(())
    }
}

/// Rebuilds the hub from the records.
fn reindex(runtime: &mut Runtime) {
    runtime.state.all_waits().into_iter().for_each(|wait| runtime.index_wait(wait));
    let latest: Vec<_> = runtime.registry.latest().cloned().collect();
    latest.iter().for_each(|version| runtime.index_starts(version));
    let Runtime { state, hub, .. } = runtime;
    hub.starts.held_keys.extend(state.instances.values().filter_map(Instance::held_key));
    hub.timers.extend(state.timer_starts.iter().map(|(&number, start)| ((start.timer.due, number), None)));
    state.mail.inbox.iter().for_each(|(&number, message)| hub.inbox.add(number, message));
    for (&number, (id, until)) in &state.mail.ids {
        hub.inbox.add_id(number, id, *until);
    }
}

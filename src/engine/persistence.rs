use super::Engine;
use crate::api::{Error, EventType};
use crate::hub::Hub;
use crate::snapshot::{self, Contents};
use crate::state::Ids;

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
        let mut waits: Vec<_> = runtime.state.wait_numbers.iter().map(|(&number, &key)| (number, key)).collect();
        waits.sort_unstable();
        waits.into_iter().for_each(|(_, wait)| runtime.index_wait(wait));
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

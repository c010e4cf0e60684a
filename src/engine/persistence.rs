use super::Engine;
use crate::api::{Detail, Error, EventType};
use crate::hub::Hub;
use crate::outbox::Site;
use crate::snapshot::{self, Contents, Records, Sink};
use crate::state::{Awaited, State};
use std::io;

impl Engine {
    /// Everything that the engine holds, the deployed documents included, as JSON.
    pub fn snapshot(&self) -> String {
        let mut text = Vec::new();
        // Writing into memory cannot fail, and JSON is UTF-8.
        let _ = self.write_snapshot(&mut text);
        String::from_utf8(text).unwrap_or_default()
    }

    pub(crate) fn write_snapshot(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let runtime = self.runtime();
        snapshot::save_snapshot(&runtime.state, &runtime.registry, out)
    }

    /// Replaces deployments, running state and the time, or changes nothing. Open jobs are offered again, and whatever
    /// has not been reported yet is dropped.
    pub fn restore(&mut self, snapshot: &str) -> Result<(), Error> {
        let contents = {
            let runtime = &mut *self.runtime_mut();
            snapshot::load_snapshot(snapshot, runtime.state.ids(), &mut runtime.sandbox)?
        };
        let mut old = self.replace(contents);
        let runtime = &mut *self.executor.runtime().borrow_mut();
        if old.keeps_changes() {
            self.writer.replace(&mut old, &mut runtime.state, &runtime.registry);
        }
        drop(old);
        self.set_aside.clear();
        runtime.settings.memory.make_room_for_loaded();
        // It takes no number of its own, so that the events after it equal those of an uninterrupted run.
        if runtime.outbox.wants(EventType::EngineRestored) {
            runtime.outbox.add_event(
                &runtime.state,
                EventType::EngineRestored,
                Site::Engine,
                Detail::None {}.into(),
            );
        }
        Ok(())
    }

    /// Takes over all the records of a store, as keys and values, and from then on notes what changes. Call it first.
    pub fn load(&mut self, records: &[(String, String)]) -> Result<(), Error> {
        self.load_from(&records)
    }

    pub(crate) fn load_from(&mut self, records: &dyn Records) -> Result<(), Error> {
        if records.count() > 0 {
            let (contents, writer, set_aside) = {
                let runtime = &mut *self.executor.runtime().borrow_mut();
                snapshot::load_store(records, runtime.state.ids(), &mut runtime.sandbox, self.on_damaged)?
            };
            self.replace(contents);
            self.writer = writer;
            self.set_aside = set_aside;
        }
        let runtime = &mut *self.runtime_mut();
        runtime.state.take_changes();
        runtime.settings.memory.make_room_for_loaded();
        Ok(())
    }

    /// What [`Engine::load`] has left in the store because it is damaged. Each error names its `record` in its details.
    pub fn set_aside(&self) -> &[Error] {
        &self.set_aside
    }

    /// The records that have changed since [`Engine::load`] or the last call; `None` deletes one. Write them all or none,
    /// and before doing the jobs that came with them.
    pub fn take_changes(&mut self) -> Vec<(String, Option<String>)> {
        let mut changes = Vec::new();
        self.write_changes(true, &mut |key, text| {
            changes.push((key.into(), text.map(String::from)))
        });
        changes
    }

    /// The time is state only where the clock does not go on by itself.
    pub(crate) fn write_changes(&mut self, time_counts: bool, sink: &mut Sink<'_>) {
        let runtime = &mut *self.executor.runtime().borrow_mut();
        if runtime.state.keeps_changes() {
            self.writer
                .write_changes(&mut runtime.state, &runtime.registry, time_counts, sink);
        }
    }

    /// Returns the state that was there.
    fn replace(&mut self, Contents { state, registry }: Contents) -> State {
        self.executor.reset();
        let runtime = &mut *self.runtime_mut();
        runtime.hub = Hub::of(&state, &registry);
        runtime.registry = registry;
        runtime.outbox.discard();
        for wait in state.waits_where(|wait| matches!(wait.awaited, Awaited::Job { .. })) {
            runtime.outbox.offer_job(wait);
        }
        std::mem::replace(&mut runtime.state, state)
    }
}

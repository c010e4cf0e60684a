use super::Engine;
use crate::api::{Error, EventType};
use crate::hub::Hub;
use crate::ops::Runtime;
use crate::snapshot::{self, Contents};
use crate::state::{Changes, Ids, State};

impl Engine {
    /// Everything that the engine holds, the deployed documents included, as JSON.
    pub fn snapshot(&self) -> String {
        let runtime = self.runtime();
        snapshot::save(
            &runtime.state,
            &runtime.registry,
            runtime.now,
            runtime.ids.get().map(|ids| ids.seed),
        )
    }

    /// Replaces deployments, running state and the time, or changes nothing. Open jobs are offered again.
    pub fn restore(&mut self, snapshot: &str) -> Result<(), Error> {
        let contents = snapshot::load(snapshot, &mut self.runtime_mut().sandbox)?;
        let old = self.replace(contents);
        let runtime = &mut *self.runtime_mut();
        if old.changes.are_kept {
            let records = old
                .records()
                .chain(old.changes.records.iter().copied())
                .chain(runtime.state.records())
                .collect();
            let instances = runtime.state.instances.keys().map(|key| (key, false)).collect();
            runtime.state.changes = Changes {
                are_kept: true,
                instances,
                records,
                deployments: true,
            };
        }
        // It takes no number of its own, so that the events after it equal those of an uninterrupted run.
        if runtime.wants(EventType::EngineRestored) {
            let event = runtime.blank_event(EventType::EngineRestored);
            runtime.outbox.events.push(event);
        }
        Ok(())
    }

    /// Takes over all the records of a store, as keys and values, and from then on notes what changes. Call it first.
    pub fn load(&mut self, records: &[(String, String)]) -> Result<(), Error> {
        let loaded = snapshot::load_records(records, &mut self.runtime_mut().sandbox)?;
        if let Some((contents, written)) = loaded {
            self.replace(contents);
            self.written = written;
        }
        self.runtime_mut().state.changes.are_kept = true;
        Ok(())
    }

    /// The records that have changed since [`Engine::load`] or the last call; `None` deletes one. Write them all or none,
    /// and before doing the jobs that came with them.
    pub fn take_changes(&mut self) -> Vec<(String, Option<String>)> {
        self.changes(true)
    }

    /// The time is state only where the clock does not go on by itself.
    pub(crate) fn changes(&mut self, time_counts: bool) -> Vec<(String, Option<String>)> {
        let Runtime {
            state,
            registry,
            now,
            ids,
            ..
        } = &mut *self.executor.runtime().borrow_mut();
        if !state.changes.are_kept {
            return Vec::new();
        }
        self.written
            .take_changes(state, registry, (*now, ids.get().map(|ids| ids.seed)), time_counts)
            .into_iter()
            .collect()
    }

    /// Returns the state that was there.
    fn replace(
        &mut self,
        Contents {
            state,
            registry,
            now,
            seed,
        }: Contents,
    ) -> State {
        self.executor.reset();
        let runtime = &mut *self.runtime_mut();
        let old = std::mem::replace(&mut runtime.state, state);
        (runtime.registry, runtime.now, runtime.hub) = (registry, now, Hub::default());
        runtime.ids = seed.map(Ids::new).map(Into::into).unwrap_or_default();
        runtime.outbox.jobs.clear();
        reindex(runtime);
        old
    }
}

/// Rebuilds the hub from the records.
fn reindex(runtime: &mut Runtime) {
    runtime
        .state
        .all_waits()
        .into_iter()
        .for_each(|wait| runtime.index_wait(wait));
    let latest: Vec<_> = runtime.registry.latest().cloned().collect();
    latest.iter().for_each(|version| runtime.index_starts(version));
    let Runtime { state, hub, .. } = runtime;
    hub.starts
        .held_keys
        .extend(state.instances.values().filter_map(|instance| instance.held_key()));
    hub.timers.extend(
        state
            .timer_starts
            .iter()
            .map(|(&number, start)| ((start.timer.due, number), None)),
    );
    state
        .mail
        .inbox
        .iter()
        .for_each(|(&number, message)| hub.inbox.add(number, message));
    for (&number, (id, until)) in &state.mail.ids {
        hub.inbox.add_id(number, id, *until);
    }
}

//! Moves instances to another version. Tracks and waits keep their records, so their ids stay and a job's handler runs on.

mod completions;
mod fit;
mod joins;
mod layout;
mod mapping;
mod moving;
mod timers;
mod waits;

#[cfg(target_arch = "wasm32")]
pub(super) use {mapping::Mapping, mapping::check_names, moving::migrate};

use super::Refusal;
use super::rehearsal::{Rehearsals, perform};
use crate::api::{Diagnostic, Error, Migration, Timers};
use crate::engine::{Engine, find_instance};
use crate::model::{Registry, Version};
use crate::ops::Runtime;
use std::rc::Rc;

impl Engine {
    /// Moves live instances to another version of their process, or to another process. Each moves whole, or stays
    /// untouched and has the reasons in its place of the answer. The instances that they have called stay as they are.
    pub fn migrate(&mut self, instance_ids: &[&str], migration: &Migration) -> Vec<Result<(), Vec<Diagnostic>>> {
        let mut migrator = Migrator::new(migration.clone());
        instance_ids.iter().map(|id| migrator.migrate(self, id)).collect()
    }
}

/// One migration, with what it has worked out for the instances so far.
pub struct Migrator {
    migration: Migration,
    mappings: Vec<Rc<mapping::Mapping>>,
    pub(super) rehearsals: Rehearsals,
}

impl Migrator {
    pub fn new(migration: Migration) -> Self {
        Self {
            migration,
            mappings: Vec::new(),
            rehearsals: Rehearsals::default(),
        }
    }

    pub fn migrate(&mut self, engine: &mut Engine, instance_id: &str) -> Result<(), Vec<Diagnostic>> {
        let outcome = engine.command(|runtime| Ok(self.migrate_in(runtime, instance_id)));
        outcome
            .unwrap_or_else(|error| Err(error.into()))
            .map_err(|refusal| refusal.naming(instance_id))
    }

    /// How many positions it has searched for a way to an end.
    #[cfg(target_arch = "wasm32")]
    pub fn searches(&self) -> usize {
        self.rehearsals.searches
    }

    fn migrate_in(&mut self, runtime: &mut Runtime, instance_id: &str) -> Result<(), Refusal> {
        let instance = find_instance(&runtime.state, instance_id)?;
        let mapping = self.mapping_from(&runtime.registry, &runtime.state.instance(instance).version)?;
        let Migration {
            timers, force, dry_run, ..
        } = self.migration;
        if Rc::ptr_eq(&mapping.from, &mapping.to) && timers == Timers::Keep {
            return Ok(());
        }
        let change = |runtime: &mut Runtime, instance| moving::migrate(runtime, instance, &mapping, timers);
        self.rehearsals.rehearse(runtime, instance, force, &change)?;
        if !dry_run {
            perform(runtime, instance, &change);
        }
        Ok(())
    }

    /// All instances of a version go to the same one, even if a later is deployed meanwhile.
    fn mapping_from(&mut self, registry: &Registry, from: &Rc<Version>) -> Result<Rc<mapping::Mapping>, Refusal> {
        let is_deployed = |version: &Rc<Version>| {
            let deployed = registry.get(version.id(), Some(version.number));
            deployed.is_some_and(|deployed| Rc::ptr_eq(deployed, version))
        };
        self.mappings.retain(|known| is_deployed(&known.to));
        if let Some(known) = self.mappings.iter().find(|known| Rc::ptr_eq(&known.from, from)) {
            return Ok(known.clone());
        }
        let process_id = self.migration.process_id.as_deref().unwrap_or(from.id());
        let to = registry.find(process_id, self.migration.version)?;
        mapping::check_names(&self.migration.map, &Vec::from_iter(registry.versions()), from)?;
        // An instance that has moved already must not be mapped again, or repeating a call would move its tokens on.
        let no_names = mapping::Names::new();
        let names = if Rc::ptr_eq(from, to) {
            &no_names
        } else {
            &self.migration.map
        };
        let mapping = Rc::new(mapping::Mapping::new(from, to, names)?);
        self.mappings.push(mapping.clone());
        Ok(mapping)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Diagnostic::from(error).into()
    }
}

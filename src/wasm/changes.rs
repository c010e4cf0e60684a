//! The calls that change live instances.

use super::convert::{self, from_js, thrown, to_json};
use super::{Answer, Core};
use crate::api::{Error, Migration, Modification};
use crate::change::Migrator;
use crate::order::sorted_by;
use wasm_bindgen::prelude::*;

/// One call moves instances until they have had so many tracks, which takes a few milliseconds.
const TRACKS_PER_SLICE: usize = 500;

#[wasm_bindgen]
impl Core {
    /// The ids of the live instances of a process, oldest first.
    #[wasm_bindgen(js_name = instanceIds)]
    pub fn instance_ids(&self, process_id: &str, version: Option<u32>, except_version: Option<u32>) -> Answer<String> {
        let runtime = self.engine.runtime();
        runtime.registry.find(process_id, version).map_err(thrown)?;
        let mut found = Vec::new();
        for (_, instance) in runtime.state.instances() {
            let number = Some(instance.version.number);
            let is_meant = if version.is_some() {
                number == version
            } else {
                number != except_version
            };
            if is_meant && &**instance.version.id() == process_id {
                found.push((instance.number, instance.id.clone()));
            }
        }
        let ids: Vec<_> = sorted_by(found, |(number, _)| *number)
            .into_iter()
            .map(|(_, id)| id)
            .collect();
        Ok(to_json(&ids))
    }

    /// The number of the named version of a process, or else of its latest.
    #[wasm_bindgen(js_name = findVersion)]
    pub fn find_version(&self, process_id: &str, version: Option<u32>) -> Answer<u32> {
        let runtime = self.engine.runtime();
        Ok(runtime.registry.find(process_id, version).map_err(thrown)?.number)
    }

    /// Begins a migration, or with none ends the one that is under way.
    #[wasm_bindgen(js_name = setMigration)]
    pub fn set_migration(&mut self, migration: JsValue) -> Answer<()> {
        self.migrator = from_js::<Option<Migration>>(migration)?.map(|migration| Migrator::new(migration).into());
        Ok(())
    }

    /// Tries the first few of the instances, and gives the diagnostics of each. One that has moved has none.
    ///
    /// With `selected_process`, the answer is null for an id that is no longer that of a live instance of it.
    pub fn migrate(&mut self, instance_ids: JsValue, selected_process: Option<String>) -> Answer<String> {
        let Some(migrator) = &mut self.migrator else {
            return Err(thrown(Error::argument("no migration is under way")));
        };
        let (mut answers, mut tracks, searches) = (Vec::new(), 0, migrator.searches());
        for id in from_js::<Vec<String>>(instance_ids)? {
            let is_selected = {
                let state = &self.engine.runtime().state;
                let instance = state.find_instance(&id).map(|key| state.instance(key));
                tracks += instance.map_or(1, |instance| instance.tracks as usize);
                let process_id = instance.map(|instance| &**instance.version.id());
                selected_process.is_none() || selected_process.as_deref() == process_id
            };
            answers.push(is_selected.then(|| migrator.migrate(&mut self.engine, &id).err().unwrap_or_default()));
            if tracks >= TRACKS_PER_SLICE || migrator.searches() > searches {
                break;
            }
        }
        Ok(to_json(&answers))
    }

    pub fn modify(&mut self, instance_id: &str, modification: JsValue, variables: Option<String>) -> Answer<()> {
        let modification = Modification {
            variables: convert::variables(variables)?,
            ..from_js(modification)?
        };
        self.engine.modify(instance_id, &modification).map_err(thrown)
    }

    /// Gives the number of the instance.
    #[wasm_bindgen(js_name = startAt)]
    pub fn start_at(&mut self, process_id: &str, variables: Option<String>, options: JsValue) -> Answer<f64> {
        let places = from_js(options.clone())?;
        let id = self
            .engine
            .start_at(process_id, convert::variables(variables)?, from_js(options)?, &places)
            .map_err(thrown)?;
        self.instance_number(&id)
            .ok_or_else(|| thrown(Error::not_found("live instance", &id)))
    }

    pub fn skip(&mut self, incident_id: &str, variables: Option<String>) -> Answer<()> {
        self.engine
            .skip(incident_id, convert::variables(variables)?)
            .map_err(thrown)
    }
}

//! Loads the records of a store, and sets damaged ones aside if it is told to.

use super::index::{Index, Records};
use super::instance::{Callers, Loader};
use super::values::Values;
use super::{check_format, empty_state, in_instance, in_record, load_document, load_timer_start, parse};
use crate::api::{Error, OnDamaged};
use crate::model::{Registry, Sandbox};
use crate::snapshot::format::{self, EngineRecord};
use crate::snapshot::forms::Frame;
use crate::snapshot::keys::{ENGINE, Key};
use crate::snapshot::save::{LargeInstance, Writer};
use crate::snapshot::{Contents, damaged, require};
use crate::state::{Envelope, Ids, State};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// What is wrong with each instance, message or timer start that is not loaded.
type Damage = BTreeMap<Key, Error>;

/// Also gives the writer that goes on with the store, and an error for each thing that was set aside.
pub fn load_store(
    records: &dyn Records,
    ids: &Ids,
    sandbox: &mut Sandbox,
    on_damaged: OnDamaged,
) -> Result<(Contents, Writer, Vec<Error>), Error> {
    let index = Index::of(records)?;
    let text = records.text(
        index
            .engine
            .ok_or_else(|| damaged("the store has no record 'engine'").with("record", ENGINE))?,
    );
    let engine: EngineRecord = check_format(&text)
        .and_then(|()| parse(&text))
        .map_err(|error| in_record(error, ENGINE))?;
    let mut writer = Writer {
        engine: Some(engine),
        ..Writer::default()
    };
    let mut registry = Registry::default();
    for &position in &index.documents {
        let key = records.key(position);
        let loaded = parse(&records.text(position)).and_then(|saved| load_document(&mut registry, saved, sandbox));
        writer.documents.note_loaded(
            key.to_string(),
            &registry,
            &loaded.map_err(|error| in_record(error, &key))?,
        );
    }

    // An attempt that meets damage leaves half-loaded instances in its state, so another one is made without them.
    let mut damage = Damage::new();
    loop {
        let mut attempt = Attempt {
            records,
            index: &index,
            registry: &registry,
            state: empty_state(engine, ids).map_err(|error| in_record(error, ENGINE))?,
            values: Values::of_store(records, &index),
            callers: Callers::default(),
            on_damaged,
            found: Damage::new(),
        };
        attempt.load_all_but(&damage)?;
        if attempt.found.is_empty() {
            let state = attempt.finish(&mut writer, &damage)?;
            return Ok((Contents { state, registry }, writer, damage.into_values().collect()));
        }
        damage.extend(attempt.found);
    }
}

struct Attempt<'a> {
    records: &'a dyn Records,
    index: &'a Index,
    registry: &'a Registry,
    state: State,
    values: Values<'a>,
    callers: Callers,
    on_damaged: OnDamaged,
    found: Damage,
}

impl Attempt<'_> {
    fn load_all_but(&mut self, known: &Damage) -> Result<(), Error> {
        self.state.reserve(self.index.instances.len());
        let instances = self
            .index
            .instances
            .iter()
            .map(|&(number, position)| (Key::Instance(number), position));
        for (key, position) in instances.chain(self.index.others.iter().map(|(&key, &position)| (key, position))) {
            if !known.contains_key(&key)
                && let Err(error) = self.load(key, position)
            {
                self.note(key, error)?;
            }
        }
        let mut broken = Vec::new();
        for (key, instance) in self.state.instances() {
            if !self.found.contains_key(&Key::Instance(instance.number))
                && let Err(what) = self.state.check_instance(key)
            {
                broken.push((Key::Instance(instance.number), in_instance(damaged(what), &instance.id)));
            }
        }
        for (key, error) in broken {
            self.note(key, error)?;
        }
        self.add_related_instances();
        Ok(())
    }

    fn note(&mut self, key: Key, error: Error) -> Result<(), Error> {
        let error = in_record(error, key);
        if self.on_damaged == OnDamaged::Refuse {
            return Err(error);
        }
        self.found.insert(key, error);
        Ok(())
    }

    /// An instance cannot run without those that it has called, nor without its caller.
    fn add_related_instances(&mut self) {
        if self.found.is_empty() {
            return;
        }
        let is_damaged = |number| self.found.contains_key(&Key::Instance(number));
        let instances = || self.state.instances().map(|(_, instance)| instance);
        let families: FxHashSet<_> = instances()
            .filter(|one| is_damaged(one.number))
            .map(|one| one.outermost)
            .collect();
        for instance in instances().filter(|instance| families.contains(&instance.outermost)) {
            let key = Key::Instance(instance.number);
            let error = || {
                in_record(
                    in_instance(damaged("a caller or a called instance is damaged"), &instance.id),
                    key,
                )
            };
            self.found.entry(key).or_insert_with(error);
        }
    }

    /// Loads a record that stands by itself. The others are loaded with the record that they belong to.
    fn load(&mut self, key: Key, position: usize) -> Result<(), Error> {
        let text = || self.records.text(position);
        match key {
            Key::Instance(number) => {
                let text = text();
                let loaded = parse(&text).and_then(|saved| self.load_instance(number, saved));
                return loaded.map_err(|error| match id_in(&text) {
                    Some(id) => in_instance(error, &id),
                    None => error,
                });
            }
            Key::Message(number) => {
                let message: Envelope<Frame> = parse(&text())?;
                let variables = self.values.frame(&message.variables)?;
                self.values.finish_record(key);
                self.state.add_message(number, message.with_variables(variables));
            }
            Key::MessageId(number) => {
                self.state.add_message_id(number, parse(&text())?);
            }
            Key::TimerStart(number) => {
                let saved: format::TimerStart = parse(&text())?;
                require(saved.number == number, "a record lies under the wrong key")?;
                load_timer_start(&mut self.state, self.registry, saved)?;
            }
            Key::Variables(..) | Key::Track(..) | Key::Value(_) | Key::List(_) => {}
        }
        Ok(())
    }

    fn load_instance(&mut self, number: u64, saved: format::Instance) -> Result<(), Error> {
        require(saved.number == number, "a record lies under the wrong key")?;
        let (variables, tracks) = (self.index.variables_of(number), self.index.tracks_of(number));
        let expected = saved
            .parts
            .as_ref()
            .map_or((0, 0), |parts| (parts.variables, parts.tracks));
        require(
            expected == (variables.len(), tracks.len()),
            "a record of tracks or variables is missing, or left over",
        )?;
        let mut loader = Loader::begin(
            &mut self.state,
            self.registry,
            &mut self.values,
            &mut self.callers,
            saved,
        )?;
        loader.values.finish_record(Key::Instance(number));
        for (group, (key, position)) in variables.into_iter().enumerate() {
            require_key(key, Key::Variables(number, group as u64))?;
            let loaded = parse(&self.records.text(position)).and_then(|saved| loader.add_variables(group, &saved));
            loaded.map_err(|error| in_record(error, key))?;
            loader.values.finish_record(key);
        }
        for (key, position) in tracks {
            let saved: format::TrackRecord =
                parse(&self.records.text(position)).map_err(|error| in_record(error, key))?;
            require_key(key, Key::Track(number, saved.track.number))?;
            loader.add_track_record(key, saved)?;
        }
        loader.finish().map(drop)
    }

    fn finish(self, writer: &mut Writer, damage: &Damage) -> Result<State, Error> {
        let Self {
            mut state,
            mut values,
            index,
            ..
        } = self;
        state.check_engine().map_err(|what| in_record(damaged(what), ENGINE))?;
        state.restore_rotation();
        for (_, instance) in state.instances().filter(|(_, instance)| instance.is_large) {
            writer
                .large_instances
                .insert(instance.number, LargeInstance::of(instance));
        }
        let mut not_loaded = Vec::from_iter(damage.keys().map(Key::to_string));
        for &key in index.others.keys() {
            let is_loaded = match key {
                Key::Value(id) | Key::List(id) => {
                    require(id <= Ids::MAX_EXACT, "a counter is out of range")
                        .map_err(|error| in_record(error, key))?;
                    values.shared.last_id = values.shared.last_id.max(id);
                    values.has_loaded(key)
                }
                Key::Variables(instance, _) | Key::Track(instance, _) => writer.large_instances.contains_key(&instance),
                _ => continue,
            };
            if !is_loaded {
                not_loaded.push(key.to_string());
            }
        }
        if damage.is_empty() {
            // They are left from something that was set aside and has been deleted since.
            writer.stale.extend(not_loaded);
        } else {
            // What is set aside may refer to any shared record, and should find it again once it is repaired.
            values.shared.pin_all();
            writer.set_aside = not_loaded;
        }
        writer.shared = values.shared;
        Ok(state)
    }
}

/// The next write would leave a record under another key behind.
fn require_key(found: Key, expected: Key) -> Result<(), Error> {
    require(found == expected, "a record lies under the wrong key").map_err(|error| in_record(error, found))
}

/// The id in an instance's record, if that much of it can be read.
fn id_in(text: &str) -> Option<String> {
    let rest = text.strip_prefix(r#"{"id":"#)?;
    serde_json::Deserializer::from_slice(rest.as_bytes())
        .into_iter()
        .next()?
        .ok()
}

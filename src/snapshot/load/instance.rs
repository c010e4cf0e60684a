//! Builds the records of one instance. Its caller, which is older, must be loaded already.

use super::values::Values;
use super::{find_node, in_record};
use crate::api::Error;
use crate::model::{FlowIx, Kind, NodeIx, Registry, Version};
use crate::order::sorted_by;
use crate::snapshot::forms::{Frame, List};
use crate::snapshot::keys::Key;
use crate::snapshot::{damaged, format, require};
use crate::state::{
    Chain, Compensable, Completion, Holder, Ids, Instance, InstanceKey, Iterations, Log, Owner, Phase, Role, ScopeKey,
    Selecting, State, Track, TrackKey, VARIABLES_PER_RECORD, Wait,
};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;

/// The tracks at call activities that are loaded so far, by their instance and number.
pub type Callers = FxHashMap<(InstanceKey, u64), TrackKey>;

pub struct Loader<'a, 'b> {
    state: &'a mut State,
    pub values: &'a mut Values<'b>,
    callers: &'a mut Callers,
    process: Rc<Version>,
    instance: InstanceKey,
    tracks: FxHashMap<u64, TrackKey>,
    /// The tracks at joins that came in records of their own.
    arrivals: Vec<TrackKey>,
    /// The records of tracks that came before the track around them, by the number of that.
    early_records: FxHashMap<u64, Vec<(Key, format::TrackRecord)>>,
    ready: Vec<u64>,
    throwers: Vec<u64>,
}

impl<'a, 'b> Loader<'a, 'b> {
    /// Loads what the instance's own record holds.
    pub fn begin(
        state: &'a mut State,
        registry: &Registry,
        values: &'a mut Values<'b>,
        callers: &'a mut Callers,
        saved: format::Instance,
    ) -> Result<Self, Error> {
        let version = registry
            .find(&saved.process, Some(saved.version))
            .map_err(|error| damaged(error.message))?;
        require(state.find_instance(&saved.id).is_none(), "two instances have one id")?;
        require(!saved.scopes.is_empty(), "an instance has no scope")?;
        let mut caller = None;
        if let Some((id, number)) = &saved.caller {
            caller = state
                .find_instance(id)
                .and_then(|parent| callers.remove(&(parent, *number)));
            require(caller.is_some(), "an instance's caller is missing")?;
        }
        let instance = Instance {
            started_at: saved.started_at,
            key: saved.key,
            holds_key: saved.holds_key,
            variables: values.frame(&saved.variables)?,
            caller,
            tracks_made: saved.tracks_made,
            turn: saved.turn,
            stuck: saved.stuck,
            cycle_fired: saved.cycle_fired,
            is_large: saved.parts.is_some(),
            ..Instance::new(saved.id, saved.number, version.clone())
        };
        let (number, steps) = saved.chain;
        let mut loader = Self {
            instance: state.add_instance(instance, Chain { number, steps }),
            state,
            values,
            callers,
            process: version.clone(),
            tracks: FxHashMap::default(),
            arrivals: Vec::new(),
            early_records: FxHashMap::default(),
            ready: saved.ready,
            throwers: saved.throwers,
        };
        for (index, scope) in saved.scopes.into_iter().enumerate() {
            require((index == 0) == scope.owner.is_none(), "a scope has the wrong owner")?;
            loader.scope(scope)?;
        }
        Ok(loader)
    }

    /// A variable's position decides in which group it is written, so each group must begin where the writer expects it.
    pub fn add_variables(&mut self, group: usize, saved: &Frame) -> Result<(), Error> {
        let before = self.state.instance(self.instance).variables.len();
        for (name, value) in self.values.frame(saved)?.views() {
            self.state.write_variable(Holder::Process(self.instance), name, value);
        }
        let added = self.state.instance(self.instance).variables.len() - before;
        require(
            before == group * VARIABLES_PER_RECORD && (1..=VARIABLES_PER_RECORD).contains(&added),
            "this group of variables, or the one before it, has too few or too many",
        )
    }

    /// Loads a track, and then those that have waited for it. A track is usually younger than the one around it, but
    /// not if a migration has added that.
    pub fn add_track_record(&mut self, key: Key, saved: format::TrackRecord) -> Result<(), Error> {
        if let Some(owner) = saved.within.filter(|owner| !self.tracks.contains_key(owner)) {
            self.early_records.entry(owner).or_default().push((key, saved));
            return Ok(());
        }
        let mut loadable = vec![(key, saved)];
        while let Some((key, saved)) = loadable.pop() {
            loadable.extend(self.early_records.remove(&saved.track.number).unwrap_or_default());
            self.track_record(saved).map_err(|error| in_record(error, key))?;
            self.values.finish_record(key);
        }
        Ok(())
    }

    fn track_record(&mut self, saved: format::TrackRecord) -> Result<(), Error> {
        let scope = match saved.within {
            Some(owner) => self.state.track(self.known_track(owner)?).inner,
            None => Some(self.state.instance(self.instance).root),
        };
        let number = saved.track.number;
        let track = self.track(
            scope.ok_or_else(|| damaged("a track's scope is missing"))?,
            saved.track,
            saved.arrival,
        )?;
        if self.state.track(track).phase == Phase::Joining {
            self.arrivals.push(track);
        }
        let Some(inner) = saved.inner else { return Ok(()) };
        require(inner.owner == Some(number), "a scope has the wrong owner")?;
        self.scope(inner)
    }

    pub fn finish(mut self) -> Result<InstanceKey, Error> {
        if let Some(&(key, _)) = self.early_records.values().flatten().next() {
            return Err(in_record(damaged("a track's scope is missing"), key));
        }
        for track in sorted_by(std::mem::take(&mut self.arrivals), |&track| {
            self.state.track(track).arrival
        }) {
            self.state.queue_at_join(track);
        }
        let queue = |numbers: &[u64]| -> Result<VecDeque<_>, _> {
            numbers.iter().map(|&number| self.known_track(number)).collect()
        };
        let (ready, throwers) = (queue(&self.ready)?, queue(&self.throwers)?);
        self.state.restore_queues(self.instance, ready, throwers);
        Ok(self.instance)
    }

    fn flow_into(&self, id: &str, node: NodeIx) -> Result<FlowIx, Error> {
        match self.process.flow_ids.get(id) {
            Some(&flow) if self.process.flows[flow].target == node => Ok(flow),
            _ => Err(damaged(format!(
                "'{id}' is not an incoming flow of the node that it is named at"
            ))),
        }
    }

    fn known_track(&self, number: u64) -> Result<TrackKey, Error> {
        self.tracks
            .get(&number)
            .copied()
            .ok_or_else(|| damaged(format!("it has no track {number}")))
    }

    fn scope(&mut self, saved: format::Scope) -> Result<(), Error> {
        let mut collected = None;
        let role = match saved.role {
            None => Role::Body,
            Some(format::Role::AdHoc { started }) => Role::AdHoc { started },
            Some(format::Role::Selecting(selecting)) => {
                collected = selecting.collected;
                Role::Selecting(Box::new(Selecting {
                    is_done: selecting.done,
                    asker: selecting.asker,
                    collected: None,
                }))
            }
            Some(format::Role::Iterations(iterations)) => Role::Iterations(self.iterations(*iterations)?.into()),
            Some(format::Role::Compensation(due)) => Role::Compensation(self.completions(due)?),
        };
        let scope = match saved.owner {
            Some(number) => {
                let owner = self.known_track(number)?;
                require(self.state.track(owner).inner.is_none(), "a track has two scopes")?;
                self.state.add_scope(owner, role)
            }
            None => {
                require(matches!(role, Role::Body), "a scope does not fit its element")?;
                self.state.instance(self.instance).root
            }
        };
        if let Some((name, items)) = collected {
            let items = self.values.list(items, &|values, (item, id)| match id {
                Some(id) => values.value(id),
                None => Ok(item),
            })?;
            self.state.restore_collected(scope, name, items);
        }
        let completed = self.completions(saved.completed)?;
        self.state.restore_completions(scope, completed);
        for track in saved.tracks {
            self.track(scope, track, 0)?;
        }
        for join in saved.joins {
            self.join(scope, join)?;
        }
        self.waits(Owner::Scope(scope), saved.waits)
    }

    fn iterations(&mut self, saved: format::Iterations) -> Result<Iterations, Error> {
        let format::Iterations {
            anchor,
            total,
            started,
            completed,
            ..
        } = saved;
        let items = match saved.items_id {
            Some(id) => Some(self.values.value(id)?),
            None => saved.items,
        };
        let outputs = self.values.list(
            saved.outputs,
            &|values, format::OutputElement(ordinal, element, id)| match id {
                Some(id) => Ok((ordinal, values.value(id)?)),
                None => Ok((ordinal, element)),
            },
        )?;
        Ok(Iterations {
            anchor,
            total,
            started,
            completed,
            items,
            outputs,
            shown_output: Default::default(),
        })
    }

    fn track(&mut self, scope: ScopeKey, saved: format::Track, arrival: u64) -> Result<TrackKey, Error> {
        require(!self.tracks.contains_key(&saved.number), "two tracks have one number")?;
        require(arrival <= Ids::MAX_EXACT, "a counter is out of range")?;
        let node = find_node(&self.process, &saved.node)?;
        let mut compensable = None;
        if !saved.recalled.is_empty() || !saved.completed.is_empty() {
            let (recalled, completed) = (self.values.frame(&saved.recalled)?, self.completions(saved.completed)?);
            compensable = Some(Box::new(Compensable { recalled, completed }));
        }
        let track = Track {
            via: saved.via.map(|id| self.flow_into(&id, node)).transpose()?,
            phase: saved.phase,
            activation: saved.activation,
            actor: saved.actor,
            arrival,
            locals: self.values.frame(&saved.locals)?,
            carried: self.values.frame(&saved.carried)?,
            task: self.values.frame(&saved.task)?,
            payload: self.values.frame(&saved.payload)?,
            ordinal: saved.ordinal,
            detached: saved.detached,
            compensable,
            ..Track::new(self.instance, scope, saved.number, node)
        };
        let key = self.state.add_track(track);
        self.tracks.insert(saved.number, key);
        if matches!(self.process.nodes[node].kind, Kind::Call(_)) {
            self.callers.insert((self.instance, saved.number), key);
        }
        self.waits(Owner::Track(key), saved.waits)?;
        Ok(key)
    }

    /// Each span must cover whole completions.
    fn completions(&mut self, saved: List<format::Completion>) -> Result<Log<Completion>, Error> {
        let process = &self.process;
        let log = self
            .values
            .list(saved, &|values, format::Completion { node, span, data }| {
                Ok(Completion {
                    node: find_node(process, &node)?,
                    span,
                    data: values.frame(&data)?,
                })
            })?;
        let mut outermost = Vec::new();
        for &Completion { span, .. } in log.iter() {
            let mut covered = 0;
            while covered < span {
                covered += outermost
                    .pop()
                    .ok_or_else(|| damaged("a completion spans too many others"))?;
            }
            require(covered == span, "a completion spans part of another")?;
            outermost.push(span + 1);
        }
        Ok(log)
    }

    fn join(&mut self, scope: ScopeKey, saved: format::Join) -> Result<(), Error> {
        let node = find_node(&self.process, &saved.node)?;
        require(self.state.scope(scope).join(node).is_none(), "a join is there twice")?;
        self.state.open_join(scope, node);
        for number in saved.tracks {
            let key = self.known_track(number)?;
            let track = self.state.track(key);
            let is_at_join = (track.scope, track.node, track.phase) == (scope, node, Phase::Joining)
                && track.via.is_some()
                && track.arrival == 0;
            require(is_at_join, "a join holds a track that is not at it")?;
            self.state.queue_at_join(key);
        }
        let owed = saved
            .owed
            .iter()
            .map(|id| self.flow_into(id, node))
            .collect::<Result<_, _>>()?;
        self.state.set_owed(scope, node, owed);
        Ok(())
    }

    fn waits(&mut self, owner: Owner, saved: Vec<format::Wait>) -> Result<(), Error> {
        for format::Wait {
            number,
            node,
            trigger,
            awaited,
            gathered,
            since,
        } in saved
        {
            require(self.state.find_wait(number).is_none(), "two waits have one number")?;
            let (node, gathered) = (find_node(&self.process, &node)?, self.values.frame(&gathered)?);
            self.state.add_wait(Wait {
                number,
                owner,
                node,
                trigger,
                awaited,
                gathered,
                since,
            });
        }
        Ok(())
    }
}

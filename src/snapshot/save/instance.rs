//! Saves one instance: whole, or in the parts that a store keeps of a large one.

use super::values::{Destination, Values};
use crate::api::JsonView;
use crate::model::{FlowIx, NodeIx};
use crate::snapshot::format::{self, Id};
use crate::snapshot::forms::{Frame, List};
use crate::snapshot::keys::Key;
use crate::state::{
    Completion, Instance, InstanceKey, Iterations, Log, Owner, Role, ScopeKey, Selecting, State, Track, TrackKey,
    VARIABLES_PER_RECORD,
};

pub struct Saver<'a, 'b> {
    state: &'a State,
    key: InstanceKey,
    instance: &'a Instance,
    values: Values<'a, 'b>,
}

pub fn variable_groups(instance: &Instance) -> usize {
    instance.variables.len().div_ceil(VARIABLES_PER_RECORD)
}

impl<'a, 'b> Saver<'a, 'b> {
    pub fn new(state: &'a State, key: InstanceKey, destination: Destination<'a, 'b>) -> Self {
        Self {
            state,
            key,
            instance: state.instance(key),
            values: Values::to(destination),
        }
    }

    pub fn whole_instance(&mut self) -> format::Instance {
        let variables = self.values.frame(&self.instance.variables);
        let scopes = self
            .state
            .scopes_of(self.key)
            .into_iter()
            .map(|scope| self.scope_with_tracks(scope))
            .collect();
        self.instance_with(variables, scopes)
    }

    /// Writes the instance's own record, which for a large one holds neither tracks nor variables.
    pub fn write_instance(&mut self) {
        let instance = self.instance;
        let record = if instance.is_large {
            let parts = format::Parts {
                tracks: instance.tracks as usize,
                variables: variable_groups(instance),
            };
            let root = self.scope(instance.root);
            format::Instance {
                parts: Some(parts),
                ..self.instance_with(Frame::default(), vec![root])
            }
        } else {
            self.whole_instance()
        };
        self.values.write(Key::Instance(instance.number), &record);
    }

    pub fn write_variables(&mut self, group: usize) {
        let first = group * VARIABLES_PER_RECORD;
        let record = self
            .values
            .frame(&self.instance.variables.part(first..first + VARIABLES_PER_RECORD));
        self.values
            .write(Key::Variables(self.instance.number, group as u64), &record);
    }

    pub fn write_track(&mut self, key: TrackKey) {
        let track = self.state.track(key);
        let record = format::TrackRecord {
            within: self.owner_of(track.scope),
            track: self.track(key),
            arrival: track.arrival,
            inner: track.inner.map(|inner| self.scope(inner)),
        };
        self.values
            .write(Key::Track(self.instance.number, track.number), &record);
    }

    fn instance_with(&self, variables: Frame, scopes: Vec<format::Scope>) -> format::Instance {
        let Self { state, instance, .. } = self;
        let caller = instance.caller.map(|caller| state.track(caller));
        let chain = state.chain_of(self.key);
        format::Instance {
            id: instance.id.clone(),
            number: instance.number,
            process: instance.version.id().clone(),
            version: instance.version.number,
            started_at: instance.started_at,
            key: instance.key.clone(),
            holds_key: instance.holds_key,
            variables,
            caller: caller.map(|caller| (state.instance(caller.instance).id.clone(), caller.number)),
            tracks_made: instance.tracks_made,
            chain: (chain.number, chain.steps),
            turn: instance.turn,
            ready: self.numbers(instance.ready.iter().copied()),
            throwers: self.numbers(instance.throwers.iter().copied()),
            stuck: instance.stuck,
            cycle_fired: instance.cycle_fired,
            scopes,
            parts: None,
        }
    }

    fn node_id(&self, node: NodeIx) -> Id {
        self.instance.version.nodes[node].place.id.clone()
    }

    fn flow_id(&self, flow: FlowIx) -> Id {
        self.instance.version.flows[flow].place.id.clone()
    }

    fn numbers(&self, tracks: impl IntoIterator<Item = TrackKey>) -> Vec<u64> {
        tracks
            .into_iter()
            .filter_map(|track| Some(self.state.live_track(track)?.number))
            .collect()
    }

    fn owner_of(&self, scope: ScopeKey) -> Option<u64> {
        self.state
            .scope(scope)
            .owner
            .map(|owner| self.state.track(owner).number)
    }

    fn scope_with_tracks(&mut self, key: ScopeKey) -> format::Scope {
        let (scope, mut saved) = (self.state.scope(key), self.scope(key));
        saved.tracks = scope.tracks.values().map(|track| self.track(track)).collect();
        for (saved, (_, join)) in saved.joins.iter_mut().zip(scope.joins()) {
            saved.tracks = self.numbers(join.tokens());
        }
        saved
    }

    fn scope(&mut self, key: ScopeKey) -> format::Scope {
        let scope = self.state.scope(key);
        let mut joins = Vec::new();
        for (node, join) in scope.joins() {
            let owed = join.owed.iter().map(|&flow| self.flow_id(flow)).collect();
            joins.push(format::Join {
                node: self.node_id(node),
                tracks: Vec::new(),
                owed,
            });
        }
        format::Scope {
            owner: self.owner_of(key),
            role: match &scope.role {
                Role::Body => None,
                &Role::AdHoc { started } => Some(format::Role::AdHoc { started }),
                Role::Selecting(selecting) => Some(format::Role::Selecting(self.selecting(key, selecting).into())),
                Role::Iterations(iterations) => Some(format::Role::Iterations(self.iterations(iterations).into())),
                Role::Compensation(due) => Some(format::Role::Compensation(self.completions(due))),
            },
            completed: self.completions(&scope.completed),
            tracks: Vec::new(),
            joins,
            waits: self.waits(Owner::Scope(key)),
        }
    }

    fn selecting(&mut self, scope: ScopeKey, selecting: &Selecting) -> format::Selecting {
        let collected = self.state.collected(scope).map(|collected| {
            let items = self.values.list(&collected.items, &|values, item| values.value(item));
            (collected.name.clone(), items)
        });
        format::Selecting {
            done: selecting.is_done,
            asker: self.state.asker_of(scope).and(selecting.asker),
            collected,
        }
    }

    /// An output collection is saved with the scope that collects it.
    fn locals(&mut self, track: &Track) -> Frame {
        let Some(collected) = track.inner.and_then(|inner| self.state.collected(inner)) else {
            return self.values.frame(&track.locals);
        };
        let mut locals = track.locals.clone();
        locals.insert(&collected.name, JsonView::NULL);
        self.values.frame(&locals)
    }

    fn iterations(&mut self, iterations: &Iterations) -> format::Iterations {
        let &Iterations {
            anchor,
            total,
            started,
            completed,
            ..
        } = iterations;
        let (items, items_id) = match iterations.items.as_ref().map(|items| self.values.value(items)) {
            Some((items, None)) => (Some(items), None),
            Some((_, id)) => (None, id),
            None => (None, None),
        };
        let outputs = self.values.list(&iterations.outputs, &|values, (ordinal, element)| {
            let (element, id) = values.value(element);
            format::OutputElement(*ordinal, element, id)
        });
        format::Iterations {
            anchor,
            total,
            started,
            completed,
            items,
            items_id,
            outputs,
        }
    }

    fn track(&mut self, key: TrackKey) -> format::Track {
        let track = self.state.track(key);
        let (recalled, completed) = match &track.compensable {
            Some(kept) => (self.values.frame(&kept.recalled), self.completions(&kept.completed)),
            None => Default::default(),
        };
        format::Track {
            number: track.number,
            node: self.node_id(track.node),
            via: track.via.map(|flow| self.flow_id(flow)),
            phase: track.phase,
            activation: track.activation,
            actor: track.actor.clone(),
            locals: self.locals(track),
            carried: self.values.frame(&track.carried),
            task: self.values.frame(&track.task),
            payload: self.values.frame(&track.payload),
            ordinal: track.ordinal,
            detached: track.detached,
            recalled,
            completed,
            waits: self.waits(Owner::Track(key)),
        }
    }

    fn completions(&mut self, completions: &Log<Completion>) -> List<format::Completion> {
        let nodes = &self.instance.version.nodes;
        self.values.list(completions, &|values, completion| format::Completion {
            node: nodes[completion.node].place.id.clone(),
            span: completion.span,
            data: values.frame(&completion.data),
        })
    }

    fn waits(&mut self, owner: Owner) -> Vec<format::Wait> {
        let mut saved = Vec::new();
        for key in self.state.waits_of(owner).values() {
            let wait = self.state.wait(key);
            saved.push(format::Wait {
                number: wait.number,
                node: self.node_id(wait.node),
                trigger: wait.trigger,
                awaited: wait.awaited.clone(),
                gathered: self.values.frame(&wait.gathered),
                since: wait.since,
            });
        }
        saved
    }
}

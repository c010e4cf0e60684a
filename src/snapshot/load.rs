//! Builds fresh records from a snapshot, so that one which is refused changes nothing.

use super::format::{self, FORMAT, Header};
use super::{Contents, damaged, require, verify};
use crate::api::{Error, ErrorCode, Limits, parse_json};
use crate::model::{self, FlowIx, NodeIx, Process, Registry, Sandbox, Version};
use crate::state::{
    Chain, Ids, Instance, InstanceKey, Join, Mail, Owner, Phase, Scope, ScopeKey, State, TimerStart, Track, TrackKey,
    Wait,
};
use rustc_hash::FxHashMap;
use std::{cell::Cell, rc::Rc};

pub fn load(text: &str, sandbox: &mut Sandbox) -> Result<Contents, Error> {
    let Header { format } = parse_json(text.as_bytes()).map_err(|error| damaged(error.message))?;
    if format > FORMAT {
        let message = format!("the snapshot has format {format}, and this release reads up to {FORMAT}: upgrade");
        return Err(Error::new(ErrorCode::InvalidSnapshot, message));
    }
    require(format == FORMAT, "it has no known format")?;
    let snapshot: format::Snapshot = parse_json(text.as_bytes()).map_err(|error| damaged(error.message))?;
    require(snapshot.now.unsigned_abs() <= Ids::MAX_EXACT, "its time is out of range")?;
    let registry = load_documents(snapshot.documents, sandbox)?;
    let mail = Mail { inbox: snapshot.inbox.into_iter().collect(), ids: snapshot.message_ids.into_iter().collect() };
    let mut state = State { counters: snapshot.counters, mail, overdue: snapshot.overdue, ..State::default() };
    for format::TimerStart { number, process, node, trigger, timer } in snapshot.timer_starts {
        let version = registry.find(&process, None).map_err(|error| damaged(error.message))?.clone();
        let start = TimerStart { node: find_node(&version, &node)?, version, trigger, timer };
        require(state.timer_starts.insert(number, start).is_none(), "two timer starts have one number")?;
    }
    let mut chains = FxHashMap::default();
    for instance in snapshot.instances {
        let (number, steps) = instance.chain;
        let chain = chains.entry(number).or_insert_with(|| Rc::new(Chain { number, steps: Cell::new(steps) }));
        chain.steps.set(chain.steps.get().max(steps));
        load_instance(&mut state, &registry, instance, chain.clone())?;
    }
    let mut rotation: Vec<_> =
        state.instances.iter().filter_map(|(key, instance)| Some((instance.turn?, key))).collect();
    rotation.sort_unstable();
    state.rotation = rotation.into_iter().map(|(_, key)| key).collect();
    require(snapshot.seed.is_some() || state.waits.is_empty(), "it has waits and no seed")?;
    verify::verify(&state)?;
    Ok(Contents { state, registry, now: snapshot.now, seed: snapshot.seed })
}

fn load_documents(documents: Vec<format::Document>, sandbox: &mut Sandbox) -> Result<Registry, Error> {
    // What was deployed once stays deployed, whatever limits this engine has.
    let limits = Limits { nesting: u32::MAX, ..Limits::default() };
    let mut registry = Registry::default();
    for saved in documents {
        let (document, _) = model::compile(&saved.text, saved.options, &limits, sandbox)
            .map_err(|error| if error.code == ErrorCode::LoadFailed { error } else { damaged(error.message) })?;
        let document = Rc::new(document);
        for (id, number) in saved.versions {
            let process = document.processes.iter().find(|process| *process.id() == id);
            let process = process.ok_or_else(|| damaged(format!("its document has no process '{id}'")))?.clone();
            let version = Version { number, process, document: document.clone() };
            require(number > 0 && registry.insert(Rc::new(version)), "a version is there twice")?;
        }
    }
    Ok(registry)
}

fn load_instance(
    state: &mut State,
    registry: &Registry,
    saved: format::Instance,
    chain: Rc<Chain>,
) -> Result<(), Error> {
    let version = registry.find(&saved.process, Some(saved.version)).map_err(|error| damaged(error.message))?;
    let instance = state.instances.insert(Instance {
        key: saved.key,
        holds_key: saved.holds_key,
        variables: saved.variables,
        tracks_made: saved.tracks_made,
        turn: saved.turn,
        stuck: saved.stuck,
        ..Instance::new(saved.id.clone(), saved.number, version.clone(), chain)
    });
    require(state.instance_ids.insert(saved.id, instance).is_none(), "two instances have one id")?;
    require(!saved.scopes.is_empty(), "an instance has no scope")?;
    let mut loader = Loader { state, process: version, instance, tracks: FxHashMap::default() };
    for (index, scope) in saved.scopes.into_iter().enumerate() {
        require((index == 0) == scope.owner.is_none(), "a scope has the wrong owner")?;
        loader.scope(scope)?;
    }
    let queue = |numbers: &[u64]| numbers.iter().map(|&number| loader.known_track(number)).collect::<Result<_, _>>();
    let queues = (queue(&saved.ready)?, queue(&saved.throwers)?);
    let instance = &mut state.instances[instance];
    (instance.ready, instance.throwers) = queues;
    Ok(())
}

fn find_node(process: &Process, id: &str) -> Result<NodeIx, Error> {
    process.node_ids.get(id).copied().ok_or_else(|| damaged(format!("its process has no flow node '{id}'")))
}

struct Loader<'a> {
    state: &'a mut State,
    process: &'a Process,
    instance: InstanceKey,
    tracks: FxHashMap<u64, TrackKey>,
}

impl Loader<'_> {
    fn flow_into(&self, id: &str, node: NodeIx) -> Result<FlowIx, Error> {
        let flow = self.process.flow_ids.get(id).copied().filter(|&flow| self.process.flows[flow].target == node);
        flow.ok_or_else(|| damaged(format!("'{id}' is not an incoming flow of the node that it is named at")))
    }

    fn known_track(&self, number: u64) -> Result<TrackKey, Error> {
        self.tracks.get(&number).copied().ok_or_else(|| damaged(format!("it has no track {number}")))
    }

    fn scope(&mut self, saved: format::Scope) -> Result<(), Error> {
        let scope = match saved.owner.map(|number| self.known_track(number)).transpose()? {
            Some(owner) => {
                require(self.state.tracks[owner].inner.is_none(), "a track has two scopes")?;
                self.state.add_scope(owner)
            }
            None => {
                let root = self.state.scopes.insert(Scope::new(self.instance, None));
                self.state.instances[self.instance].root = root;
                root
            }
        };
        saved.tracks.into_iter().try_for_each(|track| self.track(scope, track))?;
        saved.joins.into_iter().try_for_each(|join| self.join(scope, join))?;
        saved.waits.into_iter().try_for_each(|wait| self.wait(Owner::Scope(scope), wait))
    }

    fn track(&mut self, scope: ScopeKey, saved: format::Track) -> Result<(), Error> {
        require(!self.tracks.contains_key(&saved.number), "two tracks have one number")?;
        let node = find_node(self.process, &saved.node)?;
        let track = self.state.add_track(Track {
            via: saved.via.map(|id| self.flow_into(&id, node)).transpose()?,
            phase: saved.phase,
            locals: saved.locals,
            payload: saved.payload,
            ..Track::new(self.instance, scope, saved.number, node)
        });
        self.tracks.insert(saved.number, track);
        self.state.instances[self.instance].passive_tracks += u32::from(saved.phase == Phase::Joining);
        saved.waits.into_iter().try_for_each(|wait| self.wait(Owner::Track(track), wait))
    }

    fn join(&mut self, scope: ScopeKey, saved: format::Join) -> Result<(), Error> {
        let node = find_node(self.process, &saved.node)?;
        let mut join = Join::default();
        for number in saved.tracks {
            let key = self.known_track(number)?;
            let track = &self.state.tracks[key];
            let flow = track.via.filter(|_| (track.scope, track.node, track.phase) == (scope, node, Phase::Joining));
            join.queue(flow.ok_or_else(|| damaged("a join holds a track that is not at it"))?, key);
        }
        join.owed = saved.owed.iter().map(|id| self.flow_into(id, node)).collect::<Result<_, _>>()?;
        let scope = &mut self.state.scopes[scope];
        if self.process.nodes[node].watches_other_tokens() {
            scope.watching.insert(node);
        }
        require(scope.joins.insert(node, join.into()).is_none(), "a join is there twice")
    }

    fn wait(&mut self, owner: Owner, saved: format::Wait) -> Result<(), Error> {
        require(!self.state.wait_numbers.contains_key(&saved.number), "two waits have one number")?;
        let node = find_node(self.process, &saved.node)?;
        let format::Wait { number, trigger, awaited, gathered, .. } = saved;
        let key = self.state.add_wait(Wait { number, owner, node, trigger, awaited, gathered });
        if let Owner::Scope(scope) = owner
            && let Some(join) = self.state.scopes[scope].joins.get(&node)
        {
            require(join.borrow_mut().wait.replace(key).is_none(), "a join has two waits")?;
        }
        Ok(())
    }
}

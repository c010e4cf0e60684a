//! Builds the records of one instance. Its caller, which is older, must be loaded already.

use super::{damaged, format, require};
use crate::api::Error;
use crate::model::{FlowIx, NodeIx, Process, Registry};
use crate::state::{
    Chain, Completion, Instance, InstanceKey, Join, Memory, Owner, Phase, Role, Scope, ScopeKey, State, Track,
    TrackKey, Wait,
};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The tracks loaded so far, by their instance and number.
pub type Tracks = FxHashMap<(InstanceKey, u64), TrackKey>;

pub fn load_instance(
    state: &mut State,
    registry: &Registry,
    saved: format::Instance,
    chain: Rc<Chain>,
    tracks: &mut Tracks,
) -> Result<(), Error> {
    let version = registry
        .find(&saved.process, Some(saved.version))
        .map_err(|error| damaged(error.message))?;
    let instance = state.instances.insert(Box::new(Instance {
        key: saved.key,
        holds_key: saved.holds_key,
        variables: saved.variables,
        tracks_made: saved.tracks_made,
        turn: saved.turn,
        stuck: saved.stuck,
        cycle_fired: saved.cycle_fired,
        ..Instance::new(saved.id.clone(), saved.number, version.clone(), chain)
    }));
    if let Some((id, number)) = saved.caller {
        let caller = state
            .instance_ids
            .get(&id)
            .and_then(|&parent| Some((parent, *tracks.get(&(parent, number))?)));
        let (parent, caller) = caller.ok_or_else(|| damaged("an instance's caller is missing"))?;
        require(
            state.tracks[caller].child.replace(instance).is_none(),
            "a call has two children",
        )?;
        let descent = state.instances[parent].descent();
        let child = &mut state.instances[instance];
        (child.caller, (child.depth, child.family)) = (Some(caller), descent);
    }
    require(
        state.instance_ids.insert(saved.id, instance).is_none(),
        "two instances have one id",
    )?;
    require(!saved.scopes.is_empty(), "an instance has no scope")?;
    let mut loader = Loader {
        state,
        process: version,
        instance,
        tracks,
    };
    for (index, scope) in saved.scopes.into_iter().enumerate() {
        require((index == 0) == scope.owner.is_none(), "a scope has the wrong owner")?;
        loader.scope(scope)?;
    }
    let queue = |numbers: &[u64]| {
        numbers
            .iter()
            .map(|&number| loader.known_track(number))
            .collect::<Result<_, _>>()
    };
    let queues = (queue(&saved.ready)?, queue(&saved.throwers)?);
    let instance = &mut state.instances[instance];
    (instance.ready, instance.throwers) = queues;
    Ok(())
}

pub fn find_node(process: &Process, id: &str) -> Result<NodeIx, Error> {
    process
        .node_ids
        .get(id)
        .copied()
        .ok_or_else(|| damaged(format!("its process has no flow node '{id}'")))
}

struct Loader<'a> {
    state: &'a mut State,
    process: &'a Process,
    instance: InstanceKey,
    tracks: &'a mut Tracks,
}

impl Loader<'_> {
    fn flow_into(&self, id: &str, node: NodeIx) -> Result<FlowIx, Error> {
        let flow = self
            .process
            .flow_ids
            .get(id)
            .copied()
            .filter(|&flow| self.process.flows[flow].target == node);
        flow.ok_or_else(|| {
            damaged(format!(
                "'{id}' is not an incoming flow of the node that it is named at"
            ))
        })
    }

    fn known_track(&self, number: u64) -> Result<TrackKey, Error> {
        self.tracks
            .get(&(self.instance, number))
            .copied()
            .ok_or_else(|| damaged(format!("it has no track {number}")))
    }

    fn scope(&mut self, saved: format::Scope) -> Result<(), Error> {
        let role = match saved.role {
            None => Role::Body,
            Some(format::Role::AdHoc { started }) => Role::AdHoc { started },
            Some(format::Role::Iterations(iterations)) => Role::Iterations(iterations),
            Some(format::Role::Compensation(due)) => Role::Compensation(self.completions(due)?),
        };
        let scope = match saved.owner.map(|number| self.known_track(number)).transpose()? {
            Some(owner) => {
                require(self.state.tracks[owner].inner.is_none(), "a track has two scopes")?;
                self.state.add_scope(owner, role)
            }
            None => {
                let root = self.state.scopes.insert(Scope::new(self.instance, None, role).into());
                self.state.instances[self.instance].root = root;
                root
            }
        };
        self.state.scopes[scope].completed = self.completions(saved.completed)?;
        saved
            .tracks
            .into_iter()
            .try_for_each(|track| self.track(scope, track))?;
        saved.joins.into_iter().try_for_each(|join| self.join(scope, join))?;
        saved
            .waits
            .into_iter()
            .try_for_each(|wait| self.wait(Owner::Scope(scope), wait))
    }

    fn track(&mut self, scope: ScopeKey, saved: format::Track) -> Result<(), Error> {
        require(
            !self.tracks.contains_key(&(self.instance, saved.number)),
            "two tracks have one number",
        )?;
        let node = find_node(self.process, &saved.node)?;
        let memory = Memory {
            recalled: saved.recalled,
            completed: self.completions(saved.completed)?,
        };
        let track = self.state.add_track(Track {
            via: saved.via.map(|id| self.flow_into(&id, node)).transpose()?,
            phase: saved.phase,
            locals: saved.locals,
            payload: saved.payload,
            ordinal: saved.ordinal,
            errand: saved.errand,
            memory: (!memory.recalled.is_empty() || !memory.completed.is_empty()).then(|| Box::new(memory)),
            ..Track::new(self.instance, scope, saved.number, node)
        });
        self.tracks.insert((self.instance, saved.number), track);
        self.state.instances[self.instance].passive_tracks += u32::from(saved.phase == Phase::Joining);
        saved
            .waits
            .into_iter()
            .try_for_each(|wait| self.wait(Owner::Track(track), wait))
    }

    /// Each span must cover whole completions.
    fn completions(&self, saved: Vec<format::Completion>) -> Result<Vec<Completion>, Error> {
        let (mut list, mut outermost) = (Vec::new(), Vec::new());
        for format::Completion { node, span, data } in saved {
            let mut covered = 0;
            while covered < span {
                covered += outermost
                    .pop()
                    .ok_or_else(|| damaged("a completion spans too many others"))?;
            }
            require(covered == span, "a completion spans part of another")?;
            outermost.push(span + 1);
            list.push(Completion {
                node: find_node(self.process, &node)?,
                span,
                data,
            });
        }
        Ok(list)
    }

    fn join(&mut self, scope: ScopeKey, saved: format::Join) -> Result<(), Error> {
        let node = find_node(self.process, &saved.node)?;
        let mut join = Join::default();
        for number in saved.tracks {
            let key = self.known_track(number)?;
            let track = &self.state.tracks[key];
            let flow = track
                .via
                .filter(|_| (track.scope, track.node, track.phase) == (scope, node, Phase::Joining));
            join.queue(
                flow.ok_or_else(|| damaged("a join holds a track that is not at it"))?,
                key,
            );
        }
        join.owed = saved
            .owed
            .iter()
            .map(|id| self.flow_into(id, node))
            .collect::<Result<_, _>>()?;
        let scope = &mut self.state.scopes[scope];
        if self.process.nodes[node].watches_other_tokens() {
            scope.watching.insert(node);
        }
        require(scope.joins.insert(node, join.into()).is_none(), "a join is there twice")
    }

    fn wait(&mut self, owner: Owner, saved: format::Wait) -> Result<(), Error> {
        require(
            !self.state.wait_numbers.contains_key(&saved.number),
            "two waits have one number",
        )?;
        let node = find_node(self.process, &saved.node)?;
        let format::Wait {
            number,
            trigger,
            awaited,
            gathered,
            ..
        } = saved;
        let key = self.state.add_wait(Wait {
            number,
            owner,
            node,
            trigger,
            awaited,
            gathered,
        });
        if let Owner::Scope(scope) = owner
            && let Some(join) = self.state.scopes[scope].joins.get(&node)
        {
            require(join.borrow_mut().wait.replace(key).is_none(), "a join has two waits")?;
        }
        Ok(())
    }
}

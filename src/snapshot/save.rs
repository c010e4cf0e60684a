use super::format::{self, FORMAT, Id};
use crate::model::{Document, FlowIx, NodeIx, Process, Registry};
use crate::order::sorted_by;
use crate::state::{Completion, InstanceKey, Role, Roster, ScopeKey, State, TimerStart, TrackKey, Wait, WaitKey};
use indexmap::IndexMap;
use std::rc::Rc;

pub fn save(state: &State, registry: &Registry, now: i64, seed: Option<u64>) -> String {
    let keys = sorted_by(state.instances.keys(), |&key| state.instances[key].number);
    let instances = keys.into_iter().map(|key| save_instance(state, key)).collect();
    let timer_starts = state
        .timer_starts
        .iter()
        .map(|(&number, start)| save_timer_start(number, start));
    let snapshot = format::Snapshot {
        format: FORMAT,
        now,
        seed,
        counters: state.counters,
        documents: deployed(registry).iter().map(Deployed::save).collect(),
        instances,
        timer_starts: timer_starts.collect(),
        inbox: state.mail.inbox.clone().into_iter().collect(),
        message_ids: state.mail.ids.clone().into_iter().collect(),
    };
    serde_json::to_string(&snapshot).unwrap_or_default()
}

pub fn save_timer_start(number: u64, start: &TimerStart) -> format::TimerStart {
    let (process, node) = (
        start.version.id().clone(),
        start.version.nodes[start.node].place.id.clone(),
    );
    format::TimerStart {
        number,
        process,
        node,
        trigger: start.trigger,
        timer: start.timer.clone(),
    }
}

/// A document, and what is deployed from it.
pub struct Deployed {
    pub document: Rc<Document>,
    pub versions: Vec<(Id, u32)>,
    pub decisions: Vec<Id>,
}

impl Deployed {
    pub fn save(&self) -> format::Document {
        let Self {
            document,
            versions,
            decisions,
        } = self;
        format::Document {
            text: document.text.clone(),
            options: document.options,
            versions: versions.clone(),
            decisions: decisions.clone(),
        }
    }
}

pub fn deployed(registry: &Registry) -> Vec<Deployed> {
    let mut documents = IndexMap::<_, _, rustc_hash::FxBuildHasher>::default();
    let processes = registry
        .versions()
        .map(|version| (version.id(), &version.document, Some(version.number)));
    let decisions = registry
        .decisions
        .documents()
        .map(|(id, document)| (id, document, None));
    for (id, document, version) in processes.chain(decisions) {
        let new = || Deployed {
            document: document.clone(),
            versions: Vec::new(),
            decisions: Vec::new(),
        };
        let entry = documents.entry(Rc::as_ptr(document)).or_insert_with(new);
        match version {
            Some(number) => entry.versions.push((id.clone(), number)),
            None => entry.decisions.push(id.clone()),
        }
    }
    documents.into_values().collect()
}

pub fn save_instance(state: &State, key: InstanceKey) -> format::Instance {
    let instance = &state.instances[key];
    let saver = Saver {
        state,
        process: &instance.version,
    };
    format::Instance {
        id: instance.id.clone(),
        number: instance.number,
        process: instance.version.id().clone(),
        version: instance.version.number,
        key: instance.key.clone(),
        holds_key: instance.holds_key,
        variables: instance.variables.clone(),
        caller: instance
            .caller
            .map(|caller| &state.tracks[caller])
            .map(|caller| (state.instances[caller.instance].id.clone(), caller.number)),
        tracks_made: instance.tracks_made,
        chain: (instance.chain.number, instance.chain.steps.get()),
        turn: instance.turn,
        ready: saver.numbers(instance.ready.iter().copied()),
        throwers: saver.numbers(instance.throwers.iter().copied()),
        stuck: instance.stuck,
        cycle_fired: instance.cycle_fired,
        scopes: state
            .scopes_of(key)
            .into_iter()
            .map(|scope| saver.scope(scope))
            .collect(),
    }
}

struct Saver<'a> {
    state: &'a State,
    process: &'a Process,
}

impl Saver<'_> {
    fn node(&self, node: NodeIx) -> Id {
        self.process.nodes[node].place.id.clone()
    }

    fn flow(&self, flow: FlowIx) -> Id {
        self.process.flows[flow].place.id.clone()
    }

    fn numbers(&self, tracks: impl IntoIterator<Item = TrackKey>) -> Vec<u64> {
        tracks
            .into_iter()
            .filter_map(|track| Some(self.state.tracks.get(track)?.number))
            .collect()
    }

    fn scope(&self, key: ScopeKey) -> format::Scope {
        let scope = &self.state.scopes[key];
        let joins = scope.joins.iter().map(|(&node, join)| format::Join {
            node: self.node(node),
            tracks: self.numbers(join.borrow().tokens()),
            owed: join.borrow().owed.iter().map(|&flow| self.flow(flow)).collect(),
        });
        format::Scope {
            owner: scope.owner.map(|owner| self.state.tracks[owner].number),
            role: match &scope.role {
                Role::Body => None,
                &Role::AdHoc { started } => Some(format::Role::AdHoc { started }),
                Role::Iterations(iterations) => Some(format::Role::Iterations(iterations.clone())),
                Role::Compensation(due) => Some(format::Role::Compensation(self.completions(due))),
            },
            completed: self.completions(&scope.completed),
            tracks: scope.tracks.values().map(|track| self.track(track)).collect(),
            joins: joins.collect(),
            waits: self.waits(&scope.waits),
        }
    }

    fn track(&self, key: TrackKey) -> format::Track {
        let track = &self.state.tracks[key];
        format::Track {
            number: track.number,
            node: self.node(track.node),
            via: track.via.map(|flow| self.flow(flow)),
            phase: track.phase,
            locals: track.locals.clone(),
            payload: track.payload.clone(),
            ordinal: track.ordinal,
            errand: track.errand,
            recalled: track
                .memory
                .as_ref()
                .map(|memory| memory.recalled.clone())
                .unwrap_or_default(),
            completed: track
                .memory
                .as_ref()
                .map(|memory| self.completions(&memory.completed))
                .unwrap_or_default(),
            waits: self.waits(&track.waits),
        }
    }

    fn completions(&self, list: &[Completion]) -> Vec<format::Completion> {
        list.iter()
            .map(|one| format::Completion {
                node: self.node(one.node),
                span: one.span,
                data: one.data.clone(),
            })
            .collect()
    }

    fn waits(&self, waits: &Roster<u64, WaitKey>) -> Vec<format::Wait> {
        waits.values().map(|wait| self.wait(wait)).collect()
    }

    fn wait(&self, key: WaitKey) -> format::Wait {
        let Wait {
            number,
            node,
            trigger,
            awaited,
            gathered,
            ..
        } = &*self.state.waits[key];
        let (awaited, gathered) = (awaited.clone(), gathered.clone());
        format::Wait {
            number: *number,
            node: self.node(*node),
            trigger: *trigger,
            awaited,
            gathered,
        }
    }
}

use super::counters::next;
use super::index::Edit;
use super::{Chain, InstanceKey, Role, Roster, Scope, ScopeKey, State, TrackKey, WaitKey};
use crate::api::Variables;
use crate::model::Version;
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Clone)]
pub struct Instance {
    pub id: Rc<str>,
    /// Its place in the order of starts.
    pub number: u64,
    pub version: Rc<Version>,
    /// Format 1 did not store it.
    pub started_at: Option<i64>,
    pub key: Option<Rc<str>>,
    /// A message with that key started it, so no other such message starts the process while it lives.
    pub holds_key: bool,
    pub variables: Variables,
    /// The track at the call activity that started it.
    pub caller: Option<TrackKey>,
    /// How many calls deep it is.
    pub depth: u32,
    /// The instance at the top of those calls, which is this one if nothing called it.
    pub outermost: InstanceKey,
    /// In an outermost instance: how many live instances it has called, directly or through others.
    pub called: u32,
    pub root: ScopeKey,
    /// The tracks that can move, in the order of their turns. The key of a cancelled track is skipped when it comes up.
    pub ready: VecDeque<TrackKey>,
    /// The tracks that are about to throw a signal. They get a turn only when no other is ready.
    pub throwers: VecDeque<TrackKey>,
    /// Its ticket in the rotation, if it is in there.
    pub turn: Option<u64>,
    pub tracks_made: u64,
    /// The number of the chain that counts its steps.
    pub chain: u64,
    /// `instance.stuck` was emitted, and nothing has moved since.
    pub stuck: bool,
    /// When a cycle last fired. A token that loops back within that millisecond waits for the next occurrence.
    pub cycle_fired: Option<i64>,
    /// The waits that a commit may end, oldest first.
    pub watchers: Roster<u64, WaitKey>,
    /// How many live tracks it has.
    pub tracks: u32,
    /// How many of them only wait for other tokens of the instance: at a join, or around an inner scope.
    pub passive_tracks: u32,
    /// It has had so many tracks at once, or so many variables, that a store keeps it in several records.
    pub is_large: bool,
}

impl Instance {
    pub fn new(id: Rc<str>, number: u64, version: Rc<Version>) -> Self {
        Self {
            id,
            number,
            version,
            started_at: None,
            key: None,
            holds_key: false,
            variables: Variables::default(),
            caller: None,
            depth: 0,
            outermost: InstanceKey::default(),
            called: 0,
            root: ScopeKey::default(),
            ready: VecDeque::new(),
            throwers: VecDeque::new(),
            turn: None,
            tracks_made: 0,
            chain: 0,
            stuck: false,
            cycle_fired: None,
            watchers: Roster::Empty,
            tracks: 0,
            passive_tracks: 0,
            is_large: false,
        }
    }

    pub fn track_id(&self, number: u64) -> String {
        Self::track_id_in(&self.id, number)
    }

    pub fn track_id_in(instance_id: &str, number: u64) -> String {
        [instance_id, ":", itoa::Buffer::new().format(number)].concat()
    }

    /// Its process id and key, if it keeps other messages with that key from starting the process.
    pub fn held_key(&self) -> Option<(Rc<str>, Rc<str>)> {
        let key = self.key.as_ref().filter(|key| self.holds_key && !key.is_empty())?;
        Some((self.version.id().clone(), key.clone()))
    }
}

impl State {
    /// The number and id of a new instance. A made id passes over those that users have taken.
    pub fn next_identity(&mut self, given_id: Option<Rc<str>>) -> (u64, Rc<str>) {
        loop {
            let number = next(&mut self.counters.instances);
            if let Some(id) = given_id {
                return (number, id);
            }
            let id = self.ids.instance(number);
            if !self.instance_ids.contains_key(id.as_str()) {
                return (number, id.into());
            }
        }
    }

    /// Adds an instance with an empty root scope, as the child of its caller. No live instance may have its id.
    pub fn add_instance(&mut self, instance: Instance, chain: Chain) -> InstanceKey {
        let (id, caller) = (instance.id.clone(), instance.caller);
        let key = self.instances.insert(instance.into());
        let (mut depth, mut outermost) = (0, key);
        if let Some(caller) = caller {
            self.track_mut(caller).child = Some(key);
            let parent = &self.instances[self.tracks[caller].instance];
            (depth, outermost) = (parent.depth + 1, parent.outermost);
            self.instances[outermost].called += 1;
        }
        let root = self.scopes.insert(Scope::new(key, None, Role::Body).into());
        let instance = self.instance_mut(key);
        instance.root = root;
        instance.depth = depth;
        instance.outermost = outermost;
        instance.chain = chain.number;
        self.join_chain(chain);
        self.instance_ids.insert(id, key);
        self.index_instance(Edit::Add, key);
        key
    }

    /// Removes an instance that holds no token.
    pub fn remove_instance(&mut self, key: InstanceKey) -> Option<Box<Instance>> {
        self.index_instance(Edit::Remove, key);
        let mut instance = self.instances.remove(key)?;
        instance.ready.clear();
        self.spare_queue = std::mem::take(&mut instance.ready);
        debug_assert_eq!((instance.tracks, instance.passive_tracks), (0, 0));
        self.mark_ended_instance(key, instance.number);
        self.scopes.remove(instance.root);
        self.instance_ids.remove(&instance.id);
        self.leave_chain(instance.chain);
        if let Some(caller) = instance.caller {
            self.track_mut(caller).child = None;
            self.instances[instance.outermost].called -= 1;
        }
        Some(instance)
    }

    pub fn note_cycle_fired(&mut self, key: InstanceKey) {
        self.instance_mut(key).cycle_fired = Some(self.now);
    }

    /// Notes whether all its tokens only wait for each other, and returns true if that is new.
    #[inline(always)]
    pub fn has_become_stuck(&mut self, key: InstanceKey) -> bool {
        let Some(instance) = self.instances.get(key) else {
            return false;
        };
        let stuck = instance.tracks > 0 && instance.tracks == instance.passive_tracks;
        if stuck == instance.stuck {
            return false;
        }
        self.instance_mut(key).stuck = stuck;
        stuck
    }
}

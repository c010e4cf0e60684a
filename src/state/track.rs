use super::counters::next;
use super::{Completion, InstanceKey, Log, Owner, Roster, ScopeKey, State, TrackKey, WaitKey};
use crate::api::{Actor, Variables};
use crate::model::{FlowIx, Node, NodeIx};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU64;
use std::rc::Rc;

/// The path of one token. Its future owns nothing that is not here.
#[derive(Clone)]
pub struct Track {
    pub instance: InstanceKey,
    pub scope: ScopeKey,
    /// Within the instance, from 1.
    pub number: u64,
    pub node: NodeIx,
    /// The flow that it came by.
    pub via: Option<FlowIx>,
    pub phase: Phase,
    /// While it is queued at a join: its place in the order of arrival.
    pub arrival: u64,
    /// The `seq` of the event with which it entered the node. Format 1 did not store that.
    pub activation: Option<NonZeroU64>,
    /// Who has ended its wait at the node, if the command said so.
    pub actor: Option<Rc<Actor>>,
    /// The variables that belong to this activation of the node.
    pub locals: Variables,
    /// The variables that go with it from node to node.
    pub carried: Variables,
    /// The description of its user task, if listeners will read that when the task completes.
    pub task: Variables,
    /// What the node has produced or received, and commits when it completes.
    pub payload: Variables,
    pub waits: Roster<u64, WaitKey>,
    /// The scope within the node.
    pub inner: Option<ScopeKey>,
    /// The instance that the node has called.
    pub child: Option<InstanceKey>,
    /// Set if the track is one iteration of its node. The track around the iterations has none.
    pub ordinal: Option<u32>,
    /// It is no token. It only holds a compensation that its thrower did not wait for.
    pub detached: bool,
    /// It is in the scope of the ad-hoc sub-process that it is at, as a run or the asker. See `selection.rs`.
    pub is_part: bool,
    pub compensable: Option<Box<Compensable>>,
}

/// What compensation keeps on a track.
#[derive(Clone, Default)]
pub struct Compensable {
    /// For a handler: the data of the completion that it undoes. It is read before the variables around the track.
    pub recalled: Variables,
    /// The completions of the node's inner scope, from that scope's end until the node's own completion.
    pub completed: Log<Completion>,
}

/// What a track does next at its node. A fault leaves the phase as it is, so that `retry` repeats just that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    /// It is on the incoming flow.
    Arriving,
    /// It is queued at a join.
    Joining,
    /// It may enter: a join has fired with it as the survivor, or it is a new iteration.
    Admitted,
    /// It has entered; it maps the node's inputs and arms its boundary events.
    Preparing,
    /// It is held before the node's work.
    Paused,
    /// It does the node's work.
    Executing,
    /// It has let the other tracks go first, and throws.
    Throwing,
    /// It awaits the node's trigger.
    Waiting,
    /// It commits.
    Completing,
    /// It chooses outgoing flows.
    Leaving,
    /// It waits to be told which.
    Choosing,
}

impl Track {
    pub fn new(instance: InstanceKey, scope: ScopeKey, number: u64, node: NodeIx) -> Self {
        Self {
            instance,
            scope,
            number,
            node,
            via: None,
            phase: Phase::Arriving,
            arrival: 0,
            activation: None,
            actor: None,
            locals: Variables::default(),
            carried: Variables::default(),
            task: Variables::default(),
            payload: Variables::default(),
            waits: Roster::Empty,
            inner: None,
            child: None,
            ordinal: None,
            detached: false,
            is_part: false,
            compensable: None,
        }
    }

    /// Whether it stands for all the iterations of its node.
    pub fn is_host(&self, node: &Node) -> bool {
        node.iteration.is_some() && self.ordinal.is_none() && !self.is_part
    }

    /// Whether it is a run of its node that users see, and no mere holder of a scope.
    pub fn is_activation(&self) -> bool {
        !self.detached && !self.is_part
    }

    pub fn has_entered(&self) -> bool {
        self.phase > Phase::Admitted
    }
}

impl State {
    /// Adds a track before `node`. In the scope of an iterated activity it is the next iteration.
    pub fn new_track(&mut self, scope: ScopeKey, node: NodeIx) -> TrackKey {
        let instance = self.scopes[scope].instance;
        let number = next(&mut self.instances[instance].tracks_made);
        let mut track = Box::new(Track::new(instance, scope, number, node));
        track.ordinal = self.count_started_iteration(scope);
        if track.ordinal.is_some() {
            track.phase = Phase::Admitted;
        }
        self.add_boxed_track(track)
    }

    /// Adds a track as it is given, which must own nothing yet.
    pub fn add_track(&mut self, track: Track) -> TrackKey {
        self.add_boxed_track(track.into())
    }

    fn add_boxed_track(&mut self, mut track: Box<Track>) -> TrackKey {
        track.is_part = self.selecting(track.scope).is_some() && self.container_of(track.scope) == Some(track.node);
        let instance = &mut self.instances[track.instance];
        instance.tracks += 1;
        instance.passive_tracks += u32::from(track.phase == Phase::Joining);
        let (scope, number) = (track.scope, track.number);
        let key = self.tracks.insert(track);
        self.scopes[scope].tracks.insert(number, key);
        self.mark(Owner::Track(key));
        key
    }

    /// Removes a track that owns nothing. If it is queued at a join, it leaves that queue.
    pub fn remove_track(&mut self, key: TrackKey) -> Option<Box<Track>> {
        if self.tracks.get(key)?.phase == Phase::Joining {
            self.leave_queue(key);
        }
        self.note_move(key);
        let track = self.tracks.remove(key)?;
        debug_assert!(track.waits.is_empty() && track.inner.is_none() && track.child.is_none());
        self.instances[track.instance].tracks -= 1;
        self.scopes[track.scope].tracks.remove(&track.number);
        self.mark_ended_track(key, &track);
        Some(track)
    }

    /// Puts the track before another node. What was local to the last one is gone.
    pub fn move_to(&mut self, key: TrackKey, node: NodeIx, via: Option<FlowIx>) {
        self.note_move(key);
        let track = self.track_mut(key);
        debug_assert!(track.phase != Phase::Joining, "only its join lets a queued track go on");
        track.phase = Phase::Arriving;
        track.node = node;
        track.via = via;
        track.activation = None;
        track.actor = None;
        track.locals = Variables::default();
        track.task = Variables::default();
    }

    /// The next event names the activation.
    #[inline(always)]
    pub fn enter(&mut self, track: TrackKey) {
        self.set_phase(track, Phase::Preparing);
        let track = &mut self.tracks[track];
        if track.is_activation() {
            track.activation = NonZeroU64::new(self.counters.events + 1);
        }
    }

    pub fn note_actor(&mut self, track: TrackKey, actor: Rc<Actor>) {
        self.track_mut(track).actor = Some(actor);
    }

    /// The nearest activation around a track. At the top of a called process it is that of the call activity.
    pub fn parent_activation(&self, track: TrackKey) -> Option<u64> {
        let mut around = self.ancestry(Owner::Track(track)).skip(1);
        let parent = around.find(|&outer| self.tracks[outer].is_activation());
        let parent = parent.or(self.instances[self.tracks[track].instance].caller)?;
        self.tracks[parent].activation.map(u64::from)
    }

    pub fn pause(&mut self, track: TrackKey) {
        self.set_phase(track, Phase::Paused);
    }

    /// The node's work is next: for the first time, or again after it has failed.
    #[inline(always)]
    pub fn begin_work(&mut self, track: TrackKey) {
        self.set_phase(track, Phase::Executing);
    }

    pub fn begin_throwing(&mut self, track: TrackKey) {
        self.set_phase(track, Phase::Throwing);
    }

    #[inline]
    pub fn await_trigger(&mut self, track: TrackKey) {
        self.set_phase(track, Phase::Waiting);
    }

    #[inline(always)]
    pub fn finish_work(&mut self, track: TrackKey) {
        self.set_phase(track, Phase::Completing);
    }

    #[inline(always)]
    pub fn begin_leaving(&mut self, track: TrackKey) {
        self.set_phase(track, Phase::Leaving);
    }

    pub fn await_choice(&mut self, track: TrackKey) {
        self.set_phase(track, Phase::Choosing);
    }

    #[inline(always)]
    fn set_phase(&mut self, key: TrackKey, phase: Phase) {
        let track = self.track_mut(key);
        debug_assert!(track.phase != Phase::Joining, "only its join lets a queued track go on");
        track.phase = phase;
    }
}

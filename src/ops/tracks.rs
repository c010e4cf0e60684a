//! Starts, moves and ends tracks.

use super::emit::plain;
use super::{Fault, Runtime, Token};
use crate::api::{Detail, Error, EventType, Variables};
use crate::model::{FlowIx, NodeIx, Place, Process};
use crate::state::{InstanceKey, Owner, Phase, ScopeKey, Track, TrackKey, next};

impl Runtime {
    /// Puts a new token before `node`, ready to move.
    pub fn spawn(&mut self, scope: ScopeKey, node: NodeIx, parent: Option<TrackKey>) -> TrackKey {
        let track = self.add_token(scope, node, parent);
        self.state.make_ready(track);
        track
    }

    pub fn add_token(&mut self, scope: ScopeKey, node: NodeIx, parent: Option<TrackKey>) -> TrackKey {
        self.add_descendant(scope, node, parent.map(|parent| self.state.tracks[parent].number))
    }

    /// The parent is given by its number, so it may have ended.
    pub fn add_descendant(&mut self, scope: ScopeKey, node: NodeIx, parent: Option<u64>) -> TrackKey {
        let instance = self.state.scopes[scope].instance;
        let number = next(&mut self.state.instances[instance].tracks_made);
        let ordinal = self.state.scopes[scope].iterations_mut().map(|all| {
            all.started += 1;
            all.started - 1
        });
        let track = self.state.add_track(Track {
            ordinal,
            ..Track::new(instance, scope, number, node)
        });
        self.emit(EventType::TrackStarted, track, |runtime| Detail::TrackStarted {
            parent_track_id: parent.map(|parent| runtime.state.instances[instance].track_id(parent)),
        });
        track
    }

    /// Faults unless the instance has room for so many more tracks.
    pub fn reserve_tracks(&self, instance: InstanceKey, more: u64, place: &Place) -> Result<(), Fault> {
        let limit = self.options.limits.tracks_per_instance;
        if u64::from(self.state.instances[instance].tracks).saturating_add(more) > u64::from(limit) {
            return Err(place.fault(Error::limit("tracksPerInstance", limit)));
        }
        Ok(())
    }

    pub fn enter(&mut self, track: TrackKey) {
        self.state.tracks[track].phase = Phase::Preparing;
        self.emit_element(EventType::ElementEntered, track);
    }

    /// The node's trigger has come: the track stops waiting, and completes the node on its next turn.
    pub fn resume(&mut self, track: TrackKey, payload: Variables) {
        self.close_waits(Owner::Track(track));
        let record = &mut self.state.tracks[track];
        record.payload.merge(payload);
        record.phase = Phase::Completing;
        self.state.make_ready(track);
    }

    /// Completes the node. The track goes on along one of `flows`, and each other one gets a new track.
    pub fn leave(&mut self, token: Token<'_>, flows: &[FlowIx]) -> Result<(), Fault> {
        let Token { track, process, .. } = token;
        let &Track {
            instance, scope, node, ..
        } = &self.state.tracks[track];
        let count = flows.len() as u64 * u64::from(token.node.completion_quantity);
        if count > 1 {
            self.reserve_tracks(instance, count - 1, &token.node.place)?;
        }
        self.complete_element(token);
        if let Some(target) = token.node.link {
            self.move_to(track, target, None);
            self.state.make_ready(track);
        } else if flows.is_empty() {
            self.end_track(track, "ended");
        }
        let own = flows
            .iter()
            .position(|&flow| process.flows[flow].target == node)
            .unwrap_or(0);
        for (index, &flow) in flows.iter().cycle().take(count as usize).enumerate() {
            let taker = if index == own {
                self.state.make_ready(track);
                track
            } else {
                self.spawn(scope, node, Some(track))
            };
            self.take_flow(taker, process, flow);
        }
        self.touch(scope);
        Ok(())
    }

    pub fn complete_element(&mut self, token: Token<'_>) {
        self.emit_element(EventType::ElementCompleted, token.track);
        if token.process.compensates {
            self.record_completion(token);
        }
    }

    pub fn take_flow(&mut self, track: TrackKey, process: &Process, flow: FlowIx) {
        self.emit_on_flow(EventType::FlowTaken, track, flow, plain);
        self.move_to(track, process.flows[flow].target, Some(flow));
    }

    fn move_to(&mut self, track: TrackKey, node: NodeIx, via: Option<FlowIx>) {
        let record = &mut self.state.tracks[track];
        (record.node, record.via, record.phase) = (node, via, Phase::Arriving);
        if !record.locals.is_empty() {
            record.locals = Variables::default();
        }
    }

    pub fn end_track(&mut self, track: TrackKey, reason: &'static str) {
        self.emit(EventType::TrackEnded, track, |_| Detail::TrackEnded { reason });
        self.remove_track(track);
    }

    pub fn merge_track(&mut self, track: TrackKey, survivor: TrackKey) {
        self.emit(EventType::TrackMerged, track, |runtime| Detail::TrackMerged {
            survivor_track_id: runtime.track_id(survivor),
        });
        self.remove_track(track);
    }

    fn remove_track(&mut self, key: TrackKey) {
        let Some(track) = self.state.tracks.remove(key) else {
            return;
        };
        debug_assert!(
            track.waits.is_empty() && track.inner.is_none() && track.child.is_none(),
            "a track ends only when it owns nothing"
        );
        let instance = &mut self.state.instances[track.instance];
        instance.tracks -= 1;
        instance.passive_tracks -= u32::from(track.phase == Phase::Joining);
        self.state.scopes[track.scope].tracks.remove(&track.number);
        self.state.changes.touch(track.instance);
        self.retired.push(key);
        self.touch(track.scope);
    }
}

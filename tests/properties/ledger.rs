//! What must hold of any model whenever the engine rests.

use bpmn_wasm::{Detail, Engine, Event, EventType};
use std::collections::{BTreeMap, BTreeSet};

/// What the events say has begun and not ended.
#[derive(Default)]
pub struct Ledger {
    /// Each with its caller.
    instances: BTreeMap<String, Option<String>>,
    /// Tracks, and the elements that they are in, each after its instance.
    open: BTreeSet<(String, String)>,
    waits: BTreeSet<String>,
}

impl Ledger {
    pub fn check(&mut self, events: &[Event], engine: &Engine) {
        for event in events {
            assert!(self.note(event), "out of turn: {event:?}");
        }
        let live: BTreeSet<_> = engine.instances(None).into_iter().map(|instance| instance.id).collect();
        assert!(
            live.iter().eq(self.instances.keys()),
            "the events give other instances than {live:?}"
        );
        for (instance, what) in &self.open {
            assert!(live.contains(instance), "{what} neither completed nor was cancelled");
        }

        let waits = engine.waiting(&Default::default());
        assert_eq!(
            self.waits,
            waits.iter().map(|wait| wait.id.clone()).collect(),
            "the events give other waits"
        );
        assert!(
            waits.iter().all(|wait| live.contains(&wait.instance_id)),
            "a wait outlives its instance"
        );
        let callers: BTreeSet<_> = self.instances.values().flatten().collect();
        assert!(
            callers.iter().all(|&caller| live.contains(caller)),
            "a called instance outlives its caller"
        );
        for id in &live {
            assert!(
                callers.contains(id) || waits.iter().any(|wait| &wait.instance_id == id),
                "{id} awaits nothing"
            );
        }

        let stats = engine.stats();
        assert_eq!((stats.instances, stats.waits), (live.len(), waits.len()));
        if live.is_empty() {
            assert_eq!(
                (stats.tracks, stats.waits, stats.timers),
                (0, 0, 0),
                "ended instances leave something"
            );
        }
    }

    /// False if the event begins what is open, or ends what is not.
    fn note(&mut self, event: &Event) -> bool {
        use EventType::*;
        let instance = event.instance_id.clone().unwrap_or_default();
        let track = event.track_id.clone().unwrap_or_default();
        let element = format!("{} on {track}", event.element_id.as_deref().unwrap_or_default());
        match (event.kind, &event.detail) {
            (_, Detail::Started { parent_instance_id, .. }) => {
                self.instances.insert(instance, parent_instance_id.clone()).is_none()
            }
            (InstanceCompleted | InstanceTerminated | InstanceFailed, _) => self.instances.remove(&instance).is_some(),
            (_, Detail::Migrated { map, .. }) => {
                let rename = |(owner, what): (String, String)| match what.split_once(" on ") {
                    Some((id, track)) if owner == instance && map.contains_key(id) => {
                        (owner, format!("{} on {track}", map[id]))
                    }
                    _ => (owner, what),
                };
                self.open = std::mem::take(&mut self.open).into_iter().map(rename).collect();
                true
            }
            (TrackStarted, _) => self.open.insert((instance, track)),
            (TrackEnded | TrackMerged, _) => self.open.remove(&(instance, track)),
            (ElementEntered, _) => self.open.insert((instance, element)),
            (ElementCompleted | ElementCancelled, _) => self.open.remove(&(instance, element)),
            (_, Detail::WaitOpened { wait }) => self.waits.insert(wait.id.clone()),
            (_, Detail::WaitClosed { wait_id, .. }) => self.waits.remove(wait_id),
            _ => true,
        }
    }
}

//! Writes variables, all of one node together, and says what that changed.

use super::Runtime;
use crate::api::{Detail, EventType, Variables};
use crate::state::{InstanceKey, Owner, TrackKey};
use serde_json::Value;

type Path = Vec<String>;

impl Runtime {
    /// Each name goes to the nearest activity around `from` that has it, or else to the process.
    pub fn commit(&mut self, from: Owner, writes: Variables) {
        self.commit_each(from, writes, &|_| from);
    }

    /// The same as one commit, where the search for each name begins at a place of its own in the instance of `owner`.
    pub fn commit_each(&mut self, owner: Owner, writes: Variables, start_of: &dyn Fn(&str) -> Owner) {
        if writes.is_empty() {
            return;
        }
        let instance = self.state.instance_of(owner);
        let needs_paths =
            self.wants(EventType::VariablesChanged) || !self.state.instances[instance].watchers.is_empty();
        let (mut changed, mut paths) = (false, Vec::new());
        for (name, value) in writes.0 {
            let from = start_of(&name);
            self.forget_recalled(from, &name);
            let frame = match self.holder(from, &name) {
                Some(track) => &mut self.state.tracks[track].locals,
                None => &mut self.state.instances[instance].variables,
            };
            let old = frame.0.insert(name.clone(), value.clone());
            if old.as_ref() != Some(&value) {
                changed = true;
                if needs_paths {
                    differences(old.as_deref(), Some(&value), &mut vec![name.to_string()], &mut paths);
                }
            }
        }
        if changed {
            self.announce(instance, &paths);
        }
    }

    fn holder(&self, from: Owner, name: &str) -> Option<TrackKey> {
        self.state.ancestry(from).find(|&key| {
            let (track, node) = (&self.state.tracks[key], self.state.node_of(key));
            track.locals.0.contains_key(name)
                || (!track.is_host(node) && node.data.declared.iter().any(|own| &**own == name))
        })
    }

    fn announce(&mut self, instance: InstanceKey, paths: &[Path]) {
        self.emit_in(EventType::VariablesChanged, instance, |_| Detail::Changed {
            paths: paths.iter().map(|path| path.join(".")).collect(),
        });
        self.alert_watchers(instance, paths);
    }
}

/// Collects the paths at which two values differ. A list counts as one value.
fn differences(old: Option<&Value>, new: Option<&Value>, path: &mut Path, found: &mut Vec<Path>) {
    match (old, new) {
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            for name in new.keys().chain(old.keys().filter(|name| !new.contains_key(*name))) {
                path.push(name.clone());
                differences(old.get(name), new.get(name), path, found);
                path.pop();
            }
        }
        _ if old != new => found.push(path.clone()),
        _ => {}
    }
}

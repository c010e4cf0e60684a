//! Writes variables, all of one node together, and says what that changed.

use crate::api::{Detail, EventType, JsonView, Variables, Written};
use crate::model::{Process, ProgramBody};
use crate::ops::Runtime;
use crate::outbox::{Facts, Site};
use crate::state::{Holder, InstanceKey, Owner, State, Wait};

type Path = Vec<String>;

/// The paths at which a commit has changed one variable.
pub struct Change {
    pub holder: Holder,
    pub paths: Vec<Path>,
}

/// Each name goes to the nearest activity around `from` that has it, or else to the process.
pub fn commit(runtime: &mut Runtime, from: Owner, writes: &Variables) {
    commit_each(runtime, from, writes, &|_| from);
}

/// As `commit`, but the search for each name begins at a place of its own in the instance of `owner`.
pub fn commit_each(runtime: &mut Runtime, owner: Owner, writes: &Variables, start_of: &dyn Fn(&str) -> Owner) {
    write(runtime, owner, writes, &|state, name| {
        let from = start_of(name);
        state.forget_recalled(from, name);
        holder_of(state, from, name)
    });
}

/// As `commit`, but every name goes to `holder`.
pub fn commit_to(runtime: &mut Runtime, owner: Owner, writes: &Variables, holder: Holder) {
    write(runtime, owner, writes, &|_, _| Some(holder));
}

/// Removes the nearest variable of this name, if there is one.
pub fn remove(runtime: &mut Runtime, from: Owner, name: &str) {
    runtime.state.forget_recalled(from, name);
    if let Some(holder) = holder_of(&runtime.state, from, name)
        && runtime.state.variables_of(holder).contains(name)
    {
        runtime.state.remove_variable(holder, name);
        let paths = vec![vec![name.into()]];
        announce(runtime, from, &[Change { holder, paths }]);
    }
}

fn write(
    runtime: &mut Runtime,
    owner: Owner,
    writes: &Variables,
    holder_for: &dyn Fn(&mut State, &str) -> Option<Holder>,
) {
    if writes.is_empty() {
        return;
    }
    let state = &mut runtime.state;
    let instance = state.instance_of(owner);
    let needs_paths =
        runtime.outbox.wants(EventType::VariablesChanged) || !state.instance(instance).watchers.is_empty();
    let (mut has_changed, mut changes) = (false, Vec::new());
    for (name, value) in writes.views() {
        let Some(holder) = holder_for(state, name) else {
            continue;
        };
        let old = state.variables_of(holder).view(name);
        if old.is_some_and(|old| old.text() == value.text()) {
            continue;
        }
        if old != Some(value) {
            has_changed = true;
            if needs_paths {
                let mut paths = Vec::new();
                collect_differences(old, Some(value), &mut vec![name.to_string()], &mut paths);
                changes.push(Change { holder, paths });
            }
        }
        state.write_variable(holder, name, value);
    }
    if has_changed {
        announce(runtime, owner, &changes);
    }
}

/// Tells listeners and conditions of the changes that `owner` has made.
pub fn announce(runtime: &mut Runtime, owner: Owner, changes: &[Change]) {
    runtime.emit(EventType::VariablesChanged, Site::Within(owner), |state| {
        let paths = changes.iter().flat_map(|change| &change.paths);
        Facts {
            detail: Detail::Changed {
                paths: paths.map(|path| path.join(".")).collect(),
            },
            written: Some(written_by(state, changes)),
        }
    });
    alert_watchers(runtime, runtime.state.instance_of(owner), changes);
}

/// A variable that was removed has no value here.
fn written_by(state: &State, changes: &[Change]) -> Written {
    let mut written = Written::default();
    for Change { holder, paths } in changes {
        let Some(name) = paths.first().and_then(|path| path.first()) else {
            continue;
        };
        if let Some(value) = state.variables_of(*holder).view(name) {
            written.variables.insert(name, value);
        }
        if !matches!(holder, Holder::Process(_)) {
            written.local.push(name.clone());
        }
    }
    written
}

/// Gives `None` for an output list that iterations can read, because only their completion changes that.
fn holder_of(state: &State, from: Owner, name: &str) -> Option<Holder> {
    for key in state.ancestry(from) {
        let (track, node) = (state.track(key), state.node_of(key));
        let is_declared = !track.is_host(node) && !track.is_part && node.data.declared.iter().any(|own| &**own == name);
        if is_declared || track.locals.contains(name) {
            return Some(Holder::Activity(key));
        }
        if state.shown_output_name(key) == Some(name) {
            return None;
        }
        if track.carried.contains(name) {
            return Some(Holder::Token(key));
        }
    }
    Some(Holder::Process(state.instance_of(from)))
}

/// Collects the paths at which two values differ. A list counts as one value.
fn collect_differences(old: Option<JsonView<'_>>, new: Option<JsonView<'_>>, path: &mut Path, found: &mut Vec<Path>) {
    match (old, new) {
        (Some(old), Some(new)) if old.text() == new.text() => {}
        (Some(old), Some(new)) if old.is_object() && new.is_object() => {
            let mut old_members: indexmap::IndexMap<_, _, rustc_hash::FxBuildHasher> =
                old.members().map(|(name, value)| (name, Some(value))).collect();
            for (name, value) in new.members() {
                let before = old_members.get_mut(&name).and_then(Option::take);
                path.push(name.into());
                collect_differences(before, Some(value), path, found);
                path.pop();
            }
            for (name, removed) in old_members {
                if removed.is_some() {
                    found.push([&path[..], &[name.into()]].concat());
                }
            }
        }
        _ if old != new => found.push(path.clone()),
        _ => {}
    }
}

/// Queues the conditions that a commit may have changed, and the complex joins, whose guards read data too.
fn alert_watchers(runtime: &mut Runtime, instance: InstanceKey, changes: &[Change]) {
    let Runtime { state, agenda, .. } = runtime;
    let instance = state.instance(instance);
    for key in instance.watchers.values() {
        let wait = state.wait(key);
        agenda.effort = agenda.effort.saturating_add(1);
        match (reads_any(state, &instance.version, wait, changes), wait.owner) {
            (Some(true), _) => agenda.conditions.push(key),
            (None, Owner::Scope(scope)) => agenda.scopes.push_back(scope),
            _ => {}
        }
    }
}

/// Whether the wait's condition depends on any of the changes. A join has no condition, and gives `None`.
fn reads_any(state: &State, process: &Process, wait: &Wait, changes: &[Change]) -> Option<bool> {
    let (condition, declared) = process.nodes[wait.node].condition(wait.trigger)?;
    let depends_on = |path: &Path| match (declared, &process.programs[condition].body) {
        (Some(declared), _) => declared
            .iter()
            .any(|own| own.starts_with(path) || path.starts_with(own)),
        (None, ProgramBody::Code(code)) => code.reads.overlaps(path),
        (None, _) => false,
    };
    // A condition that fires at each change must not be set off by another activity's local variable.
    let is_in_reach = |holder| match holder {
        Holder::Activity(track) if process.nodes[wait.node].repeats_condition(wait.trigger) => {
            state.ancestry(wait.owner).any(|around| around == track)
        }
        _ => true,
    };
    Some(
        changes
            .iter()
            .any(|change| change.paths.iter().any(depends_on) && is_in_reach(change.holder)),
    )
}

//! Carries over what compensation can undo.
//!
//! A completed activity is forgotten if the new version has taken its handler away. If the activity itself is missing,
//! the migration is refused, because it may only have been renamed.

use super::layout::is_plain_sub_process;
use super::mapping::Mapping;
use super::moving::Scopes;
use crate::api::Variables;
use crate::change::Refusal;
use crate::model::{NodeIx, Process};
use crate::state::{Completion, InstanceKey, Log, Role, ScopeKey, State, TrackKey};

/// A completion, as the last of a list that begins with those from within it.
type Family = Vec<Completion>;

/// Every list of an instance, in terms of the new version.
#[derive(Default)]
pub struct Completions {
    of_scopes: Vec<(ScopeKey, Vec<Completion>)>,
    due: Vec<(ScopeKey, Vec<Completion>)>,
    of_tracks: Vec<(TrackKey, Vec<Completion>)>,
}

impl Completions {
    pub fn of(state: &State, instance: InstanceKey, mapping: &Mapping, refusal: &mut Refusal) -> Self {
        let mut all = Self::default();
        if !mapping.from.compensates {
            return all;
        }
        for key in state.scopes_of(instance) {
            let scope = state.scope(key);
            all.of_scopes.push((key, translate(&scope.completed, mapping, refusal)));
            if let Role::Compensation(due) = &scope.role {
                all.due.push((key, translate(due, mapping, refusal)));
            }
            for track in scope.tracks.values() {
                if let Some(kept) = &state.track(track).compensable {
                    all.of_tracks
                        .push((track, translate(&kept.completed, mapping, refusal)));
                }
            }
        }
        all
    }

    /// Call this once the tokens are in their new scopes. A dissolved scope hands its list to the one around it.
    pub fn put_back(self, state: &mut State, scopes: &Scopes, process: &Process) {
        for (scope, due) in self.due {
            state.replace_due(scope, due.into_iter().collect());
        }
        for (track, completions) in self.of_tracks {
            if state.live_track(track).is_some() {
                state.take_inner_completions(track);
                state.keep_inner_completions(track, completions.into_iter().collect());
            }
        }
        // A scope comes before those within it, so it is emptied before any of them hands it a list.
        for (scope, completions) in self.of_scopes {
            let home = scopes.home_of(scope);
            if home == scope {
                state.restore_completions(scope, Log::default());
            }
            if !state.scope(home).is_body() {
                state.add_completions(home, completions);
                continue;
            }
            let mut outside_added = Vec::new();
            for family in families(completions) {
                let mut containers = process.containers_of(head_of(&family));
                match containers.find_map(|container| scopes.added(home, container)) {
                    Some(added) => state.add_completions(added, family),
                    None => outside_added.push(family),
                }
            }
            let nested = nest(outside_added, state.container_of(home), process);
            state.add_completions(home, nested);
        }
    }
}

fn translate(log: &Log<Completion>, mapping: &Mapping, refusal: &mut Refusal) -> Vec<Completion> {
    let mut translated = Vec::new();
    if !mapping.to.compensates {
        return translated;
    }
    // For each completion so far, how many had been kept before it.
    let mut kept_before = Vec::new();
    for (index, completion) in log.iter().enumerate() {
        kept_before.push(translated.len());
        let span = translated.len() - kept_before[index - completion.span];
        let had_handler = mapping.from.nodes[completion.node].compensation.is_some();
        match mapping.node(completion.node) {
            Some(node) if span > 0 || mapping.to.nodes[node].compensation.is_some() => {
                let data = completion.data.clone();
                translated.push(Completion { node, span, data });
            }
            None if had_handler && !mapping.gives_up(completion.node) => {
                let mut diagnostic = mapping.unmapped(completion.node, "it has completed and can still be undone");
                diagnostic.message += ", or null to give up its compensation";
                refusal.add(diagnostic);
            }
            _ => {}
        }
    }
    translated
}

fn head_of(family: &Family) -> NodeIx {
    family.last().map_or(0, |completion| completion.node)
}

/// The oldest first.
fn families(mut completions: Vec<Completion>) -> Vec<Family> {
    let mut families = Vec::new();
    while let Some(last) = completions.last() {
        families.push(completions.split_off(completions.len() - 1 - last.span));
    }
    families.reverse();
    families
}

/// Where a sub-process has been added around completed activities, it counts as completed with the last of them.
fn nest(families: Vec<Family>, container: Option<NodeIx>, process: &Process) -> Vec<Completion> {
    let mut groups: Vec<(Option<NodeIx>, Vec<Family>)> = Vec::new();
    for family in families {
        let mut containers = process.containers_of(head_of(&family));
        let added = containers.find(|&around| process.nodes[around].parent == container);
        let added = added.filter(|&around| is_plain_sub_process(&process.nodes[around]));
        let earlier = added.and_then(|_| groups.iter().rposition(|(other, _)| *other == added));
        let mut members = earlier.map(|group| groups.remove(group).1).unwrap_or_default();
        members.push(family);
        groups.push((added, members));
    }
    let mut nested = Vec::new();
    for (added, members) in groups {
        let Some(node) = added else {
            nested.extend(members.into_iter().flatten());
            continue;
        };
        let within = nest(members, added, process);
        let (span, data) = (within.len(), Variables::default());
        nested.extend(within);
        nested.push(Completion { node, span, data });
    }
    nested
}

//! The scope of an ad-hoc sub-process whose elements are selected.
//!
//! Besides event sub-processes it holds *parts*: tracks that are at the sub-process itself. A *run* is a part with a
//! scope of its own, in which one selected element and all that follows it take place. The *asker* is the one part
//! that waits to be told what comes next.

use super::{Log, Phase, Role, ScopeKey, State, TrackKey};
use crate::api::Json;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Selecting {
    /// It starts nothing more, and completes once it is empty.
    pub is_done: bool,
    /// The number of the latest asker, which may have ended.
    pub asker: Option<u64>,
    pub collected: Option<Collected>,
}

/// The output collection as it was last extended. It is a local variable of the sub-process, and its items are kept
/// here too so that a store writes each only once.
#[derive(Clone)]
pub struct Collected {
    pub name: Rc<str>,
    pub items: Log<Json>,
    list: Json,
}

impl State {
    #[inline(always)]
    pub fn selecting(&self, scope: ScopeKey) -> Option<&Selecting> {
        match &self.scopes[scope].role {
            Role::Selecting(selecting) => Some(selecting),
            _ => None,
        }
    }

    fn selecting_mut(&mut self, scope: ScopeKey) -> Option<&mut Selecting> {
        match &mut self.scope_mut(scope).role {
            Role::Selecting(selecting) => Some(selecting),
            _ => None,
        }
    }

    pub fn asker_of(&self, scope: ScopeKey) -> Option<TrackKey> {
        self.scopes[scope].tracks.get(&self.selecting(scope)?.asker?)
    }

    /// Makes a new part the asker of its scope.
    pub fn begin_asking(&mut self, part: TrackKey) {
        let (scope, number) = (self.tracks[part].scope, self.tracks[part].number);
        self.begin_work(part);
        if let Some(selecting) = self.selecting_mut(scope) {
            selecting.asker = Some(number);
        }
    }

    /// Whether the scope is the inside of a run.
    pub fn is_run(&self, scope: ScopeKey) -> bool {
        self.scopes[scope].owner.is_some_and(|owner| self.tracks[owner].is_part)
    }

    /// The scope's output collection, unless something has overwritten the variable since.
    pub fn collected(&self, scope: ScopeKey) -> Option<&Collected> {
        let collected = self.selecting(scope)?.collected.as_ref()?;
        let variable = self.tracks[self.scopes[scope].owner?].locals.view(&collected.name)?;
        let (present, known) = (variable.text(), collected.list.text());
        (std::ptr::eq(present, known) || present == known).then_some(collected)
    }

    /// Sets the output collection to `list`, which is the present one with `item` added.
    pub fn collect(&mut self, scope: ScopeKey, name: &Rc<str>, item: Json, list: Json) {
        let items = match self.collected(scope) {
            Some(collected) => {
                let mut items = collected.items.clone();
                items.push(item);
                items
            }
            None => list.view().items().map(|item| item.to_json()).collect(),
        };
        self.set_collected(scope, name.clone(), items, list);
    }

    pub fn restore_collected(&mut self, scope: ScopeKey, name: Rc<str>, items: Log<Json>) {
        let list = Json::list(items.iter().map(Json::view));
        self.set_collected(scope, name, items, list);
    }

    fn set_collected(&mut self, scope: ScopeKey, name: Rc<str>, items: Log<Json>, list: Json) {
        if let Some(owner) = self.scopes[scope].owner {
            self.track_mut(owner).locals.insert(&name, list.view());
        }
        if let Some(selecting) = self.selecting_mut(scope) {
            selecting.collected = Some(Collected { name, items, list });
        }
    }

    /// Whether each part of the scope is a run or its asker, and nothing is asked once it is done.
    pub(super) fn parts_fit(&self, scope: ScopeKey) -> bool {
        let asker = self.asker_of(scope);
        let fits = |key: TrackKey| {
            let track = &self.tracks[key];
            if Some(key) == asker {
                let is_asking = matches!(track.phase, Phase::Executing | Phase::Waiting);
                track.is_part && is_asking && track.inner.is_none() && track.waits.values().count() <= 1
            } else if !track.is_part {
                true
            } else if track.inner.is_some() {
                track.waits.is_empty()
            } else {
                matches!(track.phase, Phase::Completing | Phase::Leaving)
            }
        };
        let is_done = self.selecting(scope).is_some_and(|selecting| selecting.is_done);
        !(is_done && asker.is_some()) && self.scopes[scope].tracks.values().all(fits)
    }
}

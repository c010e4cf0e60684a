use super::join::Joins;
use super::{Completion, InstanceKey, Log, Roster, ScopeKey, Selecting, State, TrackKey, WaitKey};
use crate::api::{Json, JsonView, Variables};
use std::cell::OnceCell;

/// As the number of started activities, it says that an ad-hoc sub-process is to start no more.
const NO_MORE: usize = u32::MAX as usize;

/// One activation of a process, or of a node that holds tokens.
#[derive(Clone)]
pub struct Scope {
    pub instance: InstanceKey,
    /// The track at that node. The scope of a process has none.
    pub owner: Option<TrackKey>,
    pub role: Role,
    pub tracks: Roster<u64, TrackKey>,
    pub waits: Roster<u64, WaitKey>,
    /// Most scopes never have a token at a join.
    pub(super) joins: Option<Box<Joins>>,
    /// What can still be undone, oldest first.
    pub completed: Log<Completion>,
}

#[derive(Clone)]
pub enum Role {
    /// The inside of a process or sub-process, or of one run in an ad-hoc sub-process.
    Body,
    /// The inside of an ad-hoc sub-process, of whose activities so many have been started.
    AdHoc { started: usize },
    /// The inside of an ad-hoc sub-process whose elements are selected.
    Selecting(Box<Selecting>),
    /// Its tracks are the iterations of its owner's activity.
    Iterations(Box<Iterations>),
    /// It runs one handler at a time, for these completions from the last to the first.
    Compensation(Log<Completion>),
}

#[derive(Clone)]
pub struct Iterations {
    /// The place of all the iterations' waits among other waits.
    pub anchor: u64,
    /// How many there are to be, unless a loop condition ends them.
    pub total: u32,
    pub started: u32,
    pub completed: u32,
    pub items: Option<Json>,
    /// The output elements so far, with their ordinals.
    pub outputs: Log<(u32, Json)>,
    /// The output list as a variable. Making it costs its length, so that waits until something reads it.
    pub shown_output: OnceCell<Variables>,
}

impl Iterations {
    /// An iteration that did not complete leaves null at its index.
    pub fn output_list(&self) -> Json {
        let mut list = vec![JsonView::NULL; self.total as usize];
        for (ordinal, element) in self.outputs.iter() {
            list[*ordinal as usize] = element.view();
        }
        Json::list(list)
    }
}

impl Scope {
    pub(super) fn new(instance: InstanceKey, owner: Option<TrackKey>, role: Role) -> Self {
        Self {
            instance,
            owner,
            role,
            tracks: Roster::Empty,
            waits: Roster::Empty,
            joins: None,
            completed: Log::default(),
        }
    }

    pub fn is_body(&self) -> bool {
        matches!(self.role, Role::Body | Role::AdHoc { .. } | Role::Selecting(_))
    }

    pub fn starts_no_more(&self) -> bool {
        match &self.role {
            Role::AdHoc { started } => *started == NO_MORE,
            Role::Selecting(selecting) => selecting.is_done,
            _ => false,
        }
    }

    pub fn iterations(&self) -> Option<&Iterations> {
        match &self.role {
            Role::Iterations(iterations) => Some(iterations),
            _ => None,
        }
    }
}

impl State {
    /// Gives a track its inner scope. From then on the track only waits for the tokens in there.
    pub fn add_scope(&mut self, owner: TrackKey, role: Role) -> ScopeKey {
        let instance = self.tracks[owner].instance;
        let key = self.scopes.insert(Scope::new(instance, Some(owner), role).into());
        self.track_mut(owner).inner = Some(key);
        self.instances[instance].passive_tracks += 1;
        key
    }

    /// Removes a track's inner scope, which must be empty.
    pub fn remove_scope(&mut self, owner: TrackKey) -> Option<Box<Scope>> {
        let key = self.track_mut(owner).inner.take()?;
        let scope = self.scopes.remove(key)?;
        debug_assert!(scope.tracks.is_empty() && scope.waits.is_empty());
        self.instances[scope.instance].passive_tracks -= 1;
        Some(scope)
    }

    /// Gives a track the scope of its iterations, none of which has started yet.
    pub fn add_iterations(&mut self, host: TrackKey, total: u32, items: Option<Json>) -> ScopeKey {
        let anchor = self.next_place_among_waits();
        let iterations = Iterations {
            anchor,
            total,
            started: 0,
            completed: 0,
            items,
            outputs: Log::default(),
            shown_output: OnceCell::new(),
        };
        self.add_scope(host, Role::Iterations(Box::new(iterations)))
    }

    /// Gives the new iteration's ordinal, or `None` if the scope has no iterations.
    pub(super) fn count_started_iteration(&mut self, scope: ScopeKey) -> Option<u32> {
        let iterations = self.iterations_mut(scope)?;
        iterations.started += 1;
        Some(iterations.started - 1)
    }

    pub fn count_completed_iteration(&mut self, scope: ScopeKey) {
        if let Some(iterations) = self.iterations_mut(scope) {
            iterations.completed += 1;
        }
    }

    pub fn add_output_element(&mut self, scope: ScopeKey, ordinal: u32, element: Json) {
        if let Some(iterations) = self.iterations_mut(scope) {
            iterations.outputs.push((ordinal, element));
            iterations.shown_output.take();
        }
    }

    fn iterations_mut(&mut self, scope: ScopeKey) -> Option<&mut Iterations> {
        self.scopes[scope].iterations()?;
        match &mut self.scope_mut(scope).role {
            Role::Iterations(iterations) => Some(iterations),
            _ => None,
        }
    }

    pub fn count_started_activity(&mut self, scope: ScopeKey) {
        if let Role::AdHoc { started } = &mut self.scope_mut(scope).role {
            *started += 1;
        }
    }

    /// Keeps an ad-hoc sub-process from starting any more of its activities.
    pub fn start_no_more(&mut self, scope: ScopeKey) {
        match &mut self.scope_mut(scope).role {
            Role::AdHoc { started } => *started = NO_MORE,
            Role::Selecting(selecting) => selecting.is_done = true,
            _ => {}
        }
    }
}

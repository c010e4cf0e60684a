//! Puts new tokens into an instance, and opens the sub-processes around them that are not active.

use super::Element;
use crate::api::{Diagnostic, Variables};
use crate::change::{Refusal, some_of};
use crate::model::{Kind, NodeIx, Process};
use crate::nodes::{self, selection};
use crate::ops::tokens::tracks;
use crate::ops::{Runtime, Token};
use crate::state::{InstanceKey, Owner, ScopeKey, State, TrackKey};
use rustc_hash::FxHashSet;

pub struct Starter<'a> {
    process: &'a Process,
    root: ScopeKey,
    /// The tokens that are about to be cancelled. Nothing is started within them.
    doomed: FxHashSet<TrackKey>,
    /// The activations that are meant, where there are several.
    preferred: FxHashSet<TrackKey>,
}

impl<'a> Starter<'a> {
    /// Without `within`, new tokens go where the cancelled ones are.
    pub fn new(
        state: &State,
        process: &'a Process,
        instance: InstanceKey,
        doomed: &[TrackKey],
        within: Option<Owner>,
    ) -> Self {
        let mut preferred = FxHashSet::default();
        match within {
            Some(owner) => preferred.extend(state.ancestry(owner)),
            None => {
                for &track in doomed {
                    preferred.extend(state.ancestry(Owner::Track(track)));
                }
            }
        }
        Self {
            process,
            root: state.instance(instance).root,
            doomed: doomed.iter().copied().collect(),
            preferred,
        }
    }

    /// A token before a join has come by no flow, and so passes it. One that is put on a flow waits there.
    pub fn start_before(&self, runtime: &mut Runtime, element: Element) -> Result<(), Refusal> {
        let track = match element {
            Element::Node(node) => self.add_token(runtime, node)?,
            Element::Flow(flow) => {
                let track = self.add_token(runtime, self.process.flows[flow].source)?;
                tracks::take_flow(runtime, track, self.process, flow);
                track
            }
        };
        runtime.state.make_ready(track);
        Ok(())
    }

    /// The token takes the flows that it would take if the node had just completed.
    pub fn start_after(&self, runtime: &mut Runtime, element: Element) -> Result<(), Refusal> {
        let index = match element {
            Element::Node(node) => node,
            Element::Flow(_) => return self.start_before(runtime, element),
        };
        let node = &self.process.nodes[index];
        if node.outgoing.is_empty() && node.link.is_none() {
            return Err(node
                .place
                .diagnostic("CANNOT_START", "no sequence flow leaves it")
                .into());
        }
        let track = self.add_token(runtime, index)?;
        let token = Token::of(&runtime.state, track, self.process);
        let is_race = matches!(node.kind, Kind::EventGateway { .. });
        let flows = if is_race { None } else { nodes::split(runtime, token)? };
        let Some(flows) = flows else {
            let mut ids = node.outgoing.iter().map(|&flow| &*self.process.flows[flow].place.id);
            let message = format!("nothing decides among its flows; start at one of {}", some_of(&mut ids));
            return Err(node.place.diagnostic("CANNOT_START", message).into());
        };
        Ok(tracks::fork_or_end(runtime, token, &flows)?)
    }

    fn add_token(&self, runtime: &mut Runtime, node: NodeIx) -> Result<TrackKey, Refusal> {
        let mut scope = self.root;
        let containers: Vec<_> = self.process.containers_of(node).collect();
        for &container in containers.iter().rev() {
            scope = self.scope_for(runtime, scope, container)?;
            scope = match self.open_activation(&runtime.state, scope, container)? {
                Some(open) => open,
                None => {
                    self.refuse_compensation(container)?;
                    nodes::open(runtime, self.process, scope, container)?
                }
            };
        }
        self.refuse_compensation(node)?;
        scope = self.scope_for(runtime, scope, node)?;
        let track = tracks::add(runtime, scope, node, None);
        tracks::reserve(runtime, Token::of(&runtime.state, track, self.process), 0)?;
        Ok(track)
    }

    fn refuse_compensation(&self, index: NodeIx) -> Result<(), Diagnostic> {
        let node = &self.process.nodes[index];
        let catches_compensation = |node: NodeIx| {
            let event = &self.process.nodes[node];
            event.is_catching() && event.is_about_compensation()
        };
        if node.for_compensation
            || catches_compensation(index)
            || node.body.starts().iter().any(|&start| catches_compensation(start))
        {
            let message = "only compensation runs it; start before a compensation throw event instead";
            return Err(node.place.diagnostic("CANNOT_START", message));
        }
        Ok(())
    }

    /// An ad-hoc sub-process whose elements are selected keeps its tokens in runs: the one that is meant, or a new one.
    fn scope_for(&self, runtime: &mut Runtime, scope: ScopeKey, node: NodeIx) -> Result<ScopeKey, Diagnostic> {
        let state = &runtime.state;
        if state.selecting(scope).is_none() || matches!(self.process.nodes[node].kind, Kind::EventSubProcess) {
            return Ok(scope);
        }
        let is_meant = |key: TrackKey| state.track(key).is_part && self.preferred.contains(&key);
        if let Some(run) = self.choose(state, scope, &is_meant)? {
            return Ok(run);
        }
        selection::stop_asking_host(runtime, scope);
        Ok(selection::add_run(runtime, scope, Variables::default()).unwrap_or(scope))
    }

    /// The scope within the sub-process, if that is active in `around`.
    fn open_activation(
        &self,
        state: &State,
        around: ScopeKey,
        container: NodeIx,
    ) -> Result<Option<ScopeKey>, Diagnostic> {
        let Some(inner) = self.choose(state, around, &|key| state.track(key).node == container)? else {
            return Ok(None);
        };
        if state.scope(inner).iterations().is_none() {
            return Ok(Some(inner));
        }
        match self.choose(state, inner, &|_| true)? {
            Some(iteration) => Ok(Some(iteration)),
            None => {
                let message =
                    "none of its iterations can take a token; cancel the sub-process as a whole to open it anew";
                Err(self.process.nodes[container].place.diagnostic("CANNOT_START", message))
            }
        }
    }

    /// The inner scope of the one track of `scope` that fits, or of the preferred one among several.
    fn choose(
        &self,
        state: &State,
        scope: ScopeKey,
        fits: &dyn Fn(TrackKey) -> bool,
    ) -> Result<Option<ScopeKey>, Diagnostic> {
        let (mut all, mut preferred) = (Vec::new(), Vec::new());
        for key in state.scope(scope).tracks.values() {
            if state.track(key).inner.is_some() && !self.doomed.contains(&key) && fits(key) {
                all.push(key);
                preferred.extend(self.preferred.get(&key).copied());
            }
        }
        match (&all[..], &preferred[..]) {
            ([], _) => Ok(None),
            (&[only], _) | (_, &[only]) => Ok(state.track(only).inner),
            (&[first, ..], _) => Err(ambiguous(state, first, &all)),
        }
    }
}

/// It suggests one wait from each activation.
fn ambiguous(state: &State, first: TrackKey, activations: &[TrackKey]) -> Diagnostic {
    let mut unnamed: FxHashSet<_> = activations.iter().copied().collect();
    let mut wait_ids = Vec::new();
    for wait in state.waits_in(state.track(first).instance) {
        let wait = state.wait(wait);
        if state.ancestry(wait.owner).any(|track| unnamed.remove(&track)) {
            wait_ids.push(state.ids().wait(wait.number));
        }
    }
    let message = format!(
        "it is active {} times; as `within`, give a wait in the one that is meant, such as {}",
        activations.len(),
        some_of(&mut wait_ids.iter().map(String::as_str))
    );
    state.node_of(first).place.diagnostic("AMBIGUOUS_SCOPE", message)
}

//! Asks whether a running instance can still end, whatever its data.

use super::findings::explain;
use super::plan::Plan;
use super::replay::Routes;
use super::search::Search;
use super::world::World;
use crate::api::{DeployOptions, Diagnostic, OnDamaged, OnFault};
use crate::engine::Engine;
use crate::model::{self, Version};
use crate::ops::Runtime;
use crate::state::InstanceKey;
use std::rc::Rc;

/// A search of more states than this is given up, so that a command stays quick.
const MAX_STATES: usize = 5_000;
/// Each state is a copy, so a large instance gets fewer.
const MAX_COPIED_RECORDS: usize = 200_000;

/// It compiles each version once more, with its data hidden. Keep it for as long as instances of the same versions are
/// checked.
#[derive(Default)]
pub struct Prognosis {
    /// Each version that was asked about, and its copy.
    copies: Vec<(Rc<Version>, Rc<Version>)>,
}

impl Prognosis {
    /// Why the instance could never end: the join that would starve, or the loop without a way out. It gives `None` if
    /// the instance can end, and also if the search was cut short.
    ///
    /// Every message and signal can come, every incident can be put right, and a call that has yet to be made completes.
    /// The runtime must be settled. Only the instance and those that it has called are copied, and nothing is changed.
    pub fn obstacle(&mut self, runtime: &Runtime, instance: InstanceKey) -> Option<Diagnostic> {
        let mut sandbox = runtime.sandbox.clone();
        let mut versions: Vec<Rc<Version>> = Vec::new();
        let (state, watched) = runtime.state.excerpt(instance, &mut |version| {
            let copy = self.copy_of(version, &mut sandbox)?;
            if !versions.iter().any(|known| Rc::ptr_eq(known, &copy)) {
                versions.push(copy.clone());
            }
            Some(copy)
        })?;
        let (_, tracks, waits) = state.sizes();
        let max_states = MAX_STATES.min(MAX_COPIED_RECORDS / (1 + tracks + waits));
        let mut scratch = runtime.scratch(state, OnFault::Fail);
        super::lift_limits(&mut scratch);

        let mut plan = Plan::of(versions);
        plan.is_open = true;
        plan.is_partial = true;
        let mut search = Search::new(
            plan,
            World::new(Engine::around(scratch, OnDamaged::default())),
            max_states,
        );
        search.watched = Some(watched);
        search.run(u32::MAX);
        if search.has_reached_end || search.is_cut_short {
            return None;
        }
        let suspect = search.suspects.all.iter().find(|suspect| suspect.trouble.is_error())?;
        let run = Routes::new(&search).run_to(suspect);
        let mut obstacle = explain(&search.plan, &run, &suspect.trouble).diagnostic;
        obstacle.code = "WOULD_DEADLOCK".into();
        Some(obstacle)
    }

    fn copy_of(&mut self, version: &Rc<Version>, sandbox: &mut model::Sandbox) -> Option<Rc<Version>> {
        if let Some((_, copy)) = self.copies.iter().find(|(known, _)| Rc::ptr_eq(known, version)) {
            return Some(copy.clone());
        }
        let options = DeployOptions {
            verify: true,
            ..version.document.options
        };
        let document = Rc::new(model::compile_stored(&version.document.text, options, sandbox).ok()?);
        let process = document.processes.iter().find(|process| process.id() == version.id())?;
        let copy = Rc::new(Version {
            number: version.number,
            process: process.clone(),
            document: document.clone(),
        });
        self.copies.push((version.clone(), copy.clone()));
        Some(copy)
    }
}

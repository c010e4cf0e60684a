//! Proves a model sound, or finds the run that breaks it, by making the engine's own moves on copies of its state.

mod assumptions;
mod findings;
mod fingerprint;
mod graph;
mod mismatch;
mod plan;
#[cfg(target_arch = "wasm32")]
pub mod positions;
mod prognosis;
mod reach;
mod reduction;
mod repeats;
mod replay;
mod search;
mod survey;
mod suspects;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod wording;
mod world;

pub use prognosis::Prognosis;

use crate::api::{DeployOptions, Diagnostic, Error, Verdict, Verification, VerifyOptions};
use crate::engine::Engine;
use crate::model::Version;
use crate::ops::Runtime;
use crate::ops::scopes::start_events;
use plan::{Plan, Pool};
use search::Search;
use std::rc::Rc;
use world::World;

const DEFAULT_MAX_STATES: u32 = 100_000;

/// With one of these, a sketch runs without an element or flow that its author has drawn.
const FLAWS_OF_THE_GRAPH: [&str; 3] = ["UNKNOWN_REFERENCE", "INVALID_FLOW", "DUPLICATE_ID"];

/// Explores every run that some documents can have, whatever their data.
///
/// ```
/// use bpmn_wasm::{Verdict, Verifier};
///
/// let model = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
///   <process id="p"><task id="work"/></process></definitions>"#;
/// let mut verifier = Verifier::new(&[model], Default::default())?;
/// while !verifier.run(10_000) {}
/// assert_eq!(verifier.finish().verdict, Verdict::Sound);
/// # Ok::<(), bpmn_wasm::Error>(())
/// ```
pub struct Verifier {
    search: Search,
    flaws: Vec<Diagnostic>,
    /// The ids of the processes of each source.
    sources: Vec<Vec<String>>,
}

impl Verifier {
    /// Reads the documents together, so that calls and messages reach from one to another.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new(sources: &[&str], options: VerifyOptions) -> Result<Self, Error> {
        Self::on(Engine::new(Default::default()), sources, options)
    }

    /// `engine` must be empty.
    pub(crate) fn on(mut engine: Engine, texts: &[&str], options: VerifyOptions) -> Result<Self, Error> {
        let deploy_options = DeployOptions {
            inclusive_join: options.inclusive_join,
            simulate: true,
            verify: true,
        };
        let (mut flaws, mut sources) = (Vec::new(), Vec::<Vec<String>>::new());
        for (index, text) in texts.iter().enumerate() {
            let with_source = |error: Error| error.with("source", index.to_string());
            let deployment = engine.deploy(text, deploy_options).map_err(with_source)?;
            let ids: Vec<_> = deployment.processes.into_iter().map(|process| process.id).collect();
            if let Some(id) = ids.iter().find(|id| sources.iter().any(|known| known.contains(id))) {
                return Err(with_source(Error::argument(format!(
                    "two sources have the process '{id}'"
                ))));
            }
            sources.push(ids);
            for mut flaw in deployment.warnings {
                if FLAWS_OF_THE_GRAPH.contains(&flaw.code.as_str()) {
                    flaw.details.insert("source".into(), index.to_string());
                    flaws.push(flaw);
                }
            }
        }
        let plan = plan_for(&mut engine.runtime_mut(), &sources.concat(), options.process.as_deref())?;
        lift_limits(&mut engine.runtime_mut());
        let max_states = options.max_states.unwrap_or(DEFAULT_MAX_STATES) as usize;
        Ok(Self {
            search: Search::new(plan, World::new(engine), max_states),
            flaws,
            sources,
        })
    }

    /// Makes up to so many moves, and returns whether the search is over.
    pub fn run(&mut self, budget: u32) -> bool {
        self.search.run(budget)
    }

    /// How many states it has visited so far.
    pub fn states(&self) -> u32 {
        self.search.fingerprints.len() as u32
    }

    /// Ends the search, and says what it has found. A search that was not over never gives [`Verdict::Sound`].
    pub fn finish(&mut self) -> Verification {
        let search = &mut self.search;
        search.stop();
        if !(search.is_cut_short || search.has_reached_end || search.suspects.has_error()) {
            search.suspects.blame_recursion();
        }
        let verdict = if search.suspects.has_error() {
            Verdict::Unsound
        } else if search.is_cut_short {
            Verdict::Unknown
        } else {
            Verdict::Sound
        };
        let mut findings = findings::findings(search);
        let mut assumptions = [self.flaws.clone(), assumptions::assumptions(search)].concat();
        let diagnostics = findings.iter_mut().map(|found| &mut found.diagnostic);
        for diagnostic in diagnostics.chain(&mut assumptions) {
            let process = diagnostic.details.get("processId");
            if let Some(index) = process.and_then(|id| self.sources.iter().position(|ids| ids.contains(id))) {
                diagnostic.details.insert("source".into(), index.to_string());
            }
        }
        Verification {
            verdict,
            findings,
            assumptions,
            states: self.states(),
        }
    }
}

/// With `only`, the processes that it does not call count as outside.
fn plan_for(runtime: &mut Runtime, ids: &[String], only: Option<&str>) -> Result<Plan, Error> {
    let mut versions: Vec<Rc<Version>> = Vec::new();
    let Some(only) = only else {
        if ids.is_empty() {
            return Err(Error::argument("the sources have no process to verify"));
        }
        versions.extend(ids.iter().filter_map(|id| runtime.registry.get(id, None)).cloned());
        let mut plan = Plan::of(versions);
        plan.find_pools();
        return Ok(plan);
    };
    let mut pending = vec![runtime.registry.find(only, None)?.clone()];
    while let Some(version) = pending.pop() {
        if !versions.iter().any(|known| Rc::ptr_eq(known, &version)) {
            let called = version.nodes.iter().filter_map(|node| plan::called_id(&version, node));
            pending.extend(called.filter_map(|id| runtime.registry.get(id, None)).cloned());
            versions.push(version);
        }
    }
    for id in ids
        .iter()
        .filter(|id| !versions.iter().any(|version| **version.id() == ***id))
    {
        start_events::close(runtime, id);
        runtime.registry.remove(id, None);
    }
    let pool = Pool::alone(&versions[0]);
    let mut plan = Plan::of(versions);
    plan.is_partial = plan.graphs.len() < ids.len();
    plan.pools.push(pool);
    Ok(plan)
}

/// The search has bounds of its own, and sees an endless loop as a state that comes again.
fn lift_limits(runtime: &mut Runtime) {
    runtime.settings.limits.steps_without_wait = u32::MAX;
}

//! The engine as `simulate` drives it. `pkg/src/simulate/simulator.ts` is the other side.
//!
//! A simulation gives millions of commands, so here they name things by slot and place, as the trail does.
//! Each command sets the time, does its work and moves the tokens. It gives the address of the trail, or 0 if it
//! was refused.

use super::allocator::Account;
use super::convert::{self, from_js, thrown, to_js, to_json};
use super::host::Host;
use super::sweeper::Sweeper;
use super::verifier::{empty_engine, texts_of};
use super::{Answer, Engine};
use crate::api::{Error, Move, MoveKind, StartOptions, parse_json};
use crate::engine::has_work_left;
use crate::model::Version;
use crate::outbox::trail::{Trail, element_id, element_ids};
use crate::state::WaitKey;
use js_sys::Array;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// How many steps one command may take before the rest is left to `proceed`.
const BUDGET: u32 = 100_000;

/// Where each number stands in the header, which the rows follow.
const LENGTH: usize = 0;
const SPENT: usize = 1;
const IS_UNFINISHED: usize = 2;
const FAILURE_COUNT: usize = 3;
const HEADER: [i32; 4] = [0; 4];

#[wasm_bindgen]
pub struct Simulator {
    engine: Engine,
    /// In the order of the processes' numbers.
    versions: Vec<Rc<Version>>,
    refusal: Option<Error>,
    sweeper: Option<Sweeper>,
}

#[wasm_bindgen]
impl Simulator {
    /// Deploys the `sources` in their order. It needs a WebAssembly instance to itself.
    #[wasm_bindgen(constructor)]
    pub fn new(sources: Array, options: JsValue, deploy_options: JsValue, now: f64, host: Host) -> Answer<Simulator> {
        Account::default().use_now();
        let mut engine = empty_engine(from_js(options)?, host);
        let deploy_options = from_js(deploy_options)?;
        engine.set_time(now as i64);
        for text in texts_of(&engine, &sources)? {
            engine.deploy(&text, deploy_options).map_err(thrown)?;
            engine.move_tokens(BUDGET);
        }
        let versions = engine.runtime().registry.versions().cloned().collect();
        Ok(Self {
            engine,
            versions,
            refusal: None,
            sweeper: None,
        })
    }

    /// Call this once, before any command. It gives the engine's limits, and for each process its id and its elements.
    pub fn prepare(&mut self, pauses: JsValue, tells_departures: bool) -> Answer<JsValue> {
        convert::with_texts(pauses, |ids| self.engine.pause_at(ids))?;
        self.engine.subscribe(&Trail::event_types(tells_departures));
        let runtime = &mut *self.engine.runtime_mut();
        runtime.outbox.trail = Some(Box::new(Trail::of(&self.versions)));
        let mut processes = Vec::new();
        for version in &self.versions {
            processes.push((version.id(), Vec::from_iter(element_ids(version))));
        }
        to_js(&(runtime.settings.limits, processes))
    }

    /// From now on, the inbox keeps no message that nothing could ever receive.
    #[wasm_bindgen(js_name = sweepInbox)]
    pub fn sweep_inbox(&mut self) {
        self.sweeper = Sweeper::of(&self.engine, &self.versions);
    }

    /// `start_event` is negative if the process is to choose it.
    pub fn start(
        &mut self,
        now: f64,
        process: usize,
        start_event: i32,
        key: Option<String>,
        variables: Option<String>,
    ) -> usize {
        self.begin(now);
        let version = &self.versions[process];
        let options = StartOptions {
            key,
            start_event: (start_event >= 0).then(|| element_id(version, start_event as usize).to_string()),
            ..StartOptions::default()
        };
        let variables = variables.map_or(Ok(Default::default()), |json| parse_json(json.as_bytes()));
        let started = variables.and_then(|variables| self.engine.start_numbered(version.id(), variables, options));
        self.finish(started.map(drop))
    }

    pub fn complete(&mut self, now: f64, wait: usize) -> usize {
        self.begin(now);
        let answer = self.wait_in(wait).and_then(|wait| self.engine.complete_by_key(wait));
        self.finish(answer)
    }

    pub fn choose(&mut self, now: f64, wait: usize, flows: &[u32]) -> usize {
        self.begin(now);
        let answer = self.wait_in(wait).and_then(|wait| {
            let version = self.version_at(wait);
            let ids = Vec::from_iter(flows.iter().map(|&flow| element_id(&version, flow as usize)));
            self.engine.choose_by_key(wait, &ids)
        });
        self.finish(answer)
    }

    /// Answers an ad-hoc sub-process that asks which element to start.
    pub fn activate(&mut self, now: f64, wait: usize, element: usize) -> usize {
        self.begin(now);
        let answer = self.wait_in(wait).and_then(|wait| {
            let wait_id = {
                let state = &self.engine.runtime().state;
                state.ids().wait(state.wait(wait).number)
            };
            self.engine.step(&Move {
                kind: MoveKind::Activate,
                element_id: element_id(&self.version_at(wait), element).to_string(),
                wait_id: Some(wait_id),
                ..Move::default()
            })
        });
        self.finish(answer)
    }

    /// Without `moves_tokens`, what this sets off is left to `proceed`.
    pub fn cancel(&mut self, now: f64, instance: usize, moves_tokens: bool) -> usize {
        self.begin(now);
        let id = {
            let runtime = self.engine.runtime();
            let key = runtime.outbox.trail.as_ref().map(|trail| trail.instance_in(instance));
            let instance = key.and_then(|key| runtime.state.live_instance(key));
            instance.map(|instance| instance.id.clone())
        };
        let answer = self.engine.cancel(id.as_deref().unwrap_or_default());
        self.finish_within(if moves_tokens { BUDGET } else { 0 }, answer)
    }

    /// Fires the timers that are due, and goes on where the budget has stopped.
    pub fn proceed(&mut self, now: f64) -> usize {
        self.begin(now);
        self.finish(Ok(()))
    }

    /// When the earliest timer is due, or infinity.
    #[wasm_bindgen(js_name = nextDue)]
    pub fn next_due(&self) -> f64 {
        self.engine.next_due().map_or(f64::INFINITY, |due| due as f64)
    }

    /// Whether no instance lives, and no message waits in the inbox.
    #[wasm_bindgen(js_name = isEmpty)]
    pub fn is_empty(&mut self, now: f64) -> bool {
        self.begin(now);
        let state = &self.engine.runtime().state;
        let (instances, ..) = state.sizes();
        instances == 0 && state.inbox().is_empty()
    }

    /// Why the last command was refused.
    pub fn refusal(&mut self) -> JsValue {
        self.refusal.take().map_or(JsValue::UNDEFINED, thrown)
    }

    /// The JSON of the failures in the last trail.
    pub fn failures(&self) -> String {
        let runtime = self.engine.runtime();
        to_json(&runtime.outbox.trail.as_ref().map(|trail| &trail.failures))
    }

    /// The `WebAssembly.Memory` in which the trail lies.
    pub fn memory(&self) -> JsValue {
        wasm_bindgen::memory()
    }
}

impl Simulator {
    fn begin(&mut self, now: f64) {
        if let Some(trail) = &mut self.engine.runtime_mut().outbox.trail {
            trail.failures.clear();
            trail.numbers.clear();
            trail.numbers.extend(HEADER);
        }
        if self.engine.now() != now as i64 {
            self.engine.set_time(now as i64);
        }
    }

    fn finish(&mut self, answer: Result<(), Error>) -> usize {
        self.finish_within(BUDGET, answer)
    }

    fn finish_within(&mut self, budget: u32, answer: Result<(), Error>) -> usize {
        if let Err(error) = answer {
            self.refusal = Some(error);
            return 0;
        }
        let spent = self.engine.move_tokens(budget);
        let runtime = &mut *self.engine.runtime_mut();
        // The trail has told of these. There are no jobs, because a simulation passes over those that have no handler.
        while runtime.outbox.take_outcome().is_some() {}
        if let Some(sweeper) = &mut self.sweeper {
            sweeper.sweep(runtime);
        }
        let is_unfinished = has_work_left(runtime);
        let Some(trail) = &mut runtime.outbox.trail else {
            return 0;
        };
        trail.numbers[LENGTH] = trail.numbers.len() as i32;
        trail.numbers[SPENT] = spent.min(BUDGET) as i32;
        trail.numbers[IS_UNFINISHED] = is_unfinished.into();
        trail.numbers[FAILURE_COUNT] = trail.failures.len() as i32;
        trail.numbers.as_ptr() as usize
    }

    fn wait_in(&self, slot: usize) -> Result<WaitKey, Error> {
        let runtime = self.engine.runtime();
        let key = runtime.outbox.trail.as_ref().map(|trail| trail.wait_in(slot));
        key.filter(|&key| runtime.state.live_wait(key).is_some())
            .ok_or_else(|| Error::not_found("open wait", &slot.to_string()))
    }

    fn version_at(&self, wait: WaitKey) -> Rc<Version> {
        let runtime = self.engine.runtime();
        runtime.version_of(runtime.state.wait(wait).owner)
    }
}

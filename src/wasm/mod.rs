//! The engine as JavaScript sees it. This converts values and decides nothing.
//!
//! Structures cross as JSON text. That keeps a `__proto__` key as data, and needs no second reader and writer for each
//! type.

mod alarm;
pub mod allocator;
mod changes;
mod commands;
mod convert;
mod events;
mod host;
mod listing;
mod queries;
mod records;
mod recycling;
mod report;
mod shared;
mod simulator;
mod sweeper;
#[cfg(test)]
mod tests;
mod verifier;

use crate::api::{Limits, Options, parse_record};
use crate::change::Migrator;
use crate::engine::{Engine, has_work_left};
use crate::model::calendar::Period;
use alarm::Alarm;
use allocator::Account;
use convert::{from_js, thrown, to_js, to_json};
use host::{Host, HostedSandbox};
use js_sys::Array;
use listing::Listing;
use records::HostRecords;
use report::Reporter;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

type Answer<T> = Result<T, JsValue>;

/// One engine. No method calls a listener or handler, so none can be re-entered.
#[wasm_bindgen]
pub struct Core {
    engine: Engine,
    limits: Limits,
    alarm: Option<Alarm>,
    reporter: Reporter,
    listing: Listing,
    migrator: Option<Box<Migrator>>,
    account: Account,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue, host: Host) -> Answer<Core> {
        let account = Account::default();
        account.use_now();
        let (options, host): (Options, _) = (from_js(options)?, Rc::new(host));
        let limits = options.limits;
        let engine = Engine::hosted(
            options,
            Rc::new(HostedSandbox(host.clone())),
            Rc::new(move || host.seed()),
        );
        Ok(Self {
            engine,
            limits,
            alarm: None,
            reporter: Reporter::default(),
            listing: Listing::default(),
            migrator: None,
            account,
        })
    }

    /// Where engines share the module, this comes before each call, so that its memory counts for this engine.
    #[wasm_bindgen(js_name = chargeMemory)]
    pub fn charge_memory(&self) {
        self.account.use_now();
    }

    /// What this engine holds of the module's memory.
    #[wasm_bindgen(js_name = heldBytes)]
    pub fn held_bytes(&self) -> usize {
        self.account.use_now();
        allocator::charged_bytes()
    }

    #[wasm_bindgen(js_name = setTime)]
    pub fn set_time(&mut self, now: f64) {
        self.engine.set_time(now as i64);
    }

    pub fn now(&self) -> f64 {
        self.engine.now() as f64
    }

    #[wasm_bindgen(js_name = nextDue)]
    pub fn next_due(&self) -> Option<f64> {
        self.engine.next_due().map(|due| due as f64)
    }

    /// From now on, each `run` has the host woken at the earliest due time.
    #[wasm_bindgen(js_name = enableAlarm)]
    pub fn enable_alarm(&mut self, host: Host) {
        self.alarm = Some(Alarm::new(Rc::new(host)));
    }

    /// For when the alarm has rung, and before the engine is dropped.
    #[wasm_bindgen(js_name = clearAlarm)]
    pub fn clear_alarm(&mut self) {
        if let Some(alarm) = &mut self.alarm {
            alarm.set(None, 0);
        }
    }

    /// How many milliseconds an ISO 8601 duration lasts if it begins now.
    pub fn measure(&self, duration: &str) -> Option<f64> {
        let now = self.engine.now();
        Some((Period::parse(duration)?.after(now, 1)? - now) as f64)
    }

    /// `types` is a list of names, or undefined for all.
    pub fn subscribe(&mut self, types: JsValue) -> Answer<()> {
        match from_js::<Option<Vec<_>>>(types)? {
            Some(types) => self.engine.subscribe(&types),
            None => self.engine.subscribe_to_all(),
        }
        Ok(())
    }

    /// Returns what is left of the budget, or -1 if work is.
    pub fn run(&mut self, budget: u32) -> i32 {
        let spent = self.engine.move_tokens(budget);
        let runtime = &mut *self.engine.runtime_mut();
        self.reporter.write(&mut runtime.outbox, &runtime.state);
        if let Some(alarm) = &mut self.alarm {
            alarm.set(runtime.hub.next_due(), runtime.state.now());
        }
        if has_work_left(runtime) {
            -1
        } else {
            budget.saturating_sub(spent) as i32
        }
    }

    /// The address of the last `run`'s report, or 0 if that is empty. It must be read before the next run.
    pub fn report(&self) -> usize {
        self.reporter.address()
    }

    /// The JSON of the values that the report refers to. It can be taken once.
    #[wasm_bindgen(js_name = reportedValues)]
    pub fn reported_values(&mut self) -> String {
        self.reporter.take_values()
    }

    /// What the ids begin with that the engine makes, once it has made one.
    #[wasm_bindgen(js_name = idPrefix)]
    pub fn id_prefix(&self) -> Option<String> {
        self.engine.runtime().state.ids().prefix().map(String::from)
    }

    /// The `WebAssembly.Memory` in which a report lies.
    pub fn memory(&self) -> JsValue {
        wasm_bindgen::memory()
    }

    pub fn limits(&self) -> Answer<JsValue> {
        to_js(&self.limits)
    }

    #[wasm_bindgen(js_name = memoryBytes)]
    pub fn memory_bytes(&self) -> f64 {
        allocator::memory_bytes()
    }

    pub fn evaluate(&mut self, expression: &str, variables: Option<String>) -> Answer<String> {
        Ok(to_json(
            &self
                .engine
                .evaluate_as_json(expression, &convert::variables(variables)?)
                .map_err(thrown)?,
        ))
    }

    pub fn decide(&mut self, decision_id: &str, variables: Option<String>) -> Answer<String> {
        Ok(to_json(
            &self
                .engine
                .decide_as_json(decision_id, &convert::variables(variables)?)
                .map_err(thrown)?,
        ))
    }

    /// `held` is a list of element ids.
    pub fn moves(&self, held: JsValue) -> Answer<String> {
        convert::with_texts(held, |held| to_json(&self.engine.moves(held)))
    }

    pub fn step(&mut self, chosen: &str) -> Answer<()> {
        parse_record(chosen.as_bytes())
            .and_then(|chosen| self.engine.step(&chosen))
            .map_err(thrown)
    }

    pub fn snapshot(&self) -> Answer<String> {
        records::snapshot(&self.engine).map_err(thrown)
    }

    /// Gives an error for each thing that it has set aside.
    pub fn load(&mut self, records: Array) -> Answer<Array> {
        self.engine.load_from(&HostRecords(records)).map_err(thrown)?;
        Ok(self.engine.set_aside().iter().cloned().map(thrown).collect())
    }

    pub fn changes(&mut self, time_counts: bool) -> Array {
        records::changes(&mut self.engine, time_counts)
    }

    pub fn restore(&mut self, snapshot: &str) -> Answer<()> {
        self.engine.restore(snapshot).map_err(thrown)
    }
}

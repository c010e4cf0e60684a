//! The scenario harness: a model, a few actions and the expected trace.

mod changes;
pub mod dmn;
mod lists;
mod notation;
mod pairs;
mod run;
pub mod seeds;

pub use bpmn_wasm::*;
pub use notation::{bpmn, definitions};
pub use run::Run;
pub use serde_json::{Value, json};

use run::Pace;

pub fn variables(value: Value) -> Variables {
    if value.is_null() {
        Variables::default()
    } else {
        value.try_into().unwrap()
    }
}

pub fn options(value: Value) -> Options {
    serde_json::from_value(value).unwrap()
}

pub fn scenario(model: &str, actions: impl Fn(&mut Run)) {
    scenario_with(json!({}), model, actions);
}

/// Plays the actions three times: plainly, restored after each action, and loaded from a store after each step. All must
/// give the same events and leave nothing behind. `settings` holds the engine's options and the deployment's.
pub fn scenario_with(settings: Value, model: &str, actions: impl Fn(&mut Run)) {
    let play = |pace| {
        let mut run = Run::new(settings.clone(), pace);
        run.deploy(model);
        actions(&mut run);
        run.finish()
    };
    let plain = play(Pace::Plain);
    for pace in [Pace::RestoreAfterAction, Pace::RestoreAfterStep] {
        let restored = play(pace);
        plain
            .iter()
            .zip(&restored)
            .for_each(|(plain, restored)| assert_eq!(plain, restored, "{pace:?}"));
        assert_eq!(plain.len(), restored.len(), "{pace:?}");
    }
}

pub fn anywhere(model: &str, actions: impl Fn(&mut Run)) {
    anywhere_with(json!({}), model, actions);
}

/// Plays a scenario by itself, and then twice over as the body of a loop and of both kinds of multi-instance. There a
/// start lets the next iteration through a gate, and the instance counts as completed when that body has.
pub fn anywhere_with(settings: Value, model: &str, actions: impl Fn(&mut Run)) {
    scenario_with(settings.clone(), model, &actions);
    for iteration in ["repeat(loopCounter < 4)", "in_turn(4)", "together(4)"] {
        let wrapped = format!("sub:wrapper {iteration} {{ user:gate -> sub:body {{ {model} }} }}");
        scenario_with(settings.clone(), &wrapped, |run| {
            run.is_wrapped = true;
            actions(run);
            if run.open_waits().is_empty() {
                run.trace();
                actions(run);
            }
        });
    }
}

fn summary(diagnostics: &[Diagnostic]) -> String {
    let one = |found: &Diagnostic| format!("{} {}", found.code, found.element_id.as_deref().unwrap_or("-"));
    diagnostics.iter().map(one).collect::<Vec<_>>().join(", ")
}

pub fn refusal(model: &str) -> Error {
    Engine::new(Options::default())
        .deploy(&bpmn(model), DeployOptions::default())
        .unwrap_err()
}

/// `expected` lists each error as its code and element.
#[track_caller]
pub fn refused(model: &str, expected: &str) {
    assert_eq!(summary(&refusal(model).diagnostics), expected);
}

#[track_caller]
pub fn warned(model: &str, expected: &str) {
    let deployment = Engine::new(Options::default())
        .deploy(&bpmn(model), DeployOptions::default())
        .unwrap();
    assert_eq!(summary(&deployment.warnings), expected);
}

/// An engine for runs too long to keep every event of.
pub fn bare_engine(settings: Value, model: &str) -> Engine {
    let mut engine = Engine::new(options(settings));
    engine.deploy(&bpmn(model), DeployOptions::default()).unwrap();
    engine
}

use super::bpmn;
use crate::api::{Diagnostic, OnFault, Options};
use crate::engine::Engine;
use crate::verify::Prognosis;

/// Runs an instance until it waits, beside another that is in the same place.
fn obstacle(model: &str) -> Option<Diagnostic> {
    let mut engine = Engine::new(Options {
        on_fault: OnFault::Incident,
        ..Options::default()
    });
    engine.deploy(&bpmn(model), Default::default()).unwrap();
    let variables = || serde_json::json!({"left": true}).try_into().unwrap();
    engine.start("p", variables(), Default::default()).unwrap();
    let id = engine.start("p", variables(), Default::default()).unwrap();
    engine.run(1000);
    let before = engine.snapshot();
    let instance = engine.runtime().state.find_instance(&id).unwrap();
    let found = Prognosis::default().obstacle(&engine.runtime(), instance);
    assert_eq!(engine.snapshot(), before);
    found
}

const STARVES: &str = "start:s -> xor:g -[left]-> user:a -> and:j -> end:e; g -[default]-> user:b -> j";

#[test]
fn names_the_join_that_would_starve() {
    let called = format!("start:ps -> call:c [calledElement=q]; process:q {{ {STARVES} }}");
    for model in [STARVES, &format!("sub:around {{ {STARVES} }}"), &called] {
        let found = obstacle(model).unwrap();
        assert_eq!(
            (&*found.code, found.element_id.as_deref()),
            ("WOULD_DEADLOCK", Some("j"))
        );
    }
}

#[test]
fn one_way_to_an_end_is_enough() {
    for model in [
        "start:s -> user:u -> xor:g -[left]-> and:j; g -[never]-> task:t -> j; g -[default]-> end:e",
        &format!("{STARVES}; handler:h {{ start:stop message(stop) }}"),
        "start:s -> and:g -> or:j -> end:e; g -> catch:c message(m) -> j; j -> end:f message(m)",
        "start:s -> and:g -> and:j -> end:e; g -> script:broken js(missing.value) -> j",
    ] {
        assert_eq!(obstacle(model), None, "{model}");
    }
}

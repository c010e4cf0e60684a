//! What the engine says can happen next.

use crate::support::*;
use bpmn_wasm::Move;

fn started(settings: Value, model: &str) -> Engine {
    let mut engine = Engine::new(Options::default());
    engine
        .deploy(&bpmn(model), serde_json::from_value(settings).unwrap())
        .unwrap();
    engine
        .start("p", Variables::default(), StartOptions::default())
        .unwrap();
    engine
}

fn describe(one: &Move) -> String {
    let words = [json!(one.kind).as_str().unwrap().to_string(), one.element_id.clone()];
    words
        .into_iter()
        .chain(one.code.clone())
        .chain(one.flows.clone())
        .collect::<Vec<_>>()
        .join(" ")
}

fn listed(engine: &Engine) -> Vec<String> {
    engine.moves(&[]).iter().map(describe).collect()
}

fn step(engine: &mut Engine, wanted: &str) {
    let found = engine.moves(&[]).into_iter().find(|one| describe(one) == wanted);
    engine
        .step(&found.unwrap_or_else(|| panic!("{wanted} is not among {:?}", listed(engine))))
        .unwrap();
}

fn waits(engine: &mut Engine) -> Vec<String> {
    engine.run(u32::MAX);
    engine
        .waiting(&WaitFilter::default())
        .into_iter()
        .map(|wait| wait.element_id)
        .collect()
}

#[test]
fn ready_tokens_can_move_in_any_order() {
    let mut engine = started(json!({}), "and:fork -> user:a; fork -> user:b");
    step(&mut engine, "token fork");
    assert_eq!(listed(&engine), ["token a", "token b"]);
    let mut other = engine.fork();
    step(&mut other, "token b");
    assert_eq!(listed(&other), ["token a", "wait b"]);
    assert_eq!(waits(&mut other), ["b", "a"]);
    assert_eq!(waits(&mut engine), ["a", "b"]);
}

#[test]
fn a_job_can_complete_time_out_or_throw_what_something_catches() {
    let model = "service:t -> user:done; boundary:late on(t) after(PT1H) -> user:a; boundary:known on(t) error(E) -> user:b; \
                 boundary:any on(t) error() -> user:c";
    let mut engine = started(json!({}), model);
    engine.run(u32::MAX);
    assert_eq!(listed(&engine), ["timer late", "wait t", "error t E", "error t"]);
    for (one, reached) in engine.moves(&[]).iter().zip(["a", "done", "b", "c"]) {
        let mut copy = engine.fork();
        copy.step(one).unwrap();
        assert_eq!((waits(&mut copy), copy.now()), (vec![reached.to_string()], 0));
        assert_eq!(copy.step(one).unwrap_err().code, ErrorCode::NotFound);
    }
}

#[test]
fn a_timer_start_is_a_move() {
    let mut engine = bare_engine(json!({}), "start:s after(PT1H) -> user:u");
    step(&mut engine, "timer s");
    assert_eq!(waits(&mut engine), ["u"]);
}

#[test]
fn each_outcome_of_a_choice_is_a_move() {
    let document = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">
        <inclusiveGateway id="g" default="d"/><task id="t"/><sequenceFlow id="d" sourceRef="g" targetRef="t"/>
        <sequenceFlow id="x" sourceRef="g" targetRef="t"><conditionExpression>${big}</conditionExpression></sequenceFlow>
        <sequenceFlow id="y" sourceRef="g" targetRef="t"/></process></definitions>"#;
    let mut engine = started(json!({"simulate": true}), document);
    engine.run(u32::MAX);
    assert_eq!(
        listed(&engine),
        ["choice g d", "choice g x", "choice g y", "choice g x y"]
    );
    assert_eq!(
        json!(engine.waiting(&WaitFilter::default()))[0]["unanswered"],
        json!([{"flowId": "x", "expression": "${big}", "reason": "unset", "variable": "big"}])
    );
    step(&mut engine, "choice g x y");
    assert_eq!(listed(&engine), ["token t", "token t"]);
}

#[test]
fn a_paused_signal_waits_for_the_other_tokens_unless_they_are_held() {
    let mut engine = started(json!({}), "throw:t signal(s); task:a -> catch:c signal(s)");
    engine.pause_everywhere();
    engine.run(u32::MAX);
    assert_eq!(listed(&engine), ["pause a"]);
    assert_eq!(
        engine.moves(&["a"]).iter().map(describe).collect::<Vec<_>>(),
        ["pause t"]
    );
}

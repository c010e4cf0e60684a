use super::Core;
use js_sys::{JSON, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

const UNDEFINED: JsValue = JsValue::UNDEFINED;

fn document(body: &str) -> String {
    format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">{body}</process></definitions>"#
    )
}

/// A core whose host has none of its methods, so that each call to one throws.
fn core() -> Core {
    Core::new(JSON::parse(r#"{"seed": 1}"#).unwrap(), Object::new().unchecked_into()).unwrap()
}

fn code_of(error: JsValue) -> String {
    Reflect::get(&error, &"code".into()).unwrap().as_string().unwrap()
}

#[wasm_bindgen_test]
fn a_deployment_crosses_as_a_plain_object() {
    let deployment = core().deploy(&document(r#"<startEvent id="s"/>"#), UNDEFINED).unwrap();
    let json: serde_json::Value = serde_json::from_str(&String::from(JSON::stringify(&deployment).unwrap())).unwrap();
    let process = serde_json::json!({"id": "p", "version": 1, "startEvents": [{"id": "s", "trigger": "none"}]});
    assert_eq!(json["processes"][0], process);
}

#[wasm_bindgen_test]
fn a_proto_key_stays_data() {
    let mut core = core();
    core.deploy(&document(r#"<userTask id="t"/>"#), UNDEFINED).unwrap();
    let variables = r#"{"__proto__":{"admin":true}}"#;
    let number = core.start("p", Some(variables.into()), UNDEFINED).unwrap();
    let id = format!("{}-{number}", core.id_prefix().unwrap());
    assert_eq!(core.variables(&id).unwrap(), variables);
}

#[wasm_bindgen_test]
fn a_spent_budget_is_told_from_finished_work() {
    let mut core = core();
    core.deploy(&document(r#"<task id="a"/><task id="b"/>"#), UNDEFINED)
        .unwrap();
    core.start("p", None, UNDEFINED).unwrap();
    assert_eq!((core.run(1), core.report()), (-1, 0));
    assert_eq!(core.run(10), 9);
    assert_ne!(core.report(), 0);
}

#[wasm_bindgen_test]
fn a_host_that_throws_leaves_the_engine_usable() {
    let mut core = core();
    let script = document(r#"<scriptTask id="t"><script>x = 1</script></scriptTask>"#);
    assert_eq!(code_of(core.deploy(&script, UNDEFINED).unwrap_err()), "LOAD_FAILED");
    assert!(core.deploy(&document(r#"<task id="t"/>"#), UNDEFINED).is_ok());
}

#[wasm_bindgen_test]
fn options_of_the_wrong_type_are_refused_with_a_code() {
    let options = JSON::parse(r#"{"version": "two"}"#).unwrap();
    assert_eq!(
        code_of(core().start("p", None, options).unwrap_err()),
        "INVALID_ARGUMENT"
    );
}

use crate::support::*;
use bpmn_wasm::ReferenceKind;

#[test]
fn running_instances_keep_their_version() {
    scenario("start:s -> user:old", |run| {
        run.start(json!({}));
        assert_eq!(run.deploy("start:s -> user:old").processes[0].version, 1);
        assert_eq!(run.deploy("start:s -> user:new").processes[0].version, 2);
        run.start(json!({}))
            .start_with("p", json!({}), json!({"version": 1}))
            .awaits("old new old");
    });
}

#[test]
fn a_version_in_use_cannot_be_undeployed() {
    scenario("user:u", |run| {
        assert_eq!(
            run.start(json!({})).engine.undeploy("p", None).unwrap_err().code,
            ErrorCode::InUse
        );
        run.complete("u").act(|engine| engine.undeploy("p", None)).unwrap();
        let error = run
            .engine
            .start("p", Variables::default(), StartOptions::default())
            .unwrap_err();
        assert_eq!(error.code, ErrorCode::NotFound);
    });
}

#[test]
fn a_live_id_cannot_be_used_again() {
    scenario("user:u", |run| {
        let again = serde_json::from_value(json!({"id": "order"})).unwrap();
        run.start_with("p", json!({}), json!({"id": "order"}));
        assert_eq!(
            run.engine.start("p", Variables::default(), again).unwrap_err().code,
            ErrorCode::AlreadyExists
        );
    });
}

#[test]
fn a_choice_of_start_events_must_be_made() {
    scenario("start:a; start:b", |run| {
        let error = run
            .engine
            .start("p", Variables::default(), StartOptions::default())
            .unwrap_err();
        assert!(error.message.contains("a, b"), "{error}");
        run.start_with("p", json!({}), json!({"startEvent": "b"})).ran("b");
    });
}

#[test]
fn every_error_is_reported_at_once_with_its_position() {
    let error = refusal("start:s -> nowhere; task:t [default=gone]; task:t; s -[1 +]-> end:e -> t");
    let found: Vec<_> = error
        .diagnostics
        .iter()
        .map(|found| (&*found.code, found.line.unwrap()))
        .collect();
    let expected = [
        ("UNKNOWN_REFERENCE", 5),
        ("DUPLICATE_ID", 6),
        ("UNKNOWN_REFERENCE", 8),
        ("INVALID_EXPRESSION", 9),
        ("INVALID_FLOW", 10),
    ];
    assert_eq!((error.code, &found[..]), (ErrorCode::InvalidModel, &expected[..]));
}

#[test]
fn a_refused_document_deploys_none_of_its_processes() {
    let mut engine = Engine::new(Options::default());
    engine
        .deploy(
            &bpmn("task:t; process:broken { task:x -> gone }"),
            DeployOptions::default(),
        )
        .unwrap_err();
    assert!(
        engine
            .start("p", Variables::default(), StartOptions::default())
            .is_err()
    );
}

#[test]
fn processes_that_are_not_executable_are_skipped() {
    let sketch = "process:sketch [isExecutable=false] { task:x -> gone }";
    warned(&format!("task:t; {sketch}"), "");
    assert!(refusal(sketch).message.contains("simulate"));
}

#[test]
fn a_node_that_no_token_can_reach_is_warned_of() {
    warned("start:s -> end:e; task:lost -> e", "UNREACHABLE lost");
}

#[test]
fn references_name_what_a_version_needs_from_outside() {
    let model = "service:work -> receive:r message(paid) -> throw:t signal(sent) -> catch:c signal(go)";
    scenario(model, |run| {
        run.deploy("user:u");
        let references = run.engine.references("p", Some(1)).unwrap();
        let found: Vec<_> = references
            .iter()
            .map(|one| (one.kind, one.name.as_deref(), &*one.element_id))
            .collect();
        let expected = [
            (ReferenceKind::Job, Some("work"), "work"),
            (ReferenceKind::Message, Some("paid"), "r"),
            (ReferenceKind::Signal, Some("go"), "c"),
        ];
        assert_eq!(found, expected);
        assert_eq!(run.engine.references("p", None).unwrap(), []);
        assert_eq!(
            run.engine.references("p", Some(3)).unwrap_err().code,
            ErrorCode::NotFound
        );
    });
}

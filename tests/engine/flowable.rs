use crate::support::dmn::*;
use crate::support::*;

/// In such a model, the prefix `camunda` stands for Flowable's namespace.
fn flowable(model: &str) -> String {
    bpmn(model).replace("http://camunda.org/schema/1.0/bpmn", "http://flowable.org/bpmn")
}

#[test]
fn a_reference_to_no_error_is_itself_the_code() {
    let model = "service:t; boundary:b on(t) xml(<errorEventDefinition errorRef='NO_STOCK'/>)";
    for model in [flowable(model), bpmn(&format!("{model} [camunda:asyncAfter=true]"))] {
        scenario(&model, |run| {
            run.start(json!({})).fail("t", Some("NO_STOCK")).ran("!t b");
            run.start(json!({}))
                .fail("t", Some("OTHER"))
                .failed("UNCAUGHT_ERROR", "t");
        });
    }
    refused(model, "UNKNOWN_REFERENCE b");
}

#[test]
fn a_code_that_is_thrown_by_reference_meets_a_declared_one_and_may_be_another_elements_id() {
    for tag in ["error", "escalation"] {
        let model = format!(
            "sub:late {{ end:x xml(<{tag}EventDefinition {tag}Ref='late'/>) }}
            boundary:other on(late) {tag}(early); boundary:b on(late) {tag}(late)"
        );
        scenario(&flowable(&model), |run| {
            assert!(run.start(json!({})).completed().trace().ends_with("!late b"));
        });
    }
}

#[test]
fn a_comma_within_an_expression_does_not_part_the_potential_owners() {
    let owners =
        "user(${'a,)}'.concat(n)}), o'neil, group(${team.replace('x', 'y')}), ${team.substring(0, 1)}, user(bo, cy)";
    let model = format!(
        "<process id='p'><userTask id='u'><potentialOwner><resourceAssignmentExpression>
        <formalExpression>{owners}</formalExpression></resourceAssignmentExpression></potentialOwner></userTask></process>"
    );
    scenario(&flowable(&definitions(&model)), |run| {
        let wait = run.start(json!({"n": "1", "team": "ax"})).wait("u");
        assert_eq!(wait["candidateGroups"], json!(["o'neil", "ay", "a"]));
        assert_eq!(wait["candidateUsers"], json!(["a", ")}1", "bo", "cy"]));
    });
}

#[test]
fn parallel_iterations_need_no_correlation_key() {
    let model = "receive:r message(m) together(2)";
    for model in [flowable(model), bpmn(&format!("{model} [camunda:asyncBefore=true]"))] {
        scenario(&model, |run| {
            _ = run.start(json!({})).send("m").awaits("r").send("m").completed()
        });
    }
}

#[test]
fn a_decision_table_may_be_in_flowables_namespace_and_short_juel() {
    let rows = [
        "tier | n => size",
        "== 'gold' | >= 10 => 'a \"large\" one'",
        ".startsWith('go') | != 1 => 'it\\'s small'",
        "'tin' | == 1 => 'one'",
        "- | < 5 => \"few\"",
    ];
    let document = dmn_with(
        "namespace='http://www.flowable.org/dmn'",
        &decision("d", "", &table("FIRST", &rows)),
    )
    .replace(
        "https://www.omg.org/spec/DMN/20191111/MODEL/",
        "http://www.omg.org/spec/DMN/20151101",
    );
    let mut engine = bare_engine(json!({}), &document);
    for (tier, n, size) in [
        ("gold", 10, "a \"large\" one"),
        ("gold", 2, "it's small"),
        ("tin", 1, "one"),
        ("gold", 1, "few"),
    ] {
        assert_eq!(
            engine.decide("d", &variables(json!({"tier": tier, "n": n}))).unwrap(),
            size
        );
    }
}

#[test]
fn a_signal_with_the_scope_of_an_instance_stays_within_it() {
    let signal = "xml(<signalEventDefinition signalRef='s'/>)";
    let model = format!(
        "user:ask -> throw:t {signal}; user:work; boundary:b on(work) {signal}; process:q {{ start:qs {signal} -> user:started }}
        root(<signal id='s' name='abort' camunda:scope='processInstance'/>)"
    );
    warned(&flowable(&model), "");
    scenario(&flowable(&model), |run| {
        run.start(json!({}))
            .start(json!({}))
            .complete("ask")
            .ran("ask !work t b")
            .awaits("ask b work");
        assert_eq!(run.field("signal.thrown", "receivers"), json!([1]));
        run.signal("abort").awaits("ask b work started");
    });
}

fn data_object(name: &str, type_name: &str, value: &str) -> String {
    format!(
        "sibling(<dataObject id='{name}_id' name='{name}' itemSubjectRef='{type_name}'>
        <extensionElements><camunda:value>{value}</camunda:value></extensionElements></dataObject>)"
    )
}

#[test]
fn a_data_object_begins_with_its_value_unless_the_start_gives_one() {
    let objects = [
        ("whole", "xsd:long", "5"),
        ("part", "xsd:double", "0.5"),
        ("flag", "xsd:boolean", "true"),
        ("text", "", "${as is}"),
        ("tree", "xsd:json", "[1]"),
        ("declared", "item", "7"),
        ("given", "xsd:int", "1"),
        ("unset", "xsd:int", ""),
    ];
    let objects = objects
        .map(|(name, type_name, value)| data_object(name, type_name, value))
        .join(" ");
    let model = flowable(&format!(
        "user:u; {objects}; root(<itemDefinition id='item' structureRef='xsd:int'/>)"
    ));
    warned(&model, "");
    scenario(&model, |run| {
        run.start(json!({"given": 2}));
        run.has(
            json!({"whole": 5, "part": 0.5, "flag": true, "text": "${as is}", "tree": [1], "declared": 7, "given": 2}),
        );
    });
    refused(
        &flowable(&format!("user:u; {}", data_object("n", "xsd:int", "five"))),
        "INVALID_ATTRIBUTE n_id",
    );
}

#[test]
fn the_data_object_of_a_sub_process_is_local_and_begins_anew_each_time() {
    let model = format!("sub:s in_turn(2) {{ user:u; {} }}", data_object("n", "xsd:int", "1"));
    scenario(&flowable(&model), |run| {
        run.start(json!({"n": 0})).complete_with("u", json!({"n": 9}));
        assert_eq!(run.wait("u")["variables"]["n"], 1);
        run.complete("u").has(json!({"n": 0}));
    });
}

#[test]
fn only_an_error_with_a_code_can_be_caught() {
    scenario(
        &flowable("service:t [camunda:class=X]; boundary:b on(t) error()"),
        |run| {
            run.start(json!({})).fail("t", Some("E")).ran("!t b");
            run.start(json!({})).fail("t", None).failed("JOB_FAILED", "t");
        },
    );
}

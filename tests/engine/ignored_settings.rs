//! No setting in a vendor's namespace is dropped in silence.

use crate::support::dmn::*;
use crate::support::*;

fn messages(model: &str) -> Vec<String> {
    let deployment = Engine::new(Options::default()).deploy(&bpmn(model), DeployOptions::default());
    deployment
        .unwrap()
        .warnings
        .into_iter()
        .map(|warning| warning.message)
        .collect()
}

#[test]
fn a_setting_is_warned_of_wherever_it_stands() {
    for (model, owner) in [
        (
            "catch:c xml(<timerEventDefinition><timeDuration camunda:calendar='x'>PT1S</timeDuration></timerEventDefinition>)",
            "c",
        ),
        ("task:t; root(<message id='m' camunda:new='1'/>)", "m"),
        (
            "task:t; root(<signal id='s'><extensionElements><zeebe:new/></extensionElements></signal>)",
            "s",
        ),
        ("sub:s { task:t; sibling(<dataObject id='d' camunda:new='1'/>) }", "d"),
        ("service:t extension(<zeebe:taskDefinition type='a' new='1'/>)", "t"),
        (
            "task:t extension(<zeebe:ioMapping><zeebe:input source='a' target='b' new='1'/></zeebe:ioMapping>)",
            "t",
        ),
        ("user:t extension(<camunda:formProperty id='a' default='1'/>)", "t"),
    ] {
        warned(model, &format!("IGNORED_SETTING {owner}"));
    }
    let document = dmn(&decision("d", "", &literal("1")))
        .replace("<decision ", "<decision camunda:new='1' camunda:versionTag='2' ");
    warned(&document, "IGNORED_SETTING d");
}

#[test]
fn a_known_setting_is_warned_of_where_it_does_nothing() {
    assert_eq!(
        messages("user:t [camunda:class=X]"),
        ["the setting class=\"X\" is ignored"]
    );
    assert_eq!(
        messages("task:t extension(<zeebe:taskDefinition type='a'/>)"),
        ["the extension <taskDefinition> is ignored"]
    );
    warned(
        "service:t [camunda:class=X] [camunda:resultVariable=r]",
        "IGNORED_SETTING t",
    );
    warned("service:t [camunda:type=mail]", "IGNORED_SETTING t");
}

#[test]
fn what_is_harmless_or_in_a_process_that_does_not_run_is_not_warned_of() {
    warned(
        "start:s [camunda:formKey=f] xml(<messageEventDefinition messageRef='m'/>) -> service:t [camunda:type=external] [camunda:topic=a]
        root(<message id='m'><extensionElements><zeebe:subscription correlationKey='=id'/></extensionElements></message>)
        root(<error id='e' camunda:errorMessage='never thrown'/>)
        process:q [isExecutable=false] { task:u [camunda:new=1] }",
        "",
    );
}

#[test]
fn a_connector_is_warned_of_with_what_its_handler_must_do() {
    let task = |job_type: &str, header: &str| {
        messages(&format!(
            "service:t extension(<zeebe:taskDefinition type='{job_type}'/>
            <zeebe:taskHeaders><zeebe:header key='{header}' value='x'/></zeebe:taskHeaders>)"
        ))
    };
    assert_eq!(
        task("io.camunda:http-json:1", "url"),
        ["the connector 'io.camunda:http-json:1' is not built in: it is a job of that type"]
    );
    assert!(task("own", "resultExpression")[0].ends_with("whose handler must apply resultExpression"));
    assert!(task("own", "resultVariable").is_empty());
    warned(
        "start:s extension(<zeebe:properties><zeebe:property name='inbound.type' value='io.camunda:webhook:1'/></zeebe:properties>)",
        "IGNORED_SETTING s",
    );
}

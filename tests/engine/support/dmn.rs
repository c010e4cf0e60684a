//! Short ways to write DMN.

use super::*;

pub fn dmn(body: &str) -> String {
    dmn_with("", body)
}

pub fn dmn_with(attributes: &str, body: &str) -> String {
    format!(
        r#"<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" {attributes}
          xmlns:camunda="http://camunda.org/schema/1.0/dmn" xmlns:modeler="http://camunda.org/schema/modeler/1.0">
        {body}</definitions>"#
    )
}

pub const CAMUNDA_7: &str = r#"namespace="http://camunda.org/schema/1.0/dmn""#;

pub fn cell(tag: &str, text: &str) -> String {
    format!("<{tag}><text><![CDATA[{}]]></text></{tag}>", text.trim())
}

pub fn literal(text: &str) -> String {
    cell("literalExpression", text)
}

/// `requires` lists ids.
pub fn decision(id: &str, requires: &str, logic: &str) -> String {
    let require =
        |id| format!(r##"<informationRequirement><requiredDecision href="#{id}"/></informationRequirement>"##);
    format!(
        r#"<decision id="{id}">{}{logic}</decision>"#,
        String::from_iter(requires.split_whitespace().map(require))
    )
}

/// The rows read `input | input => output | output`. The first is the heading, where an output may be followed by
/// `: its values` or `= its default`. `policy` may end in `/AGGREGATION`.
pub fn table(policy: &str, rows: &[&str]) -> String {
    let (policy, aggregation) = policy.split_once('/').unwrap_or((policy, ""));
    let mut xml = format!(r#"<decisionTable hitPolicy="{policy}" aggregation="{aggregation}">"#);
    let (inputs, outputs) = rows[0].split_once("=>").unwrap();
    xml.extend(
        inputs
            .split('|')
            .map(|input| format!("<input>{}</input>", cell("inputExpression", input))),
    );
    for output in outputs.split('|') {
        let (name, more) = match (output.split_once(':'), output.split_once('=')) {
            (Some((name, values)), _) => (name, cell("outputValues", values)),
            (_, Some((name, default))) => (name, cell("defaultOutputEntry", default)),
            _ => (output, String::new()),
        };
        xml += &format!(r#"<output name="{}">{more}</output>"#, name.trim());
    }
    for (index, row) in rows.iter().enumerate().skip(1) {
        let (inputs, outputs) = row.split_once("=>").unwrap();
        let inputs = inputs.split('|').map(|entry| cell("inputEntry", entry));
        let entries: String = inputs
            .chain(outputs.split('|').map(|entry| cell("outputEntry", entry)))
            .collect();
        xml += &format!("\n<rule id=\"r{index}\">{entries}</rule>");
    }
    xml + "</decisionTable>"
}

pub fn deployed(document: &str) -> Engine {
    let mut engine = Engine::new(Options::default());
    engine.deploy(document, DeployOptions::default()).unwrap();
    engine
}

#[track_caller]
pub fn decide(engine: &mut Engine, id: &str, given: Value) -> Value {
    engine.decide(id, &variables(given)).unwrap()
}

pub fn errors(document: &str) -> Vec<Diagnostic> {
    Engine::new(Options::default())
        .deploy(document, DeployOptions::default())
        .unwrap_err()
        .diagnostics
}

/// `expected` lists each error as its code and element.
#[track_caller]
pub fn refused_dmn(body: &str, expected: &str) {
    assert_eq!(summary(&errors(&dmn(body))), expected);
}

//! A short notation for test models, written out as BPMN.
//!
//! A statement is a chain such as `start:s -> xor:g -[n > 1]-> task:a -> end:e`, and ends at `;` or a line's end.
//! `kind:id` declares a node and a bare id refers to one. The flow from `a` to `b` is `a-b`; `-[default]->` is the
//! default flow. After a node come its settings: `name(argument)`, `[attribute=value]` and `{ its inside }`.
//! `process:id { … }` declares another process; everything else is in `p`.

use std::collections::BTreeSet;

const NAMESPACES: &str = r#"xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bw="urn:bpmn-wasm:1"
  xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:camunda="http://camunda.org/schema/1.0/bpmn""#;

pub fn definitions(content: &str) -> String {
    format!("<definitions {NAMESPACES}>\n{content}</definitions>")
}

/// BPMN as it is, or else the notation written out.
pub fn bpmn(model: &str) -> String {
    if model.starts_with('<') {
        return model.into();
    }
    let mut roots = Roots::default();
    let body = body(model, &mut roots);
    let main = if body.is_empty() {
        String::new()
    } else {
        format!("<process id=\"p\">\n{body}</process>\n")
    };
    definitions(&(main + &roots.into_iter().collect::<String>()))
}

type Roots = BTreeSet<String>;

#[derive(Default)]
struct Node {
    tag: &'static str,
    id: String,
    attributes: String,
    content: String,
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// Takes a bracketed group from the front, and gives its inside.
fn group<'a>(rest: &mut &'a str, open: char, close: char) -> Option<&'a str> {
    rest.strip_prefix(open)?;
    let mut depth = 0;
    let end = rest.find(|c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    });
    let (inside, after) = rest.split_at(end.expect("an unclosed bracket"));
    *rest = &after[1..];
    Some(&inside[1..])
}

fn word<'a>(rest: &mut &'a str) -> &'a str {
    let (word, after) = rest.split_at(
        rest.find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(rest.len()),
    );
    assert!(!word.is_empty(), "expected a word at {rest:?}");
    *rest = after;
    word
}

fn skip(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

fn body(mut rest: &str, roots: &mut Roots) -> String {
    let (mut nodes, mut others) = (Vec::<Node>::new(), String::new());
    let (mut last, mut arrow, mut defaults) = (String::new(), None, Vec::new());
    let rest = &mut rest;
    loop {
        *rest = rest.trim_start_matches([' ', ';', '\n']);
        if rest.is_empty() {
            break;
        } else if skip(rest, "-") {
            arrow = Some(group(rest, '[', ']').unwrap_or_default());
            assert!(skip(rest, ">") || skip(rest, "->"), "expected an arrow at {rest:?}");
        } else if let Some(setting) = group(rest, '[', ']') {
            let (name, value) = setting.split_once('=').unwrap();
            nodes.last_mut().unwrap().attributes += &format!(" {name}=\"{}\"", escape(value));
        } else if let Some(inside) = group(rest, '{', '}') {
            nodes.last_mut().unwrap().content += &body(inside, roots);
        } else {
            let mut id = word(rest);
            if let Some(argument) = group(rest, '(', ')') {
                match id {
                    "root" => _ = roots.insert(argument.into()),
                    "sibling" => others += argument,
                    _ => apply(nodes.last_mut().unwrap(), id, argument, roots),
                }
                continue;
            }
            if skip(rest, ":") {
                let (tag, attributes) = tag_of(std::mem::replace(&mut id, word(rest)));
                nodes.push(Node {
                    tag,
                    id: id.into(),
                    attributes: attributes.into(),
                    ..Node::default()
                });
            }
            if let Some(condition) = arrow.take() {
                let content = match condition {
                    "" => String::new(),
                    "default" => {
                        defaults.push((last.clone(), format!(" default=\"{last}-{id}\"")));
                        String::new()
                    }
                    _ => format!("<conditionExpression>{}</conditionExpression>", escape(condition)),
                };
                let ends = format!("sourceRef=\"{last}\" targetRef=\"{id}\"");
                others += &format!("<sequenceFlow id=\"{last}-{id}\" {ends}>{content}</sequenceFlow>\n");
            }
            last = id.into();
        }
    }
    for (id, attribute) in defaults {
        nodes.iter_mut().find(|node| node.id == id).unwrap().attributes += &attribute;
    }
    let mut xml = String::new();
    for Node {
        tag,
        id,
        attributes,
        content,
    } in nodes
    {
        let element = format!("<{tag} id=\"{id}\"{attributes}>{content}</{tag}>\n");
        if tag == "process" {
            _ = roots.insert(element)
        } else {
            xml += &element
        }
    }
    xml + &others
}

fn tag_of(kind: &str) -> (&'static str, &'static str) {
    let tag = match kind {
        "process" => "process",
        "start" => "startEvent",
        "end" => "endEvent",
        "catch" => "intermediateCatchEvent",
        "throw" => "intermediateThrowEvent",
        "boundary" => "boundaryEvent",
        "xor" => "exclusiveGateway",
        "and" => "parallelGateway",
        "or" => "inclusiveGateway",
        "complex" => "complexGateway",
        "race" => "eventBasedGateway",
        "task" => "task",
        "manual" => "manualTask",
        "user" => "userTask",
        "service" => "serviceTask",
        "script" => "scriptTask",
        "rule" => "businessRuleTask",
        "send" => "sendTask",
        "receive" => "receiveTask",
        "call" => "callActivity",
        "sub" => "subProcess",
        "transaction" => "transaction",
        "adhoc" => "adHocSubProcess",
        "handler" => return ("subProcess", " triggeredByEvent=\"true\""),
        _ => panic!("unknown kind {kind}"),
    };
    (tag, "")
}

fn apply(node: &mut Node, setting: &str, argument: &str, roots: &mut Roots) {
    let text = escape(argument);
    let mut reference = |attribute: &str| {
        if argument.is_empty() {
            return String::new();
        }
        roots.insert(format!("<{setting} id=\"{setting}_{text}\" {attribute}=\"{text}\"/>\n"));
        format!(" {setting}Ref=\"{setting}_{text}\"")
    };
    let timer = |tag| format!("<timerEventDefinition><{tag}>{text}</{tag}></timerEventDefinition>");
    let content = match setting {
        "message" if node.tag.ends_with("Task") => return node.attributes += &reference("name"),
        "on" => return node.attributes += &format!(" attachedToRef=\"{text}\""),
        "beside" => return node.attributes += &format!(" attachedToRef=\"{text}\" cancelActivity=\"false\""),
        "message" | "signal" => format!("<{setting}EventDefinition{}/>", reference("name")),
        "error" | "escalation" => format!("<{setting}EventDefinition{}/>", reference(&format!("{setting}Code"))),
        "terminate" | "cancel" => format!("<{setting}EventDefinition/>"),
        "compensate" => format!("<compensateEventDefinition activityRef=\"{text}\"/>"),
        "link" => format!("<linkEventDefinition name=\"{text}\"/>"),
        "when" => format!("<conditionalEventDefinition><condition>{text}</condition></conditionalEventDefinition>"),
        "after" => timer("timeDuration"),
        "at" => timer("timeDate"),
        "every" => timer("timeCycle"),
        "js" => format!("<script>{text}</script>"),
        "extension" => format!("<extensionElements>{argument}</extensionElements>"),
        "undo" => "<compensateEventDefinition/>".into(),
        "by" => {
            let association = format!("<association sourceRef=\"{}\" targetRef=\"{text}\"/>", node.id);
            roots.insert(format!("<collaboration>{association}</collaboration>"));
            return;
        }
        "together" => multi_instance(false, argument),
        "in_turn" => multi_instance(true, argument),
        "repeat" => {
            let (attributes, condition) = argument.split_once('|').unwrap_or(("", argument));
            let condition = format!("<loopCondition>{}</loopCondition>", escape(condition));
            format!("<standardLoopCharacteristics {attributes}>{condition}</standardLoopCharacteristics>")
        }
        "input" | "output" => {
            let (target, source) = text.split_once(" = ").unwrap();
            let tag = if setting == "input" {
                "dataInputAssociation"
            } else {
                "dataOutputAssociation"
            };
            format!("<{tag}><targetRef>{target}</targetRef><transformation>{source}</transformation></{tag}>")
        }
        "xml" => argument.into(),
        _ => panic!("unknown setting {setting}"),
    };
    node.content += &content;
}

/// `count` or `item in list`, then any of `, element to list` and `, until condition`.
fn multi_instance(sequential: bool, settings: &str) -> String {
    let part = |setting: &str| match setting.split(' ').collect::<Vec<_>>()[..] {
        ["until", ..] => format!("<completionCondition>{}</completionCondition>", escape(&setting[5..])),
        [item, "in", list] => format!("<loopDataInputRef>{list}</loopDataInputRef><inputDataItem name=\"{item}\"/>"),
        [item, "to", list] => format!("<loopDataOutputRef>{list}</loopDataOutputRef><outputDataItem name=\"{item}\"/>"),
        _ => format!("<loopCardinality>{setting}</loopCardinality>"),
    };
    let parts: String = settings.split(", ").map(part).collect();
    format!(
        "<multiInstanceLoopCharacteristics isSequential=\"{sequential}\">{parts}</multiInstanceLoopCharacteristics>"
    )
}

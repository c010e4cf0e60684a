use super::context::{Context, flag};
use super::expression::declared_language;
use super::namespace::Namespace;
use super::{Job, Kind, Node, Trigger, trigger};
use bpmn_wasm_sandbox::wire::{Language, Role};

pub fn read(context: &mut Context<'_, '_>, node: &mut Node) {
    let element = context.element;
    node.kind = match node.tag {
        "task" | "manualTask" => Kind::Pass,
        "userTask" => Kind::UserTask,
        "serviceTask" | "businessRuleTask" => service(context),
        "scriptTask" => script(context),
        "sendTask" => send(context, node),
        "receiveTask" => {
            node.triggers.push(trigger::receive(context, element));
            Kind::Catch
        }
        "subProcess" if flag(element, "triggeredByEvent") == Some(true) => Kind::EventSubProcess,
        "subProcess" => Kind::SubProcess,
        other => return context.unsupported(element, &format!("<{other}>")),
    };
    let later = |name: &str| name.ends_with("LoopCharacteristics") || name.ends_with("putAssociation");
    for child in element.children().filter(|child| later(child.name())) {
        context.unsupported(child, &format!("<{}>", child.name()));
    }
    for name in ["startQuantity", "completionQuantity"] {
        if element.attribute(name).is_some_and(|quantity| quantity != "1") {
            context.unsupported(element, name);
        }
    }
    if flag(element, "isForCompensation") == Some(true) {
        context.unsupported(element, "isForCompensation");
    }
}

fn job(context: &mut Context<'_, '_>, job_type: &str, headers: Vec<(String, String)>) -> Kind {
    let element = context.element;
    let attempts = context.number(element, "bw:retries", element.attribute_in(Namespace::Bw, "retries"), 1);
    Kind::Job(Box::new(Job { job_type: context.literal(job_type), headers, attempts: attempts.unwrap_or(1) }))
}

/// A send task that knows neither a message nor a receiver in the document leaves the sending to the host.
fn send(context: &mut Context<'_, '_>, node: &mut Node) -> Kind {
    let element = context.element;
    trigger::send(context, element, node);
    let on_flow =
        context.definitions.message_flows(element).iter().any(|flow| flow.flow.attribute("messageRef").is_some());
    let is_addressed = matches!(node.triggers.first(), Some(Trigger::Message(message)) if message.receiver.is_some());
    if element.attribute("messageRef").is_some() || on_flow || is_addressed {
        return Kind::Throw;
    }
    node.triggers.clear();
    service(context)
}

fn service(context: &mut Context<'_, '_>) -> Kind {
    let operation = context.element.attribute("operationRef").and_then(|id| context.definitions.get(id));
    let id = context.place.id.clone();
    job(context, operation.and_then(|operation| operation.attribute("name")).unwrap_or(&id), Vec::new())
}

fn script(context: &mut Context<'_, '_>) -> Kind {
    let element = context.element;
    let Some(script) = element.bpmn_child("script").filter(|script| !script.text().is_empty()) else {
        context.findings.warn("EMPTY_SCRIPT", &context.place, "the script task has no script, so it does nothing");
        return Kind::Pass;
    };
    let format = element.attribute("scriptFormat");
    match format.map_or(Some(Language::JavaScript), declared_language) {
        Some(language) => Kind::Script {
            script: context.program(script.text(), language, Role::Script, script.text_position()),
            result: None,
        },
        None => {
            let job_type = format!("script:{}", format.unwrap_or_default());
            let message = format!("the engine does not run this language: the script is a job of type '{job_type}'");
            context.findings.warn("SCRIPT_AS_JOB", &context.place, message);
            job(context, &job_type, vec![("script".into(), script.text().into())])
        }
    }
}

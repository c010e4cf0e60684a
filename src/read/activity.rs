use super::context::{Context, flag};
use super::expression::declared_language;
use super::namespace::Namespace;
use super::xml::Element;
use super::{AdHoc, Call, Job, Kind, Node, Trigger, iteration, trigger};
use bpmn_wasm_sandbox::wire::{Language, Role};

pub fn read(context: &mut Context<'_, '_>, node: &mut Node) {
    let element = context.element;
    node.kind = match node.tag {
        "task" | "manualTask" => Kind::Pass,
        "userTask" => Kind::UserTask,
        "serviceTask" | "businessRuleTask" => service(context),
        "scriptTask" => script(context, element, element.attribute("scriptFormat")),
        "sendTask" => send(context, node),
        "receiveTask" => {
            node.triggers.push(trigger::receive(context, element));
            Kind::Catch
        }
        "callActivity" => call(context, node),
        "adHocSubProcess" => Kind::AdHoc(AdHoc {
            sequential: element.attribute("ordering") == Some("Sequential"),
            completion: context.code_child(element, "completionCondition"),
            cancels_remaining: flag(element, "cancelRemainingInstances") != Some(false),
        }),
        _ if flag(element, "triggeredByEvent") == Some(true) => Kind::EventSubProcess,
        _ => Kind::SubProcess,
    };
    let mut quantity = |name| context.number(element, name, element.attribute(name), 1).unwrap_or(1);
    (node.start_quantity, node.completion_quantity) = (quantity("startQuantity"), quantity("completionQuantity"));
    iteration::read(context, node);
    if matches!(node.kind, Kind::EventSubProcess) && node.iteration.take().is_some() {
        context.error("INVALID_LOOP", element, "an event sub-process runs once for each event, and cannot iterate");
    }
}

/// A called global task runs as that task.
fn call(context: &mut Context<'_, '_>, node: &mut Node) -> Kind {
    let element = context.element;
    let Some(called) = element.attribute("calledElement") else {
        context.error("INVALID_ATTRIBUTE", element, "a call activity needs a calledElement");
        return Kind::Pass;
    };
    match context.definitions.get(called).map(|found| (found.name(), found)) {
        Some(("globalTask" | "globalManualTask", _)) => Kind::Pass,
        Some(("globalUserTask", _)) => Kind::UserTask,
        Some(("globalScriptTask", task)) => script(context, task, task.attribute("scriptLanguage")),
        Some(("globalBusinessRuleTask", _)) => service(context),
        _ => {
            let process = context.literal(context.definitions.id_of(called));
            Kind::Call(Box::new(Call { process, passes_all: node.data.inputs.is_empty() }))
        }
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
    trigger::send(context, element, &mut node.triggers);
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

fn script(context: &mut Context<'_, '_>, element: Element<'_>, format: Option<&str>) -> Kind {
    let Some(script) = element.bpmn_child("script").filter(|script| !script.text().is_empty()) else {
        context.findings.warn("EMPTY_SCRIPT", &context.place, "the script task has no script, so it does nothing");
        return Kind::Pass;
    };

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

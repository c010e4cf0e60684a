use super::context::{Context, flag};
use super::{AdHoc, Call, Kind, Node, iteration, task, trigger, vendor};

pub fn read(context: &mut Context<'_, '_>, node: &mut Node) {
    let element = context.element;
    node.kind = match node.tag {
        "task" | "manualTask" => Kind::Pass,
        "userTask" => task::user(context),
        "serviceTask" | "businessRuleTask" | "scriptTask" | "sendTask" => {
            match vendor::implementation(context, element) {
                Some(kind) => kind,
                None if node.tag == "scriptTask" => task::script(context, element, element.attribute("scriptFormat")),
                None if node.tag == "sendTask" => task::send(context, &mut node.triggers),
                None => task::service(context),
            }
        }
        "receiveTask" => {
            node.triggers.push(trigger::receive(context, element));
            Kind::Catch
        }
        "callActivity" => call(context, node),
        "adHocSubProcess" => Kind::AdHoc(ad_hoc(context)),
        _ if flag(element, "triggeredByEvent") == Some(true) => Kind::EventSubProcess,
        _ => Kind::SubProcess,
    };
    let mut quantity = |name| context.number(element, name, element.attribute(name), 1).unwrap_or(1);
    node.start_quantity = quantity("startQuantity");
    node.completion_quantity = quantity("completionQuantity");
    iteration::read(context, node);
    if matches!(node.kind, Kind::EventSubProcess) && node.iteration.is_some() {
        node.iteration = None;
        context.error(
            "INVALID_LOOP",
            element,
            "an event sub-process runs once for each event, and cannot iterate",
        );
    }
}

fn ad_hoc(context: &mut Context<'_, '_>) -> AdHoc {
    let element = context.element;
    let selection = vendor::selection(context).map(Box::new);
    let mut completion = None;
    if selection.as_ref().is_none_or(|selection| selection.job.is_none()) {
        completion = context.code_child(element, "completionCondition");
    }
    AdHoc {
        sequential: element.attribute("ordering") == Some("Sequential"),
        completion,
        cancels_remaining: flag(element, "cancelRemainingInstances") != Some(false),
        selection,
    }
}

/// A called global task runs as that task.
fn call(context: &mut Context<'_, '_>, node: &mut Node) -> Kind {
    let element = context.element;
    let Some(called) = vendor::called_process(element).or(element.attribute("calledElement")) else {
        context.error("INVALID_ATTRIBUTE", element, "a call activity needs a calledElement");
        return Kind::Pass;
    };
    match context.definitions.get(called).map(|found| (found.name(), found)) {
        Some(("globalTask" | "globalManualTask", _)) => Kind::Pass,
        Some(("globalUserTask", _)) => task::user(context),
        Some(("globalScriptTask", global)) => task::script(context, global, global.attribute("scriptLanguage")),
        Some(("globalBusinessRuleTask", _)) => task::service(context),
        _ => {
            let process = context.text(context.definitions.id_of(called), None, element.position());
            let mut call = Call {
                process,
                passes_all: node.data.inputs.is_empty(),
                passed: None,
                key: None,
                returns_on_throw: false,
            };
            vendor::call(context, &mut call, &mut node.data);
            Kind::Call(Box::new(call))
        }
    }
}

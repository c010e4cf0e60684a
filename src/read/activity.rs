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
        "adHocSubProcess" if vendor::chooses_activities(element) => {
            context.unsupported(
                element,
                "an ad-hoc sub-process whose activities a worker or a list chooses",
            );
            Kind::SubProcess
        }
        "adHocSubProcess" => Kind::AdHoc(AdHoc {
            sequential: element.attribute("ordering") == Some("Sequential"),
            completion: context.code_child(element, "completionCondition"),
            cancels_remaining: flag(element, "cancelRemainingInstances") != Some(false),
        }),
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
            };
            vendor::call(context, &mut call, &mut node.data);
            Kind::Call(Box::new(call))
        }
    }
}

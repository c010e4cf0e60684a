//! Refuses settings that would otherwise be dropped or misread in silence.

use super::context::Context;
use super::namespace::Namespace;

use super::xml::Element;

const FLAGS: [&str; 11] = [
    "cancelActivity",
    "cancelRemainingInstances",
    "compensateOnTerminate",
    "instantiate",
    "isForCompensation",
    "isInterrupting",
    "isSequential",
    "parallelMultiple",
    "testBefore",
    "triggeredByEvent",
    "waitForCompletion",
];

/// Checks a flow element or process, and its parts that are no flow nodes themselves.
pub fn check(context: &mut Context<'_, '_>) {
    let element = context.element;
    let is_part = |child: &Element<'_>| {
        child.name().ends_with("EventDefinition") || child.name().ends_with("LoopCharacteristics")
    };
    for part in element.children().filter(is_part).chain([element]) {
        for (namespace, name, value) in part.attributes() {
            let is_flag = matches!(namespace, Namespace::None | Namespace::Bw) && FLAGS.contains(&name);
            if namespace == Namespace::Bw && !belongs(name, part.name()) {
                context.error(
                    "INVALID_ATTRIBUTE",
                    part,
                    format!("<{}> has no attribute bw:{name}", part.name()),
                );
            } else if is_flag && !matches!(&*value.trim().to_ascii_lowercase(), "" | "true" | "false" | "1" | "0") {
                context.error(
                    "INVALID_ATTRIBUTE",
                    part,
                    format!("{name} must be true or false, found '{value}'"),
                );
            }
        }
    }
    for own in element.extensions() {
        if own.namespace() != Namespace::Bw {
            continue;
        }
        let (tag, extension) = (element.name(), own.name());
        let known: &[&str] = match (tag, extension) {
            ("complexGateway", "activation") => &["count", "requiredFlows", "condition"],
            ("userTask", "assignment") => &[
                "assignee",
                "candidateGroups",
                "candidateUsers",
                "formKey",
                "dueDate",
                "followUpDate",
                "priority",
            ],
            ("userTask", "header") => &["key", "value"],
            ("userTask", "form") => &[],
            // They do not change how the model runs, and the simulation that reads them checks them.
            ("process", "scenario") | (_, "simulation") => continue,
            _ => {
                let message = format!("<{tag}> has no extension bw:{extension}");
                context.error("INVALID_ATTRIBUTE", own, message);
                continue;
            }
        };
        let unknown = own
            .attributes()
            .find(|&(namespace, name, _)| namespace == Namespace::None && !known.contains(&name));
        if let Some((_, name, _)) = unknown {
            let message = format!("<bw:{extension}> has no attribute {name}");
            context.error("INVALID_ATTRIBUTE", own, message);
        } else if extension == "header" && own.attribute("key").is_none() {
            context.error("INVALID_ATTRIBUTE", own, "<bw:header> needs a key");
        }
    }
}

fn belongs(attribute: &str, tag: &str) -> bool {
    match attribute {
        "correlationKey" | "dependsOn" => {
            matches!(
                tag,
                "startEvent" | "intermediateCatchEvent" | "boundaryEvent" | "receiveTask"
            )
        }
        "retries" => tag.ends_with("Task") || tag.ends_with("Event") || matches!(tag, "task" | "callActivity"),
        "compensateOnTerminate" => tag == "process",
        _ => false,
    }
}

//! Reads the tasks that do work of their own.

use super::context::Context;
use super::expression::{declared_language, evident_language};
use super::namespace::Namespace;
use super::vendor::{self, Dialect};
use super::xml::Element;
use super::{ExpressionIx, Job, Kind, Trigger, trigger};
use bpmn_wasm_sandbox::wire::{Language, Role};
use std::rc::Rc;

/// Without a type of its own, it has its operation's name or else its element's id.
pub fn job(context: &mut Context<'_, '_>, job_type: Option<ExpressionIx>, headers: Vec<(String, String)>) -> Job {
    let (element, id) = (context.element, context.place.id.clone());
    let operation = context
        .definitions
        .follow(element, "operationRef")
        .and_then(|operation| operation.attribute("name"));
    let job_type = job_type.unwrap_or_else(|| context.literal(operation.unwrap_or(&id)));
    let attempts = context.number(element, "bw:retries", element.attribute_in(Namespace::Bw, "retries"), 1);
    let retries = attempts
        .map(|attempts| context.constant(attempts.into()))
        .or_else(|| vendor::retries(context));
    Job {
        job_type,
        headers,
        retries,
        fails_as_fault: false,
    }
}

pub fn service(context: &mut Context<'_, '_>) -> Kind {
    Kind::Job(Box::new(job(context, None, Vec::new())))
}

/// A send task that knows neither a message nor a receiver in the document leaves the sending to the host.
pub fn send(context: &mut Context<'_, '_>, triggers: &mut Vec<Trigger>) -> Kind {
    let element = context.element;
    trigger::send(context, element, triggers);
    let on_flow = context
        .definitions
        .message_flows(element)
        .iter()
        .any(|flow| flow.flow.attribute("messageRef").is_some());
    let is_addressed = matches!(triggers.first(), Some(Trigger::Message(message)) if message.receiver.is_some());
    if element.attribute("messageRef").is_some() || on_flow || is_addressed {
        return Kind::Throw;
    }
    triggers.clear();
    service(context)
}

pub fn user(context: &mut Context<'_, '_>) -> Kind {
    let (element, mut assignment) = (context.element, vendor::assignment(context));
    let written = |role| {
        let expressions = element
            .bpmn_children(role)
            .flat_map(|role| role.bpmn_children("resourceAssignmentExpression"));
        expressions
            .flat_map(Element::children)
            .map(Element::text)
            .filter(|text| !text.is_empty())
    };
    // Camunda's reading of the standard's roles: `user(ann), group(sales), support`.
    let owners = |users: bool| {
        let entries = written("potentialOwner")
            .flat_map(|text| text.split(','))
            .map(str::trim);
        let name = |entry: &'_ str| {
            entry
                .split_once('(')
                .filter(|found| matches!(found.0, "user" | "group"))
                .map_or(entry, |found| found.1.trim_end_matches(')'))
                .to_string()
        };
        let names: Vec<_> = entries
            .filter(|entry| entry.starts_with("user(") == users)
            .map(name)
            .collect();
        (!names.is_empty()).then(|| names.join(","))
    };
    assignment.assignee = assignment
        .assignee
        .or_else(|| context.setting(element, written("humanPerformer").next()));
    assignment.candidate_users = assignment
        .candidate_users
        .or_else(|| context.setting(element, owners(true).as_deref()));
    assignment.candidate_groups = assignment
        .candidate_groups
        .or_else(|| context.setting(element, owners(false).as_deref()));
    Kind::UserTask(Box::new(assignment))
}

/// `holder` is the script task, or the global task that the element calls.
pub fn script(context: &mut Context<'_, '_>, holder: Element<'_>, format: Option<&str>) -> Kind {
    let script = holder.bpmn_child("script").filter(|script| !script.text().is_empty());
    let (text, resource) = (
        script.map_or("", Element::text),
        holder.attribute_in(Namespace::Camunda, "resource"),
    );
    if script.is_none() && resource.is_none() {
        context.findings.warn(
            "EMPTY_SCRIPT",
            &context.place,
            "the script task has no script, so it does nothing",
        );
        return Kind::Pass;
    }
    let language = format.map_or(
        Some(evident_language(text).unwrap_or(Language::JavaScript)),
        declared_language,
    );
    let (Some(language), Some(script)) = (language, script) else {
        let job_type = format!("script:{}", format.unwrap_or_default());
        let cause = if resource.is_some() {
            "the script is in another file"
        } else {
            "the engine does not run this language"
        };
        context.findings.warn(
            "SCRIPT_AS_JOB",
            &context.place,
            format!("{cause}: it is a job of type '{job_type}'"),
        );
        let header = resource.map_or(("script".into(), text.into()), |resource| {
            ("resource".into(), resource.into())
        });
        let job_type = context.literal(&job_type);
        return Kind::Job(Box::new(job(context, Some(job_type), vec![header])));
    };
    let result = holder.attribute_in(Namespace::Camunda, "resultVariable").map(Rc::from);
    let role = match (context.definitions.dialect, &result) {
        (Dialect::Camunda7, Some(_)) => Role::ExplicitScriptWithResult,
        (Dialect::Camunda7, None) => Role::ExplicitScript,
        (_, Some(_)) => Role::ScriptWithResult,
        (_, None) => Role::Script,
    };
    Kind::Script {
        script: context.program(text, language, role, script.text_position()),
        result,
        otherwise: None,
    }
}

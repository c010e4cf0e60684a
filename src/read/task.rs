//! Reads the tasks that do work of their own.

use super::context::Context;
use super::expression::{declared_language, evident_language};
use super::namespace::Namespace;
use super::xml::Element;
use super::{Catching, ExpressionIx, Job, Kind, Trigger, trigger, vendor};
use bpmn_wasm_sandbox::wire::{Language, Role};

/// A job that is given no type takes the name of its operation, or else the id of its element.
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
        // Whoever counts the attempts with our own attribute wants them made.
        catching: match context.definitions.habits.catching {
            Catching::AtOnce if attempts.is_some() => Catching::AfterLastAttempt,
            usual => usual,
        },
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
    Kind::UserTask(Box::new(vendor::assignment(context)))
}

/// `holder` is the script task, or the global task that the element calls.
pub fn script(context: &mut Context<'_, '_>, holder: Element<'_>, format: Option<&str>) -> Kind {
    let script = holder.bpmn_child("script").filter(|script| !script.text().is_empty());
    let text = script.map_or("", Element::text);
    let resource = vendor::external_resource(holder);
    if script.is_none() && resource.is_none() {
        context.findings.warn(
            "EMPTY_SCRIPT",
            &context.place,
            "the script task has no script, so it does nothing",
        );
        return Kind::Pass;
    }
    let language = match format {
        Some(format) => declared_language(format),
        None => evident_language(text).or(Some(Language::JavaScript)),
    };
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
        let header = match resource {
            Some(resource) => ("resource".into(), resource.into()),
            None => ("script".into(), text.into()),
        };
        let job_type = context.literal(&job_type);
        return Kind::Job(Box::new(job(context, Some(job_type), vec![header])));
    };
    let result = vendor::script_result(holder);
    let role = match (vendor::script_writes_by_assignment(context, holder), &result) {
        (true, Some(_)) => Role::ScriptWithResult,
        (true, None) => Role::Script,
        (false, Some(_)) => Role::ExplicitScriptWithResult,
        (false, None) => Role::ExplicitScript,
    };
    Kind::Script {
        script: context.program(text, language, role, script.text_position()),
        result,
        otherwise: None,
        fails_as_fault: context.definitions.habits.catching == Catching::Never,
    }
}

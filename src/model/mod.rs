//! Validates a description and compiles it into the immutable process graph that all instances share.

mod beans;
pub mod calendar;
mod catalogue;
mod decisions;
mod evaluator;
mod graph;
mod input;
mod link;
mod listeners;
mod outline;
mod policy;
mod program;
mod reads;
mod registry;
mod rules;
mod schedules;
mod sketch;
mod supplement;
mod unknown_data;

pub use crate::read::{
    Activation, AdHoc, Assignment, Call, Catching, Coded, ExpressionIx, IfUnset, Iteration, Job, KeyRule, Kind,
    Mapping, MessageTrigger, Messaging, MultiInstance, NodeIx, Place, Propagation, SignalTrigger, StandardLoop,
    TimerForm, TimerTrigger, Trigger,
};
pub use crate::read::{Decision, Listener, Locality, Moment, Selection, Shape, annotations};
pub use evaluator::{Changes, Effects, Evaluator, Sandbox, describe};
pub use graph::{FlowIx, Node, Process, Recipient, Synchronization};
pub use input::{Input, Read};
pub use outline::Outline;
pub use policy::Policy;
pub use program::{Code, Program, ProgramBody, split_at_commas};
pub use reads::Reads;
pub use registry::{Document, Registry, Version};

use crate::api::{DeployOptions, Diagnostic, Error, ErrorCode, Limits};
use crate::order::sorted_by;
use crate::read::{self, Findings};
use bpmn_wasm_sandbox::wire::Decoded;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Turns a file's bytes into text. Only the sandbox knows other encodings than UTF-8.
pub fn decode(bytes: &[u8], limits: &Limits, sandbox: &Sandbox) -> Result<String, Error> {
    check_size(bytes.len(), limits)?;
    if let Some(text) = read::as_utf8(bytes) {
        return Ok(text.into());
    }
    if !sandbox.is_loaded() {
        let message = "the file is not in UTF-8, and the sandbox is not loaded";
        return Err(Error::new(ErrorCode::LoadFailed, message));
    }
    let (text, message) = match sandbox.decode(bytes) {
        Ok(Decoded(text, None)) => return Ok(text),
        Ok(Decoded(text, Some(message))) => (text, message),
        Err(failure) => (
            String::new(),
            format!("the file cannot be decoded: {}", describe(&failure)),
        ),
    };
    Err(Error::refusal(vec![read::undecodable_after(&text, message)]))
}

pub fn check_size(bytes: usize, limits: &Limits) -> Result<(), Error> {
    if bytes > limits.document_bytes as usize {
        return Err(Error::limit("documentBytes", limits.document_bytes));
    }
    Ok(())
}

/// Compiles a document and gives its warnings, or refuses it with every error found.
pub fn compile(
    text: &str,
    options: DeployOptions,
    limits: &Limits,
    sandbox: &mut Sandbox,
) -> Result<(Document, Vec<Diagnostic>), Error> {
    let mut findings = Findings::default();
    let document = compile_with(text, options, limits, sandbox, &mut findings)?;
    let position = |found: &Diagnostic| u64::from(found.line.unwrap_or(0)) << 32 | u64::from(found.column.unwrap_or(0));
    if !findings.errors.is_empty() {
        return Err(Error::refusal(sorted_by(findings.errors, position)));
    }
    Ok((document, sorted_by(findings.warnings, position)))
}

/// What was deployed once stays deployed, whatever limits this engine has and whatever rules this release has added.
pub fn compile_stored(text: &str, options: DeployOptions, sandbox: &mut Sandbox) -> Result<Document, Error> {
    let limits = Limits {
        nesting: u32::MAX,
        ..Limits::default()
    };
    compile_with(text, options, &limits, sandbox, &mut Findings::default())
}

fn compile_with(
    text: &str,
    options: DeployOptions,
    limits: &Limits,
    sandbox: &mut Sandbox,
    findings: &mut Findings,
) -> Result<Document, Error> {
    let policy = Policy::of(options);
    let (described, decisions) =
        read::read(text, policy.completes_sketches, limits, findings).map_err(|error| Error::refusal(vec![error]))?;
    let has_code = described
        .iter()
        .any(|process| process.expressions.iter().any(program::is_code));
    if !sandbox.is_loaded() && (has_code || decisions.is_some()) {
        return Err(Error::new(
            ErrorCode::LoadFailed,
            "the document has expressions, and the sandbox is not loaded",
        ));
    }
    let mut ids = FxHashSet::default();
    let mut processes = Vec::new();
    for mut process in described {
        if !ids.insert(process.place.id.clone()) {
            findings.error("DUPLICATE_ID", &process.place, "another process has the same id");
            process.place.id = format!("{}#{}", process.place.id, processes.len()).into();
        }
        let expressions = std::mem::take(&mut process.expressions);
        let mut linked = link::link(process, options, findings);
        let mut ignored = rules::check(&mut linked, findings);
        ignored.extend(beans::replace_calls(&mut linked, &expressions, sandbox, findings));
        ignored.extend(listeners::drop_unusable(&mut linked, &expressions, sandbox, findings));
        ignored.extend(schedules::drop_unreadable(&mut linked, &expressions, sandbox, findings));
        linked.programs = program::compile_all(expressions, &ignored, policy, sandbox, findings);
        program::fix_start_names(&mut linked, sandbox, findings);
        rules::check_compiled(&linked, findings);
        if policy.completes_sketches {
            sketch::complete(&mut linked);
        } else if policy.hides_data {
            sketch::add_manual_triggers(&mut linked);
        }
        if policy.hides_data {
            unknown_data::hide(&mut linked.programs, sandbox);
        }
        processes.push(Rc::new(linked));
    }
    if policy.completes_sketches && decisions.is_none() {
        let tolerated = findings
            .errors
            .extract_if(.., |error| error.code != ErrorCode::LimitExceeded.as_str());
        findings.warnings.extend(tolerated);
    }
    let decisions = decisions
        .map(|found| decisions::compile(found, sandbox, findings))
        .unwrap_or_default();
    Ok(Document {
        text: text.into(),
        options,
        processes,
        decisions,
    })
}

//! XML to a plain description of the document. Vendors' attributes and habits become neutral settings here.
//!
//! The stages of reading and linking are marked `#[inline(never)]`. Merged, they make functions so long that V8 takes a
//! few rounds of their loops for hot code, and spends a third of a cold start on optimising them.

mod activity;
mod annotations;
mod context;
mod correlation;
mod data;
mod decode;
mod definitions;
mod description;
pub mod dmn;
mod event;
mod expression;
mod findings;
mod gateway;
mod iteration;
mod namespace;
mod position;
mod process;
mod spelling;
mod task;
mod trigger;
mod vendor;
mod xml;

pub use annotations::annotations;
pub use decode::{as_utf8, undecodable_after};
pub use description::*;
pub use expression::free_expression;
pub use findings::{Findings, Place};
pub use position::Position;

use crate::api::{Diagnostic, Limits};
use definitions::Definitions;
use namespace::Namespace;

/// The executable processes of a BPMN document, or else the decisions of a DMN document.
pub type Described = (Vec<Process>, Option<dmn::Decisions>);

/// Fails only if the text is neither BPMN nor DMN. Every other error goes into `findings`.
pub fn read(text: &str, simulates: bool, limits: &Limits, findings: &mut Findings) -> Result<Described, Diagnostic> {
    // Extension elements lie a few levels below the deepest sub-process.
    let tree = xml::parse(text, limits.nesting, 32)?;
    let root = tree.root();
    if dmn::is_dmn(root) {
        let decisions = dmn::read(root, findings);
        for part in root.children().chain([root]) {
            vendor::warn_of_ignored(part, findings);
        }
        return Ok((Vec::new(), Some(decisions)));
    }
    if !root.is(Namespace::Bpmn, "definitions") {
        let message = format!(
            "expected <definitions> in the namespace {}, found <{}> in another",
            namespace::BPMN,
            root.name()
        );
        return Err(root.position().diagnostic("NOT_BPMN", message));
    }
    let definitions = Definitions::index(root, simulates);
    let mut processes = Vec::new();
    for element in root.bpmn_children("process") {
        if definitions.runs(element) {
            processes.push(process::read(element, &definitions, limits.nesting, findings));
        }
    }
    for part in root.children().chain([root]) {
        if part.name() != "process" || definitions.runs(part) {
            vendor::warn_of_ignored(part, findings);
        }
    }
    if processes.is_empty() {
        match root.bpmn_child("process") {
            Some(first) => findings.error(
                "NOT_EXECUTABLE",
                &Place::of(first),
                "every process has isExecutable=\"false\": mark one as executable, or deploy with `simulate`",
            ),
            None => findings.error("NO_PROCESS", &Place::of(root), "the document has no process"),
        }
    }
    Ok((processes, None))
}

fn is_true(text: &str) -> bool {
    text == "1" || text.eq_ignore_ascii_case("true")
}

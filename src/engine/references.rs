//! Lists the names that tie a process to handlers, publishers and other documents.

use super::Engine;
use crate::api::{Error, Reference, ReferenceKind};
use crate::model::{ExpressionIx, Kind, Node, Trigger};

impl Engine {
    /// The job types, the messages and signals that are received, and the processes and decisions that are called in
    /// one version of a process, or else in the latest.
    pub fn references(&self, process_id: &str, version: Option<u32>) -> Result<Vec<Reference>, Error> {
        let runtime = self.runtime();
        let process = runtime.registry.find(process_id, version)?;
        let mut references = Vec::new();
        for node in &process.nodes {
            for (kind, name) in names_in(node) {
                references.push(Reference {
                    kind,
                    name: process.programs[name].literal().map(|text| text.to_string()),
                    element_id: node.place.id.to_string(),
                    line: node.place.position.line,
                    column: node.place.position.column,
                });
            }
        }
        Ok(references)
    }
}

fn names_in(node: &Node) -> Vec<(ReferenceKind, ExpressionIx)> {
    let mut names = Vec::new();
    if let Some(job) = node.job() {
        names.push((ReferenceKind::Job, job.job_type));
    }
    match &node.kind {
        Kind::Call(call) => names.push((ReferenceKind::Process, call.process)),
        Kind::Decision(task) => names.push((ReferenceKind::Decision, task.decision)),
        _ => {}
    }
    if node.is_catching() {
        for trigger in &node.triggers {
            match trigger {
                Trigger::Message(message) => names.push((ReferenceKind::Message, message.name)),
                Trigger::Signal(signal) => names.push((ReferenceKind::Signal, signal.name)),
                _ => {}
            }
        }
    }
    names
}

//! Lists a simulated process's elements, so that whatever drives it need not read the document again.

use super::rules::timers;
use super::{
    Document, ExpressionIx, Kind, Node, NodeIx, Process, Program, ProgramBody, TimerTrigger, Trigger, split_at_commas,
};
use crate::api::{ElementInfo, parse_json};
use rustc_hash::FxHashSet;
use serde_json::Value;

/// What ties a throw to its receivers.
#[derive(PartialEq, Eq, Hash)]
enum Channel<'a> {
    Address(&'a str),
    Message(&'a str),
    Signal(&'a str),
}

pub struct Outline<'a> {
    sent: FxHashSet<Channel<'a>>,
    process_ids: FxHashSet<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn of(document: &'a Document) -> Self {
        let mut sent = FxHashSet::default();
        for process in &document.processes {
            for node in &process.nodes {
                for trigger in throws(node) {
                    sent.extend(channel(process, trigger));
                }
            }
        }
        Self {
            sent,
            process_ids: document.processes.iter().map(|process| &**process.id()).collect(),
        }
    }

    pub fn elements(&self, process: &'a Process) -> Vec<ElementInfo> {
        let id = |node: NodeIx| process.nodes[node].place.id.to_string();
        let nodes = process.nodes.iter().map(|node| ElementInfo {
            id: node.place.id.to_string(),
            name: node.name.clone(),
            element_type: node.tag,
            parent_id: node.parent.map(id),
            host_id: node.host.map(id),
            calls: self.callee(process, node).map(String::from),
            triggered_by_event: matches!(node.kind, Kind::EventSubProcess),
            has_sender: node.is_catching() && self.has_sender(process, node),
            has_timer: node.has(|trigger| matches!(trigger, Trigger::Timer(timer) if can_be_due(process, *timer))),
            has_condition: node.has(
                |trigger| matches!(trigger, Trigger::Condition { condition, .. } if is_usable(process, *condition)),
            ),
            needs_throw: node.is_catching() && !node.triggers.is_empty() && !node.has(Trigger::is_awaited),
            ..assignment(process, node)
        });
        let flows = process.flows.iter().enumerate().map(|(index, flow)| ElementInfo {
            id: flow.place.id.to_string(),
            name: flow.name.clone(),
            element_type: "sequenceFlow",
            source_id: Some(id(flow.source)),
            target_id: Some(id(flow.target)),
            is_default: process.nodes[flow.source].default == Some(index),
            has_condition: flow.condition.is_some(),
            ..ElementInfo::default()
        });
        nodes.chain(flows).collect()
    }

    fn callee(&self, process: &'a Process, node: &Node) -> Option<&'a str> {
        let Kind::Call(call) = &node.kind else { return None };
        self.process_ids.get(&*process.programs[call.process].text).copied()
    }

    fn has_sender(&self, process: &'a Process, node: &'a Node) -> bool {
        let by_name = node.triggers.iter().filter_map(|trigger| channel(process, trigger));
        by_name
            .chain(node.address.as_deref().map(Channel::Address))
            .any(|channel| self.sent.contains(&channel))
    }
}

fn is_usable(process: &Process, expression: ExpressionIx) -> bool {
    !matches!(process.programs[expression].body, ProgramBody::Unusable)
}

fn can_be_due(process: &Process, timer: TimerTrigger) -> bool {
    let literal = process.programs[timer.value].literal();
    is_usable(process, timer.value) && literal.is_none_or(|text| timers::flaw_of(timer, text).is_none())
}

/// The fields that say who does a user task, and how urgently. All others have their defaults.
fn assignment(process: &Process, node: &Node) -> ElementInfo {
    let mut info = ElementInfo::default();
    let Kind::UserTask(task) = &node.kind else { return info };
    let mut texts = |expression: Option<ExpressionIx>| {
        let texts = expression.map_or(Some(Vec::new()), |index| constant_texts(&process.programs[index]));
        info.computes_assignment |= texts.is_none();
        texts.unwrap_or_default()
    };
    let (groups, priority) = (texts(task.candidate_groups), texts(task.priority));
    info.priority = priority.first().and_then(|text| text.trim().parse().ok());
    info.candidate_groups = split_at_commas(&groups);
    info
}

/// The texts of a constant. Camunda 8's modeler often writes one as FEEL, such as `=["a", "b"]` or `=80`.
fn constant_texts(program: &Program) -> Option<Vec<String>> {
    if let Some(text) = program.literal() {
        return Some(vec![text.to_string()]);
    }
    let text_of = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let source = program.text.trim_start().trim_start_matches('=');
    match parse_json::<Value>(source.as_bytes()).ok()? {
        Value::Array(items) => items.iter().map(text_of).collect(),
        single => Some(vec![text_of(&single)?]),
    }
}

/// Everything that a node can throw or send.
fn throws(node: &Node) -> Vec<&Trigger> {
    let mut thrown = Vec::from_iter(&node.sends);
    if !node.is_catching() {
        thrown.extend(&node.triggers);
    }
    if let Some(multi) = node.multi_instance() {
        for behaviour in &multi.behaviours {
            thrown.extend(&behaviour.triggers);
        }
    }
    thrown
}

/// Two computed names count as the same if their expressions have the same text.
fn channel<'a>(process: &'a Process, trigger: &'a Trigger) -> Option<Channel<'a>> {
    match trigger {
        Trigger::Message(message) => Some(match &message.receiver {
            Some(address) => Channel::Address(address),
            None => Channel::Message(&process.programs[message.name].text),
        }),
        Trigger::Signal(signal) => Some(Channel::Signal(&process.programs[signal.name].text)),
        _ => None,
    }
}

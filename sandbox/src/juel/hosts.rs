//! Emits the members of `execution` and `task`.

use super::emitter::{Emitter, quoted};
use super::reads::{Need, Path};
use super::tree::{Node, Step};
use crate::java::names::{self, Host, Member};
use crate::wire::{Api, EXECUTION};

/// The object whose member a chain asks for, and how many of its steps that takes.
pub fn reached(host: Host, steps: &[Step]) -> (Option<Host>, usize) {
    let first = steps.first().and_then(|step| step.key.as_text());
    match first.and_then(|name| host.member(name)) {
        Some(Member::Execution) => (Some(Host::Execution), steps.len().min(2)),
        _ => (Some(host), steps.len().min(1)),
    }
}

impl Emitter {
    /// Gives `None` if the object has no such member.
    pub fn host_member(&mut self, host: Host, step: &Step, slot: usize) -> Option<(String, Option<Path>)> {
        let mut name = step.key.as_text()?;
        if self.api == Api::Plain && names::lists("getVariableLocal hasVariableLocal setVariableLocal", name) {
            name = name.trim_end_matches("Local");
        }
        let member = host.member(name)?;
        let is_getter = names::property_of(name).is_some();
        let mut method = name.to_owned();
        let arguments = match (step.arguments.as_deref(), member) {
            (None, Member::AnyVariables) if name.starts_with('v') => {
                method = format!("getV{}", &name[1..]);
                &[]
            }
            (None, Member::Fact) if !is_getter => &[],
            (Some(arguments), _) if arguments.len() == arity(name, member) => arguments,
            _ => return None,
        };
        if let Some(basic) = self.basic_method(name, arguments, slot) {
            return Some(basic);
        }

        self.needs_java = true;
        self.execution = self.execution.max(names::execution_use(name));
        self.reads.note(Some(vec![EXECUTION.into()]), Need::Whole);
        let host = quoted(host.name());
        if member == Member::Fact {
            let record = self.variable(EXECUTION, slot);
            let property = quoted(&names::property_of(name).unwrap_or(method));
            return Some((self.assign(slot, format!("el.fact({record},{host},{property})")), None));
        }
        self.needs_scope = true;
        let mut path = None;
        match (member, arguments.first().and_then(Node::as_text)) {
            _ if name.starts_with("set") || member == Member::Assignment => {}
            (Member::OneVariable, Some(variable)) if is_getter => path = Some(vec![variable.into()]),
            (Member::OneVariable, Some(variable)) => self.reads.note(Some(vec![variable.into()]), Need::Presence),
            _ => self.reads_anything = true,
        }
        let (method, values) = (quoted(&method), self.arguments(arguments, slot));
        let call = format!("el.act(scope,writes,{host},{method},{values})");
        Some((self.assign(slot, call), path))
    }

    /// These three need nothing but the variables.
    fn basic_method(&mut self, method: &str, arguments: &[Node], slot: usize) -> Option<(String, Option<Path>)> {
        match (method, arguments) {
            ("getVariable", [name]) => {
                let (value, path) = self.named(name, slot);
                Some((self.assign(slot, format!("{value}??null")), path))
            }
            ("hasVariable", [name]) => {
                let (value, path) = self.named(name, slot);
                self.reads.note(path, Need::Presence);
                Some((self.assign(slot, format!("{value}!==void 0")), None))
            }
            ("setVariable", _) => {
                self.needs_scope = true;
                let arguments = self.arguments(arguments, slot);
                let call = format!("el.setVariable(scope,writes,{arguments})");
                Some((self.assign(slot, call), None))
            }
            _ => None,
        }
    }
}

fn arity(method: &str, member: Member) -> usize {
    let value = usize::from(method.starts_with("set"));
    match member {
        Member::Fact | Member::Execution => 0,
        Member::Assignment => 1,
        Member::OneVariable => 1 + value,
        Member::AnyVariables => value,
    }
}

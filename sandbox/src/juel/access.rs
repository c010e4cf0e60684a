//! Emits names, members and calls.

use super::calls::{Kind, Sort};
use super::emitter::{Emitter, quoted};
use super::reads::{MAX_PATH, Need, Path};
use super::tree::{Node, Step};
use crate::java::names::Host;

/// Such as `services.orders.check`.
fn spelled(base: &Node, steps: &[Step]) -> String {
    let mut text = match base {
        Node::Name(name) => name.clone(),
        Node::Function(name, _) => format!("{name}()"),
        _ => "(…)".into(),
    };
    for (index, step) in steps.iter().enumerate() {
        text += &step.key.as_text().map_or("[…]".into(), |key| format!(".{key}"));
        text += if step.arguments.is_some() && index + 1 < steps.len() {
            "()"
        } else {
            ""
        };
    }
    text
}

impl Emitter {
    pub fn access(&mut self, base: &Node, steps: &[Step], slot: usize) -> (String, Option<Path>) {
        let host = match base {
            Node::Name(name) => Host::named(name, self.api),
            _ => None,
        };
        let (host, own_steps) = host.map_or((None, 0), |host| super::hosts::reached(host, steps));
        // Nothing before such a call is evaluated, so that the failure names the call and not an unset bean.
        let mut sort = Sort::of(base);
        for (index, step) in steps.iter().enumerate().skip(own_steps) {
            if matches!(sort.kind(step), Kind::Unknown) {
                return (self.unknown_call(&spelled(base, &steps[..=index]), slot), None);
            }
            sort = sort.after(step);
        }
        let (mut owner, mut path) = match (host, base) {
            (Some(host), _) => {
                let own = &steps[..own_steps];
                match own.last().and_then(|step| self.host_member(host, step, slot)) {
                    Some(found) => found,
                    None => (self.unknown_call(&spelled(base, own), slot), None),
                }
            }
            (None, Node::Name(name)) => {
                let value = self.variable(name, slot);
                let complaint = match steps.first().map(|step| Sort::Unknown.kind(step)) {
                    Some(Kind::Getter(method, _)) => format!("el.unsetBean({},{})", quoted(name), quoted(method)),
                    _ => format!("el.unset({})", quoted(name)),
                };
                self.if_unset(&value, &complaint);
                (value, Some(vec![name.clone()]))
            }
            _ => self.follow(base, slot),
        };
        let mut sort = Sort::of(base);
        for step in &steps[own_steps..] {
            (owner, path) = self.step(&owner, sort, path, step, slot);
            sort = sort.after(step);
        }
        (owner, path)
    }

    fn step(
        &mut self,
        owner: &str,
        sort: Sort,
        path: Option<Path>,
        step: &Step,
        slot: usize,
    ) -> (String, Option<Path>) {
        let (call, path) = match sort.kind(step) {
            Kind::Getter(_, property) => (
                format!("el.member({owner},{})", quoted(&property)),
                self.enter(path, Some(&property)),
            ),
            Kind::Computed(property, getter) => {
                self.needs_java = true;
                self.reads.note(path, Need::Whole);
                let (property, getter) = (quoted(&property), quoted(getter));
                (format!("el.property({owner},{property},{getter})"), None)
            }
            Kind::Library(function, method, arguments) => {
                self.needs_java = true;
                self.reads.note(path, Need::Whole);
                let values = self.arguments(arguments, slot + 1);
                (format!("el.{function}({owner},{},{values})", quoted(method)), None)
            }
            Kind::Method("toString", _) if sort.is_node() || self.prints_maps_as_json() => {
                self.reads.note(path, Need::Whole);
                let function = if sort.is_node() { "stringify" } else { "toJsonString" };
                (format!("el.{function}({owner})"), None)
            }
            Kind::Method(method @ ("size" | "isEmpty"), _) => {
                self.reads.note(path, Need::Size);
                (format!("el.{method}({owner})"), None)
            }
            Kind::Method(method, arguments) => {
                let values = self.arguments(arguments, slot + 1);
                let path = match (method, arguments) {
                    ("get" | "prop", [key]) => self.enter(path, key.as_text()),
                    _ => {
                        self.reads.note(path, Need::Whole);
                        None
                    }
                };
                (format!("el.call({owner},{},{values})", quoted(method)), path)
            }
            Kind::Member | Kind::Unknown => {
                let key = self.value(&step.key, slot + 1, Need::Whole);
                (
                    format!("el.member({owner},{key})"),
                    self.enter(path, step.key.as_text()),
                )
            }
        };
        (self.assign(slot, call), path)
    }

    /// The path of a member. Without a fixed key it has none, and any part of its owner may be read.
    fn enter(&mut self, path: Option<Path>, key: Option<&str>) -> Option<Path> {
        match (path, key) {
            (Some(path), Some(key)) if path.len() < MAX_PATH => Some([path, vec![key.into()]].concat()),
            (path, _) => {
                self.reads.note(path, Need::Parts);
                None
            }
        }
    }

    pub fn arguments(&mut self, arguments: &[Node], slot: usize) -> String {
        let values = arguments
            .iter()
            .zip(slot..)
            .map(|(argument, slot)| self.value(argument, slot, Need::Whole));
        Vec::from_iter(values).join(",")
    }

    /// The variable whose name is the value of `name`.
    pub fn named(&mut self, name: &Node, slot: usize) -> (String, Option<Path>) {
        if let Some(name) = name.as_text() {
            return (self.variable(name, slot), Some(vec![name.into()]));
        }
        (self.needs_scope, self.reads_anything) = (true, true);
        (
            format!("scope[el.toText({})]", self.value(name, slot, Need::Whole)),
            None,
        )
    }
}

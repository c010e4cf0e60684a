//! Emits the calls of functions.

use super::emitter::Emitter;
use super::reads::{Need, Path};
use super::tree::Node;
use crate::java::names::lists;

/// Flowable's functions on a variable go by any of these.
pub const VARIABLE_PREFIXES: &str = "variables vars var";

impl Emitter {
    pub fn function(&mut self, name: &str, arguments: &[Node], slot: usize) -> (String, Option<Path>) {
        if let Some((prefix, function)) = name.split_once(':')
            && lists(VARIABLE_PREFIXES, prefix)
            && let Some(found) = self.variable_function(function, arguments, slot)
        {
            return found;
        }
        let function = match (name, arguments) {
            ("now" | "dateTime", []) => "now",
            ("S" | "JSON", [_]) => "json",
            _ => return (self.unknown_call(name, slot), None),
        };
        let arguments = self.arguments(arguments, slot);
        (self.assign(slot, format!("el.{function}({arguments})")), None)
    }

    /// The first argument is the variable's name, which needs no quotes. An unset variable counts as null.
    fn variable_function(&mut self, name: &str, arguments: &[Node], slot: usize) -> Option<(String, Option<Path>)> {
        let (variable, others) = arguments.split_first()?;
        let (function, need) = match (name, others.len()) {
            ("get" | "base64", 0) | ("getOrDefault", 1) | ("containsAny", 1..) => (name, Need::Whole),
            ("exists", 0) => (name, Need::Presence),
            ("isEmpty" | "empty", 0) => ("isEmpty", Need::Size),
            ("isNotEmpty" | "notEmpty", 0) => ("isNotEmpty", Need::Size),
            ("contains" | "containsAll", 1..) => ("contains", Need::Whole),
            ("equals" | "eq", 1) => ("equals", Need::Whole),
            ("notEquals" | "ne", 1) => ("notEquals", Need::Whole),
            ("lowerThan" | "lessThan" | "lt", 1) => ("lowerThan", Need::Whole),
            ("lowerThanOrEquals" | "lessThanOrEquals" | "lte", 1) => ("lowerThanOrEquals", Need::Whole),
            ("greaterThan" | "gt", 1) => ("greaterThan", Need::Whole),
            ("greaterThanOrEquals" | "gte", 1) => ("greaterThanOrEquals", Need::Whole),
            _ => return None,
        };
        let (value, path) = match variable {
            Node::Name(name) => (self.variable(name, slot), Some(vec![name.clone()])),
            computed => self.named(computed, slot),
        };
        let value = self.assign(slot, format!("{value}??null"));
        if function == "get" {
            return Some((value, path));
        }
        self.needs_java = true;
        self.reads.note(path, need);
        let others = self.arguments(others, slot + 1);
        Some((
            self.assign(slot, format!("el.variable.{function}({value},{others})")),
            None,
        ))
    }
}

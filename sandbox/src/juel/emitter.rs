//! Writes a tree as JavaScript statements of one operation each, because boa's compiler recurses on expressions.
//!
//! The user's names and strings appear only as JSON literals. Variables are the parameters `v0`, `v1`…, and a node that
//! is given slot `n` may use the temporaries from `tn` up.

use super::calls::Sort;
use super::reads::{Need, Path, Reads};
use super::tree::Node;
use crate::javascript::Translation;
use crate::wire::{Api, Compiled, ExecutionUse};
use serde_json::Value;

pub fn emit(tree: &Node, api: Api) -> Translation {
    let mut emitter = Emitter {
        api,
        ..Emitter::default()
    };
    let mut result = emitter.value(tree, 0, Need::Whole);
    if emitter.needs_scope {
        emitter = Emitter {
            api,
            has_scope: true,
            ..Emitter::default()
        };
        result = emitter.value(tree, 0, Need::Whole);
    }
    let Emitter {
        code,
        slots,
        names,
        reads,
        reads_anything,
        unknown_calls,
        has_scope,
        needs_java,
        execution,
        ..
    } = emitter;
    let numbered = |letter, count| Vec::from_iter((0..count).map(|index| format!("{letter}{index}"))).join(",");
    let parameters = if has_scope {
        "scope,writes".into()
    } else {
        numbered('v', names.len())
    };
    let keyed = if reads_anything { Vec::new() } else { reads.keyed() };
    let (reads, sizes) = if reads_anything {
        Default::default()
    } else {
        reads.finish()
    };
    let temporaries = numbered('t', slots.max(1));
    Translation {
        // Without the catch, boa leaves values on its stack when the library throws.
        code: format!("(el=>({parameters})=>{{let {temporaries};try{{{code}return {result}}}catch(e){{throw e}}}})"),
        parameters: (!has_scope).then_some(names),
        needs_java,
        compiled: Compiled {
            execution,
            reads: (!reads_anything).then_some(reads),
            sizes,
            keyed,
            unknown_calls,
            ..Compiled::default()
        },
    }
}

pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

#[derive(Default)]
pub struct Emitter {
    code: String,
    slots: usize,
    names: Vec<String>,
    unknown_calls: Vec<String>,
    pub reads: Reads,
    pub reads_anything: bool,
    /// Variables are members of the object `scope`, so that they can be set, and named at run time.
    has_scope: bool,
    pub needs_scope: bool,
    pub api: Api,
    /// The code calls what only the Java library has.
    pub needs_java: bool,
    pub execution: ExecutionUse,
}

impl Emitter {
    /// Emits what computes a node, and gives the literal, parameter or temporary that then holds it.
    pub fn value(&mut self, node: &Node, slot: usize, need: Need) -> String {
        let (value, path) = self.follow(node, slot);
        self.reads.note(path, need);
        value
    }

    /// As `value`, but leaves it to the caller to note the path that the node names.
    pub fn follow(&mut self, node: &Node, slot: usize) -> (String, Option<Path>) {
        let value = match node {
            Node::Literal(value) => value.to_string(),
            Node::Name(_) => return self.access(node, &[], slot),
            Node::Access(base, steps) => return self.access(base, steps, slot),
            Node::Function(name, arguments) => return self.function(name, arguments, slot),
            Node::Unary(operator, operand) => {
                let operand = self.value(
                    operand,
                    slot,
                    if *operator == "empty" { Need::Size } else { Need::Whole },
                );
                self.assign(slot, format!("el.{operator}({operand})"))
            }
            Node::Binary(first, rest) => self.binary(first, rest, slot),
            Node::Choice(parts) => self.choice(parts, slot),
            Node::Template(parts) => parts.iter().fold(quoted(""), |text, part| {
                let function = match Sort::of(part) {
                    sort if sort.is_node() => "stringify",
                    _ if self.prints_maps_as_json() => "toJsonText",
                    _ => "toText",
                };
                let part = self.value(part, slot + 1, Need::Whole);
                self.assign(slot, format!("{text}+el.{function}({part})"))
            }),
        };
        (value, None)
    }

    fn binary(&mut self, first: &Node, rest: &[(&str, Node)], slot: usize) -> String {
        let need = |operator, other: &Node| match operator {
            "eq" | "ne" if other.is_null() => Need::Presence,
            _ => Need::Whole,
        };
        let first_need = rest
            .first()
            .map_or(Need::Whole, |(operator, second)| need(*operator, second));
        let mut left = self.value(first, slot, first_need);
        for (index, (operator, right)) in rest.iter().enumerate() {
            if matches!(*operator, "and" | "or") {
                left = self.assign(slot, format!("el.toBoolean({left})"));
                self.code += &format!("if({}{left}){{", if *operator == "or" { "!" } else { "" });
                let right = self.value(right, slot, Need::Whole);
                self.assign(slot, format!("el.toBoolean({right})"));
                self.code += "}";
            } else {
                let right = self.value(
                    right,
                    slot + 1,
                    if index == 0 {
                        need(*operator, first)
                    } else {
                        Need::Whole
                    },
                );
                left = self.assign(slot, format!("el.{operator}({left},{right})"));
            }
        }
        left
    }

    fn choice(&mut self, [condition, then, otherwise]: &[Node; 3], slot: usize) -> String {
        let condition = self.value(condition, slot, Need::Whole);
        for (opening, branch) in [
            (format!("if(el.toBoolean({condition})){{"), then),
            ("else{".into(), otherwise),
        ] {
            self.code += &opening;
            let value = self.value(branch, slot, Need::Whole);
            self.assign(slot, value);
            self.code += "}";
        }
        format!("t{slot}")
    }

    /// A variable does not say whether it holds a node of Spin or a Java map, and only the node's text is of any use.
    pub fn prints_maps_as_json(&self) -> bool {
        self.api != Api::Plain
    }

    pub fn assign(&mut self, slot: usize, value: String) -> String {
        self.slots = self.slots.max(slot + 1);
        self.code += &format!("t{slot}={value};");
        format!("t{slot}")
    }

    /// Its value is `undefined` when it is not set.
    pub fn variable(&mut self, name: &str, slot: usize) -> String {
        if self.has_scope {
            return self.assign(slot, format!("scope[{}]", quoted(name)));
        }
        format!("v{}", place_in(&mut self.names, name))
    }

    pub fn if_unset(&mut self, value: &str, statement: &str) {
        self.code += &format!("if({value}===void 0){statement};");
    }

    pub fn unknown_call(&mut self, name: &str, slot: usize) -> String {
        place_in(&mut self.unknown_calls, name);
        self.assign(slot, format!("el.unknownCall({})", quoted(name)))
    }
}

fn place_in(names: &mut Vec<String>, name: &str) -> usize {
    names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.into());
        names.len() - 1
    })
}

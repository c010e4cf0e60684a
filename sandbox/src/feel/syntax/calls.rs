//! Calls, and which names stand for built-in functions.
//!
//! A name does so only where a function is expected, so that an unset variable called `count` or `date` is null.

use super::lexer::Kind;
use super::tree::{Node, Step};
use super::{Parsed, Parser};
use crate::feel::{Builtin, Name, builtins};

const MAX_BUILTIN_WORDS: usize = 6;

impl Parser<'_> {
    /// Takes the name of a built-in that is called here and has a keyword in it, such as `get or else`.
    pub(super) fn builtin_name(&mut self) -> Option<Name> {
        let length = self
            .rest()
            .iter()
            .take(MAX_BUILTIN_WORDS)
            .take_while(|it| it.kind == Kind::Word)
            .count();
        let name = (length > 1 && self.peek(length).text == "(")
            .then(|| builtin(&self.spelling(length)))??
            .name;
        self.next += length;
        Some(name.into())
    }

    /// The arguments of a call of what `first` and `steps` give.
    pub(super) fn call(&mut self, first: &mut Node, steps: &[Step]) -> Parsed<Step> {
        if let (Some(builtin), []) = (first.builtin(), steps) {
            *first = Node::Callee(builtin);
        }
        self.note_call(first, steps);
        let takes_functions = !matches!(first, Node::Callee(builtin) if builtin.name != "sort");
        let argument = |parser: &mut Self| {
            let mut value = parser.expression()?;
            if takes_functions {
                value.expect_function();
            }
            Ok(value)
        };
        self.take();
        if self.peek(self.declaration_length(":")).text != ":" {
            return self.until(")", argument).map(Step::Call);
        }
        self.until(")", |parser| Ok((parser.label()?, argument(parser)?)))
            .map(Step::CallNamed)
    }

    /// The name of an argument, with its colon.
    fn label(&mut self) -> Parsed<Name> {
        let length = self.declaration_length(":");
        if length == 0 || self.peek(length).text != ":" {
            return Err(self.expected("the name of a parameter"));
        }
        let name = if self.peek(0).kind == Kind::Quoted {
            self.peek(0).contents()
        } else {
            self.spelling(length)
        };
        self.next += length + 1;
        Ok(name.into())
    }

    fn note_call(&mut self, first: &Node, steps: &[Step]) {
        let Node::Variable(root) = first else { return };
        // From the end, so that a long chain of calls is not walked again for each.
        let members = steps.iter().rev().map(|step| {
            if let Step::Member(name) = step {
                Some(name.clone())
            } else {
                None
            }
        });
        if let Some(mut path) = members.chain([Some(root.clone())]).collect::<Option<Vec<_>>>() {
            path.reverse();
            self.called.insert(path);
        }
    }

    pub(super) fn unknown_calls(&self) -> Vec<String> {
        let is_known = |root: &Name| self.bound.contains(root) || self.names.has(root) || &**root == "item";
        self.called
            .iter()
            .filter(|path| !is_known(&path[0]))
            .map(|path| path.join("."))
            .collect()
    }
}

impl Node {
    pub(super) fn expect_function(&mut self) {
        if let Some(builtin) = self.builtin() {
            *self = Self::VariableOr(builtin);
        }
    }

    fn builtin(&self) -> Option<&'static Builtin> {
        if let Self::Variable(name) = self {
            builtin(name)
        } else {
            None
        }
    }
}

fn builtin(name: &str) -> Option<&'static Builtin> {
    builtins::all().find(|builtin| builtin.name == name)
}

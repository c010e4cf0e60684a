//! Which variables a tree may read, erring toward more.

use super::tree::{Iteration, Node, Step, Test, TestKind, Tests};
use std::collections::BTreeSet;

/// The built-ins that take an excerpt as their first argument.
const PICKERS: [&str; 3] = ["count", "is empty", "get value"];

#[derive(Default)]
pub struct Reads<'a> {
    paths: BTreeSet<Vec<&'a str>>,
    /// Those of `paths` of which a part is picked or the size is asked, and those that are used in any other way.
    keyed: BTreeSet<Vec<&'a str>>,
    whole: BTreeSet<Vec<&'a str>>,
    /// A function of its own could take the place of a built-in that picks.
    defines_function: bool,
    bound: BTreeSet<&'a str>,
    /// The names of `bound` in the order of their binding.
    order: Vec<&'a str>,
}

impl<'a> Reads<'a> {
    pub fn of(node: &'a Node) -> Vec<Vec<String>> {
        let mut reads = Self::default();
        reads.node(node);
        reads.outermost()
    }

    /// The paths that are only picked from, and that overlap no other.
    pub fn keyed(node: &'a Node) -> Vec<Vec<String>> {
        let mut reads = Self::default();
        reads.node(node);
        if reads.defines_function {
            return Vec::new();
        }
        let mut keyed = Vec::new();
        for path in reads.keyed.difference(&reads.whole) {
            let has_outer = (1..path.len()).any(|length| reads.paths.contains(&path[..length]));
            let next = reads.paths.range(path.clone()..).nth(1);
            if !has_outer && !next.is_some_and(|next| next.starts_with(path)) {
                keyed.push(path.iter().copied().map(String::from).collect());
            }
        }
        keyed
    }

    pub fn of_tests(tests: &'a Tests) -> Vec<Vec<String>> {
        let mut reads = Self::default();
        if let Tests::AnyOf(tests) | Tests::NoneOf(tests) = tests {
            reads.tests(tests);
        }
        reads.outermost()
    }

    /// The paths that lie below no other.
    fn outermost(self) -> Vec<Vec<String>> {
        let mut paths = Vec::from_iter(self.paths);
        paths.dedup_by(|later, kept| later.starts_with(kept));
        paths
            .into_iter()
            .map(|path| path.into_iter().map(String::from).collect())
            .collect()
    }

    fn node(&mut self, node: &'a Node) {
        let outer = self.order.len();
        match node {
            Node::Literal(_) | Node::Zoned(_) | Node::Callee(_) => {}
            Node::Variable(name) => self.path(name, &[], false),
            Node::VariableOr(builtin) => self.path(builtin.name, &[], false),
            Node::Chain(first, steps) => self.chain(first, steps, false),
            Node::Negation(inner) | Node::Comparing(_, inner) => self.node(inner),
            Node::If(branches, otherwise) => {
                self.nodes(branches.iter().flat_map(|(condition, result)| [condition, result]));
                self.node(otherwise);
            }
            Node::For { iterations, body, .. } => {
                self.iterations(iterations);
                self.bind("partial");
                self.node(body);
            }
            Node::Quantified {
                iterations, condition, ..
            } => {
                self.iterations(iterations);
                self.node(condition);
            }
            Node::List(items) => self.nodes(items),
            Node::Range { ends, .. } => self.nodes(&**ends),
            Node::Context(entries) => {
                for (key, value) in entries {
                    self.node(value);
                    self.bind(key);
                }
            }
            Node::Function { name, parameters, body } => {
                self.defines_function = true;
                name.iter()
                    .chain(parameters.iter().map(|it| &it.name))
                    .for_each(|name| self.bind(name));
                self.node(body);
            }
        }
        self.unbind(outer);
    }

    /// With `is_picked_from`, the chain's value goes to one of the `PICKERS`.
    fn chain(&mut self, first: &'a Node, mut steps: &'a [Step], is_picked_from: bool) {
        match (first, steps) {
            (Node::Variable(name), _) => self.path(name, steps, is_picked_from),
            (Node::Callee(builtin), [Step::Call(arguments), rest @ ..]) if PICKERS.contains(&builtin.name) => {
                match arguments.first() {
                    Some(Node::Chain(first, steps)) => self.chain(first, steps, true),
                    Some(collection) => self.chain(collection, &[], true),
                    None => {}
                }
                self.nodes(arguments.iter().skip(1));
                steps = rest;
            }
            _ => self.node(first),
        }
        steps.iter().for_each(|step| self.step(step));
    }

    fn nodes(&mut self, nodes: impl IntoIterator<Item = &'a Node>) {
        nodes.into_iter().for_each(|node| self.node(node));
    }

    fn step(&mut self, step: &'a Step) {
        match step {
            Step::Member(_) | Step::InstanceOf(_) => {}
            Step::Or(node) | Step::And(node) | Step::Compare(_, node) | Step::Calculate(_, node) => self.node(node),
            Step::Between(low, high) => self.nodes([low, high]),
            Step::In(tests) => self.tests(tests),
            // Any other name in a filter may be an entry of the item or a variable.
            Step::Filter(selector) => self.with("item", selector),
            Step::Call(arguments) => self.nodes(arguments),
            Step::CallNamed(arguments) => self.nodes(arguments.iter().map(|(_, value)| value)),
        }
    }

    fn tests(&mut self, tests: &'a [Test]) {
        for test in tests {
            if test.kind == TestKind::OfInput {
                self.with("?", &test.node)
            } else {
                self.node(&test.node)
            }
        }
    }

    fn iterations(&mut self, iterations: &'a [Iteration]) {
        for iteration in iterations {
            self.node(&iteration.domain);
            self.nodes(&iteration.end);
            self.bind(&iteration.name);
        }
    }

    fn path(&mut self, root: &'a str, steps: &'a [Step], is_picked_from: bool) {
        // A list of which only `length` is read would arrive as its length, but in FEEL that path is a projection.
        let members = steps.iter().map_while(|step| match step {
            Step::Member(name) if &**name != "length" => Some(&**name),
            _ => None,
        });
        if self.bound.contains(root) {
            return;
        }
        let path: Vec<_> = [root].into_iter().chain(members).collect();
        match steps.get(path.len() - 1) {
            Some(Step::Filter(_)) => self.keyed.insert(path.clone()),
            None if is_picked_from => self.keyed.insert(path.clone()),
            _ => self.whole.insert(path.clone()),
        };
        self.paths.insert(path);
    }

    fn with(&mut self, name: &'a str, node: &'a Node) {
        let outer = self.order.len();
        self.bind(name);
        self.node(node);
        self.unbind(outer);
    }

    fn bind(&mut self, name: &'a str) {
        if self.bound.insert(name) {
            self.order.push(name);
        }
    }

    fn unbind(&mut self, keep: usize) {
        for name in self.order.drain(keep..) {
            self.bound.remove(name);
        }
    }
}

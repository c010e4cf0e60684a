//! The requirements graph: evaluates an element after all that it requires, each once.

use super::cells::Compiler;
use super::node::{Node, Work};
use super::rows::shaped;
use super::thrown;
use crate::dmn::{ElementIx, Shape};
use crate::feel::{Context, Evaluation, Function, Outcome, Parameter, Scope, Type, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// An element that reads more paths than this gets every variable, which keeps a long chain from being quadratic.
const MAX_READS: usize = 64;

pub struct Graph {
    nodes: BTreeMap<ElementIx, Node>,
    spreads_outputs: bool,
}

/// The value of each element that has been evaluated, and the rows of those that are tables.
type Results = BTreeMap<ElementIx, (Value, Vec<Context>)>;

impl Graph {
    /// Also gives the paths that are read, each after the number of an element.
    pub fn compile(compiler: &mut Compiler<'_>) -> (Self, Vec<Vec<String>>) {
        let model = compiler.model;
        let mut nodes = BTreeMap::new();
        let mut reads = vec![BTreeSet::new(); model.elements.len()];
        for &index in &model.order {
            let element = &model.elements[index];
            let required = element
                .requires
                .iter()
                .flat_map(|&required| &model.elements[required].names);
            let bound: BTreeSet<_> = required.map(|name| compiler.name(name)).collect();
            nodes.insert(index, compiler.node(element));
            let own = compiler
                .reads
                .drain(..)
                .filter(|path| path.first().is_none_or(|name| !bound.contains(&**name)));
            let all: BTreeSet<_> = own
                .chain(element.requires.iter().flat_map(|&at| reads[at].clone()))
                .collect();
            reads[index] = if all.len() > MAX_READS {
                BTreeSet::from([Vec::new()])
            } else {
                all
            };
        }
        let numbered = reads.into_iter().enumerate().flat_map(|(index, paths)| {
            paths
                .into_iter()
                .map(move |path| [index.to_string()].into_iter().chain(path).collect())
        });
        (
            Self {
                nodes,
                spreads_outputs: model.is_camunda_7,
            },
            numbered.collect(),
        )
    }

    pub fn decide(
        self: &Rc<Self>,
        element: ElementIx,
        shape: Shape,
        variables: &Scope,
        run: &mut Evaluation,
    ) -> Outcome {
        let node = self
            .nodes
            .get(&element)
            .ok_or_else(|| thrown("there is no such decision"))?;
        let mut results = Results::new();
        self.evaluate(element, &mut results, variables, run)?;
        let (mut value, mut rows) = results.remove(&element).unwrap_or_default();
        if let (Work::Service { inputs, .. }, Value::Function(service)) = (&node.work, &value) {
            let arguments = inputs.iter().map(|input| self.nodes[input].take_from(variables, run));
            value = service.call(&arguments.collect::<Outcome<Vec<_>>>()?, run)?;
        }
        if !matches!(node.work, Work::Table(_)) {
            rows.push(Context::from_iter([(node.name.clone(), value.clone())]));
        }
        shaped(shape, value, &rows)
    }

    /// It keeps a stack of its own, because a chain of requirements may be of any length.
    fn evaluate(
        self: &Rc<Self>,
        element: ElementIx,
        results: &mut Results,
        variables: &Scope,
        run: &mut Evaluation,
    ) -> Outcome<()> {
        let mut pending = vec![(element, false)];
        while let Some((at, is_ready)) = pending.pop() {
            run.pay(1)?;
            let node = &self.nodes[&at];
            if is_ready {
                let scope = node
                    .requires
                    .iter()
                    .fold(variables.clone(), |scope, at| self.bind(scope, *at, results));
                let outer = std::mem::replace(&mut run.element, at);
                results.insert(at, self.perform(node, &scope, run)?);
                run.element = outer;
            } else if !results.contains_key(&at) {
                pending.push((at, true));
                pending.extend(node.requires.iter().map(|&required| (required, false)));
            }
        }
        Ok(())
    }

    fn bind(&self, mut scope: Scope, element: ElementIx, results: &Results) -> Scope {
        let (node, (value, rows)) = (&self.nodes[&element], &results[&element]);
        scope = node
            .names
            .iter()
            .fold(scope, |scope, name| scope.with(name.clone(), value.clone()));
        if let Work::Table(table) = &node.work
            && self.spreads_outputs
        {
            for output in &table.outputs {
                scope = scope.with(output.name.clone(), table.gather(rows, |row| output.of(row)));
            }
        }
        scope
    }

    fn perform(self: &Rc<Self>, node: &Node, scope: &Scope, run: &mut Evaluation) -> Outcome<(Value, Vec<Context>)> {
        let mut rows = Vec::new();
        let value = run.nested(|run| match &node.work {
            Work::Input => node.take_from(scope, run),
            Work::Expression(body) => body(scope, run),
            Work::Service {
                inputs,
                outputs,
                result,
            } => Ok(self.service(inputs, outputs, result, scope).into()),
            Work::Table(table) => {
                rows = table.rows(scope, run)?;
                Ok(table.natural(&rows))
            }
        })?;
        Ok((node.kind.coerce(&value, run)?.into(), rows))
    }

    /// A function whose arguments stand in for the inputs. With several outputs it gives a context of them.
    fn service(self: &Rc<Self>, inputs: &[ElementIx], outputs: &[ElementIx], result: &Type, scope: &Scope) -> Function {
        let parameters = inputs.iter().map(|input| &self.nodes[input]);
        let parameters = parameters
            .map(|node| Parameter {
                name: node.name.clone(),
                kind: node.kind.clone(),
            })
            .collect();
        let (graph, inputs, outputs, result) = (self.clone(), inputs.to_vec(), outputs.to_vec(), result.clone());
        let body = move |scope: &Scope, run: &mut Evaluation| {
            let given = |&input| {
                (
                    input,
                    (scope.get(&graph.nodes[&input].name).cloned().into(), Vec::new()),
                )
            };
            let (mut results, mut context) = (inputs.iter().map(given).collect(), Context::default());
            for output in &outputs {
                graph.evaluate(*output, &mut results, scope, run)?;
                context.insert(graph.nodes[output].name.clone(), results[output].0.clone());
            }
            let value = if context.len() == 1 {
                context[0].clone()
            } else {
                context.into()
            };
            Ok(result.coerce(&value, run)?.into())
        };
        Function::new(None, parameters, Rc::new(body), scope.clone())
    }
}

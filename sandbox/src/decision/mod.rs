//! The decisions of a DMN document, as one program over FEEL.

mod boxed;
mod cells;
mod graph;
mod hit_policy;
mod items;
mod node;
mod rows;
mod table;

use crate::dmn::{ElementIx, Model, Shape};
use crate::feel::{Evaluation, Scope, Value, read_inputs};
use crate::language::{Inputs, Program};
use crate::wire::{Compiled, Failure, Match, Status};
use cells::Compiler;
use graph::Graph;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::rc::Rc;

struct Decisions {
    graph: Rc<Graph>,
    compiled: Compiled,
    is_camunda: bool,
    bound: Cell<Option<(ElementIx, Shape, Scope, Evaluation)>>,
}

#[derive(Serialize)]
struct Decided {
    value: Value,
    rules: Vec<Match>,
}

pub fn compile(text: &str) -> Result<Rc<dyn Program>, Failure> {
    let mut parser = serde_json::Deserializer::from_str(text);
    // The reader has bounded the depth.
    parser.disable_recursion_limit();
    let model = Model::deserialize(&mut parser).map_err(thrown)?;
    let mut compiler = Compiler::new(&model);
    let (graph, reads) = Graph::compile(&mut compiler);
    if !compiler.flaws.is_empty() {
        return Err(Failure::Cells { flaws: compiler.flaws });
    }
    let (unknown_calls, calling_cells) = compiler.unknown_calls.into_iter().unzip();
    let compiled = Compiled {
        reads: Some(reads),
        unknown_calls,
        calling_cells,
        ..Compiled::default()
    };
    Ok(Rc::new(Decisions {
        graph: Rc::new(graph),
        compiled,
        is_camunda: model.is_camunda,
        bound: Cell::default(),
    }))
}

impl Program for Decisions {
    fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    fn bind(&self, inputs: &Inputs) -> Result<(), Failure> {
        let (element, shape, Value::Context(variables)) = read_inputs(inputs.variables).map_err(thrown)? else {
            return Err(thrown("the variables are not an object"));
        };
        let mut evaluation = Evaluation::new(inputs, &variables);
        evaluation.is_camunda = self.is_camunda;
        self.bound.set(Some((
            element,
            shape,
            Scope::default().with_entries(variables),
            evaluation,
        )));
        Ok(())
    }

    fn run(&self, body: &mut Vec<u8>) -> Result<Status, Failure> {
        let (element, shape, variables, mut evaluation) =
            self.bound.take().ok_or_else(|| thrown("it has no inputs"))?;
        let value = evaluation.nested(|evaluation| self.graph.decide(element, shape, &variables, evaluation));
        let (value, rules) = (value.map_err(|failure| *failure)?, evaluation.matches);
        if rules.is_empty() {
            serde_json::to_writer(body, &value).map_err(thrown)?;
            return Ok(Status::Done);
        }
        serde_json::to_writer(body, &Decided { value, rules }).map_err(thrown)?;
        Ok(Status::Wrote)
    }
}

fn thrown(reason: impl ToString) -> Failure {
    Failure::Thrown {
        message: reason.to_string(),
    }
}

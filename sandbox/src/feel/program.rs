//! A FEEL expression as a program of the sandbox.

use super::temporal::zones_named_in;
use super::{Evaluation, Expression, Names, Scope, Value, read_inputs};
use crate::language::{Inputs, Program};
use crate::wire::{Compiled, Failure, Status};
use std::cell::Cell;
use std::rc::Rc;

struct Feel {
    expression: Expression,
    compiled: Compiled,
    bound: Cell<Option<(Scope, Evaluation)>>,
}

pub fn compile(text: &str) -> Result<Rc<dyn Program>, Failure> {
    let expression = Expression::parse(text, &Names::default())?;
    let compiled = Compiled {
        reads: Some(expression.reads()),
        keyed: expression.keyed(),
        zones: zones_named_in(text),
        unknown_calls: expression.unknown_calls(),
        ..Compiled::default()
    };
    Ok(Rc::new(Feel {
        expression,
        compiled,
        bound: Cell::default(),
    }))
}

impl Program for Feel {
    fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    fn bind(&self, inputs: &Inputs) -> Result<(), Failure> {
        let Value::Context(variables) = read_inputs(inputs.variables).map_err(thrown)? else {
            return Err(thrown("the variables are not an object"));
        };
        let mut evaluation = Evaluation::new(inputs, &variables);
        evaluation.is_camunda = true;
        evaluation.unset.is_watched = inputs.supplement.refuses_unset;
        self.bound
            .set(Some((Scope::default().with_entries(variables), evaluation)));
        Ok(())
    }

    fn run(&self, body: &mut Vec<u8>) -> Result<Status, Failure> {
        let (scope, mut evaluation) = self
            .bound
            .take()
            .ok_or_else(|| thrown("the expression has no inputs"))?;
        let value = self
            .expression
            .evaluate(&scope, &mut evaluation)
            .map_err(|failure| *failure)?;
        if let Some(name) = evaluation.unset.paths.into_iter().next() {
            return Err(Failure::Unset { name });
        }
        serde_json::to_writer(body, &value).map_err(thrown)?;
        Ok(Status::Done)
    }
}

fn thrown(reason: impl ToString) -> Failure {
    Failure::Thrown {
        message: reason.to_string(),
    }
}

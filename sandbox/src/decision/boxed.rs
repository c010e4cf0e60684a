//! Boxed expressions, each compiled to a closure.

use super::cells::Compiler;
use crate::dmn::{Boxed, Iteration};
use crate::feel::{Context, Evaluation, Function, Name, Outcome, Parameter, Scope, Type, Value};
use std::rc::Rc;

pub type Body = Rc<dyn Fn(&Scope, &mut Evaluation) -> Outcome>;

pub fn constant(value: Value) -> Body {
    Rc::new(move |_, _| Ok(value.clone()))
}

/// A result that does not conform is null.
pub fn typed(kind: Type, body: Body) -> Body {
    Rc::new(move |scope, evaluation| Ok(kind.coerce(&body(scope, evaluation)?, evaluation)?.into()))
}

impl Compiler<'_> {
    pub fn boxed(&mut self, boxed: &Boxed) -> Body {
        let body: Body = match boxed {
            Boxed::Null => return constant(Value::Null),
            Boxed::Literal(cell) => return self.expression(*cell),
            Boxed::Typed(name, inner) => typed(self.kind(Some(name)), self.boxed(inner)),
            Boxed::Table(table) => {
                let table = self.table(table);
                Rc::new(move |scope, evaluation| Ok(table.natural(&table.rows(scope, evaluation)?)))
            }
            Boxed::Context(entries) => context(self.entries(entries)),
            Boxed::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.boxed(item)).collect();
                Rc::new(move |scope, evaluation| {
                    Ok(items
                        .iter()
                        .map(|item| item(scope, evaluation))
                        .collect::<Outcome<Vec<_>>>()?
                        .into())
                })
            }
            Boxed::Invocation(function, bindings) => invocation(self.boxed(function), self.entries(bindings)),
            Boxed::Function(parameters, body) => self.function(None, parameters, body, Type::Any),
            Boxed::Conditional(parts) => conditional(parts.each_ref().map(|part| self.boxed(part))),
            Boxed::Iteration(kind, variable, list, body) => {
                iteration(*kind, self.name(variable), self.boxed(list), self.boxed(body))
            }
        };
        Rc::new(move |scope, evaluation| evaluation.nested(|evaluation| body(scope, evaluation)))
    }

    /// One with a name can call itself.
    pub fn function(
        &mut self,
        name: Option<Name>,
        parameters: &[(String, Option<String>)],
        body: &Boxed,
        result: Type,
    ) -> Body {
        let parameter = |(name, kind): &(String, Option<String>)| Parameter {
            name: self.name(name),
            kind: self.kind(kind.as_ref()),
        };
        let parameters: Rc<[_]> = parameters.iter().map(parameter).collect();
        let body = typed(result, self.boxed(body));
        Rc::new(move |scope, _| Ok(Function::new(name.clone(), parameters.clone(), body.clone(), scope.clone()).into()))
    }

    fn entries(&mut self, entries: &[(String, Boxed)]) -> Vec<(Name, Body)> {
        let entry = |(name, boxed): &(String, Boxed)| match boxed {
            Boxed::Function(parameters, body) => {
                let name = self.name(name);
                (name.clone(), self.function(Some(name), parameters, body, Type::Any))
            }
            _ => {
                let body = self.boxed(boxed);
                (self.name(name), body)
            }
        };
        entries.iter().map(entry).collect()
    }
}

fn context(entries: Vec<(Name, Body)>) -> Body {
    Rc::new(move |scope, evaluation| {
        let (mut scope, mut context) = (scope.clone(), Context::default());
        for (name, body) in &entries {
            let value = body(&scope, evaluation)?;
            if name.is_empty() {
                return Ok(value);
            }
            scope = scope.with(name.clone(), value.clone());
            context.insert(name.clone(), value);
        }
        Ok(context.into())
    })
}

fn invocation(function: Body, bindings: Vec<(Name, Body)>) -> Body {
    Rc::new(move |scope, evaluation| {
        let Value::Function(function) = function(scope, evaluation)? else {
            return Ok(Value::Null);
        };
        let arguments = bindings
            .iter()
            .map(|(name, body)| Ok((name.clone(), body(scope, evaluation)?)));
        function.call_named(&arguments.collect::<Outcome<Vec<_>>>()?, evaluation)
    })
}

fn conditional([condition, then, otherwise]: [Body; 3]) -> Body {
    Rc::new(move |scope, evaluation| match condition(scope, evaluation)? {
        Value::Boolean(true) => then(scope, evaluation),
        Value::Boolean(false) | Value::Null => otherwise(scope, evaluation),
        _ => Ok(Value::Null),
    })
}

fn iteration(kind: Iteration, variable: Name, list: Body, body: Body) -> Body {
    Rc::new(move |scope, evaluation| {
        let list = list(scope, evaluation)?;
        if list.is_null() {
            return Ok(Value::Null);
        }
        let mut results = Vec::new();
        for item in list.items() {
            evaluation.pay(1)?;
            let outer = match item {
                Value::Context(entries) if kind == Iteration::Filter => scope.with_entries(entries.clone()),
                _ => scope.clone(),
            };
            match (kind, body(&outer.with(variable.clone(), item.clone()), evaluation)?) {
                (Iteration::For, result) => results.push(result),
                (_, Value::Boolean(true)) => results.push(item.clone()),
                (_, Value::Boolean(false) | Value::Null) => {}
                _ => return Ok(Value::Null),
            }
        }
        Ok(match kind {
            Iteration::For | Iteration::Filter => results.into(),
            Iteration::Some => (!results.is_empty()).into(),
            Iteration::Every => (results.len() == list.items().len()).into(),
        })
    })
}

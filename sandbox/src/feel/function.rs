//! Functions as values, and how arguments reach their parameters.

use super::{Evaluation, Name, Outcome, Scope, Type, Value};
use std::rc::Rc;

/// A row of the table of built-in functions.
pub struct Builtin {
    pub name: &'static str,
    /// The parameter names of each accepted form, so an optional parameter makes two forms. Any other call is null.
    ///
    /// Named arguments take the first form that has all their names, and a parameter that they leave out is null.
    pub overloads: &'static [&'static [&'static str]],
    /// Whether any number of positional arguments from one up is accepted too.
    pub variadic: bool,
    /// Gets the arguments in order and unconverted. Their weight is already paid for.
    pub call: fn(&[Value], &mut Evaluation) -> Outcome,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Name,
    /// An argument is coerced to it. One that cannot be makes the call null.
    pub kind: Type,
}

/// Evaluates a function's body in a scope that has its parameters.
pub type Body = Rc<dyn Fn(&Scope, &mut Evaluation) -> Outcome>;

#[derive(Clone)]
pub enum Function {
    Builtin(&'static Builtin),
    Defined(Rc<Closure>),
}

#[derive(Clone)]
pub struct Closure {
    name: Option<Name>,
    parameters: Rc<[Parameter]>,
    body: Body,
    scope: Scope,
}

impl Function {
    /// A function whose body sees `scope` and the parameters. One with a `name` also sees itself, and so can recur.
    pub fn new(name: Option<Name>, parameters: Rc<[Parameter]>, body: Body, scope: Scope) -> Self {
        Self::Defined(Rc::new(Closure {
            name,
            parameters,
            body,
            scope,
        }))
    }

    /// Calls with positional arguments. The wrong number of them gives null.
    pub fn call(&self, arguments: &[Value], evaluation: &mut Evaluation) -> Outcome {
        evaluation.nested(|evaluation| match self {
            _ if !self.accepts(arguments.len()) => Ok(Value::Null),
            Self::Builtin(builtin) => {
                arguments
                    .iter()
                    .try_for_each(|argument| evaluation.pay(argument.size().weight as usize))?;
                (builtin.call)(arguments, evaluation)
            }
            Self::Defined(closure) => match self.bind(closure, arguments, evaluation)? {
                Some(scope) => (closure.body)(&scope, evaluation),
                None => Ok(Value::Null),
            },
        })
    }

    /// Calls with named arguments. A parameter that is left out is null, and an unknown name gives null.
    pub fn call_named(&self, arguments: &[(Name, Value)], evaluation: &mut Evaluation) -> Outcome {
        let arrange = |parameters: &[&str]| -> Option<Vec<Value>> {
            let value = |parameter: &&str| {
                arguments
                    .iter()
                    .find(|(name, _)| **name == **parameter)
                    .map(|it| it.1.clone())
            };
            let known = arguments.iter().all(|(name, _)| parameters.contains(&&**name));
            known.then(|| parameters.iter().map(|parameter| value(parameter).into()).collect())
        };
        let arranged = match self {
            Self::Builtin(builtin) => builtin.overloads.iter().find_map(|parameters| arrange(parameters)),
            Self::Defined(closure) => {
                evaluation.pay(arguments.len().saturating_mul(closure.parameters.len()))?;
                arrange(&self.parameter_names())
            }
        };
        arranged.map_or(Ok(Value::Null), |arguments| self.call(&arguments, evaluation))
    }

    /// Whether it can be called with this many positional arguments.
    pub fn accepts(&self, count: usize) -> bool {
        match self {
            Self::Builtin(it) => it.variadic && count > 0 || it.overloads.iter().any(|form| form.len() == count),
            Self::Defined(closure) => closure.parameters.len() == count,
        }
    }

    pub(super) fn parameter_names(&self) -> Vec<&str> {
        match self {
            Self::Builtin(builtin) => builtin.overloads.first().map_or(Vec::new(), |names| names.to_vec()),
            Self::Defined(closure) => closure.parameters.iter().map(|parameter| &*parameter.name).collect(),
        }
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Builtin(a), Self::Builtin(b)) => a.name == b.name,
            (Self::Defined(a), Self::Defined(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// A closure holds the values of its scope, so it is deeper than they are.
    pub(super) fn depth(&self) -> u32 {
        match self {
            Self::Builtin(_) => 0,
            Self::Defined(closure) => closure.scope.depth().saturating_add(1),
        }
    }

    fn bind(&self, closure: &Closure, arguments: &[Value], evaluation: &mut Evaluation) -> Outcome<Option<Scope>> {
        let mut scope = match &closure.name {
            Some(name) => closure.scope.with(name.clone(), self.clone().into()),
            None => closure.scope.clone(),
        };
        for (parameter, argument) in closure.parameters.iter().zip(arguments) {
            let Some(value) = parameter.kind.coerce(argument, evaluation)? else {
                return Ok(None);
            };
            scope = scope.with(parameter.name.clone(), value);
        }
        Ok(Some(scope))
    }
}

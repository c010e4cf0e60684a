//! One element of the requirements graph, compiled.

use super::boxed::Body;
use super::cells::Compiler;
use super::items::convert;
use super::table::Table;
use super::thrown;
use crate::dmn::{Boxed, Element, ElementIx, Logic};
use crate::feel::{Evaluation, Name, Outcome, Scope, Type};

pub struct Node {
    pub name: Name,
    pub names: Vec<Name>,
    pub kind: Type,
    pub requires: Vec<ElementIx>,
    pub work: Work,
}

pub enum Work {
    Input,
    Table(Table),
    Expression(Body),
    Service {
        inputs: Vec<ElementIx>,
        outputs: Vec<ElementIx>,
        result: Type,
    },
}

impl Node {
    /// The variable of its name. DMN would go on with null for one of the wrong type, and give a wrong answer in silence.
    pub fn take_from(&self, variables: &Scope, run: &mut Evaluation) -> Outcome {
        let value = variables.get(&self.name).map(|value| convert(&self.kind, value));
        let refusal = || thrown(format!("the input '{}' does not conform to its type", self.name)).into();
        self.kind.coerce(&value.into(), run)?.ok_or_else(refusal)
    }
}

impl Compiler<'_> {
    pub fn node(&mut self, element: &Element) -> Node {
        let names: Vec<Name> = element.names.iter().map(|name| name.as_str().into()).collect();
        let (name, type_ref) = (names.first().cloned().unwrap_or_default(), element.type_ref.as_ref());
        self.owner = name.clone();
        let (mut kind, mut requires) = (self.kind(type_ref), element.requires.clone());
        let work = match &element.logic {
            Logic::InputData => {
                self.reads.push(vec![self.owner.to_string()]);
                self.names.add(&name);
                Work::Input
            }
            Logic::Expression(Boxed::Table(table)) => Work::Table(self.table(table)),
            Logic::Expression(Boxed::Function(parameters, body)) => {
                // Editors give a knowledge model the type of its result, or that of a function.
                let result = self.result_kind(type_ref);
                let result = if matches!(result, Type::Function(None)) {
                    Type::Any
                } else {
                    result
                };
                kind = Type::Any;
                self.names.add(&name);
                Work::Expression(self.function(Some(name.clone()), parameters, body, result))
            }
            Logic::Expression(boxed) => Work::Expression(self.boxed(boxed)),
            Logic::Service { inputs, outputs } => {
                let read = inputs
                    .iter()
                    .filter_map(|&input| self.model.elements[input].names.first());
                self.reads.extend(read.map(|name| vec![name.clone()]));
                // Its outputs are evaluated when it is called.
                (kind, requires) = (Type::Any, Vec::new());
                Work::Service {
                    inputs: inputs.clone(),
                    outputs: outputs.clone(),
                    result: self.result_kind(type_ref),
                }
            }
        };
        Node {
            name,
            names,
            kind,
            requires,
            work,
        }
    }
}

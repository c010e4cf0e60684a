//! Input and output mappings.

use super::{Fault, Runtime, Token, Vantage, tolerates};
use crate::api::{Error, MAX_VALUE_DEPTH, Variables};
use crate::model::{IfUnset, Mapping, Program, ProgramBody};
use crate::state::Owner;
use bpmn_wasm_sandbox::wire::{Effects, Failure};
use serde_json::{Map, Value};
use std::rc::Rc;

impl Runtime {
    /// New variables, made from what the token can read. Each mapping can read those before it.
    pub fn map_inputs(&mut self, token: Token<'_>, mappings: &[Mapping]) -> Result<Variables, Fault> {
        self.map(token, mappings, Variables::default(), None)
    }

    /// What leaves the node, given its result. A path within a variable changes only that part of it.
    pub fn map_outputs(&mut self, token: Token<'_>, result: &Variables) -> Result<Variables, Fault> {
        let data = &token.node.data;
        let mut leaving = if data.keeps_result {
            Variables::default()
        } else {
            result.clone()
        };
        // An iteration's outputs may be meant for its own item or output element.
        let track = &self.state.tracks[token.track];
        let around = if track.ordinal.is_some() {
            token.owner()
        } else {
            Owner::Scope(track.scope)
        };
        leaving.merge(self.map(token, &data.outputs, result.clone(), Some(around))?);
        // A result that already bears the name of an association's target needs no association to get there.
        for name in data
            .outputs
            .iter()
            .filter(|mapping| mapping.if_unset == IfUnset::Skip)
            .map(|mapping| &mapping.target[0])
        {
            if let Some(value) = result.0.get(name) {
                leaving.0.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
        Ok(leaving)
    }

    fn map(
        &mut self,
        token: Token<'_>,
        mappings: &[Mapping],
        mut nearest: Variables,
        into: Option<Owner>,
    ) -> Result<Variables, Fault> {
        let (mut mapped, mut has_grown) = (Variables::default(), false);
        let given = if mappings.iter().any(|mapping| mapping.transfers) {
            nearest.clone()
        } else {
            Variables::default()
        };
        if token.node.data.hides_result {
            nearest = Variables::default();
        }
        for (
            index,
            Mapping {
                source,
                target,
                if_unset,
                transfers,
            },
        ) in mappings.iter().enumerate()
        {
            let (program, (name, path)) = (&token.process.programs[*source], (&target[0], &target[1..]));
            let vantage = match (transfers, into) {
                (true, Some(_)) => Vantage::only(&given),
                (true, None) => token.owner().into(),
                (false, _) => Vantage::with(&nearest, token.owner()),
            };
            let value = match self.run_source(token, program, vantage)? {
                Ok(value) => value,
                Err(Failure::Unset { .. }) if *if_unset == IfUnset::Skip => continue,
                Err(Failure::Unset { .. }) if *if_unset == IfUnset::Null => Rc::new(Value::Null),
                Err(failure) if tolerates(program, &failure) => continue,
                Err(failure) => return Err(self.fault_of(program, &failure)),
            };
            if path.len() > MAX_VALUE_DEPTH as usize {
                return Err(program.place.fault(Error::limit("nesting", MAX_VALUE_DEPTH)));
            }
            let placed = |vantage: Vantage<'_>| match path {
                [] => value.clone(),
                _ => {
                    let whole = vantage
                        .lookup(&self.state, name)
                        .map_or(Value::Null, |whole| (**whole).clone());
                    Rc::new(with_member(whole, path, (*value).clone()))
                }
            };
            // Later mappings see this one within what they could read before, so a half-built value hides nothing.
            if index + 1 < mappings.len() {
                let seen = placed(Vantage::with(&nearest, token.owner()));
                nearest.0.insert(name.clone(), seen);
            }
            let value = placed(Vantage {
                nearest: Some(&mapped),
                from: into,
            });
            has_grown = has_grown
                || !path.is_empty()
                || !matches!(program.body, ProgramBody::Constant(_) | ProgramBody::Variable(_));
            mapped.0.insert(name.clone(), value);
            if !path.is_empty() {
                self.admit(token, &mapped)?;
            }
        }
        if has_grown {
            self.admit(token, &mapped)?;
        }
        Ok(mapped)
    }

    /// A mapping's script may set variables of its own, which are committed at once.
    fn run_source(
        &mut self,
        token: Token<'_>,
        program: &Program,
        vantage: Vantage<'_>,
    ) -> Result<Result<Rc<Value>, Failure>, Fault> {
        let ProgramBody::Code(code) = &program.body else {
            return Ok(self.try_evaluate(program, vantage));
        };
        let Effects { value, writes } = match self.run_code(code, vantage) {
            Ok(effects) => effects,
            Err(failure) => return Ok(Err(failure)),
        };
        let writes = writes.into();
        self.admit(token, &writes)?;
        self.commit(token.owner(), writes);
        Ok(Ok(Rc::new(value)))
    }

    /// Holds what a model computes to the limits on what a caller may bring.
    pub fn admit(&self, token: Token<'_>, variables: &Variables) -> Result<(), Fault> {
        variables
            .check(&self.options.limits)
            .map_err(|error| token.node.place.fault(error))
    }
}

fn with_member(mut whole: Value, path: &[Rc<str>], member: Value) -> Value {
    let mut at = &mut whole;
    for name in path {
        if !at.is_object() {
            *at = Map::new().into();
        }
        at = &mut at[&**name];
    }
    *at = member;
    whole
}

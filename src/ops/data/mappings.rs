//! Input and output mappings.

use super::commit::commit;
use crate::api::{Error, Fault, Json, MAX_VALUE_DEPTH, Variables};
use crate::evaluation::{Context, fault_of};
use crate::model::{IfUnset, Mapping, ProgramBody, Propagation};
use crate::ops::{Runtime, Token};
use crate::state::Owner;
use bpmn_wasm_sandbox::wire::Failure;

/// The local variables of a node. Each input can read those before it.
pub fn inputs(runtime: &mut Runtime, token: Token<'_>) -> Result<Variables, Fault> {
    let mut mapper = Mapper::new(token, Variables::default(), None);
    mapper.apply_in_turn(runtime, &token.node.data.inputs)?;
    for mapping in &token.node.data.passed {
        mapper.apply(runtime, mapping, Some(token.owner().into()), false)?;
    }
    mapper.finish(runtime)
}

/// The variables that a call passes on. No mapping reads another.
pub fn passed(runtime: &mut Runtime, token: Token<'_>, mappings: &[Mapping]) -> Result<Variables, Fault> {
    let mut mapper = Mapper::new(token, Variables::default(), None);
    for mapping in mappings {
        mapper.apply(runtime, mapping, Some(token.owner().into()), false)?;
    }
    mapper.finish(runtime)
}

/// What leaves the node, given its result. A path within a variable changes only that part of it.
pub fn outputs(runtime: &mut Runtime, token: Token<'_>, result: &Variables) -> Result<Variables, Fault> {
    let data = &token.node.data;
    // An iteration's outputs may be meant for its own item or output element.
    let destination = if token.ordinal.is_some() {
        token.owner()
    } else {
        Owner::Scope(token.scope)
    };
    let readable = if matches!(data.result, Propagation::Returned(_)) {
        Variables::default()
    } else {
        result.clone()
    };
    let mut mapper = Mapper::new(token, readable, Some(destination));
    for mapping in data.result.returned() {
        mapper.apply(runtime, mapping, Some(Context::only(result)), !data.outputs.is_empty())?;
    }
    mapper.apply_in_turn(runtime, &data.outputs)?;

    let mut leaving = if data.result.is_whole() {
        result.clone()
    } else {
        Variables::default()
    };
    leaving.merge(mapper.finish(runtime)?);
    // A result that already bears the name of an association's target needs no association to get there.
    for mapping in data.outputs.iter().filter(|mapping| mapping.if_unset == IfUnset::Skip) {
        let name = &mapping.target[0];
        if let Some(value) = result.view(name)
            && !leaving.contains(name)
        {
            leaving.insert(name, value);
        }
    }
    Ok(leaving)
}

/// Commits what a call takes back from a child that an error or escalation is leaving. The child has not come to its end,
/// so a mapping that cannot be evaluated is left out, and does not keep the throw from its catcher.
pub fn return_early(runtime: &mut Runtime, call: Token<'_>, of_child: &Variables) {
    let propagation = &call.node.data.result;
    if propagation.is_whole() {
        commit(runtime, call.owner(), of_child);
    }
    for mapping in propagation.returned() {
        let mut mapper = Mapper::new(call, Variables::default(), None);
        if mapper
            .apply(runtime, mapping, Some(Context::only(of_child)), false)
            .is_ok()
            && let Ok(mapped) = mapper.finish(runtime)
        {
            commit(runtime, Owner::Scope(call.scope), &mapped);
        }
    }
}

/// Holds what a model computes to the limits on what a caller may bring.
pub fn admit(runtime: &Runtime, token: Token<'_>, variables: &Variables) -> Result<(), Fault> {
    runtime
        .settings
        .admit(variables)
        .map_err(|error| token.node.place.fault(error))
}

struct Mapper<'a> {
    token: Token<'a>,
    /// What a mapping reads before the token's variables: the node's result, and the targets of earlier mappings.
    readable: Variables,
    /// Where a target with a path finds the rest of its variable.
    destination: Option<Owner>,
    mapped: Variables,
    /// Something was computed, so the mapped variables may be larger than the limits allow.
    has_grown: bool,
}

impl<'a> Mapper<'a> {
    fn new(token: Token<'a>, readable: Variables, destination: Option<Owner>) -> Self {
        Self {
            token,
            readable,
            destination,
            mapped: Variables::default(),
            has_grown: false,
        }
    }

    fn apply_in_turn(&mut self, runtime: &mut Runtime, mappings: &[Mapping]) -> Result<(), Fault> {
        for (index, mapping) in mappings.iter().enumerate() {
            self.apply(runtime, mapping, None, index + 1 < mappings.len())?;
        }
        Ok(())
    }

    /// The source is evaluated in `own_context` if there is one. `is_read_later` says whether other mappings follow.
    fn apply(
        &mut self,
        runtime: &mut Runtime,
        mapping: &Mapping,
        own_context: Option<Context<'_>>,
        is_read_later: bool,
    ) -> Result<(), Fault> {
        let token = self.token;
        let usual_context = Context::with(&self.readable, token.owner());
        let Some(value) = source_value(runtime, token, mapping, own_context.unwrap_or(usual_context))? else {
            return Ok(());
        };
        let program = &token.process.programs[mapping.source];
        let (name, path) = (&mapping.target[0], &mapping.target[1..]);
        if path.len() > MAX_VALUE_DEPTH as usize {
            return Err(program.place.fault(Error::limit("nesting", MAX_VALUE_DEPTH)));
        }
        let placed_in = |context: Context<'_>| match path {
            [] => value.clone(),
            _ => Json::with_member(context.lookup(&runtime.state, name), path, value.view()),
        };
        // Later mappings see this one within what they could read before, so a half-built value hides nothing.
        if is_read_later {
            let whole = placed_in(usual_context);
            self.readable.insert(name, whole.view());
        }
        let whole = placed_in(Context {
            nearest: Some(&self.mapped),
            from: self.destination,
        });
        self.mapped.insert(name, whole.view());
        self.has_grown |= !matches!(program.body, ProgramBody::Constant(_) | ProgramBody::Variable(_));
        if !path.is_empty() {
            self.has_grown = true;
            admit(runtime, token, &self.mapped)?;
        }
        Ok(())
    }

    fn finish(self, runtime: &Runtime) -> Result<Variables, Fault> {
        if self.has_grown {
            admit(runtime, self.token, &self.mapped)?;
        }
        Ok(self.mapped)
    }
}

/// Gives `None` if the mapping is skipped. A script may set variables of its own, which are committed at once.
fn source_value(
    runtime: &mut Runtime,
    token: Token<'_>,
    mapping: &Mapping,
    context: Context<'_>,
) -> Result<Option<Json>, Fault> {
    let program = &token.process.programs[mapping.source];
    match runtime.evaluate().effects(program, context) {
        Ok(mut effects) => {
            admit(runtime, token, &effects.writes)?;
            super::changes::apply(runtime, token, &mut effects)?;
            commit(runtime, token.owner(), &effects.writes);
            Ok(Some(effects.value))
        }
        Err(Failure::Unset { .. }) if mapping.if_unset == IfUnset::Skip => Ok(None),
        Err(Failure::Unset { .. }) if mapping.if_unset == IfUnset::Null => Ok(Some(Json::NULL)),
        Err(failure) if program.tolerates(&failure) => Ok(None),
        Err(failure) => Err(fault_of(program, &failure)),
    }
}

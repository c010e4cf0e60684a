//! Conditions on outgoing flows, and how activities and events fork.

use super::Flows;
use crate::api::{Detail, ErrorCode, EventType};
use crate::model::FlowIx;
use crate::ops::{Fault, Runtime, Token};

/// A flow without a condition counts as true.
pub fn holds(runtime: &mut Runtime, token: Token<'_>, flow: FlowIx) -> Result<bool, Fault> {
    Ok(verdict(runtime, token, flow)? == Some(true))
}

/// Only in a simulation may a condition give no verdict.
pub fn verdict(runtime: &mut Runtime, token: Token<'_>, flow: FlowIx) -> Result<Option<bool>, Fault> {
    let Some(condition) = token.process.flows[flow].condition else {
        return Ok(Some(true));
    };
    let program = &token.process.programs[condition];
    let Some(result) = runtime.ask(program, token.owner())? else {
        return Ok(None);
    };
    runtime.emit_on_flow(EventType::ConditionEvaluated, token.track, flow, |_| {
        Detail::Evaluated {
            expression: program.text.to_string(),
            result,
        }
    });
    Ok(Some(result))
}

/// The outgoing flows, the default aside, that hold.
pub fn true_flows(runtime: &mut Runtime, token: Token<'_>) -> Result<Vec<FlowIx>, Fault> {
    let mut taken = Vec::new();
    for &flow in &token.node.outgoing {
        if Some(flow) != token.node.default && holds(runtime, token, flow)? {
            taken.push(flow);
        }
    }
    Ok(taken)
}

/// What to do when no condition was true. A node without outgoing flows simply ends its token.
pub fn default_flow(token: Token<'_>) -> Result<Flows<'_>, Fault> {
    if token.node.default.is_none() && !token.node.outgoing.is_empty() {
        let message = "no condition of an outgoing flow is true, and there is no default flow";
        return Err(Box::new(
            token.node.place.diagnostic(ErrorCode::NoFlowTaken.as_str(), message),
        ));
    }
    Ok(token.node.default.as_slice().into())
}

/// Every flow that holds; and the default whenever no conditional flow did, even beside unconditional ones.
pub fn fork<'a>(runtime: &mut Runtime, token: Token<'a>) -> Result<Flows<'a>, Fault> {
    let is_conditional = |flow: &FlowIx| token.process.flows[*flow].condition.is_some();
    if !token.node.outgoing.iter().any(is_conditional) {
        return Ok(token.node.outgoing.as_slice().into());
    }
    let mut taken = true_flows(runtime, token)?;
    if taken.is_empty() {
        return default_flow(token);
    }
    if !taken.iter().any(is_conditional) {
        taken.extend(token.node.default);
    }
    Ok(taken.into())
}

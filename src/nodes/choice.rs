//! Routing in a simulation. Conditions that can be evaluated are; for the others, somebody is asked.

use super::routing::{default_flow, verdict};
use super::{Flows, route};
use crate::model::{FlowIx, Kind};
use crate::ops::{Fault, Runtime, Token};
use crate::order::sorted_by;
use crate::state::{Awaited, Phase};

/// Gives `None` if the token now waits for a choice.
pub fn route_or_ask<'a>(runtime: &mut Runtime, token: Token<'a>) -> Result<Option<Flows<'a>>, Fault> {
    let Token { process, node, .. } = token;
    let is_split = matches!(
        node.kind,
        Kind::ExclusiveGateway | Kind::InclusiveGateway | Kind::ComplexGateway(_)
    );
    let is_conditional = |flow: &FlowIx| process.flows[*flow].condition.is_some();
    if !process.options.simulate || !(is_split || node.outgoing.iter().any(is_conditional)) {
        return route(runtime, token).map(Some);
    }
    let multiple = !matches!(node.kind, Kind::ExclusiveGateway);
    let (mut certain, mut open, mut one_holds) = (Vec::new(), Vec::new(), false);
    for &flow in node.outgoing.iter().filter(|&&flow| Some(flow) != node.default) {
        match if is_conditional(&flow) {
            verdict(runtime, token, flow)?
        } else {
            (!is_split).then_some(true)
        } {
            Some(true) => certain.push(flow),
            Some(false) => {}
            None => open.push(flow),
        }
        one_holds = certain.iter().any(is_conditional);
        if one_holds && !multiple {
            open.append(&mut certain);
            break;
        }
    }
    let has_question = !open.is_empty();
    if has_question { &mut open } else { &mut certain }.extend(node.default.filter(|_| !one_holds));
    match (&certain[..], &open[..]) {
        ([], []) => default_flow(token).map(Some),
        (_, []) => Ok(Some(certain.into())),
        ([], [_]) => Ok(Some(open.into())),
        _ => {
            let ids = |flows: Vec<FlowIx>| {
                flows
                    .into_iter()
                    .map(|flow| process.flows[flow].place.id.clone())
                    .collect()
            };
            let open = sorted_by(open, |flow| {
                node.outgoing.iter().position(|own| own == flow).unwrap_or(0) as u64
            });
            let track = &mut runtime.state.tracks[token.track];
            track.phase = Phase::Choosing;
            let at = track.node;
            runtime.open_wait(
                token.owner(),
                at,
                Awaited::Choice {
                    flows: ids(open),
                    certain: ids(certain),
                    multiple,
                },
            );
            Ok(None)
        }
    }
}

//! Which outgoing flows of a node get a token. Each flow is true, false or unknown, and the unknown ones make a choice.
//!
//! An exclusive gateway takes the first true flow, and any other node takes all. The default flow is taken when none of
//! the deciding flows is true. Every flow of a gateway decides, but at an activity or event only the conditional ones do.

use crate::api::{Detail, Error, ErrorCode, EventType, Fault, Unanswered};
use crate::evaluation::Truth;
use crate::model::{FlowIx, Kind, Node, Process};
use crate::ops::tokens::waits;
use crate::ops::{Runtime, Token};
use crate::outbox::Site;
use crate::state::Awaited;
use std::borrow::Cow;
use std::rc::Rc;

/// A choice among more flows than this lists only some of its outcomes: each flow alone, and all together.
pub const FULLY_LISTED_FLOWS: usize = 8;

pub type Flows<'a> = Cow<'a, [FlowIx]>;

/// Whether there is nothing to decide, because the node is no deciding gateway and has no conditional flow.
#[inline(always)]
pub fn takes_every_flow(Token { process, node, .. }: Token<'_>) -> bool {
    let mut flows = node.outgoing.iter();
    match node.kind {
        Kind::ParallelGateway => true,
        _ if is_deciding_gateway(node) => node.outgoing.is_empty(),
        _ => flows.all(|&flow| process.flows[flow].condition.is_none()),
    }
}

#[inline(always)]
fn is_deciding_gateway(node: &Node) -> bool {
    matches!(
        node.kind,
        Kind::ExclusiveGateway | Kind::InclusiveGateway | Kind::ComplexGateway(_)
    )
}

/// For a node that has something to decide. Gives `None` if the token now waits for a choice.
#[inline(never)]
pub fn split<'a>(runtime: &mut Runtime, token: Token<'a>) -> Result<Option<Flows<'a>>, Fault> {
    let Token { process, node, .. } = token;
    let is_exclusive = matches!(node.kind, Kind::ExclusiveGateway);
    let decides = |flow: FlowIx| is_deciding_gateway(node) || process.flows[flow].condition.is_some();

    let (mut certain, mut open, mut unanswered) = (Vec::new(), Vec::new(), Vec::new());
    let mut needs_default = true;
    for flow in node.outgoing.iter().filter(|&&flow| Some(flow) != node.default) {
        let truth = if decides(*flow) {
            truth_of(runtime, token, *flow, &mut unanswered)?
        } else {
            Some(true)
        };
        match truth {
            Some(false) => {}
            None => open.push(*flow),
            Some(true) if is_exclusive && open.is_empty() => return Ok(Some(std::slice::from_ref(flow).into())),
            Some(true) if is_exclusive => {
                // It is taken only if the unknown flows before it are not.
                open.push(*flow);
                needs_default = false;
                break;
            }
            Some(true) => {
                certain.push(*flow);
                needs_default &= !decides(*flow);
            }
        }
    }
    if needs_default && open.is_empty() {
        certain.extend(node.default);
    } else if needs_default {
        open.extend(node.default);
    }

    match (&certain[..], &open[..]) {
        ([], []) => {
            let message = "no condition of an outgoing flow is true, and there is no default flow";
            Err(node.place.fault(Error::new(ErrorCode::NoFlowTaken, message)))
        }
        (_, []) => Ok(Some(certain.into())),
        ([], [_]) => Ok(Some(open.into())),
        _ => {
            let id = |&flow: &FlowIx| process.flows[flow].place.id.clone();
            let choice = Awaited::Choice {
                flows: node
                    .outgoing
                    .iter()
                    .filter(|flow| open.contains(flow))
                    .map(id)
                    .collect(),
                certain: certain.iter().map(id).collect(),
                multiple: !is_exclusive,
                unanswered: unanswered.into(),
            };
            runtime.state.await_choice(token.track);
            waits::open(runtime, token.owner(), token.index, choice);
            Ok(None)
        }
    }
}

/// Whether a deciding flow is true. A condition that gives no answer is added to `unanswered`.
fn truth_of(
    runtime: &mut Runtime,
    token: Token<'_>,
    flow: FlowIx,
    unanswered: &mut Vec<Unanswered>,
) -> Result<Option<bool>, Fault> {
    let Some(condition) = token.process.flows[flow].condition else {
        return Ok(token.process.policy.plain_flow_at_gateway);
    };
    let program = &token.process.programs[condition];
    match runtime.evaluate().truth(program, token.owner())? {
        Truth::Known(result) => {
            runtime.emit(EventType::ConditionEvaluated, Site::Flow(token.track, flow), |_| {
                Detail::Evaluated {
                    expression: program.text.to_string(),
                    result,
                }
            });
            Ok(Some(result))
        }
        Truth::Unknown(reason) => {
            let flow_id = token.process.flows[flow].place.id.to_string();
            unanswered.push(Unanswered {
                flow_id,
                expression: program.text.to_string(),
                reason,
            });
            Ok(None)
        }
    }
}

/// The flows that get a token when these are chosen. Choosing none of several takes the default, if that is offered.
pub fn chosen_flows(process: &Process, node: &Node, choice: &Awaited, chosen: &[&str]) -> Result<Vec<FlowIx>, Error> {
    let Awaited::Choice {
        flows,
        certain,
        multiple,
        ..
    } = choice
    else {
        return Ok(Vec::new());
    };
    let falls_back = *multiple && !flows.iter().any(|flow| chosen.contains(&&**flow));
    let mut taken = Vec::new();
    for &flow in &node.outgoing {
        let id = &process.flows[flow].place.id;
        let is_fallback = falls_back && node.default == Some(flow) && flows.contains(id);
        if chosen.contains(&&**id) || certain.contains(id) || is_fallback {
            taken.push(flow);
        }
    }
    let is_offered = |id: &&str| flows.iter().chain(certain).any(|flow| **flow == **id);
    if !chosen.iter().all(is_offered) || taken.is_empty() || (taken.len() > 1 && !multiple) {
        let count = if *multiple { "one or more" } else { "exactly one" };
        return Err(Error::argument(format!(
            "choose {count} of {}, found [{}]",
            flows.join(", "),
            chosen.join(", ")
        )));
    }
    Ok(taken)
}

/// What could be chosen if the unknown conditions were true or false. So the default flow is only ever chosen alone.
pub fn choice_outcomes(process: &Process, node: &Node, choice: &Awaited) -> Vec<Vec<Rc<str>>> {
    let Awaited::Choice {
        flows,
        certain,
        multiple,
        ..
    } = choice
    else {
        return Vec::new();
    };
    let mut outcomes: Vec<_> = flows.iter().map(|flow| vec![flow.clone()]).collect();
    if !multiple {
        return outcomes;
    }
    let default = node.default.map(|flow| &process.flows[flow].place.id);
    let unknown: Vec<_> = flows.iter().filter(|&flow| Some(flow) != default).cloned().collect();
    if !certain.is_empty() && unknown.len() == flows.len() {
        outcomes.push(Vec::new());
    }
    if unknown.len() > FULLY_LISTED_FLOWS {
        outcomes.push(unknown);
        return outcomes;
    }
    // Each bit of a subset stands for one flow.
    for subset in (0..1_u32 << unknown.len()).filter(|subset| subset.count_ones() > 1) {
        let members = (0..unknown.len()).filter(|index| subset & (1 << index) != 0);
        outcomes.push(members.map(|index| unknown[index].clone()).collect());
    }
    outcomes
}

//! The exclusive gateway lets each token through by itself, onto the first outgoing flow whose condition is true, or
//! else onto the default flow.

use crate::nodes::Flows;
use crate::nodes::routing::{default_flow, holds};
use crate::ops::{Fault, Runtime, Token};

pub fn split<'a>(runtime: &mut Runtime, token: Token<'a>) -> Result<Flows<'a>, Fault> {
    for flow in &token.node.outgoing {
        if Some(*flow) != token.node.default && holds(runtime, token, *flow)? {
            return Ok(std::slice::from_ref(flow).into());
        }
    }
    default_flow(token)
}

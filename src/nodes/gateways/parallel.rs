//! The parallel gateway waits for a token on every incoming flow, and puts one on every outgoing flow.

use super::join::{Site, Verdict};
use crate::nodes::Flows;
use crate::ops::{Runtime, Token};

pub fn verdict(runtime: &Runtime, site: Site<'_>) -> Verdict {
    if site.join(runtime).borrow().marked() == site.node.incoming.len() {
        Verdict::Fire
    } else {
        Verdict::Wait
    }
}

pub fn split(token: Token<'_>) -> Flows<'_> {
    token.node.outgoing.as_slice().into()
}

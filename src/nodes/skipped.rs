//! A simulation passes over work that it cannot do, and says so.

use crate::api::{Detail, EventType, Skip};
use crate::ops::{Runtime, Token};
use crate::outbox::Site;

pub fn report(runtime: &mut Runtime, token: Token<'_>, reason: Skip) {
    runtime.emit(EventType::WorkSkipped, Site::Token(token.track), |_| {
        Detail::Skipped(reason)
    });
}

//! Applies what a script has done beside setting variables: it has removed some, or set them as local.

use super::commit::{commit, commit_to, remove};
use super::mappings::admit;
use crate::api::Fault;
use crate::model::Effects;
use crate::ops::{Runtime, Token};
use crate::state::Holder;

/// The writes that are left in `effects` are the caller's to commit.
pub fn apply(runtime: &mut Runtime, token: Token<'_>, effects: &mut Effects) -> Result<(), Fault> {
    let Some(changes) = &effects.changes else { return Ok(()) };
    for variables in [&changes.locals, &changes.own, &changes.task, &effects.writes] {
        admit(runtime, token, variables)?;
    }
    let owner = token.owner();
    for name in &changes.removed {
        remove(runtime, owner, name);
    }
    // These were set before the local variables that hide them.
    let is_hidden = |name: &str| changes.locals.contains(name) || changes.own.contains(name);
    commit(runtime, owner, &effects.writes.filtered(|name, _| is_hidden(name)));
    effects.writes = effects.writes.filtered(|name, _| !is_hidden(name));

    let holder = runtime.state.local_holder(owner);
    commit_to(runtime, owner, &changes.locals, holder);
    commit_to(runtime, owner, &changes.own, Holder::Activity(token.track));
    Ok(())
}

use super::reach::Search;
use crate::model::{Node, NodeIx, Process};
use crate::state::{Join, ScopeKey, State};
use std::cell::Ref;

/// So many nodes and tokens can be searched in the time of one step.
pub const SEARCHED_PER_STEP: u32 = 4;

pub enum Verdict {
    Fire,
    Wait,
}

/// One join in one scope activation.
#[derive(Clone, Copy)]
pub struct JoinSite<'a> {
    pub process: &'a Process,
    pub node: &'a Node,
    pub index: NodeIx,
    pub scope: ScopeKey,
}

impl<'a> JoinSite<'a> {
    pub fn new(process: &'a Process, index: NodeIx, scope: ScopeKey) -> Self {
        Self {
            process,
            node: &process.nodes[index],
            index,
            scope,
        }
    }

    /// Its record, which is there while it holds or is owed a token.
    pub fn join(self, state: &State) -> Option<Ref<'_, Join>> {
        state.live_scope(self.scope)?.join(self.index)
    }

    pub fn search(self, state: &'a State) -> Search<'a> {
        Search::new(state, self.process, self.scope, self.index)
    }
}

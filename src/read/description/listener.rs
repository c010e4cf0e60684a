use super::ExpressionIx;
use std::rc::Rc;

/// A script that runs at a moment in the life of a process, node or flow.
#[derive(Clone)]
pub struct Listener {
    pub moment: Moment,
    /// What the script is told that the moment is called.
    pub event: Rc<str>,
    pub script: ExpressionIx,
    /// The variable that gets the script's value.
    pub result: Option<Rc<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Start,
    End,
    /// A token has come along the flow.
    Take,
    TaskCreated,
    /// A user task has been created with an assignee.
    TaskAssigned,
    TaskCompleted,
}

/// Where a variable lies that a script at a node sets as local.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Locality {
    /// In the scope around the node. While that has other tokens too, it goes with the token.
    #[default]
    Scope,
    /// In the node, until that completes.
    Node,
    /// With the token, until that ends or is joined.
    Token,
}

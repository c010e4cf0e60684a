//! The syntax tree. Runs of operators and of members are lists, so that only nesting makes it deep.

use serde_json::Value;

pub enum Node {
    Literal(Value),
    Name(String),
    Function(String, Vec<Node>),
    Access(Box<Node>, Vec<Step>),
    /// The operator is the name of its function in the library.
    Unary(&'static str, Box<Node>),
    /// Applied from left to right. Operators are named as in `Unary`.
    Binary(Box<Node>, Vec<(&'static str, Node)>),
    Choice(Box<[Node; 3]>),
    Template(Vec<Node>),
}

/// `.key` or `[key]`, which is a call if it has arguments.
pub struct Step {
    pub key: Node,
    pub arguments: Option<Vec<Node>>,
}

impl Node {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Literal(value) => value.as_str(),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Literal(Value::Null))
    }
}

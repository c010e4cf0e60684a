//! Decides what a step of a chain such as `a.b.c()` is, and which calls are on beans.

use super::tree::{Node, Step};
use crate::java::names::{self, BASIC, DATE_READERS, DATE_STEPS, DECISION_RESULTS, SPIN_READERS, SPIN_WRITERS, lists};

/// What the text shows a value to be. A bean may have a method `remove` or `plusDays` too, so such a call is ours only
/// on a value that is known not to be a bean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Unknown,
    /// A node of Spin that is part of a variable.
    Node,
    /// A node that `S` has made, so changing it changes no variable.
    NewNode,
    Date,
    /// The result of a decision, or a part of it.
    Rows,
}

pub enum Kind<'a> {
    Member,
    /// The method and its property.
    Getter(&'a str, String),
    /// A property that the Java library may have to compute, and its getter if that is called.
    Computed(String, &'a str),
    Method(&'a str, &'a [Node]),
    /// The function of the Java library that makes the call, and the call.
    Library(&'static str, &'a str, &'a [Node]),
    Unknown,
}

impl Sort {
    pub fn of(node: &Node) -> Self {
        match node {
            Node::Function(name, _) if lists("S JSON", name) => Self::NewNode,
            Node::Function(name, _) if lists("now dateTime", name) => Self::Date,
            Node::Name(name) if name == "decisionResult" => Self::Rows,
            Node::Access(base, steps) => steps.iter().fold(Self::of(base), Self::after),
            _ => Self::Unknown,
        }
    }

    pub fn is_node(self) -> bool {
        matches!(self, Self::Node | Self::NewNode)
    }

    pub fn after(self, step: &Step) -> Self {
        if self == Self::Rows {
            return self;
        }
        let (Some(method), Some(arguments)) = (step.key.as_text(), &step.arguments) else {
            // An index picks a node from a list of nodes.
            let is_index = step.key.as_text().is_none();
            return if is_index && self.is_node() {
                self
            } else {
                Self::Unknown
            };
        };
        let gives_node = lists("prop jsonPath element elements elementList", method);
        match self {
            Self::Date if DATE_STEPS.has(method, arguments.len()) || method == "toLocalDate" => self,
            Self::Node | Self::NewNode if gives_node || method == "get" => self,
            Self::NewNode if SPIN_WRITERS.has(method, arguments.len()) => self,
            _ if gives_node => Self::Node,
            _ => Self::Unknown,
        }
    }

    pub fn kind(self, step: &Step) -> Kind<'_> {
        let (name, arguments) = match (step.key.as_text(), &step.arguments) {
            (Some(name), None) if self.computes(name) => return Kind::Computed(name.into(), ""),
            (_, None) => return Kind::Member,
            (None, Some(_)) => return Kind::Unknown,
            (Some(name), Some(arguments)) => (name, arguments),
        };
        let count = arguments.len();
        if BASIC.has(name, count) {
            return Kind::Method(name, arguments);
        }
        let is_about_dates = self == Self::Date || arguments.iter().any(|argument| Self::of(argument) == Self::Date);
        if (SPIN_READERS.has(name, count) && (self.is_node() || lists("jsonPath fieldNames", name)))
            || (DATE_STEPS.has(name, count) && self == Self::Date)
            || (DATE_READERS.has(name, count) && is_about_dates)
            || (DECISION_RESULTS.has(name, count) && (self == Self::Rows || name == "collectEntries"))
        {
            return Kind::Library("invoke", name, arguments);
        }
        if SPIN_WRITERS.has(name, count) && self == Self::NewNode {
            return Kind::Library("change", name, arguments);
        }
        match names::property_of(name).filter(|_| count == 0) {
            Some(property) if self.computes(&property) || names::is_type_test(name) => Kind::Computed(property, name),
            // The owner may be a date, which a variable holds as text.
            Some(property) if name == "getTime" => Kind::Computed(property, name),
            Some(property) if self != Self::Date => Kind::Getter(name, property),
            _ => Kind::Unknown,
        }
    }

    fn computes(self, property: &str) -> bool {
        names::is_computed_property(property) || (self == Self::Date && names::is_date_property(property))
    }
}

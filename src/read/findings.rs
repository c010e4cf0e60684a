use super::position::Position;
use super::xml::Element;
use crate::api::{Diagnostic, Error};
use std::rc::Rc;

/// An element, as diagnostics name it.
#[derive(Clone, Debug)]
pub struct Place {
    pub id: Rc<str>,
    pub position: Position,
}

impl Place {
    /// The schema lets an element go without an id; it then gets one that no XML id can equal.
    pub(super) fn of(element: Element<'_>) -> Self {
        let id = element
            .attribute("id")
            .map_or_else(|| format!("{}#{}", element.name(), element.ordinal()).into(), Rc::from);
        Self {
            id,
            position: element.position(),
        }
    }

    /// A spot within the element.
    pub fn at(&self, position: Position) -> Self {
        Self {
            id: self.id.clone(),
            position,
        }
    }

    pub fn diagnostic(&self, code: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            element_id: Some(self.id.to_string()),
            ..self.position.diagnostic(code, message)
        }
    }

    /// An error, as the fault of this element.
    pub fn fault(&self, error: Error) -> Box<Diagnostic> {
        Box::new(Diagnostic {
            details: error.details,
            ..self.diagnostic(error.code.as_str(), error.message)
        })
    }
}

/// Collects every error and warning, so that one deployment reports them all.
#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Findings {
    pub fn error(&mut self, code: &str, place: &Place, message: impl Into<String>) {
        self.errors.push(place.diagnostic(code, message));
    }

    pub fn warn(&mut self, code: &str, place: &Place, message: impl Into<String>) {
        self.warnings.push(place.diagnostic(code, message));
    }

    pub fn unsupported(&mut self, place: &Place, what: &str) {
        self.error("UNSUPPORTED_ELEMENT", place, format!("{what} is not supported"));
    }
}

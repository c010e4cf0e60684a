use super::definitions::Definitions;
use super::xml::Element;
use super::{Expression, Findings, KeyRule, Place, is_true};

/// What reading one flow element needs at hand.
pub struct Context<'a, 'r> {
    pub definitions: &'r Definitions<'a>,
    pub findings: &'r mut Findings,
    pub expressions: &'r mut Vec<Expression>,
    pub key_rules: &'r mut Vec<KeyRule>,
    pub process: Element<'a>,
    /// The process or sub-process that holds the element.
    pub container: Element<'a>,
    pub element: Element<'a>,
    pub place: Place,
}

impl<'a> Context<'a, '_> {
    /// Reports an error at `within`, a part of the element being read.
    pub fn error(&mut self, code: &str, within: Element<'_>, message: impl Into<String>) {
        self.findings.error(code, &self.place.at(within.position()), message);
    }

    /// Reports a warning at `within`, a part of the element being read.
    pub fn warn(&mut self, code: &str, within: Element<'_>, message: impl Into<String>) {
        self.findings.warn(code, &self.place.at(within.position()), message);
    }

    pub fn unsupported(&mut self, within: Element<'_>, what: &str) {
        self.findings.unsupported(&self.place.at(within.position()), what);
    }

    /// The element of the kind `tag` that an attribute of `from` refers to.
    pub fn referenced(&mut self, from: Element<'a>, attribute: &str, tag: &str) -> Option<Element<'a>> {
        let reference = from.attribute(attribute)?;
        let found = self.definitions.get(reference).filter(|found| found.name() == tag);
        if found.is_none() {
            self.error(
                "UNKNOWN_REFERENCE",
                from,
                format!("{attribute} '{reference}' names no <{tag}> of this document"),
            );
        }
        found
    }

    pub fn starts_process(&self) -> bool {
        self.element.name() == "startEvent" && self.container.name() == "process"
    }

    /// Parses a whole number of at least `least`, and reports any other text.
    pub fn number(&mut self, from: Element<'a>, name: &str, text: Option<&str>, least: u32) -> Option<u32> {
        let text = text?;
        let number = text.parse().ok().filter(|number| *number >= least);
        if number.is_none() {
            self.error(
                "INVALID_ATTRIBUTE",
                from,
                format!("{name} must be a whole number from {least}, found '{text}'"),
            );
        }
        number
    }
}

pub fn flag(element: Element<'_>, name: &str) -> Option<bool> {
    element.attribute(name).map(is_true)
}

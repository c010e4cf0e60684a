//! Decides which language a text is written in.

use super::context::Context;
use super::position::Position;
use super::xml::Element;
use super::{Expression, ExpressionIx, Form};
use bpmn_wasm_sandbox::wire::{Language, Role, Source};
use serde_json::Value;

/// The language that a `language` or `scriptFormat` attribute names, if it is one that we run.
pub fn declared_language(name: &str) -> Option<Language> {
    let name = name.to_ascii_lowercase();
    let has = |word| name.contains(word);
    // Editors declare XPath without meaning it.
    let javascript = has("javascript") || has("ecmascript") || has("xpath");
    (javascript || matches!(name.as_str(), "js" | "graal.js" | "nashorn")).then_some(Language::JavaScript)
}

impl<'a> Context<'a, '_> {
    fn add(&mut self, text: &str, position: Position, form: Form) -> ExpressionIx {
        self.expressions.push(Expression { place: self.place.at(position), text: text.into(), form });
        self.expressions.len() - 1
    }

    pub fn literal(&mut self, text: &str) -> ExpressionIx {
        self.add(text, self.place.position, Form::Literal(text.into()))
    }

    pub fn constant(&mut self, value: Value) -> ExpressionIx {
        self.add(&value.to_string(), self.place.position, Form::Literal(value))
    }

    pub fn variable(&mut self, name: &str) -> ExpressionIx {
        self.add(name, self.place.position, Form::Variable(name.into()))
    }

    /// Text where bare words are JavaScript: a condition, a cardinality, one of our attributes.
    pub fn code(&mut self, text: &str, language: Option<&str>, position: Position) -> ExpressionIx {
        if text.starts_with("${") || text.starts_with("#{") {
            return self.program(text, Language::Juel, Role::Expression, position);
        }
        let refused = match language {
            _ if text.starts_with('=') => Some("FEEL"),
            Some(name) if declared_language(name).is_none() => Some(name),
            _ => None,
        };
        if let Some(name) = refused {
            let message = format!("expressions in the language '{name}' are not supported");
            self.findings.error("UNSUPPORTED_LANGUAGE", &self.place.at(position), message);
            return self.literal(text);
        }
        self.program(text, Language::JavaScript, Role::Expression, position)
    }

    /// Text where bare words are a literal: a timer. It is computed where it names its language.
    pub fn text(&mut self, text: &str, language: Option<&str>, position: Position) -> ExpressionIx {
        let is_javascript =
            |name: &str| !name.to_ascii_lowercase().contains("xpath") && declared_language(name).is_some();
        if text.contains("${") || text.contains("#{") {
            return self.program(text, Language::Juel, Role::Expression, position);
        }
        if text.starts_with('=') || language.is_some_and(is_javascript) {
            return self.code(text, language, position);
        }
        self.add(text, position, Form::Literal(text.into()))
    }

    pub fn program(&mut self, text: &str, language: Language, role: Role, position: Position) -> ExpressionIx {
        self.add(text, position, Form::Code(Source { language, role, text: text.into() }))
    }

    /// The expression in a child element. Editors leave empty ones behind, which mean none.
    pub fn code_child(&mut self, parent: Element<'a>, name: &'a str) -> Option<ExpressionIx> {
        let child = parent.bpmn_child(name).filter(|child| !child.text().is_empty())?;
        Some(self.code(child.text(), child.attribute("language"), child.text_position()))
    }
}

/// An expression that stands in no document.
pub fn free_expression(text: &str) -> Source {
    Source { language: Language::JavaScript, role: Role::Expression, text: text.trim().into() }
}

//! Decides which language a text is written in.

use super::context::Context;
use super::position::Position;
use super::vendor::Dialect;
use super::xml::Element;
use super::{Expression, ExpressionIx, Form};
use bpmn_wasm_sandbox::wire::{Language, Role, Source};
use serde_json::Value;

/// The language that a `language` or `scriptFormat` attribute names, if it is one that we run.
pub fn declared_language(name: &str) -> Option<Language> {
    let name = name.to_ascii_lowercase();
    let has = |word| name.contains(word);
    match () {
        () if has("feel") => Some(Language::Feel),
        () if has("juel") || has("uel-") => Some(Language::Juel),
        // Editors declare XPath without meaning it.
        () if has("javascript") || has("ecmascript") || has("xpath") => Some(Language::JavaScript),
        () => matches!(name.as_str(), "js" | "graal.js" | "nashorn").then_some(Language::JavaScript),
    }
}

/// The language that the text's own first characters name.
pub fn evident_language(text: &str) -> Option<Language> {
    let is_juel = text.starts_with("${") || text.starts_with("#{");
    if is_juel {
        Some(Language::Juel)
    } else {
        text.starts_with('=').then_some(Language::Feel)
    }
}

/// A space takes the place of FEEL's leading `=`, which keeps the columns right.
fn source(text: &str, language: Language, role: Role) -> Source {
    let text = text
        .strip_prefix('=')
        .filter(|_| language == Language::Feel)
        .map_or_else(|| text.into(), |rest| format!(" {rest}"));
    Source { language, role, text }
}

impl<'a> Context<'a, '_> {
    pub fn add(&mut self, text: &str, position: Position, form: Form) -> ExpressionIx {
        self.expressions.push(Expression {
            place: self.place.at(position),
            text: text.into(),
            form,
        });
        self.expressions.len() - 1
    }

    pub fn literal(&mut self, text: &str) -> ExpressionIx {
        self.add(text, self.place.position, Form::Literal(text.into()))
    }

    pub fn constant(&mut self, value: Value) -> ExpressionIx {
        self.add(&value.to_string(), self.place.position, Form::Literal(value))
    }

    pub fn unusable(&mut self) -> ExpressionIx {
        self.add("", self.place.position, Form::Unusable)
    }

    pub fn variable(&mut self, name: &str) -> ExpressionIx {
        self.add(name, self.place.position, Form::Variable(name.into()))
    }

    pub fn program(&mut self, text: &str, language: Language, role: Role, position: Position) -> ExpressionIx {
        self.add(text, position, Form::Code(source(text, language, role)))
    }

    /// Text where bare words are JavaScript: a condition, a cardinality, one of our attributes.
    pub fn code(&mut self, text: &str, language: Option<&str>, position: Position) -> ExpressionIx {
        let bare = if self.definitions.defaults_to_feel {
            Language::Feel
        } else {
            Language::JavaScript
        };
        match evident_language(text).or_else(|| language.map_or(Some(bare), declared_language)) {
            Some(language) => self.program(text, language, Role::Expression, position),
            None => self.refuse_language(language.unwrap_or_default(), position),
        }
    }

    pub fn refuse_language(&mut self, name: &str, position: Position) -> ExpressionIx {
        let message = format!("expressions in the language '{name}' are not supported");
        self.findings
            .error("UNSUPPORTED_LANGUAGE", &self.place.at(position), message);
        self.unusable()
    }

    /// Text where bare words are a literal: a mapping, name, type or timer. Each Camunda knows only its own marks.
    pub fn text(&mut self, text: &str, language: Option<&str>, position: Position) -> ExpressionIx {
        let dialect = self.definitions.dialect;
        let declared = language
            .filter(|name| !name.to_ascii_lowercase().contains("xpath"))
            .and_then(declared_language);
        let language = match () {
            () if dialect != Dialect::Camunda7 && text.starts_with('=') => Some(Language::Feel),
            () if dialect != Dialect::Camunda8 && (text.contains("${") || text.contains("#{")) => Some(Language::Juel),
            () => declared,
        };
        match language {
            Some(language) => self.program(text, language, Role::Expression, position),
            None => self.add(text, position, Form::Literal(text.into())),
        }
    }

    /// The same, for a text of `within` that has no position of its own.
    pub fn setting(&mut self, within: Element<'_>, text: Option<&str>) -> Option<ExpressionIx> {
        Some(self.text(text?, None, within.position()))
    }

    /// The expression in a child element. Editors leave empty ones behind, which mean none.
    pub fn code_child(&mut self, parent: Element<'a>, name: &'a str) -> Option<ExpressionIx> {
        let child = parent.bpmn_child(name)?;
        if let Some(resource) = child.attribute_in(super::Namespace::Camunda, "resource") {
            self.unsupported(child, &format!("an expression in another file ('{resource}')"));
        }
        (!child.text().is_empty()).then(|| self.code(child.text(), child.attribute("language"), child.text_position()))
    }
}

/// An expression that stands in no document.
pub fn free_expression(text: &str) -> Source {
    source(
        text.trim(),
        evident_language(text.trim()).unwrap_or(Language::JavaScript),
        Role::Expression,
    )
}

//! Decides which language a text is written in.

use super::context::Context;
use super::position::Position;
use super::xml::Element;
use super::{Expression, ExpressionIx, Form, vendor};
use bpmn_wasm_sandbox::wire::{Api, Language, Role, Source};
use serde_json::Value;

/// The language that a `language` or `scriptFormat` attribute names, if it is one that we run.
pub fn declared_language(name: &str) -> Option<Language> {
    let name = name.to_ascii_lowercase();
    let has = |word| name.contains(word);
    if has("feel") {
        Some(Language::Feel)
    } else if has("juel") || has("uel-") {
        Some(Language::Juel)
    } else if has("javascript") || has("ecmascript") || matches!(name.as_str(), "js" | "graal.js" | "nashorn") {
        Some(Language::JavaScript)
    } else if has("xpath") {
        // XPath is the schema's default, so editors declare it for texts that are not XPath.
        Some(Language::JavaScript)
    } else {
        None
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
fn source(text: &str, language: Language, role: Role, api: Api) -> Source {
    let text = match text.strip_prefix('=') {
        Some(rest) if language == Language::Feel => format!(" {rest}"),
        _ => text.into(),
    };
    Source {
        language,
        role,
        api,
        text,
    }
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
        self.program_for(self.definitions.habits.script_api, text, language, role, position)
    }

    pub fn program_for(
        &mut self,
        api: Api,
        text: &str,
        language: Language,
        role: Role,
        position: Position,
    ) -> ExpressionIx {
        self.add(text, position, Form::Code(source(text, language, role, api)))
    }

    /// Reads a text that is always an expression, such as a condition or a cardinality.
    pub fn code(&mut self, text: &str, language: Option<&str>, position: Position) -> ExpressionIx {
        let bare = if self.definitions.defaults_to_feel {
            Language::Feel
        } else {
            Language::JavaScript
        };
        let declared = match language {
            Some(name) => declared_language(name),
            None => Some(bare),
        };
        match evident_language(text).or(declared) {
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

    /// Reads a text that is a literal unless it is marked as an expression, such as a name, a job type or a timer.
    pub fn text(&mut self, text: &str, language: Option<&str>, position: Position) -> ExpressionIx {
        let habits = self.definitions.habits;
        let declared = language
            .filter(|name| !name.to_ascii_lowercase().contains("xpath"))
            .and_then(declared_language);
        let language = if habits.text_can_be_feel && text.starts_with('=') {
            Some(Language::Feel)
        } else if habits.text_can_be_juel && (text.contains("${") || text.contains("#{")) {
            Some(Language::Juel)
        } else {
            declared
        };
        match language {
            Some(language) => self.program(text, language, Role::Expression, position),
            None => self.add(text, position, Form::Literal(text.into())),
        }
    }

    /// Reads an attribute of `within` as [`Self::text`] does, if the attribute is there.
    pub fn setting(&mut self, within: Element<'_>, text: Option<&str>) -> Option<ExpressionIx> {
        Some(self.text(text?, None, within.position()))
    }

    /// The expression in a child element. Editors leave empty ones behind, which mean none.
    pub fn code_child(&mut self, parent: Element<'a>, name: &'a str) -> Option<ExpressionIx> {
        let child = parent.bpmn_child(name)?;
        if let Some(resource) = vendor::external_resource(child) {
            self.unsupported(child, &format!("an expression in another file ('{resource}')"));
        }
        if child.text().is_empty() {
            return None;
        }
        Some(self.code(child.text(), child.attribute("language"), child.text_position()))
    }
}

/// An expression that stands in no document.
pub fn free_expression(text: &str) -> Source {
    source(
        text.trim(),
        evident_language(text.trim()).unwrap_or(Language::JavaScript),
        Role::Expression,
        Api::Plain,
    )
}

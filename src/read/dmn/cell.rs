//! The text of an entry or literal expression, as FEEL.

use super::{Element, Reader, child};
use bpmn_wasm_sandbox::dmn::CellIx;

impl Reader<'_> {
    /// `None` if it is empty.
    pub(super) fn expression(&mut self, entry: Element<'_>) -> Option<CellIx> {
        let text = child(entry, "text").filter(|text| !text.text().is_empty())?;
        let written = text.text();
        let unwrapped = ["${", "#{"]
            .into_iter()
            .find_map(|opening| written.strip_prefix(opening)?.strip_suffix('}'));
        let language = entry
            .attribute("expressionLanguage")
            .or(self.root.attribute("expressionLanguage"));
        let foreign = language.filter(|language| !language.to_ascii_lowercase().contains("feel"));
        let feel = unwrapped.unwrap_or(written);
        let (foreign, is_condition) = (foreign.or(unwrapped.map(|_| "JUEL")), entry.name() == "inputEntry");
        if let Some(language) = foreign.filter(|_| !is_plain(feel, is_condition)) {
            let message = format!("the entry is in {language}, and decisions run only FEEL");
            self.error("UNSUPPORTED_LANGUAGE", text, message);
            return None;
        }
        self.cells.push(self.owner.at(text.text_position()));
        // Only with a `?` in it is a test a condition, and not a value to compare the input with.
        let suffix = if foreign.is_some() && is_condition {
            " and [?] != null"
        } else {
            ""
        };
        self.model.cells.push([feel, suffix].concat());
        Some(self.cells.len() - 1)
    }

    /// `None` if anything passes.
    pub(super) fn tests(&mut self, entry: Element<'_>) -> Option<CellIx> {
        child(entry, "text")
            .filter(|text| text.text() != "-")
            .and_then(|_| self.expression(entry))
    }
}

/// Whether text means the same in FEEL as in JUEL and the scripting languages: a literal or a path, or two of them
/// around an operator. There an input entry is a condition, which only a comparison also is in FEEL.
fn is_plain(text: &str, is_condition: bool) -> bool {
    let is_around = |operator: &&str| {
        text.split_once(operator)
            .is_some_and(|(left, right)| is_operand(left) && is_operand(right))
    };
    ["<", "<=", ">", ">=", "!="].iter().any(is_around)
        || !is_condition && (is_operand(text) || ["+", "-", "*"].iter().any(is_around))
}

fn is_operand(text: &str) -> bool {
    let text = text.trim();
    match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        Some(content) => !content.contains(['"', '\\', '$']),
        None => {
            let text = text.strip_prefix('-').unwrap_or(text);
            !text.is_empty()
                && text
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '.'))
        }
    }
}

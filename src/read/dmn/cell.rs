//! The text of an entry or literal expression, as FEEL.

use super::{Element, Reader, child, vendor};
use bpmn_wasm_sandbox::dmn::CellIx;

impl Reader<'_> {
    /// Adds the entry's text as a cell. An empty entry gives `None`.
    pub(super) fn expression(&mut self, entry: Element<'_>) -> Option<CellIx> {
        let text = child(entry, "text").filter(|text| !text.text().is_empty())?;
        let is_condition = entry.name() == "inputEntry";
        let translated = vendor::dmn::entry_as_feel(self.root, text.text(), is_condition);
        let written = translated.as_deref().unwrap_or(text.text());
        let unwrapped = ["${", "#{"]
            .into_iter()
            .find_map(|opening| written.strip_prefix(opening)?.strip_suffix('}'));
        let language = entry
            .attribute("expressionLanguage")
            .or(self.root.attribute("expressionLanguage"));
        let foreign = language.filter(|language| !language.to_ascii_lowercase().contains("feel"));
        let feel = unwrapped.unwrap_or(written);
        let foreign = foreign.or(unwrapped.map(|_| "JUEL"));
        if let Some(language) = foreign
            && !is_plain(feel, is_condition)
        {
            let message = format!("the entry is in {language}, and decisions run only FEEL");
            self.error("UNSUPPORTED_LANGUAGE", text, message);
            return None;
        }
        self.cells.push(self.owner.at(text.text_position()));
        // FEEL reads a test as a condition only if it contains `?`. Otherwise it compares the input with the test's value.
        let suffix = if foreign.is_some() && is_condition {
            " and [?] != null"
        } else {
            ""
        };
        self.model.cells.push([feel, suffix].concat());
        Some(self.cells.len() - 1)
    }

    /// Adds the entry's tests as a cell. An entry that lets every value pass gives `None`.
    pub(super) fn tests(&mut self, entry: Element<'_>) -> Option<CellIx> {
        if child(entry, "text")?.text() == "-" {
            return None;
        }
        self.expression(entry)
    }
}

/// Whether a text means the same in FEEL as in JUEL and the scripting languages. That holds for a literal, a path, and
/// two of them around an operator. In those languages an input entry is a condition, so it must be a comparison.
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

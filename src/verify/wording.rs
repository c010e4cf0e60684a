//! Names elements as a modeler sees them.

use super::plan::{Plan, Spot};
use crate::api::{Diagnostic, Finding, FindingKind};
use crate::model::Node;

/// Such as "the exclusive gateway 'Approved?'". An element without a name goes by its id.
pub fn the(node: &Node) -> String {
    let mut words = String::from("the ");
    for letter in node.tag.replace("intermediate", "").chars() {
        if letter.is_ascii_uppercase() && !words.ends_with(' ') {
            words.push(' ');
        }
        words.push(letter.to_ascii_lowercase());
    }
    let name = Vec::from_iter(node.name.as_deref().unwrap_or_default().split_whitespace()).join(" ");
    let label = if name.is_empty() { &*node.place.id } else { &name };
    format!("{} '{label}'", words.replace("sub process", "sub-process"))
}

/// Names the first few, and counts the rest.
pub fn list(plan: &Plan, spots: &[Spot]) -> String {
    const NAMED: usize = 3;
    let mut names: Vec<_> = spots.iter().take(NAMED).map(|&spot| the(plan.node(spot))).collect();
    if spots.len() > NAMED {
        names.push(format!("{} more", spots.len() - NAMED));
    }
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        only => only.unwrap_or_default(),
    }
}

pub fn diagnostic(plan: &Plan, spot: Spot, code: &str, message: String) -> Diagnostic {
    let mut diagnostic = plan.node(spot).place.diagnostic(code, message);
    let process_id = plan.graphs[spot.process].id().to_string();
    diagnostic.details.insert("processId".into(), process_id);
    diagnostic
}

/// A finding at `spot` that also concerns the `others`.
pub fn finding(plan: &Plan, kind: FindingKind, spot: Spot, others: &[Spot], message: String) -> Finding {
    let others = others.iter().filter(|&&other| other != spot);
    let elements = std::iter::once(&spot).chain(others);
    Finding {
        kind,
        diagnostic: diagnostic(plan, spot, kind.code(), message),
        elements: elements.map(|&spot| plan.node(spot).place.id.to_string()).collect(),
        trace: None,
    }
}

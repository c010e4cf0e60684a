//! What each element requires, and an order in which all can be evaluated.

use super::{Element, Findings, Place, Reader, children};
use bpmn_wasm_sandbox::dmn::{self, ElementIx};

impl Reader<'_> {
    pub(super) fn requirements(&mut self, node: Element<'_>) -> Vec<ElementIx> {
        let mut required = Vec::new();
        for requirement in children(node, "informationRequirement").chain(children(node, "knowledgeRequirement")) {
            for kind in ["requiredInput", "requiredDecision", "requiredKnowledge"] {
                required.extend(self.references(requirement, kind));
            }
        }
        required
    }

    pub(super) fn references(&mut self, parent: Element<'_>, kind: &str) -> Vec<ElementIx> {
        let mut found = Vec::new();
        for reference in children(parent, kind) {
            let href = reference.attribute("href").unwrap_or_default();
            let (namespace, id) = href.rsplit_once('#').unwrap_or(("", href));
            let is_local = namespace.is_empty() || Some(namespace) == self.root.attribute("namespace");
            match self.ids.get(id) {
                Some(&element) if is_local => found.push(element),
                _ => self.error(
                    "UNKNOWN_REFERENCE",
                    reference,
                    format!("this document has no element '{href}'"),
                ),
            }
        }
        found
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    Open,
    Done,
}

/// A depth-first search with a stack of its own, because a chain of requirements may be of any length.
pub fn order(elements: &[dmn::Element], nodes: &[Element<'_>], findings: &mut Findings) -> Vec<ElementIx> {
    let (mut order, mut visits) = (Vec::new(), vec![Visit::Never; elements.len()]);
    for first in 0..elements.len() {
        if visits[first] != Visit::Never {
            continue;
        }
        let mut path = vec![(first, 0)];
        while let Some((at, next)) = path.pop() {
            visits[at] = Visit::Open;
            let Some(&required) = elements[at].requires.get(next) else {
                visits[at] = Visit::Done;
                order.push(at);
                continue;
            };
            path.push((at, next + 1));
            match visits[required] {
                Visit::Never => path.push((required, 0)),
                Visit::Open => {
                    let message = format!(
                        "it requires '{}', which leads back to it",
                        Place::of(nodes[required]).id
                    );
                    findings.error("REQUIREMENT_CYCLE", &Place::of(nodes[at]), message);
                }
                Visit::Done => {}
            }
        }
    }
    order
}

//! Boxed expressions.

use super::{Element, Namespace, Reader, child, children, name, type_ref};
use bpmn_wasm_sandbox::dmn::{Boxed, Iteration};

/// What may stand beside the expression in an element that holds one.
const BESIDE: &str = "description extensionElements variable parameter formalParameter question allowedAnswers \
    informationRequirement knowledgeRequirement authorityRequirement supportedObjective \
    impactedPerformanceIndicator decisionMaker decisionOwner usingProcess usingTask binding";

fn is_expression(element: &Element<'_>) -> bool {
    element.namespace() == Namespace::Dmn && !BESIDE.split(' ').any(|name| name == element.name())
}

impl Reader<'_> {
    /// The expression within `holder`.
    pub(super) fn content(&mut self, holder: Option<Element<'_>>, depth: u32) -> Boxed {
        let expression = holder.and_then(|holder| holder.children().find(is_expression));
        expression.map_or(Boxed::Null, |expression| self.boxed(expression, depth + 1))
    }

    pub(super) fn boxed(&mut self, element: Element<'_>, depth: u32) -> Boxed {
        if self.is_too_deep(element, depth) {
            return Boxed::Null;
        }
        let boxed = match element.name() {
            "literalExpression" | "inputExpression" => self.expression(element).map_or(Boxed::Null, Boxed::Literal),
            // Editors disagree on whether a table's type is that of one hit or of all.
            "decisionTable" => return Boxed::Table(Box::new(self.table(element, depth))),
            "context" => Boxed::Context(self.entries(element, "contextEntry", "variable", depth)),
            "list" => Boxed::List(self.items(element, depth)),
            "relation" => self.relation(element, depth),
            "invocation" => {
                let function = Box::new(self.content(Some(element), depth));
                Boxed::Invocation(function, self.entries(element, "binding", "parameter", depth))
            }
            "functionDefinition" | "encapsulatedLogic" => return self.function(element, depth),
            "conditional" => Boxed::Conditional(
                ["if", "then", "else"]
                    .map(|part| self.content(child(element, part), depth))
                    .into(),
            ),
            "filter" => self.iteration(element, Iteration::Filter, "match", depth),
            "for" => self.iteration(element, Iteration::For, "return", depth),
            "some" => self.iteration(element, Iteration::Some, "satisfies", depth),
            "every" => self.iteration(element, Iteration::Every, "satisfies", depth),
            other => {
                self.unsupported(element, &format!("<{other}>"));
                Boxed::List(Vec::new())
            }
        };
        typed(element, boxed)
    }

    fn entries(&mut self, parent: Element<'_>, entry: &str, label: &str, depth: u32) -> Vec<(String, Boxed)> {
        let mut entries = Vec::new();
        for entry in children(parent, entry) {
            let value = self.content(Some(entry), depth);
            entries.push(match child(entry, label) {
                Some(label) => (name(label), typed(label, value)),
                None => (String::new(), value),
            });
        }
        entries
    }

    fn items(&mut self, list: Element<'_>, depth: u32) -> Vec<Boxed> {
        list.children()
            .filter(is_expression)
            .map(|item| self.boxed(item, depth + 1))
            .collect()
    }

    fn relation(&mut self, relation: Element<'_>, depth: u32) -> Boxed {
        let columns: Vec<_> = children(relation, "column").collect();
        let mut rows = Vec::new();
        for row in children(relation, "row") {
            let items = self.items(row, depth + 1);
            if items.len() != columns.len() {
                let message = format!("the row has {} entries for {} columns", items.len(), columns.len());
                self.error("INVALID_TABLE", row, message);
            }
            let entries = columns
                .iter()
                .zip(items)
                .map(|(&column, item)| (name(column), typed(column, item)));
            rows.push(Boxed::Context(entries.collect()));
        }
        Boxed::List(rows)
    }

    fn function(&mut self, function: Element<'_>, depth: u32) -> Boxed {
        if let Some(kind) = function.attribute("kind").filter(|&kind| kind != "FEEL") {
            self.unsupported(function, &format!("a function of the kind {kind}"));
        }
        let parameters = children(function, "formalParameter").map(|parameter| (name(parameter), type_ref(parameter)));
        Boxed::Function(parameters.collect(), Box::new(self.content(Some(function), depth)))
    }

    fn iteration(&mut self, element: Element<'_>, kind: Iteration, body: &str, depth: u32) -> Boxed {
        let variable = element.attribute("iteratorVariable").unwrap_or("item").into();
        let [list, body] = ["in", body].map(|part| Box::new(self.content(child(element, part), depth)));
        Boxed::Iteration(kind, variable, list, body)
    }
}

fn typed(element: Element<'_>, boxed: Boxed) -> Boxed {
    match type_ref(element) {
        Some(type_ref) if !matches!(boxed, Boxed::Null) => Boxed::Typed(type_ref, Box::new(boxed)),
        _ => boxed,
    }
}

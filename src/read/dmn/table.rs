//! Decision tables.

use super::{Element, Reader, child, children, type_ref, vendor};
use bpmn_wasm_sandbox::dmn::{Boxed, HitPolicy, Input, Output, Rule, Table};

impl Reader<'_> {
    pub(super) fn table(&mut self, table: Element<'_>, depth: u32) -> Table {
        let inputs: Vec<_> = children(table, "input").map(|input| self.input(input, depth)).collect();
        let outputs: Vec<_> = children(table, "output").map(|output| self.output(output)).collect();
        let hit_policy = self.hit_policy(table, outputs.len());
        let is_unclear = |(index, output): (usize, &Output)| {
            output.name.is_empty() || outputs[..index].iter().any(|earlier| earlier.name == output.name)
        };
        if outputs.is_empty() || outputs.len() > 1 && outputs.iter().enumerate().any(is_unclear) {
            self.error(
                "INVALID_TABLE",
                table,
                "a table needs one output, or several with different names".into(),
            );
        }
        let mut rules = Vec::new();
        for element in children(table, "rule") {
            let rule = Rule {
                id: element.attribute("id").map(String::from),
                inputs: children(element, "inputEntry").map(|entry| self.tests(entry)).collect(),
                outputs: children(element, "outputEntry")
                    .map(|entry| self.expression(entry))
                    .collect(),
            };
            for (kind, found, columns) in [
                ("input", rule.inputs.len(), inputs.len()),
                ("output", rule.outputs.len(), outputs.len()),
            ] {
                if found != columns {
                    let message = format!("the rule has {found} {kind} entries for {columns} {kind}s");
                    self.error("INVALID_TABLE", element, message);
                }
            }
            rules.push(rule);
        }
        Table {
            hit_policy,
            inputs,
            outputs,
            rules,
        }
    }

    fn input(&mut self, input: Element<'_>, depth: u32) -> Input {
        let expression = match child(input, "inputExpression") {
            Some(expression) => self.boxed(expression, depth + 1),
            None => Boxed::Null,
        };
        let values = match child(input, "inputValues") {
            Some(values) if vendor::dmn::checks_input_values(self.root) => self.tests(values),
            _ => None,
        };
        Input {
            expression,
            variable: vendor::dmn::input_variable(input).into(),
            values,
        }
    }

    fn output(&mut self, output: Element<'_>) -> Output {
        Output {
            name: super::name(output),
            type_ref: type_ref(output),
            values: child(output, "outputValues").and_then(|values| self.tests(values)),
            default: child(output, "defaultOutputEntry").and_then(|entry| self.expression(entry)),
        }
    }

    fn hit_policy(&mut self, table: Element<'_>, outputs: usize) -> HitPolicy {
        let policy = table.attribute("hitPolicy").unwrap_or("UNIQUE");
        let aggregation = table.attribute("aggregation").filter(|_| policy == "COLLECT");
        if aggregation.is_some() && outputs > 1 {
            self.error(
                "INVALID_TABLE",
                table,
                "a table with an aggregation can have only one output".into(),
            );
        }
        match (policy, aggregation) {
            ("UNIQUE", _) => HitPolicy::Unique,
            ("ANY", _) => HitPolicy::Any,
            ("FIRST", _) => HitPolicy::First,
            ("PRIORITY", _) => HitPolicy::Priority,
            ("OUTPUT ORDER", _) => HitPolicy::OutputOrder,
            ("RULE ORDER" | "COLLECT", None) => HitPolicy::RuleOrder,
            (_, Some("SUM")) => HitPolicy::Sum,
            (_, Some("MIN")) => HitPolicy::Min,
            (_, Some("MAX")) => HitPolicy::Max,
            (_, Some("COUNT")) => HitPolicy::Count,
            _ => {
                let message = format!(
                    "DMN has no hit policy or aggregation '{}'",
                    aggregation.unwrap_or(policy)
                );
                self.error("INVALID_TABLE", table, message);
                HitPolicy::Unique
            }
        }
    }
}

//! A decision table: which rules match, and what they give.

use super::boxed::Body;
use super::cells::Compiler;
use super::hit_policy::Hit;
use super::items::{camunda_7_date, convert, convert_as_camunda_7};
use super::thrown;
use crate::dmn::{self, Boxed, HitPolicy};
use crate::feel::{Context, Evaluation, Name, Outcome, Scope, Type, UnaryTests, Value};
use crate::wire::Match;

/// One evaluation notes no more matching rules than this.
const MAX_MATCHES: usize = 1000;

pub struct Table {
    /// The element that it is in, for messages.
    pub owner: Name,
    pub hit_policy: HitPolicy,
    inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub rules: Vec<Rule>,
    defaults: Vec<Option<Body>>,
    is_camunda_7: bool,
}

struct Input {
    expression: Body,
    kind: Type,
    values: Option<UnaryTests>,
}

/// The value of an input, and another form of it for the entries that cannot be compared with that.
struct Given(Value, Option<Value>);

pub struct Output {
    pub name: Name,
    kind: Type,
    pub values: Option<UnaryTests>,
}

pub struct Rule {
    pub id: Option<String>,
    inputs: Vec<Option<UnaryTests>>,
    outputs: Vec<Option<Body>>,
}

impl Compiler<'_> {
    pub fn table(&mut self, table: &dmn::Table) -> Table {
        Table {
            owner: self.owner.clone(),
            hit_policy: table.hit_policy,
            inputs: table.inputs.iter().map(|input| self.input(input)).collect(),
            rules: table.rules.iter().map(|rule| self.rule(rule, &table.inputs)).collect(),
            defaults: table
                .outputs
                .iter()
                .map(|output| Some(self.expression(output.default?)))
                .collect(),
            outputs: table.outputs.iter().map(|output| self.output(output)).collect(),
            is_camunda_7: self.model.is_camunda_7,
        }
    }

    /// A column's type converts and never refuses, because editors fill in `string` unasked.
    fn input(&mut self, input: &dmn::Input) -> Input {
        let (type_ref, expression) = match &input.expression {
            Boxed::Typed(type_ref, expression) => (Some(type_ref), &**expression),
            expression => (None, expression),
        };
        Input {
            expression: self.boxed(expression),
            kind: self.kind(type_ref),
            values: self.tests(input.values, ""),
        }
    }

    fn output(&mut self, output: &dmn::Output) -> Output {
        let kind = self.kind(output.type_ref.as_ref());
        let values = self.tests(output.values, "").or_else(|| match &kind {
            Type::Constrained(_, allowed) => Some(allowed.clone()),
            _ => None,
        });
        Output {
            name: self.name(&output.name),
            kind,
            values,
        }
    }

    fn rule(&mut self, rule: &dmn::Rule, inputs: &[dmn::Input]) -> Rule {
        Rule {
            id: rule.id.clone(),
            inputs: rule
                .inputs
                .iter()
                .zip(inputs)
                .map(|(&cell, input)| self.tests(cell, &input.variable))
                .collect(),
            outputs: rule.outputs.iter().map(|&cell| Some(self.expression(cell?))).collect(),
        }
    }
}

impl Table {
    /// What the hit policy makes of the rules that match. A row has no entry for an output that its rule leaves empty.
    pub fn rows(&self, scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Vec<Context>> {
        let inputs = self.input_values(scope, evaluation)?;
        let mut hits = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            if rule.matches(&inputs, scope, evaluation)? {
                if evaluation.matches.len() < MAX_MATCHES {
                    evaluation.matches.push(Match {
                        element: evaluation.element,
                        index,
                        id: rule.id.clone(),
                    });
                }
                hits.push(Hit {
                    rule: index,
                    row: self.row(&rule.outputs, scope, evaluation)?,
                });
                if self.hit_policy == HitPolicy::First {
                    break;
                }
            }
        }
        if hits.is_empty() && self.defaults.iter().any(Option::is_some) {
            return Ok(vec![self.row(&self.defaults, scope, evaluation)?]);
        }
        self.apply_hit_policy(hits, scope, evaluation)
    }

    /// The result as DMN defines it.
    pub fn natural(&self, rows: &[Context]) -> Value {
        self.gather(rows, |row| match &self.outputs[..] {
            [only] => only.of(row),
            outputs => Value::Context(
                outputs
                    .iter()
                    .map(|output| (output.name.clone(), output.of(row)))
                    .collect(),
            ),
        })
    }

    /// A list if the hit policy allows several rows, and else one value.
    pub fn gather(&self, rows: &[Context], value: impl Fn(&Context) -> Value) -> Value {
        match self.hit_policy {
            HitPolicy::RuleOrder | HitPolicy::OutputOrder => Value::list(rows.iter().map(value)),
            _ => rows.first().map(value).into(),
        }
    }

    fn convert(&self, kind: &Type, value: &Value) -> Value {
        if self.is_camunda_7 {
            convert_as_camunda_7(kind, value)
        } else {
            convert(kind, value)
        }
    }

    fn input_values(&self, scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Vec<Given>> {
        let mut values = Vec::new();
        for input in &self.inputs {
            let value = self.convert(&input.kind, &(input.expression)(scope, evaluation)?);
            if let Some(allowed) = &input.values
                && !value.is_null()
                && allowed.test(&value, scope, evaluation)? != Some(true)
            {
                let (column, owner) = (values.len() + 1, &self.owner);
                return Err(thrown(format!("input {column} of '{owner}' is not among its input values")).into());
            }
            let other = (self.is_camunda_7 && matches!(input.kind, Type::Date))
                .then(|| camunda_7_date(&value))
                .flatten();
            values.push(Given(value, other));
        }
        Ok(values)
    }

    fn row(&self, entries: &[Option<Body>], scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Context> {
        let mut row = Context::default();
        for (output, entry) in self.outputs.iter().zip(entries) {
            if let Some(entry) = entry {
                row.insert(
                    output.name.clone(),
                    self.convert(&output.kind, &entry(scope, evaluation)?),
                );
            }
        }
        Ok(row)
    }
}

impl Output {
    pub fn of(&self, row: &Context) -> Value {
        row.get(&self.name).cloned().into()
    }
}

impl Rule {
    fn matches(&self, inputs: &[Given], scope: &Scope, evaluation: &mut Evaluation) -> Outcome<bool> {
        evaluation.pay(1)?;
        for (tests, Given(input, other)) in self.inputs.iter().zip(inputs) {
            let Some(tests) = tests else { continue };
            let passed = match (tests.test(input, scope, evaluation)?, other) {
                (None, Some(other)) => tests.test(other, scope, evaluation)?,
                (passed, _) => passed,
            };
            if passed != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

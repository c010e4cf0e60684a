//! From the rules that match to the rows of the result.

use super::table::Table;
use super::thrown;
use crate::dmn::HitPolicy;
use crate::feel::{Context, Evaluation, Outcome, Scope, Value};
use crate::wire::Failure;

/// A message names no more rules than this.
const MAX_NAMED: usize = 10;

pub struct Hit {
    pub rule: usize,
    pub row: Context,
}

impl Table {
    pub fn apply_hit_policy(
        &self,
        hits: Vec<Hit>,
        scope: &Scope,
        evaluation: &mut Evaluation,
    ) -> Outcome<Vec<Context>> {
        let mut rows: Vec<_> = hits.iter().map(|hit| hit.row.clone()).collect();
        let differ = |pair: &[Context]| self.natural(&pair[..1]) != self.natural(&pair[1..]);
        match self.hit_policy {
            HitPolicy::Unique if hits.len() > 1 => return Err(self.broken(&hits, "UNIQUE allows only one")),
            HitPolicy::Any if rows.windows(2).any(differ) => {
                return Err(self.broken(&hits, "ANY needs their outputs to be equal"));
            }
            HitPolicy::Unique | HitPolicy::Any | HitPolicy::First => rows.truncate(1),
            HitPolicy::RuleOrder => {}
            HitPolicy::Priority | HitPolicy::OutputOrder => {
                let ranked = rows
                    .into_iter()
                    .map(|row| Ok((self.rank(&row, scope, evaluation)?, row)));
                let mut ranked = ranked.collect::<Outcome<Vec<_>>>()?;
                ranked.sort_by(|a, b| a.0.cmp(&b.0));
                let kept = if self.hit_policy == HitPolicy::Priority {
                    1
                } else {
                    ranked.len()
                };
                rows = ranked.into_iter().take(kept).map(|(_, row)| row).collect();
            }
            HitPolicy::Sum | HitPolicy::Min | HitPolicy::Max | HitPolicy::Count => rows = self.aggregate(&hits)?,
        }
        Ok(rows)
    }

    /// Where each output stands among its output values. The lowest comes first.
    fn rank(&self, row: &Context, scope: &Scope, evaluation: &mut Evaluation) -> Outcome<Vec<usize>> {
        let ordered = self
            .outputs
            .iter()
            .filter_map(|output| Some((output.values.as_ref()?, output.of(row))));
        ordered
            .map(|(values, value)| Ok(values.position(&value, scope, evaluation)?.unwrap_or(usize::MAX)))
            .collect()
    }

    fn aggregate(&self, hits: &[Hit]) -> Outcome<Vec<Context>> {
        let values = hits
            .iter()
            .filter_map(|hit| hit.row.values().next())
            .filter(|value| !value.is_null());
        let mut values = values.cloned();
        let total = match self.hit_policy {
            HitPolicy::Count => values.count().into(),
            policy => {
                let Some(first) = values.next() else {
                    return Ok(Vec::new());
                };
                let total = values.try_fold(first, |total, value| match (policy, &total, &value) {
                    (HitPolicy::Sum, Value::Number(a), Value::Number(b)) => a.checked_add(*b).map(Value::from),
                    (HitPolicy::Sum, ..) => None,
                    _ if value.compare(&total)?.is_lt() == (policy == HitPolicy::Min) => Some(value),
                    _ => Some(total),
                });
                total.ok_or_else(|| self.broken(hits, "COLLECT cannot aggregate their outputs"))?
            }
        };
        Ok(self
            .outputs
            .iter()
            .map(|output| Context::from_iter([(output.name.clone(), total.clone())]))
            .collect())
    }

    fn broken(&self, hits: &[Hit], why: &str) -> Box<Failure> {
        let name = |hit: &Hit| match &self.rules[hit.rule].id {
            Some(id) => format!("{} ('{id}')", hit.rule + 1),
            None => (hit.rule + 1).to_string(),
        };
        let mut named: Vec<_> = hits.iter().take(MAX_NAMED).map(name).collect();
        let last = if hits.len() > MAX_NAMED {
            "others".into()
        } else {
            named.pop().unwrap_or_default()
        };
        let (rules, owner) = (named.join(", "), &self.owner);
        thrown(format!(
            "the rules {rules} and {last} of '{owner}' match, and the hit policy {why}"
        ))
        .into()
    }
}

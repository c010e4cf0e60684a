//! A business-rule task evaluates the latest decision of its id. The result is committed when the task completes.

use crate::api::{Detail, EventType, Fault, MatchedRule, Skip, Variables};
use crate::model::{Decision, Document, Effects, Shape};
use crate::nodes::{Progress, skipped};
use crate::ops::data::mappings;
use crate::ops::{Runtime, Token};
use crate::outbox::Site;
use bpmn_wasm_sandbox::wire::Match;

pub fn execute(runtime: &mut Runtime, token: Token<'_>, task: &Decision) -> Result<Progress, Fault> {
    if token.process.policy.hides_data {
        return Ok(Progress::Done);
    }
    let (mut evaluation, registry) = runtime.evaluate_with_registry();
    let id = evaluation.text(&token.process.programs[task.decision], token.owner())?;
    if token.process.policy.passes_over_work && registry.decisions.find(&id).is_err() {
        skipped::report(runtime, token, Skip::NotDeployed { called: id.to_string() });
        return Ok(Progress::Done);
    }
    let outcome = evaluation.decide(registry, &id, task.shape, token.owner().into());
    let Effects { value, rules, .. } = outcome.map_err(|error| token.node.place.fault(error))?;
    let mut locals = Variables::default();
    if let Some(name) = &task.rows {
        let rows = match task.shape {
            Shape::ResultList => Ok(value.clone()),
            _ => evaluation
                .decide(registry, &id, Shape::ResultList, token.owner().into())
                .map(|effects| effects.value),
        };
        locals.insert(name, rows.map_err(|error| token.node.place.fault(error))?.view());
    }
    let decided = registry.decisions.find(&id);
    let (document, index) = decided.map_err(|error| token.node.place.fault(error))?.clone();
    let mut result = Variables::default();
    match &task.result {
        Some(name) => result.insert(name, value.view()),
        None => result = Variables::from_object(value.view()),
    }
    mappings::admit(runtime, token, &result)?;
    if !locals.is_empty() {
        mappings::admit(runtime, token, &locals)?;
        runtime.state.add_locals(token.track, locals);
    }
    runtime.emit(EventType::DecisionEvaluated, Site::Token(token.track), |_| {
        Detail::Decided {
            decision_id: document.decisions[index].id.to_string(),
            rules: rules.into_iter().map(|rule| describe(&document, index, rule)).collect(),
            variables: result.clone(),
        }
    });
    runtime.state.set_payload(token.track, result);
    Ok(Progress::Done)
}

/// `asked` is the decision that the task names.
fn describe(document: &Document, asked: usize, rule: Match) -> MatchedRule {
    let holder = document
        .decisions
        .iter()
        .find(|decider| decider.element == rule.element);
    MatchedRule {
        decision_id: holder.unwrap_or(&document.decisions[asked]).id.to_string(),
        number: rule.index + 1,
        id: rule.id,
    }
}

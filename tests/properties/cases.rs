//! Runs a property over seeded cases, and counts what they reach.

use crate::driver::{Action, Roll};
use crate::generator::generate;
use crate::model::{Model, PROCESS, node_of};
use bpmn_wasm::{Event, EventType};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

/// Each construct must be reached so often.
const AT_LEAST: usize = 3;

pub const TAME: &str = "exclusive split, parallel split, inclusive split, split at an activity, exclusive merge, \
    parallel join, inclusive join, uncontrolled merge, early end, jump to a merge, loop repeated, loop left, \
    user task, service task, sub-process, nested sub-process, interrupting boundary, non-interrupting boundary, \
    error boundary, interrupting start, non-interrupting start, error start, error end, terminate, nested terminate, \
    parallel multi-instance, sequential multi-instance, completion condition, standard loop, iterated sub-process, \
    boundary of an iterated activity, complete, fail, set, cancel, InstanceCompleted, InstanceFailed, InstanceStuck";

pub const WILD: &str = "intermediate catch, signal, message, timer, timer cycle, condition, signal throw, \
    message throw, escalation throw, escalation caught, script, script error, receive task, retries, link, \
    event-based gateway, complex join, call activity, compensation throw, compensation handler, transaction, \
    cancel boundary, parallel multi-instance, sequential multi-instance, standard loop, error end, nested terminate, \
    broadcast, publish, advance, retry, MessageBuffered";

pub struct Case {
    pub model: Model,
    pub dice: Vec<u8>,
    pub wild: bool,
    pub incidents: bool,
    pub rolls: Vec<Roll>,
    pub budget: u32,
    pub restore_after: u32,
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            incidents,
            rolls,
            budget,
            restore_after,
            ..
        } = self;
        writeln!(f, "\n{}", self.model.notation(PROCESS))?;
        write!(
            f,
            "incidents {incidents}, budget {budget}, restore after {restore_after}, rolls {rolls:?}"
        )
    }
}

#[derive(Default)]
pub struct Reached(BTreeMap<String, usize>);

impl Reached {
    pub fn note(&mut self, name: &str) {
        *self.0.entry(name.into()).or_default() += 1;
    }

    /// Counts an action, the types of its events, and the constructs that tokens entered.
    pub fn count(&mut self, model: &Model, action: Action, events: &[Event]) {
        let mut count = |name: &str| self.note(name);
        count(match action {
            Action::Start(_) => "start an instance",
            Action::Complete { .. } => "complete",
            Action::Fail { .. } => "fail",
            Action::Set(_) => "set",
            Action::Cancel => "cancel",
            Action::Wild(name) => name,
        });
        for event in events {
            count(&format!("{:?}", event.kind));
            if let (EventType::ElementEntered, Some(id)) = (event.kind, &event.element_id) {
                model.nodes[node_of(id)]
                    .constructs
                    .iter()
                    .for_each(|construct| count(construct));
            }
        }
    }
}

/// Runs `cases` cases, or more in proportion as `PROPTEST_CASES` is above its default of 256.
pub fn check(cases: u32, wild: bool, required: &str, property: impl Fn(&Case, &mut Reached)) {
    let dice = (
        vec(any::<u8>(), 0..500),
        vec(any::<Roll>(), 1..40),
        any::<bool>(),
        1..6_u32,
        1..4_u32,
    );
    let strategy = dice.prop_map(|(dice, rolls, incidents, budget, restore_after)| Case {
        model: generate(&dice, wild),
        dice,
        wild,
        incidents: wild && incidents,
        rolls,
        budget,
        restore_after,
    });
    let default = ProptestConfig::default();
    let config = ProptestConfig {
        cases: cases.max(default.cases * cases / 256),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..default
    };
    let reached = RefCell::new(Reached::default());
    let outcome = TestRunner::new(config).run(&strategy, |case| {
        property(&case, &mut reached.borrow_mut());
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let Reached(counts) = reached.into_inner();
    println!("{counts:?}");
    let rare: Vec<_> = required
        .split(", ")
        .filter(|&name| counts.get(name).is_none_or(|&n| n < AT_LEAST))
        .collect();
    assert!(rare.is_empty(), "the cases hardly reach {rare:?}");
}

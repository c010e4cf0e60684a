//! Seeded properties of generated models under random actions. `PROPTEST_CASES=2560` runs ten times as many.
#![cfg(not(target_arch = "wasm32"))]

mod cases;
mod changes;
mod driver;
mod generator;
mod ledger;
mod model;
#[path = "../engine/support/notation.rs"]
mod notation;
mod oracle;

use bpmn_wasm::{Event, EventType};
use cases::{Case, Reached, TAME, WILD, check};
use driver::{Action, Driver, PLAIN, Pace};
use model::{Model, node_of};
use oracle::{Game, Observation};
use std::collections::BTreeMap;

#[test]
fn the_elements_run_and_the_open_waits_are_those_of_a_token_game() {
    check(512, false, TAME, |case, reached| {
        let (mut driver, mut games) = (Driver::new(&case.model, false, false, PLAIN), Vec::new());
        for &roll in &case.rolls {
            let (action, events) = driver.act(roll);
            reached.count(&case.model, action, &events);
            let seen = observe(&events, driver.waits());
            let (mut agreeing, mut others) = (BTreeMap::new(), Vec::new());
            for mut game in apply(&case.model, games, action) {
                let played = game.play();
                if played == seen {
                    _ = agreeing.insert(game.shape(0), game)
                } else {
                    others.push(played)
                }
            }
            assert!(
                !agreeing.is_empty(),
                "after {action:?}\nthe engine: {seen:?}\nthe oracle: {others:?}"
            );
            games = agreeing.into_values().collect();
        }
        driver.finish();
    });
}

#[test]
fn restoring_and_budgets_change_no_event() {
    check(
        64,
        false,
        "parallel join, inclusive join, sub-process, parallel multi-instance",
        same_at_every_pace,
    );
}

#[test]
fn wild_models_keep_the_invariants_at_every_pace() {
    check(128, true, WILD, same_at_every_pace);
}

#[test]
fn a_fork_that_is_driven_by_step_gives_the_events_of_its_original() {
    // With no budget, `run` only reports.
    let pace = Pace {
        by_moves: true,
        budget: 0,
        ..PLAIN
    };
    check(
        64,
        true,
        "signal throw, timer, call activity, parallel join",
        |case, reached| same_at(&[pace], case, reached),
    );
}

#[test]
fn an_engine_that_is_opened_after_any_write_equals_the_one_that_wrote() {
    check(
        48,
        true,
        "call activity, parallel multi-instance, compensation throw",
        |case, reached| {
            let pace = Pace {
                by_store: true,
                budget: case.budget * 3,
                restore_after: case.incidents.then_some(2),
                ..PLAIN
            };
            same_at(&[pace], case, reached);
        },
    );
}

fn same_at_every_pace(case: &Case, reached: &mut Reached) {
    let paces = [
        Pace {
            restore_after: Some(1),
            ..PLAIN
        },
        Pace {
            budget: case.budget,
            ..PLAIN
        },
        Pace {
            budget: case.budget,
            restore_after: Some(case.restore_after),
            ..PLAIN
        },
    ];
    same_at(&paces, case, reached);
}

/// The driver checks the ledger's invariants after each action.
fn same_at(paces: &[Pace], case: &Case, reached: &mut Reached) {
    let driver = |pace| Driver::new(&case.model, case.wild, case.incidents, pace);
    let assert_same = |plain: &[Event], paced: &[Event], pace: Pace| {
        for index in 0..plain.len().max(paced.len()) {
            assert_eq!(plain.get(index), paced.get(index), "{pace:?}");
        }
    };
    let (mut plain, mut paced) = (
        driver(PLAIN),
        Vec::from_iter(paces.iter().map(|&pace| (pace, driver(pace)))),
    );
    for &roll in &case.rolls {
        let (action, events) = plain.act(roll);
        reached.count(&case.model, action, &events);
        paced
            .iter_mut()
            .for_each(|(pace, driver)| assert_same(&events, &driver.act(roll).1, *pace));
    }
    let events = plain.finish();
    paced
        .into_iter()
        .for_each(|(pace, driver)| assert_same(&events, &driver.finish(), pace));
}

/// Which of several waits at one element is the older depends on the order of ready tracks. So the oracle tries each,
/// and the test keeps every game that has agreed with the engine so far.
fn apply<'a>(model: &'a Model, mut games: Vec<Game<'a>>, action: Action) -> Vec<Game<'a>> {
    let at_each_wait = |node, act: &dyn Fn(&mut Game, usize)| {
        let mut next = Vec::new();
        for game in &games {
            for (owner, _) in game.waits().into_iter().filter(|wait| wait.1 == node) {
                let mut game = game.clone();
                act(&mut game, owner);
                next.push(game);
            }
        }
        next
    };
    match action {
        Action::Start(flags) => games = vec![Game::start(model, flags)],
        Action::Complete { node, flags } => {
            games = at_each_wait(node, &|game, owner| {
                game.flags = flags.unwrap_or(game.flags);
                game.complete(owner, node);
            });
        }
        Action::Fail { node, code } => games = at_each_wait(node, &|game, owner| game.throw(owner, code)),
        Action::Set(flags) => games.iter_mut().for_each(|game| game.flags = flags),
        Action::Cancel => games.iter_mut().for_each(|game| game.end("terminated")),
        Action::Wild(name) => panic!("a tame model gives no cause to {name}"),
    }
    games
}

fn observe(events: &[Event], mut waits: Vec<usize>) -> Observation {
    let nodes = |kind| {
        let events = events.iter().filter(|event| event.kind == kind);
        let mut nodes: Vec<_> = events
            .map(|event| node_of(event.element_id.as_ref().unwrap()))
            .collect();
        nodes.sort();
        nodes
    };
    let status = events.iter().find_map(|event| match event.kind {
        EventType::InstanceCompleted => Some("completed"),
        EventType::InstanceTerminated => Some("terminated"),
        EventType::InstanceFailed => Some("failed"),
        _ => None,
    });
    waits.sort();
    let (completed, cancelled) = (nodes(EventType::ElementCompleted), nodes(EventType::ElementCancelled));
    Observation {
        completed,
        cancelled,
        waits,
        status,
    }
}

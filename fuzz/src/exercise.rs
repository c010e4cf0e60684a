//! Gives an engine the commands that a host might, in any order.

use crate::answers::answer;
use bpmn_wasm::{
    Engine, JobError, Message, Migration, Modification, OnDamaged, OnFault, Options, Signal, Timers, Variables, Wait,
    WaitFilter, WaitKind,
};
use fastrand::Rng;

const BUDGET: u32 = 60;
const COMMANDS: usize = 10;

/// Its limits are low, so that short runs meet them.
pub fn engine(rng: &mut Rng) -> Engine {
    let mut options = Options::default();
    options.on_fault = if rng.bool() { OnFault::Fail } else { OnFault::Incident };
    options.on_damaged = if rng.bool() {
        OnDamaged::Refuse
    } else {
        OnDamaged::SetAside
    };
    (options.limits.steps_without_wait, options.limits.tracks_per_instance) = (100, 50);
    (options.limits.call_depth, options.limits.inbox_messages) = (4, 4);
    let mut engine = Engine::answered_by(options, answer);
    engine.subscribe_to_all();
    engine
}

/// Beyond not panicking, the engine must be able to restore what it saves, and leave nothing once all is cancelled.
pub fn exercise(mut engine: Engine, rng: &mut Rng) {
    give_commands(&mut engine, rng);
    let saved = engine.snapshot();
    if let Err(error) = self::engine(rng).restore(&saved) {
        // A counter that the input has put at the very end of its range runs past it.
        assert!(error.message.contains("a counter is out of range"), "{error}\n{saved}");
    }
    for instance in engine.instances(None) {
        // Cancelling a caller has ended its children.
        let _ = engine.cancel(&instance.id);
    }
    let left = engine.stats();
    assert!(left.instances > 0 || (left.tracks, left.waits) == (0, 0), "{left:?}");
    engine.run(BUDGET);
}

pub fn give_commands(engine: &mut Engine, rng: &mut Rng) {
    for _ in 0..COMMANDS {
        engine.run(rng.u32(..BUDGET));
        let waits = engine.waiting(&WaitFilter::default());
        let Some(wait) = rng.choice(&waits) else { continue };
        match rng.choice(&waits).filter(|_| rng.u8(..4) == 0) {
            Some(other) => change(engine, wait, &other.element_id, rng),
            None => command(engine, wait.clone(), rng),
        }
    }
}

/// Moves the wait's token to the element, or skips or migrates it. That may well be refused.
fn change(engine: &mut Engine, wait: &Wait, element_id: &str, rng: &mut Rng) {
    let mut modification = Modification::default();
    modification.force = rng.bool();
    modification.cancel.extend(rng.bool().then(|| wait.id.clone()));
    match rng.u8(..4) {
        0 => modification.start_before.push(element_id.into()),
        1 => modification.start_after.push(element_id.into()),
        2 => return drop(engine.skip(&wait.id, Variables::default())),
        _ => {
            let mut migration = Migration::default();
            migration.timers = Timers::Recompute;
            return drop(engine.migrate(&[&wait.instance_id], &migration));
        }
    }
    let _ = engine.modify(&wait.instance_id, &modification);
}

/// The command may well be refused.
fn command(engine: &mut Engine, wait: Wait, rng: &mut Rng) {
    let mut variables = Variables::default();
    variables.set("n", rng.u8(..3));
    if rng.u8(..4) == 0 {
        variables.set("large", "x".repeat(600));
    }
    let _ = match (rng.u8(..12), wait.kind) {
        (0, _) => engine.cancel(&wait.instance_id),
        (1, _) => engine.set_variables(&wait.instance_id, variables),
        (2 | 3, _) => {
            let mut error = JobError::default();
            error.code = rng.bool().then(|| "E".into());
            engine.fail(&wait.id, error)
        }
        (4, _) => engine.complete(&wait.id, variables),
        (_, WaitKind::Incident { .. }) => engine.retry(&wait.id, Default::default()),
        (_, WaitKind::Signal { name, .. }) => engine.broadcast(Signal::named(&name)).map(drop),
        (_, WaitKind::Message { name, key, .. }) => {
            let mut message = Message::named(&name);
            message.key = key;
            engine.publish(message).map(drop)
        }
        (_, WaitKind::Timer { due, .. }) => {
            engine.set_time(due.saturating_add(rng.i64(0..2) * 86_400_000));
            Ok(())
        }
        _ => engine.complete(&wait.id, variables),
    };
}

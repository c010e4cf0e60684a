//! Works off what a step or command has set off. Events come before joins and the completion of scopes, so a handler
//! that a scope's last commit triggers still runs.

use crate::nodes::{self, join};
use crate::ops::Runtime;
use crate::ops::catching::{arm, conditions};
use crate::ops::throwing::messages;
use crate::ops::tokens::endings;
use crate::state::ScopeKey;

#[inline(never)]
pub fn settle(runtime: &mut Runtime) {
    while runtime.agenda.needs_settling() {
        let agenda = &mut runtime.agenda;
        if let Some(arming) = agenda.arming.pop_front() {
            arm::arm_queued(runtime, arming);
        } else if !agenda.subscriptions.is_empty() {
            messages::deliver_buffered(runtime);
        } else if !agenda.conditions.is_empty() {
            conditions::check_queued(runtime);
        } else if let Some((scope, node)) = agenda.left_joins.pop() {
            join::close_if_deserted(runtime, scope, node);
        } else if let Some(scope) = agenda.scopes.pop_front() {
            settle_scope(runtime, scope);
        } else if let Some(freed) = agenda.freed_keys.pop_front() {
            messages::use_freed_key(runtime, freed);
        } else if let Some(instance) = agenda.maybe_stuck.pop() {
            endings::check_stuck(runtime, instance);
        }
    }
}

fn settle_scope(runtime: &mut Runtime, key: ScopeKey) {
    let Some(scope) = runtime.state.live_scope(key) else {
        return;
    };
    if scope.tracks.is_empty() {
        nodes::refill_or_complete(runtime, key);
    } else {
        runtime.agenda.maybe_stuck.push(scope.instance);
        join::recheck(runtime, key);
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use crate::api::{Status, WaitFilter};
    use crate::engine::Engine;
    use crate::ops::tokens::cancel::cancel;
    use crate::state::{Owner, Phase};

    const MODEL: &str = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">
        <task id="a"/><task id="b"/><userTask id="c"/><inclusiveGateway id="join"/>
        <sequenceFlow id="fa" sourceRef="a" targetRef="join"/><sequenceFlow id="fb" sourceRef="b" targetRef="join"/>
        <sequenceFlow id="fc" sourceRef="c" targetRef="join"/></process></definitions>"#;

    fn cancel_a_queued_token(engine: &mut Engine) {
        let cancelled = engine.command(|runtime| {
            let state = &runtime.state;
            let (_, instance) = state.instances().next().unwrap();
            let mut tracks = state.scope(instance.root).tracks.values();
            let queued = tracks
                .find(|&track| state.track(track).phase == Phase::Joining)
                .unwrap();
            drop(tracks);
            cancel(runtime, Owner::Track(queued));
            Ok(())
        });
        cancelled.unwrap();
        engine.restore(&engine.snapshot()).unwrap();
    }

    #[test]
    fn cancelling_a_token_that_is_queued_at_a_join_leaves_the_join_whole() {
        let mut engine = Engine::new(Default::default());
        engine.deploy(MODEL, Default::default()).unwrap();
        engine.start("p", Default::default(), Default::default()).unwrap();
        engine.run(100);
        let waits = |engine: &Engine| serde_json::json!(engine.waiting(&WaitFilter::default()));

        cancel_a_queued_token(&mut engine);
        assert_eq!(waits(&engine)[1]["arrived"], serde_json::json!(["fb"]));
        cancel_a_queued_token(&mut engine);
        assert_eq!(engine.stats().waits, 1);

        engine
            .complete(waits(&engine)[0]["id"].as_str().unwrap(), Default::default())
            .unwrap();
        assert_eq!(engine.run(100).outcomes[0].status, Status::Completed);
    }
}

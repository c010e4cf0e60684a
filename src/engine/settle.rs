//! Works off what a step or command has queued: joins to look at again, and scopes that may be complete.

use crate::nodes::join;
use crate::ops::Runtime;

pub fn settle(runtime: &mut Runtime) {
    while let Some(key) = runtime.unsettled.pop_front() {
        let Some(scope) = runtime.state.scopes.get(key) else { continue };
        let instance = scope.instance;
        if scope.tracks.is_empty() {
            runtime.complete_instance(instance);
        } else {
            join::recheck(runtime, key);
            runtime.check_stuck(instance);
        }
    }
}

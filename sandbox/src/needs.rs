//! What the current run found that it lacks. Once it lacks anything, its outcome is dropped.

use crate::wire::Need;
use std::cell::RefCell;

thread_local! {
    static NEEDS: RefCell<Vec<Need>> = const { RefCell::new(Vec::new()) };
}

/// A script can catch the failure that follows a need, and go on to meet any number of them.
const MAX_NEEDS: usize = 256;

pub fn note(need: Need) {
    NEEDS.with_borrow_mut(|needs| {
        if needs.len() < MAX_NEEDS {
            needs.push(need);
        }
    });
}

pub fn take() -> Vec<Need> {
    NEEDS.take()
}

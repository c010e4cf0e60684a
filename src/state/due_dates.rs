//! Finds the oldest task that is due before some time, without looking at those that are not.
//!
//! It is a tree over the numbers of the waits. A leaf holds a task's due date, and any other node the earliest below it.

use std::collections::BTreeMap;

/// A node has up to 16 children.
const BITS: u32 = 4;
/// Numbers have at most 53 bits, so this level has one node.
const TOP: u32 = 14;

/// By level, and by the bits that the numbers below a node share.
#[derive(Clone, Default)]
pub struct DueDates(BTreeMap<(u32, u64), i64>);

impl DueDates {
    /// `None` removes the task.
    pub fn set(&mut self, number: u64, due: Option<i64>) {
        let (mut prefix, mut earliest) = (number, due);
        for level in 0..=TOP {
            let before = match earliest {
                Some(time) => self.0.insert((level, prefix), time),
                None => self.0.remove(&(level, prefix)),
            };
            if before == earliest {
                return;
            }
            prefix >>= BITS;
            earliest = self.children(level + 1, prefix).map(|(_, time)| time).min();
        }
    }

    /// The lowest number, from `least`, of a task that is due before `time`.
    pub fn first_from(&self, least: u64, time: i64) -> Option<u64> {
        self.search(TOP, 0, least, time)
    }

    fn search(&self, level: u32, prefix: u64, least: u64, time: i64) -> Option<u64> {
        if level == 0 {
            return Some(prefix);
        }
        let first_child = least >> ((level - 1) * BITS);
        for (child, earliest) in self.children(level, prefix) {
            if child >= first_child
                && earliest < time
                && let Some(number) = self.search(level - 1, child, least, time)
            {
                return Some(number);
            }
        }
        None
    }

    fn children(&self, level: u32, prefix: u64) -> impl Iterator<Item = (u64, i64)> {
        let range = (level - 1, prefix << BITS)..(level - 1, (prefix + 1) << BITS);
        self.0.range(range).map(|(&(_, child), &time)| (child, time))
    }
}

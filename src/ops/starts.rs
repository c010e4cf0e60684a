//! Keeps the triggers that make instances in step with the latest versions.

use super::{Fault, Runtime, Vantage};
use crate::api::Variables;
use crate::hub::{StartPoint, Topic};
use crate::model::{Process, Trigger, Version};
use crate::state::{Record, Timer, TimerStart, next};
use std::rc::Rc;

pub fn start_points(process: &Process) -> impl Iterator<Item = (StartPoint, &Trigger)> {
    process.body.start_events.iter().flat_map(|&node| {
        process.nodes[node]
            .triggers
            .iter()
            .enumerate()
            .map(move |(trigger, found)| (StartPoint { node, trigger }, found))
    })
}

impl Runtime {
    pub fn plan_timer_starts(&mut self, process: &Process) -> Result<Vec<(StartPoint, Timer)>, Fault> {
        let mut planned = Vec::new();
        // In a simulation, nothing starts by itself.
        for (point, trigger) in start_points(process).filter(|_| !process.options.simulate) {
            if let Trigger::Timer(timer) = trigger {
                planned.push((
                    point,
                    self.plan_timer(process, *timer, Vantage::only(&Variables::default()))?,
                ));
            }
        }
        planned.retain(|(_, timer)| !timer.is_over());
        Ok(planned)
    }

    /// Lets a version, and no other of its process, make instances.
    pub fn open_starts(&mut self, version: &Rc<Version>, timers: Vec<(StartPoint, Timer)>) {
        self.close_starts(version.id());
        self.index_starts(version);
        for (StartPoint { node, trigger }, timer) in timers {
            let number = next(&mut self.state.counters.waits);
            self.add_timer_start(
                number,
                TimerStart {
                    version: version.clone(),
                    node,
                    trigger,
                    timer,
                },
            );
        }
    }

    pub fn close_starts(&mut self, process_id: &str) {
        self.hub.starts.remove(process_id);
        for (number, start) in self
            .state
            .timer_starts
            .extract_if(.., |_, start| &**start.version.id() == process_id)
        {
            self.hub.timers.remove(&(start.timer.due, number));
            self.state.changes.note(Record::TimerStart(number));
        }
    }

    pub fn index_starts(&mut self, version: &Rc<Version>) {
        let (starts, text) = (&mut self.hub.starts, |expression: usize| {
            &version.programs[expression].text
        });
        for (point, trigger) in start_points(version) {
            match trigger {
                Trigger::Message(message) => Topic::all(text(message.name), version.nodes[point.node].address.as_ref())
                    .for_each(|topic| starts.messages.add(topic, version, point)),
                Trigger::Signal(name) => starts.signals.add(text(*name).clone(), version, point),
                _ => {}
            }
        }
        // In a simulation, a message flow starts a process at any kind of start event.
        for &node in version.body.start_events.iter().filter(|_| version.options.simulate) {
            if let Some(address) = &version.nodes[node].address {
                starts.messages.add(
                    Topic::Address(address.clone()),
                    version,
                    StartPoint { node, trigger: 0 },
                );
            }
        }
        for rule in &version.key_rules {
            starts
                .key_rules
                .add(text(rule.message).clone(), version, rule.parts.clone());
        }
    }
}

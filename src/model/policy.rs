//! All that differs between running a model, simulating a sketch and verifying either. The rules themselves are the same.

use crate::api::DeployOptions;

pub struct Policy {
    /// A document with errors is deployed with warnings, and each element that has no way on is given one.
    pub completes_sketches: bool,
    /// An expression that fails, or gives the wrong kind of value, is unknown and no fault. Each rule that evaluates
    /// one says what it does then.
    pub tolerates_unknown: bool,
    /// Whether a flow without a condition is taken at an exclusive, inclusive or complex gateway. `None` is unknown.
    pub plain_flow_at_gateway: Option<bool>,
    /// A user task passes at once, and so does a job with no handler, and a call or decision that is not deployed.
    pub passes_over_work: bool,
    /// No variable has a value, so only a constant expression is known. Where no flow is chosen by an unknown one, the
    /// rule takes a guess from the state. Plain tasks, and calls that are not deployed, take time like any other work.
    pub hides_data: bool,
    /// Nodes that no flow leads to start with the process, even if it has a start event.
    pub starts_loose_nodes: bool,
    /// A call or message flow may start a process at any kind of start event.
    pub starts_anywhere: bool,
    /// Timer start events make instances by themselves.
    pub starts_on_timers: bool,
    /// How many milliseconds a message that a model throws waits for a receiver.
    pub message_ttl: i64,
}

const RUN: Policy = Policy {
    completes_sketches: false,
    tolerates_unknown: false,
    plain_flow_at_gateway: Some(true),
    passes_over_work: false,
    hides_data: false,
    starts_loose_nodes: false,
    starts_anywhere: false,
    starts_on_timers: true,
    message_ttl: 3_600_000,
};

const SIMULATION: Policy = Policy {
    completes_sketches: true,
    tolerates_unknown: true,
    plain_flow_at_gateway: None,
    passes_over_work: true,
    hides_data: false,
    starts_loose_nodes: true,
    starts_anywhere: true,
    starts_on_timers: false,
    // In a sketch, a pool may be busy for days before it looks.
    message_ttl: i64::MAX,
};

/// Any run that a sketch or a model can have, whatever its data.
const VERIFICATION: Policy = Policy {
    passes_over_work: false,
    hides_data: true,
    starts_loose_nodes: false,
    ..SIMULATION
};

/// Any way in which a running instance can go on.
const PROGNOSIS: Policy = Policy {
    tolerates_unknown: true,
    hides_data: true,
    starts_on_timers: false,
    ..RUN
};

impl Policy {
    pub fn of(options: DeployOptions) -> &'static Self {
        match (options.simulate, options.verify) {
            (false, false) => &RUN,
            (true, false) => &SIMULATION,
            (true, true) => &VERIFICATION,
            (false, true) => &PROGNOSIS,
        }
    }
}

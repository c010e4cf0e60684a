//! The plain values that go into and come out of the engine. Every layer may use them; they use no layer.

mod command;
mod element;
mod error;
mod event;
mod limits;
mod report;
mod variables;
mod wait;

pub use command::{
    DecisionInfo, DeployOptions, Deployment, InclusiveJoin, JobError, Message, OnFault, Options, ProcessInfo,
    Publication, Receipt, Signal, StartEventInfo, StartOptions, WaitFilter,
};
pub use element::ElementInfo;
pub use error::{Diagnostic, Error, ErrorCode};
pub use event::{Detail, Event, EventType};
pub use limits::Limits;
pub use report::{InstanceInfo, Job, Outcome, Report, Stats, Status};
pub use variables::Variables;
pub(crate) use variables::{MAX_VALUE_DEPTH, parse_json};
pub use wait::{Assigned, Wait, WaitKind};

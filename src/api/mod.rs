//! The plain values that go into and come out of the engine. Every layer may use them; they use no layer.

mod ad_hoc;
mod change;
mod command;
mod element;
mod error;
mod event;
mod json;
mod json_view;
mod limits;
mod moves;
mod number;
mod packed;
mod query;
mod record;
mod reference;
mod report;
mod variables;
mod verification;
mod wait;

pub(crate) use ad_hoc::AdHocAnswer;
pub use change::{Migration, Modification, Timers};
pub use command::{
    DecisionInfo, DeployOptions, Deployment, InclusiveJoin, JobError, Message, OnDamaged, OnFault, Options,
    ProcessInfo, Publication, Receipt, Signal, StartEventInfo, StartOptions, WaitFilter,
};
pub use element::{Annotations, ElementInfo, Lane, SimulationSetting};
pub(crate) use error::Fault;
pub use error::{Diagnostic, Error, ErrorCode};
pub use event::{Actor, Cause, Detail, Event, EventType, MatchedRule, Skip, Written};
pub(crate) use json::{Json, SharedJson, parse_json};
#[cfg(target_arch = "wasm32")]
pub(crate) use json::{Lineage, needs_escapes};
pub(crate) use json_view::JsonView;
pub use limits::Limits;
pub use moves::{Move, MoveKind};
pub(crate) use number::parse_number;
pub use query::{Candidate, Cursor, InstanceFilter, InstanceSummary, Page, TaskFilter, UserTask, VersionInfo};
pub(crate) use record::parse_record;
pub use reference::{Reference, ReferenceKind};
pub use report::{InstanceInfo, Job, Outcome, Report, Stats, Status};
pub(crate) use variables::MAX_VALUE_DEPTH;
pub use variables::Variables;
pub use verification::{Finding, FindingKind, Passage, Verdict, Verification, VerifyOptions};
pub use wait::{Assigned, Lack, NoAnswer, Unanswered, Wait, WaitKind};

//! A BPMN 2.0 engine with no clock, thread or I/O of its own.
//!
//! ```
//! use bpmn_wasm::{Engine, Status, Variables};
//!
//! let mut engine = Engine::new(Default::default());
//! engine.deploy(
//!     r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
//!          <process id="order">
//!            <startEvent id="placed"/>
//!            <sequenceFlow id="then" sourceRef="placed" targetRef="charge"/>
//!            <serviceTask id="charge"/>
//!          </process>
//!        </definitions>"#,
//!     Default::default(),
//! )?;
//! engine.start("order", Variables::default(), Default::default())?;
//!
//! let job = engine.run(10_000).jobs.remove(0);
//! let mut result = Variables::default();
//! result.set("paid", true);
//! engine.complete(&job.id, result)?;
//!
//! assert_eq!(engine.run(10_000).outcomes[0].status, Status::Completed);
//! # Ok::<(), bpmn_wasm::Error>(())
//! ```

mod api;
mod change;
mod engine;
mod evaluation;
mod hub;
mod memory;
mod model;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod nodes;
mod ops;
mod order;
mod outbox;
mod read;
mod snapshot;
mod state;
mod verify;
#[cfg(target_arch = "wasm32")]
mod wasm;
mod zones;

pub use api::*;
pub use engine::Engine;
pub use verify::Verifier;
pub use zones::TimeZone;

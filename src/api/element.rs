use serde::Serialize;
use std::ops::Not;

/// A flow node or sequence flow, for whatever drives a simulation.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ElementInfo {
    /// Its id in the document.
    pub id: String,
    /// Its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its XML tag.
    #[serde(rename = "type")]
    pub element_type: &'static str,
    /// The sub-process that holds a flow node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_id: Option<String>,
    /// The activity of a boundary event, or the event-based gateway of an arm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_id: Option<String>,
    /// Where a sequence flow begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_id: Option<String>,
    /// Where a sequence flow ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_id: Option<String>,
    /// The process of this document that it calls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<String>,
    /// It is a default flow.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_default: bool,
    /// It is an event sub-process.
    #[serde(skip_serializing_if = "Not::not")]
    pub triggered_by_event: bool,
    /// Something in this document sends it a message or signal.
    #[serde(skip_serializing_if = "Not::not")]
    pub has_sender: bool,
    /// It is an event with a timer that can be read.
    #[serde(skip_serializing_if = "Not::not")]
    pub has_timer: bool,
    /// It is a sequence flow with a condition, or an event with one that can be read.
    #[serde(skip_serializing_if = "Not::not")]
    pub has_condition: bool,
    /// It is an event that opens no wait, so that only a throw in the model can fire it.
    #[serde(skip_serializing_if = "Not::not")]
    pub needs_throw: bool,
    /// The groups that a user task names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidate_groups: Vec<String>,
    /// The priority that a user task names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<i32>,
    /// An expression computes a user task's groups or its priority.
    #[serde(skip_serializing_if = "Not::not")]
    pub computes_assignment: bool,
}

/// The parts of a document that only a simulation reads.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Annotations {
    /// Its lanes. Each comes before those that lie within it.
    pub lanes: Vec<Lane>,
    /// Its elements `bw:scenario`, `bw:simulation` and `qbp:processSimulationInfo`, unchecked.
    pub simulation_settings: Vec<SimulationSetting>,
}

impl Annotations {
    pub(crate) fn is_empty(&self) -> bool {
        self.lanes.is_empty() && self.simulation_settings.is_empty()
    }
}

/// A lane of a process or sub-process.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Lane {
    /// Its label, or else its id.
    pub name: String,
    /// The flow nodes that it lists.
    pub element_ids: Vec<String>,
}

/// An XML element that holds settings of a simulation.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SimulationSetting {
    /// Its tag, without a prefix.
    pub name: String,
    /// For an outermost one, the id of the element that it extends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner_id: Option<String>,
    /// The name and the value of each attribute that is not blank.
    pub attributes: Vec<(String, String)>,
    /// Its own text.
    pub text: String,
    /// The elements of the same namespace within it.
    pub children: Vec<SimulationSetting>,
    /// The line on which it begins, from 1.
    pub line: u32,
    /// The column at which it begins, from 1.
    pub column: u32,
}

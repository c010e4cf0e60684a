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
}

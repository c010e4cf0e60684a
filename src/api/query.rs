//! What the paged queries take and answer.

use super::{Status, Wait};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

/// A place in the order of a list. It stays valid when its item is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cursor(pub(crate) i64, pub(crate) u64);

/// A part of a list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Page<T> {
    /// In the order of the list.
    pub items: Vec<T>,
    /// It is there if more follow. Give it to the next query as `after`.
    pub next: Option<Cursor>,
}

/// Which live instances to list. What is `None` does not narrow the list.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstanceFilter {
    /// Of this process.
    pub process_id: Option<String>,
    /// On this version.
    pub version: Option<u32>,
    /// With this correlation key.
    pub key: Option<String>,
    /// With a wait at this element.
    pub waiting_at: Option<String>,
    /// With an incident, or with none.
    pub has_incident: Option<bool>,
    /// Started later than this.
    pub started_after: Option<i64>,
    /// Started earlier than this.
    pub started_before: Option<i64>,
    /// Beyond this place.
    pub after: Option<Cursor>,
}

/// Which user tasks to list. What is `None` does not narrow the list.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct TaskFilter {
    /// Assigned to this person.
    pub assignee: Option<String>,
    /// Assigned to nobody.
    pub unassigned: bool,
    /// Open to this person.
    pub candidate: Option<Candidate>,
    /// Of this process.
    pub process_id: Option<String>,
    /// Of this instance.
    pub instance_id: Option<String>,
    /// Due earlier than this.
    pub due_before: Option<i64>,
    /// Beyond this place.
    pub after: Option<Cursor>,
}

/// Matches a task that lists the user or one of the groups.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Candidate {
    /// The person's name.
    pub user: Option<String>,
    /// The groups that the person is in.
    pub groups: Vec<String>,
}

/// An instance in a list.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstanceSummary {
    /// Its id.
    pub id: String,
    /// Its process.
    pub process_id: String,
    /// The version that it runs on.
    pub version: u32,
    /// Its correlation key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The instance whose call activity started it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_instance_id: Option<String>,
    #[serde(serialize_with = "status_or_active")]
    pub(crate) status: Option<Status>,
    /// Format 1 did not store it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ended_at: Option<i64>,
    /// How many incidents are open in it.
    pub incidents: u32,
    /// Its place in the list.
    #[serde(skip)]
    pub cursor: Cursor,
}

fn status_or_active<S: Serializer>(status: &Option<Status>, serializer: S) -> Result<S::Ok, S::Error> {
    match status {
        Some(status) => status.serialize(serializer),
        None => serializer.serialize_str("active"),
    }
}

/// An open user task, with what a task list shows of it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UserTask {
    /// Its wait, of the kind `User`.
    #[serde(flatten)]
    pub wait: Wait,
    /// The process of its instance.
    pub process_id: String,
    pub(crate) headers: indexmap::IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) form: Option<super::Json>,
}

impl UserTask {
    /// Fixed settings from the model.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The form that the model embeds.
    pub fn form(&self) -> Option<Value> {
        self.form.as_ref().map(|form| form.view().to_value())
    }
}

/// A deployed version of a process.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct VersionInfo {
    /// Its id in the document.
    pub process_id: String,
    /// Its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// From 1.
    pub version: u32,
    /// How many live instances run on it.
    pub instances: usize,
    /// The types of its jobs, but for those that an expression computes.
    pub job_types: Vec<String>,
}

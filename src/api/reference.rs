use serde::Serialize;

/// A name by which an element is tied to something outside its process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reference {
    /// What is named.
    pub kind: ReferenceKind,
    /// There is none if an expression computes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The element that uses the name.
    pub element_id: String,
    /// The element's line, from 1.
    pub line: u32,
    /// The element's column, from 1.
    pub column: u32,
}

/// What a [`Reference`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ReferenceKind {
    /// The type of the element's jobs.
    Job,
    /// A message that the element receives.
    Message,
    /// A signal that the element receives.
    Signal,
    /// The process that the element calls.
    Process,
    /// The decision that the element evaluates.
    Decision,
}

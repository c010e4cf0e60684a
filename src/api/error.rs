use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// Why a token cannot go on.
pub(crate) type Fault = Box<Diagnostic>;

/// The stable name of a refusal or fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCode {
    /// The document cannot be deployed; see the diagnostics.
    InvalidModel,
    /// A call was given something that it cannot take.
    InvalidArgument,
    /// The snapshot is damaged, or from a newer release.
    InvalidSnapshot,
    /// No process, instance or wait has that id.
    NotFound,
    /// A live instance has that id.
    AlreadyExists,
    /// An instance runs on that version.
    InUse,
    /// One of the [`Limits`](crate::Limits) was reached; the detail `limit` names it.
    LimitExceeded,
    /// No condition was true, and there is no default flow.
    NoFlowTaken,
    /// An expression or script failed, or gave the wrong kind of value.
    ExpressionFailed,
    /// Nothing caught a BPMN error.
    UncaughtError,
    /// A job failed for the last time, and nothing caught that.
    JobFailed,
    /// A complex join can no longer fire.
    ActivationUnsatisfiable,
    /// The sandbox is needed and is not there.
    LoadFailed,
}

impl ErrorCode {
    /// The code as JavaScript and diagnostics spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidModel => "INVALID_MODEL",
            Self::InvalidArgument => "INVALID_ARGUMENT",
            Self::InvalidSnapshot => "INVALID_SNAPSHOT",
            Self::NotFound => "NOT_FOUND",
            Self::AlreadyExists => "ALREADY_EXISTS",
            Self::InUse => "IN_USE",
            Self::LimitExceeded => "LIMIT_EXCEEDED",
            Self::NoFlowTaken => "NO_FLOW_TAKEN",
            Self::ExpressionFailed => "EXPRESSION_FAILED",
            Self::UncaughtError => "UNCAUGHT_ERROR",
            Self::JobFailed => "JOB_FAILED",
            Self::ActivationUnsatisfiable => "ACTIVATION_UNSATISFIABLE",
            Self::LoadFailed => "LOAD_FAILED",
        }
    }
}

/// One finding about a model, or the fault of an instance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diagnostic {
    /// Stable across releases.
    pub code: String,
    /// What was expected and what was found.
    pub message: String,
    /// The element concerned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element_id: Option<String>,
    /// In the document, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// In characters, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// Facts for programs, such as `limit`, `variable` or `jobId`, so that none has to read the message.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub details: BTreeMap<String, String>,
}

impl Diagnostic {
    pub(crate) fn new(code: &str, message: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            message: message.into(),
            element_id: None,
            line: None,
            column: None,
            details: BTreeMap::new(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(line), Some(column)) = (self.line, self.column) {
            write!(f, "{line}:{column}: ")?;
        }
        if let Some(element) = &self.element_id {
            write!(f, "{element}: ")?;
        }
        write!(f, "{} [{}]", self.message, self.code)
    }
}

/// A refused command. It changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// Stable across releases.
    pub code: ErrorCode,
    /// What was expected and what was found.
    pub message: String,
    /// Every error found, when a document or a change to an instance was refused.
    pub diagnostics: Vec<Diagnostic>,
    /// Facts for programs, such as `limit` or `record`, so that none has to read the message.
    pub details: BTreeMap<String, String>,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            diagnostics: Vec::new(),
            details: BTreeMap::new(),
        }
    }

    pub(crate) fn with(mut self, detail: &str, value: impl Into<String>) -> Self {
        self.details.insert(detail.into(), value.into());
        self
    }

    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidArgument, message)
    }

    pub(crate) fn not_found(what: &str, id: &str) -> Self {
        Self::new(ErrorCode::NotFound, format!("there is no {what} '{id}'"))
    }

    pub(crate) fn limit(name: &str, value: impl fmt::Display) -> Self {
        Self::new(
            ErrorCode::LimitExceeded,
            format!("the limit {name} ({value}) is exceeded"),
        )
        .with("limit", name)
    }

    /// Refuses a document.
    pub(crate) fn refusal(diagnostics: Vec<Diagnostic>) -> Self {
        let over_limit = diagnostics
            .iter()
            .find(|found| found.code == ErrorCode::LimitExceeded.as_str());
        let (code, details) = match over_limit {
            Some(found) => (ErrorCode::LimitExceeded, found.details.clone()),
            None => (ErrorCode::InvalidModel, BTreeMap::new()),
        };
        Self {
            details,
            ..Self::listing(code, "the document cannot be deployed", diagnostics)
        }
    }

    /// The message lists the first few diagnostics, because it is often all that gets logged.
    pub(crate) fn listing(code: ErrorCode, headline: &str, diagnostics: Vec<Diagnostic>) -> Self {
        const SHOWN: usize = 10;
        let mut message = format!("{headline}:");
        message.extend(diagnostics.iter().take(SHOWN).map(|found| format!("\n  {found}")));
        if diagnostics.len() > SHOWN {
            message += &format!("\n  and {} more", diagnostics.len() - SHOWN);
        }
        Self {
            diagnostics,
            ..Self::new(code, message)
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code.as_str(), self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        Self {
            details: error.details,
            ..Self::new(error.code.as_str(), error.message)
        }
    }
}

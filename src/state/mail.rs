use crate::api::Variables;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A message on its way. Saved as it is while it lies in the inbox.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Envelope {
    pub name: Rc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Rc<str>>,
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    /// The element that a message flow names; it is looked for instead of the name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<Rc<str>>,
    /// Only this instance may have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance_id: Option<Rc<str>>,
    /// A model threw it, so a subscription without a key may have it whatever its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub thrown: bool,
    pub expires: i64,
}

/// What is kept of messages, each under its number in the order of arrival.
#[derive(Default)]
pub struct Mail {
    pub inbox: BTreeMap<u64, Envelope>,
    /// Ids that make a message a duplicate, and until when.
    pub ids: BTreeMap<u64, (Rc<str>, i64)>,
}

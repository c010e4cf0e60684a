//! A JSON value, kept as its compact text. A tree would take about twenty times the memory.
//!
//! Every text here was written by serde_json, so it is valid, has no white space, and spells each number and string in
//! one way. `json_view.rs` relies on that to read parts of it.

use super::json_view::{JsonView, Positions};
use super::{Error, MAX_VALUE_DEPTH};
use serde::de::{DeserializeOwned, DeserializeSeed, Error as _, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::rc::Rc;

/// A value of this many bytes or more is shared by all that hold it. A smaller one is copied.
pub(crate) const SHARED_BYTES: usize = 512;

#[derive(Clone)]
pub(crate) enum Json {
    Small(Cow<'static, str>),
    Shared(Rc<SharedJson>),
}

/// A large value, with what has been found out about it so that it need not be scanned again.
pub(crate) struct SharedJson {
    pub text: Box<str>,
    pub depth: OnceCell<u32>,
    pub positions: RefCell<Option<Box<Positions>>>,
    pub lineage: OnceCell<Lineage>,
}

/// Lists that each grew from the one before by items at the end share this. It holds the longest one's length in bytes.
pub(crate) type Lineage = Rc<Cell<usize>>;

impl Json {
    pub const NULL: Self = Self::Small(Cow::Borrowed("null"));

    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        serde_json::to_string(value).map_or(Self::NULL, Self::from_compact)
    }

    pub fn boolean(value: bool) -> Self {
        Self::Small(Cow::Borrowed(if value { "true" } else { "false" }))
    }

    /// Takes a text that serde_json has written, or one that is put together from such texts.
    pub fn from_compact(text: String) -> Self {
        if text.len() < SHARED_BYTES {
            return Self::Small(text.into());
        }
        Self::Shared(Rc::new(SharedJson {
            // Shrinking it in place would leave gaps around it that are too small to build the next such text in.
            text: text.as_str().into(),
            depth: OnceCell::new(),
            positions: RefCell::default(),
            lineage: OnceCell::new(),
        }))
    }

    pub fn list<'a>(items: impl IntoIterator<Item = JsonView<'a>>) -> Self {
        let mut text = String::from("[");
        for item in items {
            if text.len() > 1 {
                text.push(',');
            }
            text.push_str(item.text());
        }
        text.push(']');
        Self::from_compact(text)
    }

    /// A copy of `list` with one more item at its end. Any other value gives `None`.
    pub fn with_item(list: JsonView<'_>, item: JsonView<'_>) -> Option<Self> {
        let open = list.text().strip_suffix(']')?;
        let comma = if open == "[" { "" } else { "," };
        let longer = Self::from_compact([open, comma, item.text(), "]"].concat());
        if let Self::Shared(shared) = &longer {
            let inherited = list.as_shared().and_then(|list| list.lineage.get());
            // A list that has been extended before begins another lineage.
            let inherited = inherited.filter(|longest| longest.get() == list.text().len());
            let lineage = shared.lineage.get_or_init(|| inherited.cloned().unwrap_or_default());
            lineage.set(shared.text.len());
        }
        Some(longer)
    }

    /// A copy of `whole` that has `member` at `path`. Whatever on that path is not an object becomes one.
    pub fn with_member(whole: Option<JsonView<'_>>, path: &[Rc<str>], member: JsonView<'_>) -> Self {
        let (mut before, mut after) = (String::new(), Vec::new());
        let mut current = whole;
        for name in path {
            let object = current.filter(|value| value.is_object());
            current = object.and_then(|object| object.member(name));
            match (object, current) {
                (Some(object), Some(found)) => {
                    let (head, tail) = object.around(found);
                    before.push_str(head);
                    after.push(tail);
                }
                _ => {
                    let text = object.map_or("{}", JsonView::text);
                    before.push_str(&text[..text.len() - 1]);
                    if text != "{}" {
                        before.push(',');
                    }
                    before.push_str(Self::of(&**name).text());
                    before.push(':');
                    after.push("}");
                }
            }
        }
        before.push_str(member.text());
        before.extend(after.into_iter().rev());
        Self::from_compact(before)
    }

    pub fn text(&self) -> &str {
        self.view().text()
    }

    pub fn view(&self) -> JsonView<'_> {
        match self {
            Self::Small(text) => JsonView::small(text),
            Self::Shared(shared) => JsonView::shared(shared),
        }
    }
}

impl PartialEq for SharedJson {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for SharedJson {}

impl Hash for SharedJson {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}

impl Default for Json {
    fn default() -> Self {
        Self::NULL
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        Self::of(&value)
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.view().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = deserializer.deserialize_newtype_struct(COMPACT_TEXT, CompactText)?;
        Ok(Self::from_compact(text))
    }
}

/// A deserializer that knows this name of a newtype answers with the value's compact text.
pub(super) const COMPACT_TEXT: &str = "CompactJson";

struct CompactText;

impl<'de> Visitor<'de> for CompactText {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        compact_text(deserializer)
    }

    fn visit_str<E>(self, text: &str) -> Result<String, E> {
        Ok(text.into())
    }

    fn visit_string<E>(self, text: String) -> Result<String, E> {
        Ok(text)
    }
}

/// Writes the text as it reads, and never builds a tree.
pub(super) fn compact_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let mut text = Vec::with_capacity(24);
    serde_transcode::transcode(deserializer, &mut serde_json::Serializer::new(&mut text)).map_err(D::Error::custom)?;
    String::from_utf8(text).map_err(D::Error::custom)
}

/// Whether JSON spells this text as more than itself between quotes.
pub(crate) fn needs_escapes(text: &str) -> bool {
    text.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\')
}

/// How deep the lists and objects of a JSON text nest.
pub(crate) fn depth_of(text: &[u8]) -> u32 {
    let (mut depth, mut deepest) = (0_u32, 0);
    let (mut in_string, mut is_escaped) = (false, false);
    for byte in text {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    deepest
}

/// Parses JSON that holds values of any allowed depth, which serde_json's own bound of 128 would refuse.
pub(crate) fn parse_json<T: DeserializeOwned>(text: &[u8]) -> Result<T, Error> {
    parse_json_with(text, PhantomData)
}

pub(super) fn parse_json_with<'de, S: DeserializeSeed<'de>>(text: &'de [u8], seed: S) -> Result<S::Value, Error> {
    /// Room for the levels of the record or reply that holds the values.
    const ENVELOPE: u32 = 32;
    if text.len() > MAX_VALUE_DEPTH as usize && depth_of(text) > MAX_VALUE_DEPTH + ENVELOPE {
        return Err(Error::limit("nesting", MAX_VALUE_DEPTH));
    }
    let mut parser = serde_json::Deserializer::from_slice(text);
    parser.disable_recursion_limit();
    let parsed = seed
        .deserialize(&mut parser)
        .and_then(|value| parser.end().map(|()| value));
    parsed.map_err(|error| Error::argument(error.to_string()))
}

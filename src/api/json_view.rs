//! Reads a JSON value, or a part of one, straight from its compact text.

use super::json::{Json, SharedJson, depth_of, parse_json};
use super::number::parse_json_number;
use crate::order::sorted_by;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Serialize, Serializer};
use serde_json::Value;
use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

/// A list or object that is shorter than this is scanned each time that it is read.
const REMEMBERED_BYTES: usize = 1024;
/// Of a long list, the position of every so many items is remembered.
const STRIDE: usize = 32;
/// An object that is asked for more names than this is used as a table, and gets an index of all its members.
const REMEMBERED_NAMES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct JsonView<'a> {
    text: &'a str,
    /// The large value that the text is, or is a part of.
    within: Option<&'a Rc<SharedJson>>,
}

/// What has been looked up in one large value. Each list or object is known by the address of its text.
#[derive(Default)]
pub(crate) struct Positions(FxHashMap<usize, Container>);

#[derive(Default)]
struct Container {
    /// The number of its items or members, once they have been counted.
    length: Option<usize>,
    /// Where the items with the indexes 0, `STRIDE`, 2 × `STRIDE` and so on begin.
    strides: Vec<u32>,
    /// The parts that were asked for by name, and the item that was last asked for.
    members: FxHashMap<Box<str>, Option<Range<usize>>>,
    last_item: Option<(usize, Range<usize>)>,
    /// The hash of each member's name and where that begins, in the order of the hashes.
    by_hash: Vec<(u32, u32)>,
}

impl<'a> JsonView<'a> {
    pub const NULL: Self = Self::small("null");

    pub const fn small(text: &'a str) -> Self {
        Self { text, within: None }
    }

    pub fn shared(shared: &'a Rc<SharedJson>) -> Self {
        Self {
            text: &shared.text,
            within: Some(shared),
        }
    }

    pub fn text(self) -> &'a str {
        self.text
    }

    /// The large value, if this is the whole of one.
    pub fn as_shared(self) -> Option<&'a Rc<SharedJson>> {
        self.within.filter(|shared| shared.text.len() == self.text.len())
    }

    pub fn to_json(self) -> Json {
        match self.as_shared() {
            Some(shared) => Json::Shared(shared.clone()),
            None => Json::from_compact(self.text.into()),
        }
    }

    /// Builds the tree, which is large. It is for small values, and for users of the crate.
    pub fn to_value(self) -> Value {
        parse_json(self.text.as_bytes()).unwrap_or_default()
    }

    pub fn is_null(self) -> bool {
        self.text == "null"
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    pub fn is_text(self) -> bool {
        self.text.starts_with('"')
    }

    pub fn is_number(self) -> bool {
        matches!(self.text.as_bytes().first(), Some(b'-' | b'0'..=b'9'))
    }

    pub fn as_bool(self) -> Option<bool> {
        self.text.parse().ok()
    }

    pub fn as_f64(self) -> Option<f64> {
        if self.is_number() {
            parse_json_number(self.text)
        } else {
            None
        }
    }

    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let inner = self.text.strip_prefix('"')?.strip_suffix('"')?;
        if inner.contains('\\') {
            return parse_json::<String>(self.text.as_bytes()).ok().map(Cow::Owned);
        }
        Some(inner.into())
    }

    pub fn depth(self) -> u32 {
        let measure = || {
            if self.is_list() || self.is_object() {
                depth_of(self.text.as_bytes())
            } else {
                0
            }
        };
        self.as_shared()
            .map_or_else(measure, |shared| *shared.depth.get_or_init(measure))
    }

    /// The items of a list. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.parts_from(if self.is_list() { 1 } else { self.text.len() })
    }

    /// The names and values of an object. Any other value has none.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let mut parts = self.parts_from(if self.is_object() { 1 } else { self.text.len() });
        std::iter::from_fn(move || Some((parts.next()?.as_str()?, parts.next()?)))
    }

    pub fn member(self, name: &str) -> Option<Self> {
        let search = || {
            self.members()
                .find(|(own, _)| own == name)
                .map(|(_, value)| self.range_of(value))
        };
        let remembered = self.with_positions(|known| {
            if let Some(range) = known.members.get(name) {
                return range.clone();
            }
            if known.members.len() >= REMEMBERED_NAMES {
                return self.member_by_hash(name, known);
            }
            known.members.entry(name.into()).or_insert(search()).clone()
        });
        remembered.unwrap_or_else(search).map(|range| self.part(range))
    }

    pub fn item(self, index: usize) -> Option<Self> {
        if !self.is_list() {
            return None;
        }
        let remembered = self.with_positions(|known| {
            if known.last_item.as_ref().is_none_or(|(last, _)| *last != index) {
                self.count_once(known);
                let start = *known.strides.get(index / STRIDE)?;
                let item = self.parts_from(start as usize).nth(index % STRIDE)?;
                known.last_item = Some((index, self.range_of(item)));
            }
            known.last_item.clone().map(|(_, range)| self.part(range))
        });
        remembered.unwrap_or_else(|| self.items().nth(index))
    }

    /// The number of a list's items or of an object's members.
    pub fn length(self) -> Option<usize> {
        if !self.is_list() && !self.is_object() {
            return None;
        }
        let parts = self
            .with_positions(|known| self.count_once(known))
            .unwrap_or_else(|| self.parts_from(1).count());
        Some(if self.is_object() { parts / 2 } else { parts })
    }

    /// The text before one of its parts, and the text after it.
    pub fn around(self, part: Self) -> (&'a str, &'a str) {
        let Range { start, end } = self.range_of(part);
        (&self.text[..start], &self.text[end..])
    }

    fn member_by_hash(self, name: &str, known: &mut Container) -> Option<Range<usize>> {
        let hash_of = |name: &str| FxBuildHasher.hash_one(name) as u32;
        if known.by_hash.is_empty() && self.is_object() {
            let mut places = Vec::new();
            for key in self.parts_from(1).step_by(2) {
                places.push((hash_of(&key.as_str()?), self.range_of(key).start as u32));
            }
            known.by_hash = sorted_by(places, |&(hash, _)| hash.into());
        }
        let wanted = hash_of(name);
        let first = known.by_hash.partition_point(|&(hash, _)| hash < wanted);
        for &(_, start) in known.by_hash[first..].iter().take_while(|&&(hash, _)| hash == wanted) {
            let mut parts = self.parts_from(start as usize);
            if parts.next()?.as_str()? == name {
                return parts.next().map(|value| self.range_of(value));
            }
        }
        None
    }

    fn count_once(self, known: &mut Container) -> usize {
        *known.length.get_or_insert_with(|| {
            let mut count = 0;
            for part in self.parts_from(1) {
                if count % STRIDE == 0 && self.is_list() {
                    known.strides.push(self.range_of(part).start as u32);
                }
                count += 1;
            }
            count
        })
    }

    /// Gives `None` where scanning is cheap enough.
    fn with_positions<T>(self, look: impl FnOnce(&mut Container) -> T) -> Option<T> {
        let shared = self.within.filter(|_| self.text.len() >= REMEMBERED_BYTES)?;
        let mut positions = shared.positions.borrow_mut();
        Some(look(
            positions
                .get_or_insert_default()
                .0
                .entry(self.text.as_ptr().addr())
                .or_default(),
        ))
    }

    fn part(self, range: Range<usize>) -> Self {
        Self {
            text: &self.text[range],
            ..self
        }
    }

    fn range_of(self, part: Self) -> Range<usize> {
        let start = part.text.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.text.len()
    }

    /// The items of a list, or the names and values of an object in turn, from the one that begins at `start`.
    fn parts_from(self, mut start: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            if start + 1 >= self.text.len() {
                return None;
            }
            let end = start + value_length(&self.text.as_bytes()[start..]);
            let part = self.part(start..end);
            start = end + 1;
            Some(part)
        })
    }

    /// A hash that does not depend on the order of any object's members.
    fn unordered_hash(self) -> u64 {
        let hasher = FxBuildHasher;
        let mut hash = 0_u64;
        if self.is_object() {
            for (name, value) in self.members() {
                hash = hash.wrapping_add(hasher.hash_one((name, value.unordered_hash())));
            }
        } else if self.is_list() {
            for item in self.items() {
                hash = hasher.hash_one((hash, item.unordered_hash()));
            }
        } else {
            hash = hasher.hash_one(self.text);
        }
        hash
    }
}

/// The length of the value with which `text` begins. A comma, colon or bracket follows it.
fn value_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (0, 0_u32);
    while at < text.len() {
        match text[at] {
            b'"' => {
                at += 1;
                while at < text.len() && text[at] != b'"' {
                    at += if text[at] == b'\\' { 2 } else { 1 };
                }
            }
            b'[' | b'{' => depth += 1,
            b',' | b':' | b']' | b'}' if depth == 0 => return at,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// Objects are equal whatever the order of their members.
impl PartialEq for JsonView<'_> {
    fn eq(&self, other: &Self) -> bool {
        if std::ptr::eq(self.text, other.text) || self.text == other.text {
            return true;
        }
        let may_be_reordered = self.text.len() == other.text.len() && self.text.contains('{');
        may_be_reordered && self.unordered_hash() == other.unordered_hash() && self.to_value() == other.to_value()
    }
}

impl Serialize for JsonView<'_> {
    /// In WebAssembly the serializer is always serde_json's, which can copy the text. A user of the crate may bring any.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[cfg(target_arch = "wasm32")]
        let value = serde_json::from_str::<&serde_json::value::RawValue>(self.text);
        #[cfg(not(target_arch = "wasm32"))]
        let value = parse_json::<Value>(self.text.as_bytes());
        value.map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn assert_reads_as(view: JsonView<'_>, tree: &Value) {
        assert_eq!(view.text(), tree.to_string());
        assert_eq!((view.as_bool(), view.as_f64()), (tree.as_bool(), tree.as_f64()));
        assert_eq!(view.as_str().as_deref(), tree.as_str());
        assert_eq!(
            view.length(),
            tree.as_array()
                .map(Vec::len)
                .or(tree.as_object().map(|members| members.len()))
        );
        for (index, item) in tree.as_array().unwrap_or(&Vec::new()).iter().enumerate().rev() {
            assert_reads_as(view.item(index).unwrap(), item);
        }
        for (name, member) in tree.as_object().into_iter().flatten() {
            assert_reads_as(view.member(name).unwrap(), member);
        }
        assert!(view.member("absent").is_none() && view.item(view.length().unwrap_or(0)).is_none());
    }

    #[test]
    fn every_part_reads_as_in_the_tree_at_first_and_once_it_is_remembered() {
        let row = |id| json!({"id": id, "a\"b\\": ["],:{", "\\", "ü\n", [], {}], "": null, "ok": true, "n": -1.5e30});
        let tree = json!({"rows": Vec::from_iter((0..100).map(row)), "last": [[row(0)], 0]});
        let json = Json::of(&tree);
        assert_reads_as(json.view(), &tree);
        assert_reads_as(json.view(), &tree);
    }

    #[test]
    fn every_member_of_a_large_object_is_found() {
        let tree: Value = (0..500)
            .map(|id| (format!("key \"{id}\""), json!({"id": id})))
            .collect();
        assert_reads_as(Json::of(&tree).view(), &tree);
    }

    #[test]
    fn the_order_of_members_does_not_count_but_that_of_items_does() {
        let json = |text: &str| parse_json::<Json>(text.as_bytes()).unwrap();
        assert_eq!(
            json(r#"[{"a": 1, "b": {"c": 2, "d": 3}}]"#),
            json(r#"[{"b":{"d":3,"c":2},"\u0061":1}]"#)
        );
        assert_ne!(json(r#"[{"a":1},{"a":2}]"#), json(r#"[{"a":2},{"a":1}]"#));
        assert_ne!(json(r#"{"a":1,"b":2}"#), json(r#"{"a":2,"b":1}"#));
    }

    #[test]
    fn a_member_is_set_at_any_depth() {
        let set = |whole: Value, path: &str| {
            let path: Vec<Rc<str>> = path.split('.').map(Rc::from).collect();
            Json::with_member(Some(Json::of(&whole).view()), &path, JsonView::small("9"))
                .text()
                .to_string()
        };
        assert_eq!(
            set(json!({"a": {"b": 1, "c": 2}, "d": 3}), "a.b"),
            r#"{"a":{"b":9,"c":2},"d":3}"#
        );
        assert_eq!(
            set(json!({"a": [1], "d": {}}), "a.b.c"),
            r#"{"a":{"b":{"c":9}},"d":{}}"#
        );
        assert_eq!(set(json!({"a": {}}), "x"), r#"{"a":{},"x":9}"#);
        assert_eq!(set(json!(1), "x"), r#"{"x":9}"#);
    }
}

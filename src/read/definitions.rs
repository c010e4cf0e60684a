use super::namespace::Namespace;
use super::xml::Element;
use rustc_hash::FxHashMap;

/// The document's elements by id, for those that refer to each other.
pub struct Definitions<'a> {
    by_id: FxHashMap<&'a str, Element<'a>>,
}

impl<'a> Definitions<'a> {
    pub fn index(root: Element<'a>) -> Self {
        let mut by_id = FxHashMap::default();
        for element in root.descendants().filter(|element| element.namespace() == Namespace::Bpmn) {
            if let Some(id) = element.attribute("id") {
                by_id.entry(id).or_insert(element);
            }
        }
        Self { by_id }
    }

    /// References are qualified names, so they may carry a prefix that the id does not.
    pub fn get(&self, reference: &str) -> Option<Element<'a>> {
        let unprefixed = || self.by_id.get(reference.split_once(':')?.1);
        self.by_id.get(reference).or_else(unprefixed).copied()
    }
}

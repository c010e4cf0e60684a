//! Well-formed XML as a flat tree, with namespaces resolved and positions kept. The tree notes what the reader has
//! asked for, so that the rest can be reported as ignored.

use super::namespace::Namespace;
use super::position::{Cursor, Position};
use crate::api::{Diagnostic, Error};
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::name::{NamespaceResolver, ResolveResult};
use quick_xml::{NsReader, XmlVersion, escape::resolve_predefined_entity};
use std::cell::Cell;

pub struct Tree(Vec<Record>);

struct Record {
    namespace: Namespace,
    name: Box<str>,
    attributes: Vec<Attribute>,
    text: String,
    position: Position,
    text_position: Position,
    /// The index of the first record after the element's descendants. Records are in document order.
    end: usize,
    was_read: Cell<bool>,
}

struct Attribute {
    namespace: Namespace,
    name: Box<str>,
    value: Box<str>,
    was_read: Cell<bool>,
}

impl Attribute {
    fn parts(&self) -> (Namespace, &str, &str) {
        (self.namespace, &self.name, &self.value)
    }
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree,
    index: usize,
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Tree {
    pub fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }
}

impl<'a> Element<'a> {
    fn record(self) -> &'a Record {
        &self.tree.0[self.index]
    }

    /// The record, for a look at the element's content.
    fn read(self) -> &'a Record {
        self.record().was_read.set(true);
        self.record()
    }

    /// Whether anything has asked for its text, its children, or one of its attributes by name.
    pub fn was_read(self) -> bool {
        self.record().was_read.get()
    }

    /// The attributes that nothing has asked for by name.
    pub fn unread_attributes(self) -> impl Iterator<Item = (Namespace, &'a str, &'a str)> {
        let all = self.record().attributes.iter();
        all.filter(|attribute| !attribute.was_read.get()).map(Attribute::parts)
    }

    pub fn namespace(self) -> Namespace {
        self.record().namespace
    }

    pub fn name(self) -> &'a str {
        &self.record().name
    }

    pub fn is(self, namespace: impl Into<Namespace>, name: &str) -> bool {
        self.namespace() == namespace.into() && self.name() == name
    }

    /// Its place in document order.
    pub fn ordinal(self) -> usize {
        self.index
    }

    pub fn contains(self, other: Element<'_>) -> bool {
        (self.index..self.record().end).contains(&other.index)
    }

    pub fn position(self) -> Position {
        self.record().position
    }

    /// Its own text, trimmed.
    #[inline(never)]
    pub fn text(self) -> &'a str {
        self.read().text.trim_end()
    }

    /// Whether its text or an attribute holds the word. The element does not count as read.
    pub fn mentions(self, word: &str) -> bool {
        self.record().text.contains(word) || self.attributes().any(|(.., value)| value.contains(word))
    }

    pub fn text_position(self) -> Position {
        self.record().text_position
    }

    pub fn attributes(self) -> impl Iterator<Item = (Namespace, &'a str, &'a str)> {
        self.record().attributes.iter().map(Attribute::parts)
    }

    /// An attribute's value, even if that is blank.
    pub fn raw_attribute(self, namespace: Namespace, name: &str) -> Option<&'a str> {
        for attribute in &self.read().attributes {
            if attribute.namespace == namespace && &*attribute.name == name {
                attribute.was_read.set(true);
                return Some(&attribute.value);
            }
        }
        None
    }

    /// An attribute's trimmed value. A blank one counts as absent, because editors leave such attributes behind.
    pub fn attribute_in(self, namespace: impl Into<Namespace>, name: &str) -> Option<&'a str> {
        let value = self.raw_attribute(namespace.into(), name)?.trim();
        (!value.is_empty()).then_some(value)
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.attribute_in(Namespace::None, name)
    }

    pub fn children(self) -> impl Iterator<Item = Element<'a>> {
        let Self { tree, index } = self;
        let end = self.read().end;
        let within = move |next: usize| (next < end).then_some(Element { tree, index: next });
        std::iter::successors(within(index + 1), move |child| within(child.record().end))
    }

    pub fn descendants(self) -> impl Iterator<Item = Element<'a>> {
        (self.index + 1..self.record().end).map(move |index| Element { tree: self.tree, index })
    }

    pub fn bpmn_children(self, name: &'a str) -> impl Iterator<Item = Element<'a>> {
        self.children().filter(move |child| child.is(Namespace::Bpmn, name))
    }

    pub fn bpmn_child(self, name: &'a str) -> Option<Element<'a>> {
        self.bpmn_children(name).next()
    }

    pub fn extension(self, namespace: impl Into<Namespace>, name: &str) -> Option<Element<'a>> {
        let namespace = namespace.into();
        self.extensions().find(|extension| extension.is(namespace, name))
    }

    /// The children of an extension element. There are none if the extension is absent.
    pub fn extension_children(self, namespace: impl Into<Namespace>, name: &str) -> Vec<Element<'a>> {
        match self.extension(namespace, name) {
            Some(extension) => extension.children().collect(),
            None => Vec::new(),
        }
    }

    pub fn extensions(self) -> impl Iterator<Item = Element<'a>> {
        self.bpmn_children("extensionElements").flat_map(Element::children)
    }
}

/// Parses a document whose elements lie at most `nesting + allowance` deep. The diagram is checked but not kept.
#[inline(never)]
pub fn parse(text: &str, nesting: u32, allowance: usize) -> Result<Tree, Diagnostic> {
    let text = text.trim_start_matches('\u{feff}');
    let mut reader = NsReader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut builder = Builder {
        records: Vec::new(),
        open: Vec::new(),
        skipped: 0,
        cursor: Cursor::new(text.as_bytes()),
    };
    loop {
        let offset = reader.buffer_position() as usize;
        let outcome = match reader.read_event() {
            Ok(Event::Start(_))
                if builder.open.len() + builder.skipped > (nesting as usize).saturating_add(allowance) =>
            {
                let Error { code, message, .. } = Error::limit("nesting", nesting);
                return Err(builder.cursor.seek(offset).diagnostic(code.as_str(), message));
            }
            Ok(Event::Start(start)) => builder.open(&start, reader.resolver(), offset),
            Ok(Event::End(_)) => builder.close(),
            Ok(Event::Text(text)) => builder.text(&text.xml10_content(), offset),
            Ok(Event::CData(data)) => builder.text(&data.xml10_content(), offset + "<![CDATA[".len()),
            Ok(Event::GeneralRef(reference)) => resolve(&reference).and_then(|text| builder.text(&text, offset)),
            Ok(Event::Eof) => return builder.finish(),
            Ok(_) => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        outcome.map_err(|message| malformed(builder.cursor.seek(offset), &message))?;
    }
}

fn malformed(position: Position, message: &str) -> Diagnostic {
    position.diagnostic("INVALID_XML", format!("the text is not well-formed XML: {message}"))
}

fn resolve(reference: &BytesRef<'_>) -> Result<String, String> {
    let name = reference.xml10_content();
    match reference.resolve_char_ref().map_err(|error| error.to_string())? {
        Some(character) => Ok(character.into()),
        None => resolve_predefined_entity(&name)
            .map(String::from)
            .ok_or_else(|| format!("the entity &{name}; is not one of the five that XML predefines")),
    }
}

fn namespace_of(resolved: ResolveResult<'_>) -> Result<Namespace, String> {
    match resolved {
        ResolveResult::Unbound => Ok(Namespace::None),
        ResolveResult::Bound(uri) => Ok(Namespace::of(uri.into_inner())),
        ResolveResult::Unknown(prefix) => Err(format!("the prefix '{prefix}' has no xmlns:{prefix} declaration")),
    }
}

struct Builder<'a> {
    records: Vec<Record>,
    open: Vec<usize>,
    /// How many elements of a diagram are open. These get no record.
    skipped: usize,
    cursor: Cursor<'a>,
}

impl Builder<'_> {
    #[inline(never)]
    fn open(&mut self, start: &BytesStart<'_>, resolver: &NamespaceResolver, offset: usize) -> Result<(), String> {
        if self.skipped > 0 {
            self.skipped += 1;
            return Ok(());
        }
        if self.open.is_empty() && !self.records.is_empty() {
            return Err("there is a second root element".into());
        }
        let (resolved, name) = resolver.resolve_element(start.name());
        let namespace = namespace_of(resolved)?;
        if namespace == Namespace::Diagram && !self.open.is_empty() {
            self.skipped = 1;
            return Ok(());
        }
        let mut attributes = Vec::new();
        for attribute in start.attributes() {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|error| error.to_string())?;
            let (resolved, name) = resolver.resolve_attribute(attribute.key);
            let namespace = match resolved {
                // People who write by hand leave xsi undeclared, and it means nothing to us.
                ResolveResult::Unknown(prefix) if prefix == "xsi" => Namespace::Other,
                ResolveResult::Unbound if name.into_inner() == "xmlns" => Namespace::Declaration,
                resolved => namespace_of(resolved)?,
            };
            if namespace != Namespace::Other {
                attributes.push(Attribute {
                    namespace,
                    name: name.into_inner().into(),
                    value: value.into(),
                    was_read: Cell::new(false),
                });
            }
        }
        let position = self.cursor.seek(offset);
        let (name, text) = (name.into_inner().into(), String::new());
        self.open.push(self.records.len());
        self.records.push(Record {
            namespace,
            name,
            attributes,
            text,
            position,
            text_position: position,
            end: 0,
            was_read: Cell::new(false),
        });
        Ok(())
    }

    fn close(&mut self) -> Result<(), String> {
        if self.skipped > 0 {
            self.skipped -= 1;
        } else {
            let index = self.open.pop().ok_or("an end tag has no start tag")?;
            self.records[index].end = self.records.len();
        }
        Ok(())
    }

    fn text(&mut self, text: &str, offset: usize) -> Result<(), String> {
        if self.skipped > 0 {
            return Ok(());
        }
        let content = text.trim_start();
        let Some(&index) = self.open.last() else {
            return if content.is_empty() {
                Ok(())
            } else if self.records.is_empty() {
                Err("it begins with plain text, as a file's name would".into())
            } else {
                Err("there is text outside the root element".into())
            };
        };
        let record = &mut self.records[index];
        if !record.text.is_empty() {
            record.text.push_str(text);
        } else if !content.is_empty() {
            let within = Cursor::new(text.as_bytes()).seek(text.len() - content.len());
            record.text_position = self.cursor.seek(offset).offset_by(within);
            record.text.push_str(content);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Tree, Diagnostic> {
        let end = self.cursor.seek(usize::MAX);
        match self.open.last() {
            Some(&index) => Err(malformed(
                end,
                &format!("it ends inside <{}>", self.records[index].name),
            )),
            None if self.records.is_empty() => Err(malformed(end, "it has no element")),
            None => Ok(Tree(self.records)),
        }
    }
}

//! What one evaluation is given, and how its variables are written into a request.

use super::{Reads, Shape};
use crate::api::JsonView;
use crate::order::sorted_by;
use bpmn_wasm_sandbox::dmn::ElementIx;
use bpmn_wasm_sandbox::wire::{Excerpt, SIZE};
use serde::Serialize;

#[derive(Default)]
pub struct Input<'a> {
    pub now: i64,
    /// The seed of its random numbers.
    pub seed: u64,
    pub variables: Vec<Read<'a>>,
    /// For a DMN document, the element to evaluate and the shape of its result.
    pub decision: Option<(ElementIx, Shape)>,
    /// FEEL then fails where its value depends on a variable that is unset, as the other languages do.
    pub refuses_unset: bool,
}

/// A variable or a member, with what the program reads of it.
#[derive(Clone, Copy)]
pub struct Read<'a> {
    pub name: &'a str,
    pub value: JsonView<'a>,
    pub reads: &'a Reads,
}

impl<'a> Input<'a> {
    pub fn value_at(&self, path: &[String]) -> Option<JsonView<'a>> {
        let (name, members) = path.split_first()?;
        let variable = self.variables.iter().find(|variable| variable.name == name)?;
        follow(variable.value, members)
    }

    /// Writes the variables as JSON, without what is not read and with each excerpt in the place of its whole.
    pub fn write(&self, excerpts: &[Excerpt], out: &mut Vec<u8>) {
        if let Some(decision) = &self.decision {
            // The variables are the third item of this list.
            write_json(decision, out);
            out.pop();
            out.push(b',');
        }
        let cuts = Vec::from_iter(excerpts.iter().map(|excerpt| Cut {
            rest: &excerpt.path,
            excerpt,
        }));
        write_object(&self.variables, &cuts, out);
        if self.decision.is_some() {
            out.push(b']');
        }
    }
}

/// An excerpt, with its path from the value that is being written.
struct Cut<'a> {
    rest: &'a [String],
    excerpt: &'a Excerpt,
}

fn write_object(members: &[Read<'_>], cuts: &[Cut<'_>], out: &mut Vec<u8>) {
    out.push(b'{');
    for (index, member) in members.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write_json(member.name, out);
        out.push(b':');
        let mut within = Vec::new();
        for cut in cuts {
            if let Some((name, rest)) = cut.rest.split_first()
                && name == member.name
            {
                within.push(Cut {
                    rest,
                    excerpt: cut.excerpt,
                });
            }
        }
        write_value(member.value, member.reads, &within, out);
    }
    out.push(b'}');
}

fn write_value(value: JsonView<'_>, reads: &Reads, cuts: &[Cut<'_>], out: &mut Vec<u8>) {
    let is_excerpted = cuts.iter().any(|cut| cut.rest.is_empty());
    match reads {
        _ if is_excerpted => write_whole(value, cuts, out),
        Reads::Members(read) if value.is_object() => {
            let mut members = Vec::new();
            for (name, reads) in read {
                members.extend(value.member(name).map(|value| Read { name, value, reads }));
            }
            write_object(&members, cuts, out);
        }
        Reads::Members(read) if value.is_list() && read.keys().all(|name| name == "length") => {
            write_size("length", value, out);
        }
        Reads::Size if value.is_list() || value.is_object() => write_size(SIZE, value, out),
        _ => write_whole(value, cuts, out),
    }
}

fn write_size(name: &str, value: JsonView<'_>, out: &mut Vec<u8>) {
    out.push(b'{');
    write_json(name, out);
    out.push(b':');
    write_json(&value.length(), out);
    out.push(b'}');
}

/// Copies the text of a value, but for the excerpts within it.
fn write_whole(value: JsonView<'_>, cuts: &[Cut<'_>], out: &mut Vec<u8>) {
    let mut found = Vec::new();
    for cut in cuts {
        if let Some(whole) = follow(value, cut.rest) {
            let (before, _) = value.around(whole);
            found.push((before.len(), whole, cut.excerpt));
        }
    }
    let text = value.text().as_bytes();
    let mut copied = 0;
    for (start, whole, excerpt) in sorted_by(found, |(start, ..)| *start as u64) {
        out.extend_from_slice(&text[copied..start]);
        write_excerpt(whole, excerpt, out);
        copied = start + whole.text().len();
    }
    out.extend_from_slice(&text[copied..]);
}

fn write_excerpt(whole: JsonView<'_>, excerpt: &Excerpt, out: &mut Vec<u8>) {
    let mut parts = Vec::new();
    for name in &excerpt.keys {
        let part = if excerpt.is_list {
            index_of(name).and_then(|index| whole.item(index))
        } else {
            whole.member(name)
        };
        parts.extend(part.map(|value| Read {
            name,
            value,
            reads: &Reads::Everything,
        }));
    }
    write_object(&parts, &[], out);
}

/// An index has one spelling, so `03` and `+3` are none.
fn index_of(key: &str) -> Option<usize> {
    key.parse().ok().filter(|index: &usize| index.to_string() == key)
}

fn follow<'a>(mut value: JsonView<'a>, path: &[String]) -> Option<JsonView<'a>> {
    for name in path {
        value = value.member(name)?;
    }
    Some(value)
}

fn write_json(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    // Writing these into memory cannot fail.
    let _ = serde_json::to_writer(out, value);
}

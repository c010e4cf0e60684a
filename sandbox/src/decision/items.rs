//! Item definitions as types, and how values from outside take on a type.

use super::cells::Compiler;
use crate::dmn::Item;
use crate::feel::{DateTime, Number, Type, Value, Zone, temporal_literal};
use std::rc::Rc;

/// What lies deeper in a type than this is not checked.
const MAX_HEIGHT: u32 = 48;

impl<'a> Compiler<'a> {
    /// A name that means nothing here, such as a Java class, admits anything.
    pub fn kind(&mut self, name: Option<&String>) -> Type {
        self.resolve(name, 0).0
    }

    /// The type of what an element of the named type gives when it is called.
    pub fn result_kind(&mut self, name: Option<&String>) -> Type {
        let function = self
            .model
            .items
            .iter()
            .find(|item| item.is_function && Some(&item.name) == name);
        self.kind(function.map_or(name, |function| function.type_ref.as_ref()))
    }

    fn resolve(&mut self, name: Option<&String>, depth: u32) -> (Type, u32) {
        let name = name.map_or("Any", String::as_str);
        // While a definition is resolved it is in neither map, so where it refers to itself anything passes.
        if depth < MAX_HEIGHT
            && let Some((name, item)) = self.items.remove_entry(name)
        {
            let defined = self.define(item, depth + 1);
            self.types.insert(name, defined);
        }
        match self.types.get(name) {
            Some((kind, height)) if *height < MAX_HEIGHT => (kind.clone(), *height),
            _ if matches!(name, "integer" | "long" | "double" | "decimal") => (Type::Number, 0),
            _ => (Type::named(name).unwrap_or_default(), 0),
        }
    }

    fn define(&mut self, item: &'a Item, depth: u32) -> (Type, u32) {
        let (mut kind, mut height) = match item.is_function {
            true => (Type::Function(None), 0),
            false => self.resolve(item.type_ref.as_ref(), depth),
        };
        if !item.components.is_empty() {
            let mut entries = Vec::new();
            for component in &item.components {
                let (entry, below) = self.define(component, depth + 1);
                height = height.max(below);
                entries.push((self.name(&component.name), entry));
            }
            kind = Type::Context(entries.into());
        }
        if let Some(tests) = self.tests(item.allowed_values, "") {
            kind = Type::Constrained(Rc::new(kind), tests);
        }
        (
            if item.is_collection {
                Type::List(Rc::new(kind))
            } else {
                kind
            },
            height + 1,
        )
    }
}

/// JSON has no dates, so text is read as the type that is wanted where it can be. Entries that are left out are null.
pub fn convert(kind: &Type, value: &Value) -> Value {
    let converted = match (kind, value) {
        (Type::Constrained(base, _), _) => Some(convert(base, value)),
        (Type::List(item), Value::List(items)) => Some(Value::list(items.iter().map(|value| convert(item, value)))),
        (Type::Context(fields), Value::Context(entries)) => {
            let mut converted = entries.clone();
            for (name, kind) in fields.iter() {
                converted.insert(name.clone(), entries.get(name).map(|entry| convert(kind, entry)).into());
            }
            Some(converted.into())
        }
        (Type::Date | Type::Time | Type::DateTime | Type::DaysTime | Type::YearsMonths, Value::String(text)) => {
            temporal_literal(text)
        }
        _ => None,
    };
    converted.unwrap_or_else(|| value.clone())
}

/// Camunda 7 also reads a number or boolean from text, in the columns of a table.
pub fn convert_as_camunda_7(kind: &Type, value: &Value) -> Value {
    match (kind, value) {
        (Type::Number, Value::String(text)) => Number::parse(text).map_or_else(|| value.clone(), Value::from),
        (Type::Boolean, Value::String(text)) => text.parse::<bool>().map_or_else(|_| value.clone(), Value::from),
        (Type::String, Value::Number(_) | Value::Boolean(_)) => value.to_string().into(),
        _ => convert(kind, value),
    }
}

/// What Camunda 7 holds in a column of dates, and its rules compare with: a date and time without a zone, here UTC's.
pub fn camunda_7_date(value: &Value) -> Option<Value> {
    let mut moment = match value {
        Value::Date(date) => DateTime::midnight(*date),
        Value::DateTime(moment) => moment.in_zone(Zone::UTC)?,
        // Its REST API writes an offset without the colon.
        Value::String(text) => {
            let (start, minutes) = text.split_at_checked(text.len().checked_sub(2)?)?;
            DateTime::parse(&format!("{start}:{minutes}"))?.in_zone(Zone::UTC)?
        }
        _ => return None,
    };
    moment.time.zone = Zone::Local;
    Some(Value::DateTime(moment))
}

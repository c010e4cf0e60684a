//! Emits names, members and calls, and decides which calls are on beans.

use super::emitter::{Emitter, quoted};
use super::reads::{MAX_PATH, Need, Path};
use super::tree::{Node, Step};

/// The methods of `methods.js`, by their number of arguments.
const METHODS: [&str; 3] = [
    "size length isEmpty isBlank toString toLowerCase toUpperCase trim intValue longValue doubleValue floatValue \
     booleanValue keySet values stringValue numberValue boolValue value elements isNull",
    "equals equalsIgnoreCase compareTo contains containsAll containsKey containsValue get startsWith endsWith \
     substring charAt indexOf lastIndexOf concat matches prop hasProp",
    "substring indexOf replace getOrDefault",
];

enum Kind<'a> {
    Member,
    Method(&'a str, &'a [Node]),
    /// The method and its property.
    Getter(&'a str, String),
    Unknown,
}

fn kind(step: &Step) -> Kind<'_> {
    let Some(arguments) = &step.arguments else {
        return Kind::Member;
    };
    let Some(method) = step.key.as_text() else {
        return Kind::Unknown;
    };
    if METHODS
        .get(arguments.len())
        .is_some_and(|names| names.split(' ').any(|name| name == method))
    {
        return Kind::Method(method, arguments);
    }
    let property = method
        .strip_prefix("get")
        .or(method.strip_prefix("is"))
        .unwrap_or_default();
    let mut letters = property.chars();
    match letters
        .next()
        .filter(|first| first.is_uppercase() && arguments.is_empty())
    {
        None => Kind::Unknown,
        // JavaBeans keeps the capitals of `getURL`.
        Some(_) if letters.as_str().starts_with(char::is_uppercase) => Kind::Getter(method, property.into()),
        Some(first) => Kind::Getter(method, first.to_lowercase().chain(letters).collect()),
    }
}

/// Such as `services.orders.check`.
fn spelled(base: &Node, steps: &[Step]) -> String {
    let mut text = match base {
        Node::Name(name) => name.clone(),
        Node::Function(name, _) => format!("{name}()"),
        _ => "(…)".into(),
    };
    for (index, step) in steps.iter().enumerate() {
        text += &step.key.as_text().map_or("[…]".into(), |key| format!(".{key}"));
        text += if step.arguments.is_some() && index + 1 < steps.len() {
            "()"
        } else {
            ""
        };
    }
    text
}

impl Emitter {
    pub fn access(&mut self, base: &Node, steps: &[Step], slot: usize) -> (String, Option<Path>) {
        let is_execution = matches!(base, Node::Name(name) if name == "execution");
        let rest = if is_execution {
            steps.get(1..).unwrap_or_default()
        } else {
            steps
        };
        // Nothing before such a call is evaluated, so that the failure names the call and not an unset bean.
        if let Some(index) = rest.iter().position(|step| matches!(kind(step), Kind::Unknown)) {
            return (
                self.unknown_call(&spelled(base, &steps[..=index + steps.len() - rest.len()]), slot),
                None,
            );
        }
        let start = match base {
            _ if is_execution => steps
                .first()
                .and_then(|step| self.execution(step, slot))
                .unwrap_or_else(|| {
                    (
                        self.unknown_call(&spelled(base, &steps[..steps.len() - rest.len()]), slot),
                        None,
                    )
                }),
            Node::Name(name) => {
                let value = self.variable(name, slot);
                let complaint = match steps.first().map(kind) {
                    Some(Kind::Getter(method, _)) => format!("el.unsetBean({},{})", quoted(name), quoted(method)),
                    _ => format!("el.unset({})", quoted(name)),
                };
                self.if_unset(&value, &complaint);
                (value, Some(vec![name.clone()]))
            }
            _ => self.follow(base, slot),
        };
        rest.iter()
            .fold(start, |(owner, path), step| self.step(&owner, path, step, slot))
    }

    fn step(&mut self, owner: &str, path: Option<Path>, step: &Step, slot: usize) -> (String, Option<Path>) {
        let (call, path) = match kind(step) {
            Kind::Getter(_, property) => (
                format!("el.member({owner},{})", quoted(&property)),
                self.enter(path, Some(&property)),
            ),
            Kind::Method(method @ ("size" | "isEmpty"), _) => {
                self.reads.note(path, Need::Size);
                (format!("el.{method}({owner})"), None)
            }
            Kind::Method(method, arguments) => {
                let values = self.arguments(arguments, slot + 1);
                let path = match (method, arguments) {
                    ("get" | "prop", [key]) => self.enter(path, key.as_text()),
                    _ => {
                        self.reads.note(path, Need::Whole);
                        None
                    }
                };
                (format!("el.call({owner},{},{values})", quoted(method)), path)
            }
            Kind::Member | Kind::Unknown => {
                let key = self.value(&step.key, slot + 1, Need::Whole);
                (
                    format!("el.member({owner},{key})"),
                    self.enter(path, step.key.as_text()),
                )
            }
        };
        (self.assign(slot, call), path)
    }

    /// The path of a member. Without a fixed key it has none, and any part of its owner may be read.
    fn enter(&mut self, path: Option<Path>, key: Option<&str>) -> Option<Path> {
        match (path, key) {
            (Some(path), Some(key)) if path.len() < MAX_PATH => Some([path, vec![key.into()]].concat()),
            (path, _) => {
                self.reads.note(path, Need::Parts);
                None
            }
        }
    }

    fn arguments(&mut self, arguments: &[Node], slot: usize) -> String {
        let values = arguments
            .iter()
            .zip(slot..)
            .map(|(argument, slot)| self.value(argument, slot, Need::Whole));
        Vec::from_iter(values).join(",")
    }

    fn execution(&mut self, step: &Step, slot: usize) -> Option<(String, Option<Path>)> {
        let method = step.key.as_text()?;
        match (
            method.strip_suffix("Local").unwrap_or(method),
            step.arguments.as_deref()?,
        ) {
            ("getVariable", [name]) => {
                let (value, path) = self.named(name, slot);
                Some((self.assign(slot, format!("{value}??null")), path))
            }
            ("hasVariable", [name]) => {
                let (value, path) = self.named(name, slot);
                self.reads.note(path, Need::Presence);
                Some((self.assign(slot, format!("{value}!==void 0")), None))
            }
            ("setVariable", arguments @ [_, _]) => {
                self.needs_scope = true;
                let arguments = self.arguments(arguments, slot);
                Some((
                    self.assign(slot, format!("el.setVariable(scope,writes,{arguments})")),
                    None,
                ))
            }
            _ => None,
        }
    }

    /// The variable whose name is the value of `name`.
    fn named(&mut self, name: &Node, slot: usize) -> (String, Option<Path>) {
        if let Some(name) = name.as_text() {
            return (self.variable(name, slot), Some(vec![name.into()]));
        }
        (self.needs_scope, self.reads_anything) = (true, true);
        (
            format!("scope[el.toText({})]", self.value(name, slot, Need::Whole)),
            None,
        )
    }

    pub fn function(&mut self, name: &str, arguments: &[Node], slot: usize) -> String {
        let function = match (name, arguments) {
            ("now", []) => "now",
            ("S" | "JSON", [_]) => "json",
            _ => return self.unknown_call(name, slot),
        };
        let arguments = self.arguments(arguments, slot);
        self.assign(slot, format!("el.{function}({arguments})"))
    }
}

//! Adapts a script that was written for an engine on Java, where a list has `size()` and a JSON value has `prop()`.
//!
//! Such methods cannot be put on `Object.prototype`, or every object would seem to have the members `size` and `value`.
//! So their calls are rewritten. A script that uses nothing of Java stays as it is.

use super::java_calls::{self, Call};
use super::syntax::{self, CLOSE, OPEN};
use super::{Analysis, result};
use crate::java::names::{self, lists};
use crate::wire::{Api, EXECUTION, ExecutionUse, Failure, Role};
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::operations::var_declared_names;
use boa_engine::interner::Interner;
use std::collections::BTreeSet;
use std::ops::Range;

const FUNCTIONS: &str = "S dateTime now print println";

/// JavaScript has these too, and the library's objects have them as methods of their own.
const NATIVE_METHODS: &str = "toLowerCase toUpperCase trim startsWith endsWith substring charAt indexOf lastIndexOf \
    concat replace getTime getFullYear getMonth getDate getDay getHours getMinutes getSeconds getMilliseconds \
    getTimezoneOffset";

/// The methods of generators and iterators, which no global leads to.
const UNLISTED_METHODS: &str = "next return throw hasNext";

const ERROR_CLASSES: [&str; 4] = [
    "org.camunda.bpm.engine.delegate.BpmnError",
    "org.operaton.bpm.engine.delegate.BpmnError",
    "org.flowable.engine.delegate.BpmnError",
    "org.activiti.engine.delegate.BpmnError",
];

pub fn adapt(
    analysis: &mut Analysis,
    api: Api,
    text: &str,
    body: &FunctionBody,
    interner: &Interner,
) -> Result<(), Failure> {
    let found = java_calls::find(body, interner, api);
    let mut imports = BTreeSet::new();
    let mut rewritten = BTreeSet::new();
    let mut needs_java = false;
    for call in &found.calls {
        let name = call.name.as_str();
        let spelling = match &call.receiver {
            Some(receiver) => format!("{receiver}.{name}"),
            None => name.into(),
        };
        if is_rewritten(call) {
            rewritten.insert(name);
        } else if call.receiver.is_none() && lists(FUNCTIONS, name) {
            imports.insert(name);
        } else if spelling == "JSON.parse" {
            needs_java = true;
        } else if !found.defined.contains(name) && !lists(UNLISTED_METHODS, name) && !is_native(call) {
            analysis.doubtful_calls.push((name.into(), spelling));
        }
    }
    if found.execution > ExecutionUse::Nothing {
        imports.insert("execution");
    }
    if found.uses_task {
        imports.insert("task");
    }
    // A script that defines such a function itself keeps its own.
    imports.retain(|name| !lists(FUNCTIONS, name) || !found.defined.contains(*name));

    if !rewritten.is_empty() {
        let text = rewrite(text, &rewritten, analysis.role, api)?;
        let parsed = syntax::parse(analysis.role, &text, &mut Interner::default())?;
        analysis.code = result::code_for(analysis.role, &parsed);
    }
    let mut also_read = Vec::new();
    if analysis.assignments_write && analysis.role != Role::Expression {
        also_read.extend(
            var_declared_names(body)
                .into_iter()
                .map(|name| interner.resolve_expect(name).to_string()),
        );
        also_read.sort();
        analysis.code = keeping_declared(&analysis.code, &also_read);
    }
    if !imports.is_empty() {
        let imports = Vec::from_iter(imports.iter().copied()).join(",");
        analysis.code = format!("(()=>(({{{imports}}})=>{})($jvm)())", analysis.code);
    }
    if needs_java || !imports.is_empty() || !rewritten.is_empty() || !also_read.is_empty() {
        analysis.needs_java = true;
        analysis.is_harmless = false;
    }

    let compiled = &mut analysis.compiled;
    compiled.execution = found.execution;
    for member in found.unknown_members {
        if !compiled.unknown_calls.contains(&member) {
            compiled.unknown_calls.push(member);
        }
    }
    if found.execution > ExecutionUse::Nothing {
        also_read.push(EXECUTION.into());
    }
    if let Some(reads) = &mut compiled.reads {
        reads.retain(|path| !also_read.contains(&path[0]));
        reads.extend(also_read.into_iter().map(|name| vec![name]));
    }
    Ok(())
}

/// The text with each Java name of `BpmnError` replaced by ours. The columns stay as they are.
pub fn with_own_errors(text: &str) -> String {
    let mut text = text.to_owned();
    for class in ERROR_CLASSES {
        text = text.replace(
            &format!("new {class}("),
            &format!("new {:>1$}(", "BpmnError", class.len()),
        );
    }
    text
}

fn is_native(call: &Call) -> bool {
    call.receiver.is_some() && lists(NATIVE_METHODS, &call.name)
}

fn is_rewritten(call: &Call) -> bool {
    let Some(receiver) = &call.receiver else { return false };
    let is_on_built_in = lists("Array Date JSON Math Number Object Reflect", receiver);
    let is_on_class = lists(
        "java javax Java Packages",
        receiver.split('.').next().unwrap_or_default(),
    );
    if is_on_built_in || is_on_class || is_native(call) {
        return false;
    }
    let tables = [
        names::BASIC,
        names::SPIN_READERS,
        names::SPIN_WRITERS,
        names::DATE_STEPS,
        names::DATE_READERS,
        names::DECISION_RESULTS,
        names::COLLECTIONS,
    ];
    let is_getter = call.arguments == 0 && names::property_of(&call.name).is_some();
    is_getter || tables.iter().any(|table| table.has(&call.name, call.arguments))
}

/// Turns each call `.name(…)` into `.$java("name")(…)`.
///
/// The tree has no reliable positions within a template. So each place that looks like such a call first gets a number
/// added to its name, and the parser shows which of them are calls, and which stand in strings or comments.
fn rewrite(text: &str, methods: &BTreeSet<&str>, role: Role, api: Api) -> Result<String, Failure> {
    let mut places = Vec::new();
    for (dot, _) in text.match_indices('.') {
        let rest = text[dot + 1..].trim_start();
        let length = rest
            .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .unwrap_or(rest.len());
        if methods.contains(&rest[..length]) && rest[length..].trim_start().starts_with('(') {
            let start = text.len() - rest.len();
            places.push(start..start + length);
        }
    }
    let mut interner = Interner::default();
    let numbered = replaced(text, &places, |index, name| format!("{name}$java{index}"));
    let body = syntax::parse(role, &numbered, &mut interner)?.body;
    let mut calls = BTreeSet::new();
    for mut call in java_calls::find(&body, &interner, api).calls {
        if let Some((name, index)) = call.name.clone().rsplit_once("$java") {
            call.name = name.into();
            calls.extend(index.parse::<usize>().ok().filter(|_| is_rewritten(&call)));
        }
    }
    Ok(replaced(text, &places, |index, name| {
        if calls.contains(&index) {
            format!("$java(\"{name}\")")
        } else {
            name.into()
        }
    }))
}

fn replaced(text: &str, places: &[Range<usize>], replacement: impl Fn(usize, &str) -> String) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (index, place) in places.iter().enumerate() {
        result += &text[copied..place.start];
        result += &replacement(index, &text[place.clone()]);
        copied = place.end;
    }
    result + &text[copied..]
}

/// Where assignments write variables, so does a `var` outside any function, because on Java that is a global too.
fn keeping_declared(code: &str, declared: &[String]) -> String {
    let inner = code.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix(CLOSE));
    let Some(inner) = inner.filter(|_| !declared.is_empty()) else {
        return code.into();
    };
    let (mut before, mut after) = (String::new(), String::new());
    for name in declared {
        before += &format!("var {name}=$jvm.recall(\"{name}\");");
        after += &format!("$jvm.keep(\"{name}\",{name});");
    }
    format!("{OPEN}{before}try{{{inner}}}finally{{{after}}}{CLOSE}")
}

//! Wraps wasm-bindgen's glue in a function, so that each engine owns a wasm instance and all of its glue's state.
//!
//! The CommonJS output suits this best: its exports are plain assignments, and only three lines concern Node.

use anyhow::{Result, ensure};

const HEADER: &str = "// Written by `cargo xtask engine`. Do not edit.";
const DROPPED_LINES: [&str; 4] = [
    "/* @ts-self-types",
    "const wasmPath =",
    "const wasmBytes =",
    "const wasmModule =",
];
/// Each of these fails on at least one host.
const FORBIDDEN: [&str; 6] = [
    "require(",
    "__dirname",
    "import.meta",
    "fetch(",
    "eval(",
    "new Function(",
];

/// The caller may supply the timers, so that it can clear the alarm of an instance that has trapped.
pub fn factory(common_js: &str) -> Result<String> {
    let kept = |line: &&str| !DROPPED_LINES.iter().any(|start| line.starts_with(start));
    let body = common_js
        .lines()
        .map(str::trim)
        .filter(kept)
        .collect::<Vec<_>>()
        .join("\n");
    for text in FORBIDDEN {
        ensure!(
            !body.contains(text),
            "the glue must run on every host, but contains `{text}`"
        );
    }
    Ok(format!(
        "{HEADER}
export function instantiate(wasmModule, {{ setTimeout, clearTimeout }} = globalThis) {{
// The whole instance is collected with its engine; a finalizer would only keep its memory alive for longer.
const FinalizationRegistry = undefined;
const exports = {{}};
{body}
return exports;
}}
"
    ))
}

/// The classes exist only per instance, so the module exports their types and not their values.
pub fn declarations(common_js: &str, typescript: &str) -> String {
    let names: Vec<_> = common_js
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("exports.")?.split_once(" = ")?.0))
        .collect();
    let members: Vec<_> = names.iter().map(|name| format!("{name}: typeof {name}")).collect();
    let body = ["class", "function", "enum"]
        .iter()
        .fold(typescript.to_owned(), |text, kind| {
            text.replace(&format!("export {kind} "), &format!("declare {kind} "))
        });
    format!(
        "{HEADER}
/// <reference lib=\"esnext.disposable\" />
{body}
export type {{ {} }};
export function instantiate(module: WebAssembly.Module, timers?: object): {{ {} }};
",
        names.join(", "),
        members.join("; "),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glue_that_needs_node_is_refused() {
        let error = factory("const { readFileSync } = require('fs');").unwrap_err();
        assert!(error.to_string().contains("require("));
    }

    #[test]
    fn classes_are_reached_through_the_factory() {
        let types = declarations("class Core {}\nexports.Core = Core;", "export class Core {}");
        assert!(types.contains("instantiate(module: WebAssembly.Module, timers?: object): { Core: typeof Core };"));
        assert!(!types.contains("export class"));
    }
}

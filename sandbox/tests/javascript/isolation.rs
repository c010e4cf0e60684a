use crate::client::Client;
use bpmn_wasm_sandbox::wire::Role;
use serde_json::json;

#[test]
fn nothing_that_one_evaluation_does_is_seen_by_the_next() {
    let mut client = Client::default();
    for (attempt, probe) in [
        ("leak = 1", "typeof leak"),
        ("globalThis.leak = 1", "typeof leak"),
        ("(0, eval)('var leak = 1')", "typeof leak"),
        ("(0, eval)('let leak = 1')", "typeof leak"),
        ("eval('var leak = 1')", "typeof leak"),
        ("Object.defineProperty(globalThis, 'leak', {value: 1})", "typeof leak"),
        (
            "Object.setPrototypeOf(globalThis, {leak: 1})",
            "typeof leak + typeof Math",
        ),
        ("Object.getPrototypeOf(globalThis).leak = 1", "typeof leak"),
        ("Object.freeze(globalThis)", "(a = 1, typeof a)"),
        ("Math = 1", "typeof Math"),
        ("delete globalThis.Math", "typeof Math"),
        ("Math.max = () => 0", "Math.max(1)"),
        ("Object.prototype.leak = 1", "[].leak"),
        ("Array.prototype.join = () => 1", "[1, 2] + ''"),
        ("[].values().__proto__.next = () => ({done: true})", "[...[1]]"),
        ("execution.getVariable.leak = 1", "execution.getVariable.leak"),
        (
            "execution.__proto__.leak = Object.getPrototypeOf(execution).leak = 1",
            "'leak' in execution",
        ),
        (
            "Date.parse.leak = Date.now.leak = Date.leak = 1",
            "[Date.parse.leak, Date.now.leak, Date.leak]",
        ),
        ("/(a)/.test('a')", "[RegExp.$1, RegExp.lastMatch]"),
        ("Promise.resolve().then(() => { leak = 1 })", "typeof leak"),
        (
            "[] instanceof {[Symbol.hasInstance]: Object.freeze}; ({'Math.leak = 1': {toJSON: eval}})",
            "Math.leak",
        ),
    ] {
        // The comma and the call move the probe from the plain context to the frozen one.
        let probes = [probe.to_owned(), format!("(String(), {probe})")];
        let before = probes.each_ref().map(|probe| client.value(probe, &json!({})));
        for role in [Role::Expression, Role::ScriptWithResult] {
            client.compile(role, attempt).expect(attempt);
            let _ = client.run(role, attempt, &json!({}));
            assert_eq!(
                probes.each_ref().map(|probe| client.value(probe, &json!({}))),
                before,
                "{attempt}"
            );
        }
    }
}

#[test]
fn a_program_does_not_see_its_own_earlier_run() {
    let mut client = Client::default();
    for text in [
        "/a/g.test('a')",
        "var n; n = (n ?? 0) + 1",
        "n = typeof n",
        "function f() {} f.n = (f.n ?? 0) + 1",
        "(strings => strings.raw.n = (strings.raw.n ?? 0) + 1)`a`",
        "(strings => strings.n = (strings.n ?? 0) + 1)`a`",
    ] {
        let first = client.run(Role::ScriptWithResult, text, &json!({})).expect(text);
        assert_eq!(
            client.run(Role::ScriptWithResult, text, &json!({})),
            Ok(first),
            "{text}"
        );
    }
}

#[test]
fn every_built_in_within_reach_is_frozen() {
    let text = "
        const strict = (function () { 'use strict'; return arguments })();
        const values = [
            globalThis, [].values(), ''[Symbol.iterator](), new Map().keys(), new Set().keys(), 'a'.matchAll(/a/g),
            [].values().map(x => x), Iterator.from({next() {}}), function* () {}, async () => {}, async function* () {},
        ];
        const seen = new Set([...values.map(Object.getPrototypeOf), Object.getOwnPropertyDescriptor(strict, 'callee').get]);
        for (const object of seen) {
            const properties = Reflect.ownKeys(object).map(key => Object.getOwnPropertyDescriptor(object, key));
            const parts = properties.flatMap(({value, get, set}) => {
                try { return [value, get, set, get?.call(object)] } catch { return [get, set] }
            });
            for (const part of [Object.getPrototypeOf(object), ...parts]) {
                if (Object(part) === part && part !== globalThis) seen.add(part);
            }
        }
        [seen.size > 1000, [...seen].filter(object => !Object.isFrozen(object)).map(Reflect.ownKeys).map(keys => keys.map(String))]";
    assert_eq!(Client::default().value(text, &json!({})), json!([true, []]));
}

#[test]
fn private_fields_cannot_be_stamped_on_a_built_in() {
    let text = "class A extends (function (object) { return object }) { #a = 1 }
        try { new A(Math); 'stamped' } catch (error) { error.name }";
    assert_eq!(Client::default().value(text, &json!({})), "TypeError");
}

#[test]
fn inherited_members_can_still_be_overridden() {
    let mut client = Client::default();
    for text in [
        "const a = {}; a.toString = () => 'X'; `${a}`",
        "'use strict'; const a = {}; for (const value of 'ABX') a.valueOf = value; a.valueOf",
        "class A extends Error { constructor() { super(); this.name = 'X' } } String(new A())",
        "const a = new Error(); a.message = 'X'; a.message",
        "function A() {} A.prototype = Object.create(Error.prototype); A.prototype.constructor = 'X'; new A().constructor",
        "const a = []; a.join = () => 'X'; String(a)",
        "const a = () => {}; a.call = 'X'; a.call",
        "Object.assign({}, {hasOwnProperty: 'X'}).hasOwnProperty",
    ] {
        assert_eq!(client.value(text, &json!({})), "X", "{text}");
    }
}

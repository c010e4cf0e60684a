use crate::client::Client;
use bpmn_wasm_sandbox::wire::Role;

fn check(role: Role, cases: &[(&str, &str)]) {
    let mut client = Client::default();
    for (text, expected) in cases {
        let reads = client.compile(role, text).expect(text).reads;
        let listed = reads.map(|paths| paths.iter().map(|path| path.join(".")).collect::<Vec<_>>().join(" "));
        assert_eq!(listed.as_deref().unwrap_or("everything"), *expected, "{text}");
    }
}

#[test]
fn an_expression_reads_the_paths_that_it_names() {
    check(
        Role::Expression,
        &[
            ("1 + 1", ""),
            ("a.b.c > 1", "a.b.c"),
            ("items.length", "items.length"),
            ("a.b && a.b.c && d", "a.b d"),
            ("a?.b.c ?? (d.e).f", "a.b.c d.e.f"),
            ("a.b.some(x => x.y > limit)", "a.b limit"),
            ("(a.b.some)(f) && c.d?.includes(1) && e.f.g?.()", "a.b c.d e.f f"),
            ("a.b.c`${d.e}`", "a.b d.e"),
            ("a.b[c.d].e", "a.b c.d"),
            ("{a, b: c.d, [e]: 1, ...f.g}", "a c.d e f.g"),
            ("'x' in a.b", "a.b"),
            ("[x => x, x.y]", "x.y"),
            ("Math.max(a.b)", "Math a.b"),
            ("execution.getVariable('x').y", "x"),
            ("execution.hasVariable('x')", "x"),
        ],
    );
}

#[test]
fn dynamic_access_reads_everything() {
    let texts = [
        "eval('a')",
        "new Function('return a')()",
        "[].map.constructor('return a')()",
        "globalThis.a",
        "this.a",
        "with (a) b",
        "execution.getVariable(name)",
        "execution.setVariable(name, 1)",
        "execution['getVariable']('a')",
        "[execution].map(e => e.getVariable('a'))",
        "const {getVariable} = execution",
    ];
    check(Role::Expression, &texts.map(|text| (text, "everything")));
}

#[test]
fn a_variable_that_a_script_may_change_is_listed_whole() {
    check(
        Role::Script,
        &[
            ("total = order.price", "order.price total"),
            ("order.price = 1", "order"),
            ("order.count++", "order"),
            ("delete order.a.b", "order"),
            ("order.items.push(price.net * 2)", "order price.net"),
            ("const customer = order.customer; customer.name = 'A'", "order"),
            ("const either = a.b || c.d; either.e = 1", "a c"),
            ("Object.assign(order.customer, {})", "Object order"),
            ("[order.a.b, c] = [1, 2]", "c order"),
            ("for (a of order.items) {}", "a order"),
            ("execution.setVariable('a', a.b + 1)", "a"),
            ("{ let a = 1 } b = a.c", "a.c b"),
            ("function f(a = b) { var b; return a } f()", "b"),
        ],
    );
}

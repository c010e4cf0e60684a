use crate::client::Client;
use bpmn_wasm_sandbox::wire::Role;

#[test]
fn only_what_decides_the_result_is_read() {
    let mut client = Client::new();
    let joined = |paths: &[Vec<String>]| Vec::from_iter(paths.iter().map(|path| path.join("."))).join(" ");
    for (text, reads, sizes) in [
        ("${order.total > 100}", "order.total", ""),
        (
            "${order != null && order.getTotal() > order['n']}",
            "order.n order.total",
            "",
        ),
        (
            "${execution.getVariable('order').prop('total').numberValue()}",
            "order.total",
            "",
        ),
        (
            "${items.size() > 0 and not empty order.lines}",
            "items order.lines",
            "items order.lines",
        ),
        ("${execution.hasVariable('order')}", "order", "order"),
        ("${!empty order and order.paid}", "order", ""),
        ("${items[items.size() - n]}", "items n", ""),
        ("${execution.setVariable('x', order.total)}", "order.total", ""),
        ("${bean.check(order)}", "", ""),
    ] {
        let compiled = client.compile(Role::ScriptWithResult, text).unwrap();
        assert_eq!(
            (&*joined(&compiled.reads.unwrap()), &*joined(&compiled.sizes)),
            (reads, sizes),
            "{text}"
        );
    }
}

#[test]
fn a_computed_name_may_read_anything() {
    assert_eq!(
        Client::new()
            .compile(Role::Expression, "${execution.getVariable(name)}")
            .unwrap()
            .reads,
        None
    );
}

use crate::client::{Client, assert_throws, assert_values};
use bpmn_wasm_sandbox::wire::{Failure, Role};
use serde_json::json;

#[test]
fn strings_have_javas_methods() {
    assert_values(json!({
        "name.length()": 12, "name.isEmpty()": false, "' '.isBlank()": true, "name.equals('Ada Lovelace')": true,
        "'5'.equals(5)": false, "'aB'.equalsIgnoreCase('Ab')": true, "name.contains('Love')": true,
        "name.startsWith('Ada') and name.endsWith('ce')": true, "' a '.trim().toUpperCase()": "A",
        "name.substring(4).toLowerCase()": "lovelace", "name.substring(1, 3)": "da", "name.charAt(1)": "d",
        "name.indexOf('a')": 2, "name.indexOf('a', 3)": 9, "name.lastIndexOf('e')": 11, "'a'.concat(n)": "a5",
        "'a.b.c'.replace('.', '$&')": "a$&b$&c", "'a'.compareTo('c')": -2, "name.matches('Ada')": false,
        "'ab'.matches('a|ab')": true, "name.matches('(?i)ada \\\\p{L}+')": true, "name['length']()": 12,
    }));
}

#[test]
fn lists_maps_and_numbers_have_javas_methods() {
    assert_values(json!({
        "items.size()": 3, "order.size()": 5, "box.size()": 1, "none.isEmpty()": true, "items.get(1)": "b",
        "items.contains('b')": true, "items.contains('1')": false, "items.indexOf(items[2])": 2,
        "items.lastIndexOf(1)": 0, "items.containsAll(none)": true, "items.toString()": "[1, b, {c=3}]",
        "order.get('total')": 120, "order.get('x')": null, "order.getOrDefault('x', 1)": 1,
        "order.containsKey('customer')": true, "order.containsValue(120)": true, "box.keySet()": ["length"],
        "box.values()": [0], "(7 / 2).intValue()": 3, "(-3.5).longValue()": -3, "n.doubleValue().floatValue()": 5,
        "n.compareTo(9)": -1, "n.toString()": "5", "flag.booleanValue()": true,
    }));
}

#[test]
fn getters_now_and_spin_read_plain_values() {
    assert_values(json!({
        "order.getTotal()": 120, "order.isPaid()": true, "order.getURL()": "u", "order.getCustomer().getName()": null,
        "now()": "1970-01-02T00:00:00.000Z", "!flag ? n : now() > '1970'": true, "S(order).hasProp('paid')": true,
        "order.prop('total').numberValue()": 120, "order.prop('paid').boolValue()": true,
        "JSON('{\"a\":[\"x\"]}').prop('a').elements().get(0).stringValue()": "x", "order.prop('URL').value()": "u",
        "order.prop('customer').isNull()": true,
    }));
}

#[test]
fn a_misused_method_throws() {
    assert_throws(&[
        ("n.trim()", "the number 5 has no method trim()"),
        ("items.get(3)", "the index 3 is out of range"),
        ("name.substring(3, 2)", "the index 3 is out of range"),
        ("order.prop('x')", "there is no property 'x'"),
        (
            "shop.getTotal()",
            "cannot call shop.getTotal(): 'shop' is not a variable that is set, and may be a bean",
        ),
    ]);
}

#[test]
fn execution_reads_variables_that_may_be_unset() {
    assert_values(json!({
        "execution.getVariable('x')": null, "execution.getVariableLocal('order').total": 120,
        "execution.hasVariable('nothing')": true, "execution.hasVariable('toString')": false,
        "execution.getVariable('fl'.concat('ag'))": true, "execution.hasVariable(name)": false,
    }));
}

#[test]
fn set_variable_writes_only_in_a_script() {
    let mut client = Client::new();
    let text = "${n}${execution.setVariable('n', n + 1)}${execution.setVariable('__proto__', order.lines)}${n}";
    let effects = client.run(Role::ScriptWithResult, text).unwrap();
    assert_eq!(
        (effects.value, effects.writes.into()),
        (json!("56"), json!({"n": 6, "__proto__": [7, 8]}))
    );
    assert!(client.run(Role::Expression, text).unwrap().writes.is_empty());
}

#[test]
fn an_unknown_call_compiles_is_listed_and_throws_by_name() {
    let mut client = Client::new();
    for (text, name) in [
        ("${orderService.check(execution, x).size() > 1}", "orderService.check"),
        ("#{a.getB().c.run().more()}", "a.getB().c.run"),
        ("${name.trim(1)}", "name.trim"),
        ("${execution.getProcessEngine()}", "execution.getProcessEngine"),
        ("${execution.superExecution}", "execution.superExecution"),
        ("${dateTime().withZone(z)}", "dateTime().withZone"),
        ("${orders.remove(n)}", "orders.remove"),
        ("${calendar.plusDays(n)}", "calendar.plusDays"),
        ("${order.prop('total', 1)}", "order.prop"),
        ("${var:unheardOf(n)}", "var:unheardOf"),
        ("${fn:now()}", "fn:now"),
    ] {
        assert_eq!(client.compile(Role::Expression, text).unwrap().unknown_calls, [name]);
        let message = format!("cannot call {name}: the engine has no such bean, method or function");
        assert_eq!(client.run(Role::Expression, text), Err(Failure::Thrown { message }));
    }
    assert_eq!(client.value("${flag or bean.check()}"), true);
}

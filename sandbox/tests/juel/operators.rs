use crate::client::{Client, assert_throws, assert_values};
use bpmn_wasm_sandbox::wire::{Failure, Role};
use serde_json::json;

#[test]
fn operators_bind_as_in_el() {
    assert_values(json!({
        "1 + 2 * 3": 7, "(1 + 2) * 3": 9, "10 - 3 - 2": 5, "7 div 2": 3.5, "7 mod 4 % 2": 1, "- -n": 5, "2*3 + 4*5": 26,
        "1e2 + .5 + 1.": 101.5, "true or false and false": true, "not flag eq false": true, "1 lt 2 == 2 gt 1": true,
        "n ge 5 && n le 5 && n ne 4": true, "!empty items": true, "n > 9 ? 'a' : n > 4 ? 'b' : 'c'": "b",
        "flag ? n > 9 ? 1 : 2 : 3": 2, "(n + 1) * (flag ? n + 2 : 0) - (n - 1)": 38,
    }));
}

#[test]
fn operands_are_coerced() {
    assert_values(json!({
        "flag == 'true'": true, "flag == 'TRUE'": true, "'yes' == true": false, "'5' > 4": true, "'10' < '9'": true,
        "'1' + 1": 2, "n == '5.0'": true, "null + 1": 1, "'' + 1": 1, "null / null": 0, "not null": true,
        "null == 0": false, "null == ''": false, "null == false": false, "null < 1": false, "null >= 0": false,
        "null <= null": true, "'true' and 'x'": false, "nothing or 'true'": true, "'false' ? 1 : 2": 2,
        "order.lines == S('[7,8]')": true, "order == blank": false, "false < true": true,
    }));
}

#[test]
fn what_cannot_be_coerced_throws() {
    assert_throws(&[
        ("'a' + 'b'", "cannot coerce the string \"a\" to a number"),
        ("'0x10' > 1", "cannot coerce the string \"0x10\" to a number"),
        ("flag == 1", "cannot coerce the boolean true to a number"),
        ("n and true", "cannot coerce the number 5 to a boolean"),
        ("items < order", "cannot compare a list with a map"),
        ("n % 0", "division by zero"),
        ("name.first", "the string \"Ada Lovelace\" has no property 'first'"),
    ]);
}

#[test]
fn empty_knows_null_text_lists_and_maps() {
    assert_values(json!({
        "empty nothing": true, "empty ''": true, "empty none": true, "empty blank": true, "empty order.missing": true,
        "empty 0": false, "empty false": false, "empty items": false, "empty order": false, "empty box": false,
    }));
}

#[test]
fn paths_are_null_safe_and_see_only_data() {
    assert_values(json!({
        "order.customer.address.city": null, "order['total']": 120, "items[2].c": 3, "items['1']": "b",
        "items[9]": null, "items[-1]": null, "order[nothing]": null, "order.lines[n - 4]": 8, "nothing.size()": null,
        "order.constructor": null, "order.__proto__": null, "order['toString']": null,
    }));
}

#[test]
fn any_java_name_is_a_variable() {
    assert_values(json!({"var + class + default + undefined + el + t0 + größe": 28}));
}

#[test]
fn an_unset_name_fails_only_if_it_is_reached() {
    let mut client = Client::new();
    for (text, name) in [
        ("${x}", "x"),
        ("${empty x}", "x"),
        ("${x.y == null}", "x"),
        ("a ${Math}", "Math"),
    ] {
        assert_eq!(
            client.run(Role::Expression, text),
            Err(Failure::Unset { name: name.into() })
        );
    }
    assert_values(json!({"flag or x": true, "!flag and x": false, "flag ? 1 : x": 1}));
}

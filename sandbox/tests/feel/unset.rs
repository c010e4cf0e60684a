//! What a simulation asks: whether a value depends on a variable that is unset or null.

use crate::client::run_with;
use bpmn_wasm_sandbox::wire::{Failure, Supplement};
use serde_json::Value;

fn watched(text: &str) -> Result<Value, Failure> {
    let supplement = Supplement {
        refuses_unset: true,
        ..Supplement::default()
    };
    run_with(text, &supplement)
}

#[test]
fn a_value_that_depends_on_what_is_unset_is_refused_with_its_path() {
    for (text, path) in [
        ("approved = true", "approved"),
        ("true != approved", "approved"),
        ("approved = nothing", "approved"),
        ("nothing = 1", "nothing"),
        (r#"not(status = "open")"#, "status"),
        ("order.approved = true", "order.approved"),
        ("order.ship to.zip.code = 1", "order.ship to.zip"),
        ("reply.ok = true", "reply"),
        ("if approved then true else false", "approved"),
        ("list contains([1], kind)", "kind"),
        ("approved = true and n = 5", "approved"),
        ("n = 4 or approved = true", "approved"),
        ("count(lines[qty > limit]) > 0", "limit"),
        ("some line in lines satisfies line.sku = wanted", "wanted"),
        ("is defined(other) or approved = true", "approved"),
    ] {
        assert_eq!(watched(text), Err(Failure::Unset { name: path.into() }), "{text}");
    }
}

#[test]
fn a_value_that_holds_whatever_is_unset_or_that_asks_for_it_is_given() {
    for (text, expected) in [
        ("n = 5 or approved = true", true),
        ("approved = true or n = 5", true),
        ("approved != true and n = 4", false),
        ("if flag then true else approved", true),
        ("approved = null", true),
        ("null != order.approved", false),
        ("approved != null and approved = true", false),
        ("is defined(reply.ok)", false),
        ("get or else(tries, 0) < 3", true),
        ("count(lines[qty > 1]) = 1", true),
        ("count([][qty > 1]) = 0", true),
        ("every line in lines satisfies line.qty != 9", true),
        ("{a: null, b: a = 1}.b", false),
    ] {
        assert_eq!(watched(text), Ok(expected.into()), "{text}");
    }
}

use crate::client::assert_values;

#[test]
fn logic_has_three_values() {
    assert_values(
        r#"
        true and null => null
        null and false => false
        null or true => true
        false or 1 => null
        true or false and false => true
        not(n > 9) => true
        if null then 1 else 2 => 2
        if n < 0 then "a" else if n < 9 then "b" else "c" => "b"
        "#,
    );
}

#[test]
fn an_unset_variable_is_null() {
    assert_values(
        "
        missing => null
        missing = null => true
        missing.deep.path => null
        missing > 1 => null
        is defined(missing) => false
        is defined(nothing) => false
        is defined(order.total) => true
        ",
    );
}

#[test]
fn values_of_different_types_give_null() {
    assert_values(
        r#"
        1 = "1" => null
        1 != "1" => null
        1 != null => true
        "a" + 1 => null
        "a" + "b" => "ab"
        "a" < "b" => true
        true < false => null
        {a: 1, b: [2]} = {b: [2.0], a: 1} => true
        [1, 2] = [2, 1] => false
        "#,
    );
}

#[test]
fn in_takes_values_ranges_lists_and_tests() {
    assert_values(
        r#"
        n in [1..5] => true
        n in [1..5) => false
        n in (5..9] => false
        n in ]4..6[ => true
        n in [1..5[ or flag => true
        n in (1, 2, > 4) => true
        n in < 5 => false
        n in != 4 => true
        n in [4, 5] => true
        n in [[1..2], [5..6]] => true
        n in []1..2], ]4..6]] => true
        n in (? * 2 = 10) => true
        flag in (= true) => true
        "x" in [1..5] => null
        n between 1 + 1 and 5 and flag => true
        n between 6 and 9 => false
        n between null and 9 => null
        "#,
    );
}

#[test]
fn ranges_have_properties() {
    assert_values(
        r#"
        (1..n].start included => false
        (1..n].end => 5
        (<= 3).end included => true
        (> 3).end => null
        (= 3) = [3..3] => false
        [1..2) => "[1..2)"
        "#,
    );
}

#[test]
fn instance_of_takes_every_form_of_type() {
    assert_values(
        r#"
        n + 1 instance of number => true
        null instance of Any => false
        first name instance of string and flag => true
        @"2026-01-02T03:04:05" instance of date and time => true
        @"2026-01-02" instance of date and flag => true
        @"P2M" instance of years and months duration => true
        [1, "a"] instance of list<number> => false
        [[1]] instance of list<list<number>> => true
        lines instance of list => true
        order instance of context<total: number, ship to: context<city: string>> => true
        order instance of context<total: string> => false
        [1..2] instance of range<number> => true
        (function(a) a) instance of function<Any> -> Any => true
        (function(a) a) instance of function<> -> Any => false
        "#,
    );
}

#[test]
fn temporal_results_are_iso_text() {
    assert_values(
        r#"
        @"2026-01-31" + @"P1M" => "2026-02-28"
        {wait: -@"PT90M"} => {"wait": "-PT1H30M"}
        @"2026-01-31".month => 1
        @"soon" => null
        "#,
    );
}

use crate::client::{assert_values, compile, run};
use bpmn_wasm_sandbox::wire::Failure;

#[test]
fn adjacent_words_are_one_name() {
    assert_values(
        r#"
        first   name + "!" => "Ada!"
        order.ship to.city => "Oslo"
        order.in => "stock"
        line 2 => "b"
        some value + größe => 8
        for order line in lines return order line.qty => [1, 6, null]
        "#,
    );
}

#[test]
fn a_name_with_symbols_is_quoted_or_declared() {
    assert_values(
        r#"
        `net-total` + 1 => 81
        order.`ship to`.city => "Oslo"
        n-count => 2
        {a-b: 1, a: 5, b: 2, r: [a-b, a - b]}.r => [1, 3]
        {owner's km/h: 2, days in debt: 3, r: owner's km/h * days in debt}.r => 6
        {"order.total": 1, r: order.total}.r => 120
        "#,
    );
}

#[test]
fn built_in_names_may_hold_keywords() {
    assert_values(
        r#"
        get or else(missing, 1) => 1
        flag and index of([4, 5], n) = [2] => true
        date and time("2026-01-02T03:04:05").hour => 3
        years and months duration(@"2025-01-01", @"2026-03-01") => "P1Y2M"
        1 = date and time = 2 => true
        "#,
    );
}

#[test]
fn strings_have_escapes() {
    assert_values(
        r#"
        "a\"b\\c\n\t" => "a\"b\\c\n\t"
        "\u00e9\uD83D\uDE00\U01F600" => "é😀😀"
        "\d+ // x" => "\\d+ // x"
        "#,
    );
}

#[test]
fn comments_are_space() {
    assert_eq!(run("1 /* one */ + // plus\n 2 // two"), Ok(3.into()));
}

#[test]
fn a_mistake_has_a_line_and_a_column() {
    for (text, message, line, column) in [
        ("", "expected a value, found the end", 1, 1),
        ("größe <= ", "expected a value, found the end", 1, 10),
        ("if a\n  then 1", "expected `else`, found the end", 2, 9),
        ("a && b", "expected an operator or the end, found `&`", 1, 3),
        ("a = 'b'", "expected a value, found `'`", 1, 5),
        ("[1, ]", "expected a value, found `]`", 1, 5),
        ("1 + \"abc", "unclosed string", 1, 5),
        ("1 /* x", "unclosed comment", 1, 3),
        ("not paid", "`not` needs parentheses: `not(…)`", 1, 1),
        ("a == 1", "`==` is written `=` in FEEL", 1, 3),
        ("a instance of thing", "expected a type, found `thing`", 1, 15),
        ("f(a: 1, 2)", "expected the name of a parameter, found `2`", 1, 9),
        ("1e9999", "the number is too large", 1, 1),
    ] {
        assert_eq!(
            compile(text),
            Err(Failure::Syntax {
                message: message.into(),
                line,
                column
            }),
            "{text}"
        );
    }
}

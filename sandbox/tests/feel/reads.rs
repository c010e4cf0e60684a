use crate::client::compile;

#[track_caller]
fn assert_reads(text: &str, expected: &[&str]) {
    let reads: Vec<_> = compile(text)
        .unwrap()
        .reads
        .unwrap()
        .iter()
        .map(|path| path.join("."))
        .collect();
    assert_eq!(reads, expected, "{text}");
}

#[test]
fn only_the_paths_named_are_read() {
    assert_reads(
        "order.total > limit and count(order.lines) > 0",
        &["limit", "order.lines", "order.total"],
    );
    assert_reads("[order.total, order]", &["order"]);
    assert_reads("lines[1].sku", &["lines"]);
}

#[test]
fn a_path_is_cut_before_length() {
    assert_reads("order.lines.length.unit + length", &["length", "order.lines"]);
}

#[test]
fn a_name_is_not_read_where_it_is_bound() {
    assert_reads("for x in xs return [x, partial]", &["xs"]);
    assert_reads("[some x in xs satisfies x, x]", &["x", "xs"]);
    assert_reads("{a: a, b: 1, f: function(c) f(b + c + d)}", &["a", "d"]);
}

#[test]
fn a_name_in_a_filter_may_be_a_variable() {
    assert_reads("lines[item.qty > least]", &["least", "lines"]);
}

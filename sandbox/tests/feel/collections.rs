use crate::client::assert_values;

#[test]
fn an_index_counts_from_one_or_from_the_end() {
    assert_values(
        r#"
        lines[1].sku => "a"
        lines[-1].sku => "c"
        lines[count - 1].sku => "b"
        lines[0] => null
        lines[4] => null
        lines[-4] => null
        lines[1.5] => null
        [][1] => null
        n[1] => 5
        "#,
    );
}

#[test]
fn a_filter_sees_the_item_its_entries_and_the_variables() {
    assert_values(
        r#"
        [1, 6, 9][item > n] => [6, 9]
        lines[qty > n].sku => ["b"]
        lines[item.qty = null].sku => ["c"]
        [{item: 1}, {item: 2}][item = 2] => [{"item": 2}]
        lines[qty > 0][-1].sku => "b"
        [1, 2][false] => []
        [][item > 1] => []
        n[true] => [5]
        missing[item > 1] => null
        "#,
    );
}

#[test]
fn a_path_through_a_list_projects() {
    assert_values(
        "
        lines.qty => [1, 6, null]
        lines.length => [4, 2, null]
        [{a: [{b: 1}, {b: 2}]}, {a: {b: 3}}].a.b => [[1, 2], 3]
        ",
    );
}

#[test]
fn an_entry_sees_the_entries_before_it() {
    assert_values(
        r#"
        {a: 1, b: a + 1, c: {d: b * 2}}.c.d => 4
        {n: n + 1, m: n} => {"n": 6, "m": 6}
        {a: b, b: 1} => {"a": null, "b": 1}
        {"x y": 1, z: x y} => {"x y": 1, "z": 1}
        {a: 1, a: 2} => null
        "#,
    );
}

#[test]
fn for_walks_lists_and_ranges() {
    assert_values(
        r#"
        for x in lines return x.sku => ["a", "b", "c"]
        for i in 1..2, j in i..2 return i * 10 + j => [11, 12, 22]
        for i in 1..-1 return i => [1, 0, -1]
        for i in (1..3] return i => [2, 3]
        for d in @"2026-02-28"..@"2026-03-01" return d => ["2026-02-28", "2026-03-01"]
        for i in 1..4 return if i = 1 then 1 else partial[-1] * 3 => [1, 3, 9, 27]
        for x in [] return 1 => []
        for x in missing return 1 => null
        for x in 1.5..3 return 1 => null
        "#,
    );
}

#[test]
fn quantifiers_stop_at_their_answer() {
    assert_values(
        "
        some x in lines satisfies x.qty > n => true
        every x in lines satisfies x.qty > n => false
        every x in lines satisfies x.qty > 0 => null
        some x in [] satisfies true => false
        every x in [] satisfies false => true
        some a in [1, 2], b in [2, 3] satisfies a = b => true
        some i in 1..1e15 satisfies i = 3 => true
        ",
    );
}

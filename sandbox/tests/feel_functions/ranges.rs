use crate::client::check;

#[test]
fn an_open_end_lies_just_inside_its_value() {
    check(
        r#"
        [before([1..3], [3..5]), before([1..3), [3..5]), after(3, [1..3))] => [false, true, true]
        [meets([1..3], [3..5]), meets([1..3], (3..5]), met by([3..5], [1..3])] => [true, false, true]
        [overlaps([1..3], [3..5]), overlaps([1..3), [3..5])] => [true, false]
        [overlaps before([1..4], (1..4]), overlaps after([1..4], (1..4])] => [true, false]
        [starts(1, [1..3]), starts(1, (1..3]), started by([1..3], [1..3))] => [true, false, true]
        [finishes([2..3), [1..3)), finished by([1..3), 3)] => [true, false]
        [during((1..3), [1..3]), includes((1..3), [1..3]), during(9, (> 2))] => [true, false, true]
        [coincides([1..3], [1..3]), coincides([1..3], [1..3)), coincides(2, 2)] => [true, false, true]
        "#,
    );
}

#[test]
fn a_relation_is_null_for_what_it_does_not_relate() {
    check(
        r#"
        [before(1, "a"), meets(1, [1..2]), during(1, 1), after(null, 1)] => [null, null, null, null]
        "#,
    );
}

#[test]
fn a_range_is_read_from_two_literals() {
    check(
        r#"
        range("(-1.5..2]") = (-1.5..2] => true
        range("[\"a..\"..\"b\")").start => "a.."
        range("[date(\"2024-01-01\")..@\"2024-02-01\"]").end => "2024-02-01"
        [range("[2..1]"), range("[1..x]"), range("[1..1+1]"), range("[")] => [null, null, null, null]
        "#,
    );
}

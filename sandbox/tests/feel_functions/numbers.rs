use crate::client::check;

#[test]
fn each_rounding_takes_its_own_neighbour() {
    check(
        r#"
        for n in [2.5, -2.5] return [floor(n), ceiling(n), decimal(n, 0)] => [[2, 3, 2], [-3, -2, -2]]
        for n in [2.41, -2.41] return [round up(n, 1), round down(n, 1)] => [[2.5, 2.4], [-2.5, -2.4]]
        for n in [2.5, -2.5] return [round half up(n, 0), round half down(n, 0)] => [[3, 2], [-3, -2]]
        [floor(1299, -2), floor(1, 7000), floor(1, null)] => [1200, null, null]
        "#,
    );
}

#[test]
fn the_remainder_has_the_sign_of_the_divisor() {
    check(
        r#"
        [modulo(-7, 3), modulo(7, -3), modulo(0.7, 0.2), modulo(1, 0)] => [2, -2, 0.1, null]
        modulo(10 ** 40, 3) => null
        [odd(-3), even(10 ** 50), odd(1.5)] => [true, true, null]
        "#,
    );
}

#[test]
fn roots_and_logarithms_are_null_outside_their_domain() {
    check(
        r#"
        [sqrt(6.25), sqrt(-1), log(1), log(0), decimal(exp(1), 5)] => [2.5, null, 0, null, 2.71828]
        "#,
    );
}

#[test]
fn aggregates_take_a_list_or_its_items() {
    check(
        r#"
        [sum([0.1, 0.2]), product(2, 3, 7), mean(1, 2), median(9, 1, 4, 2), stddev(1, 3, 5)] => [0.3, 42, 1.5, 3, 2]
        [min("b", "a"), max([@"P1D", @"PT25H"]), mode(3, 1, 3, 1, 2)] => ["a", "P1DT1H", [1, 3]]
        [sum([]), median([]), max(1, "a"), min([null]), stddev(1), mode([])] => [null, null, null, null, null, []]
        [all(null, false), all(null, true), any([]), any(1, true)] => [false, null, false, true]
        [and([true, false]), or([true, false])] => [false, true]
        "#,
    );
}

#[test]
fn numbers_are_read_with_the_given_separators() {
    check(
        r#"
        [number("-12.5"), number("1 234,5", " ", ","), number("1,234", ",")] => [-12.5, 1234.5, 1234]
        [number("1.5", null, ","), number("1", ".", "."), number("one")] => [null, null, null]
        "#,
    );
}

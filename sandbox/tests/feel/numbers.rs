use crate::client::assert_values;

#[test]
fn arithmetic_is_decimal() {
    assert_values(
        "
        0.1 + 0.2 = 0.3 => true
        price * 3 => 59.97
        1.10 + 0.9 => 2
        .5 - 1.5e1 => -14.5
        7 / 2 => 3.5
        1e40 / 1e38 => 100
        9007199254740992 + 1 => 9007199254740993
        ",
    );
}

#[test]
fn results_have_34_digits_rounded_half_to_even() {
    assert_values(
        r#"
        string(2 / 3) => "0.6666666666666666666666666666666667"
        string(1 / 3 * 3) => "0.9999999999999999999999999999999999"
        string(1e33 + 0.5) => "1000000000000000000000000000000000"
        string(1e33 + 1.5) => "1000000000000000000000000000000002"
        1.00000000000000000000000000000000050000000001 > 1 => true
        1e50 + 1 = 1e50 => true
        string((1 / 3) * (1 / 3)) => "0.1111111111111111111111111111111111"
        string(2 ** 0.5) => "1.414213562373095048801688724209698"
        "#,
    );
}

#[test]
fn powers_bind_looser_than_negation_and_from_the_left() {
    assert_values(
        "
        -2 ** 2 => 4
        2 ** 3 ** 2 => 64
        2 ** -2 => 0.25
        2 * 3 ** 2 => 18
        16 ** 0.5 => 4
        0 ** 0 => 1
        0 ** 2 => 0
        0 ** 0.5 => 0
        (-2) ** 3 => -8
        ",
    );
}

#[test]
fn numbers_far_apart_are_ordered() {
    assert_values(
        "
        1e100 > 1e-100 => true
        -1e100 < -1e-100 => true
        0 < 1e-100 => true
        1e100 > 0 => true
        -1e100 < 3 => true
        ",
    );
}

#[test]
fn undefined_and_huge_results_are_null() {
    assert_values(
        "
        1 / 0 => null
        0 / 0 => null
        0 ** -1 => null
        (-8) ** 0.5 => null
        10 ** 999999999999 => null
        2 ** 1e300 => null
        1e6000 * 1e6000 => null
        0.1 ** 999999999999 => 0
        1 ** 999999999999 => 1
        ",
    );
}

use crate::client::{check, run_seeded};

#[test]
fn positions_count_code_points() {
    check(
        r#"
        [substring("a🐎cd", 2, 2), substring("abcd", -1), substring("abcd", 9)] => ["🐎c", "d", ""]
        [substring("abcd", 0), substring("abcd", 1, -1), string length("🐎")] => [null, null, 1]
        substring(start position: 3, string: ["abcd"]) => "cd"
        "#,
    );
}

#[test]
fn strings_are_searched_and_joined() {
    check(
        r#"
        [substring before("a=b=c", "="), substring after("a=b=c", "="), substring after("a", "=")] => ["a", "b=c", ""]
        [contains("abc", "b"), starts with("abc", "b"), ends with("abc", null)] => [true, false, null]
        [upper case("ß"), lower case("É"), trim(" a "), is blank(" ")] => ["SS", "é", "a", true]
        [string join(["a", null, "b"]), string join(["a", "b"], "-", "<", ">")] => ["ab", "<a-b>"]
        string join([1]) => null
        "#,
    );
}

#[test]
fn patterns_follow_xpath() {
    check(
        r#"
        [matches("A\nB", "a.b", "is"), matches("a\nb", "^b$", "m"), matches("a", "a", "g")] => [true, true, null]
        [matches("ab", "a b", "x"), matches(" ", "[ ]", "x"), matches("ab", "a.", "q")] => [true, true, false]
        extract("strength", "[a-z-[aeiou]]+") => ["str", "ngth"]
        extract("aé1", "\\p{IsBasicLatin}|\\P{L}") => ["a", "1"]
        [matches("A-b@c", "(?i)^a[\\w-.]+\\@c$"), matches("a", "("), matches("a", "[a")] => [true, null, null]
        [split("a, b,", ", ?"), split("ab", ""), split("", ",")] => [["a", "b", ""], ["a", "b"], [""]]
        "#,
    );
}

#[test]
fn replacements_name_groups() {
    check(
        r#"
        replace("12-34", "(\\d+)-(\\d+)", "$2\\$$1 $0") => "34$12 12-34"
        [replace("a", "(a)", "$10$2"), replace("a", "a", "$"), replace("a.", ".", "$", "q")] => ["a0", null, "a$"]
        "#,
    );
}

#[test]
fn values_go_to_text_and_back() {
    check(
        r#"
        [string(1.50), string([1, "a"]), string(null)] => ["1.5", "[1, \"a\"]", null]
        [to base64("né"), from base64("bsOp"), from base64("/w=="), from base64("?")] => ["bsOp", "né", null, null]
        to json({at: @"2024-01-01", n: [1]}) => "{\"at\":\"2024-01-01\",\"n\":[1]}"
        [from json("{\"a\": 0.1}").a * 3, from json("{")] => [0.3, null]
        "#,
    );
}

#[test]
fn chance_follows_the_seed() {
    for text in ["uuid()", "random number()"] {
        assert_eq!(run_seeded(text, 1), run_seeded(text, 1));
        assert_ne!(run_seeded(text, 1), run_seeded(text, 2));
    }
    check(
        r#"
        every n in 1..50 satisfies random number() in [0..1) => true
        matches(uuid(), "^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$") => true
        "#,
    );
}

use super::parse_record;
use crate::api::{Json, MAX_VALUE_DEPTH, parse_json};
use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, PartialEq, Deserialize)]
struct Sample {
    id: String,
    count: u32,
    #[serde(alias = "former")]
    shape: Option<Shape>,
    #[serde(default)]
    free: Option<Value>,
    #[serde(default)]
    texts: Vec<Json>,
}

#[derive(Debug, PartialEq, Deserialize)]
enum Shape {
    Bare,
    One(i64),
    Pair(bool, f64),
    Named { items: Vec<(u8, String)> },
}

fn with_shape(shape: &str) -> String {
    format!(r#"{{"id":"a\n","count":1,"shape":{shape}}}"#)
}

#[test]
fn it_reads_what_serde_json_reads() {
    let shapes = [
        "null",
        r#""Bare""#,
        r#"{"Bare":null}"#,
        r#"{"One":-4}"#,
        r#"{"Pair":[true,1]}"#,
        r#"{"Named":{"items":[[1,"x"],[2,"y"]]}}"#,
    ];
    let loose = r#" { "count" : 2, "unknown": [{"a": [1.5]}], "id": "", "former": "Bare", "free": {"a": [null, 0.1]},
        "texts": [null, true, 1, -1, 1e3, "\u0061\"", [ 1, [] ], { "a" : {} }] } "#;
    let texts = shapes.map(with_shape);
    for text in texts.iter().map(String::as_str).chain([loose]) {
        let expected: Sample = parse_json(text.as_bytes()).unwrap();
        assert_eq!(parse_record::<Sample>(text.as_bytes()).unwrap(), expected, "{text}");
    }
}

#[test]
fn the_deepest_value_fits_the_stack() {
    let depth = MAX_VALUE_DEPTH as usize;
    let deep = "[".repeat(depth) + &"]".repeat(depth);
    let text = format!(r#"{{"id":"","count":0,"unknown":{deep},"texts":[{deep}]}}"#);
    assert_eq!(parse_record::<Sample>(text.as_bytes()).unwrap().texts[0].text(), deep);
}

#[test]
fn a_structure_may_be_a_list_that_leaves_out_the_optional_values_at_its_end() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Pair {
        first: u8,
        second: Option<u8>,
    }
    let read = |text: &str| {
        parse_record::<Pair>(text.as_bytes())
            .ok()
            .map(|pair| (pair.first, pair.second))
    };
    assert_eq!(read("[1,2]"), Some((1, Some(2))));
    assert_eq!(read("[1]"), Some((1, None)));
    assert_eq!((read("[]"), read("[1,2,3]")), (None, None));
}

#[test]
fn it_refuses_what_serde_json_refuses() {
    let shapes = [
        "0",
        "{}",
        "[]",
        r#""One""#,
        r#""Other""#,
        r#"{"One":1,"Bare":null}"#,
        r#"{"One":1.5}"#,
        r#"{"Pair":[true]}"#,
        r#"{"Pair":[true,1,2]}"#,
        r#"{"Named":{"items":[[256,"x"]]}}"#,
    ];
    let whole = with_shape(r#"{"Pair":[true,1]}"#);
    let cut = (0..whole.len()).map(|end| whole[..end].to_owned());
    for text in shapes
        .map(with_shape)
        .into_iter()
        .chain(cut)
        .chain([format!("{whole}1")])
    {
        assert!(parse_json::<Sample>(text.as_bytes()).is_err(), "{text}");
        assert!(parse_record::<Sample>(text.as_bytes()).is_err(), "{text}");
    }
}

#[test]
fn an_error_deep_within_names_its_cause_and_its_position_once() {
    let error = parse_record::<Sample>(with_shape(r#"{"Named":{"items":[["x"]]}}"#).as_bytes()).unwrap_err();
    assert_eq!(
        error.message,
        r#"invalid type: string "x", expected u8 at line 1 column 53"#
    );
}

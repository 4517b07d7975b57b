use std::collections::HashSet;
use std::time::Duration;

use compare::jq::{Filter, Source};

use super::{RowExpect, TableError, TableRow, read};

fn read_with(
    filter: &str,
    text: &str,
    answers_are_text: bool,
) -> Result<Vec<TableRow>, TableError> {
    read(
        &Filter::compile(filter).unwrap(),
        text,
        Source::NONE,
        answers_are_text,
        false,
        Duration::from_secs(60),
    )
}

fn rows(stream: &str) -> Vec<TableRow> {
    read_with(".", stream, false).unwrap()
}

fn names(stream: &str) -> Vec<String> {
    rows(stream).into_iter().map(|row| row.name).collect()
}

fn any_of(answers: &[&str]) -> RowExpect {
    RowExpect::AnyOf(answers.iter().map(|&answer| answer.into()).collect())
}

fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..8].to_owned()
}

#[test]
fn an_input_keeps_its_key_order_and_its_numbers() {
    let table = r#"[{"z": [1.0, 1E400, -0, 12345678901234567890123], "out": 2.50, "b": 1,
                     "a": "\u00e9\"\\", "b": {}}]"#;
    let rows = read_with(".[] | {input: del(.out), expect: .out}", table, false).unwrap();
    let input = r#"{"z":[1.0,1E400,-0,12345678901234567890123],"b":{},"a":"é\"\\"}"#;
    assert_eq!(*rows[0].input, format!("{input}\n"));
    assert!(rows[0].input_is_json);
    assert_eq!(rows[0].expect, any_of(&["2.50"]));
}

#[test]
fn text_is_taken_as_it_is() {
    let rows = read_with(".", r#"{"input_text": "a\r\n", "expect": " b"}"#, true).unwrap();
    assert_eq!((&*rows[0].input, rows[0].input_is_json), ("a\r\n", false));
    assert_eq!(rows[0].expect, any_of(&[" b"]));
    let error = read_with(".", r#"{"input": 1, "expect": 2}"#, true).unwrap_err();
    assert_eq!(error.message, "case 1: expect must be a string unless compare is json, not 2");
}

#[test]
fn null_is_a_value_only_as_an_input_or_a_lone_answer() {
    for (fields, expect) in [
        (r#""expect": null, "must_reject": false, "expect_any": null"#, any_of(&["null"])),
        (r#""expect": null, "must_reject": true"#, RowExpect::Rejection),
        (r#""expect": null, "expect_any": [1, null]"#, any_of(&["1", "null"])),
        (r#""name": null, "skip": null, "input_text": null"#, RowExpect::Unstated),
    ] {
        let row = rows(&format!(r#"{{"input": null, {fields}}}"#)).remove(0);
        assert_eq!((&*row.input, row.expect, row.skip), ("null\n", expect, false), "{fields}");
    }
}

#[test]
fn a_skipped_case_needs_only_its_name() {
    let row = rows(r#"{"name": 7, "skip": true, "expect_any": [], "why": "later"}"#).remove(0);
    assert_eq!((row.name.as_str(), row.skip), ("7", true));
}

#[test]
fn a_malformed_case_is_named() {
    for (fields, problem) in [
        ("input: 1, expected: 1", "unknown key \"expected\"; did you mean expect?"),
        ("expect: 1", "it has no input; give it input or input_text"),
        ("input: 1, input_text: \"\"", "it has both input and input_text; keep one"),
        ("input: 1, expect: 1, must_reject: true", "it has both expect and must_reject; keep one"),
        ("input: 1, expect: 1, expect_any: [1]", "it has both expect and expect_any; keep one"),
        ("input: 1, expect_any: []", "expect_any is empty, so no answer could be right"),
        ("input: 1, expect_any: 1", "expect_any must be an array of answers, not 1"),
        ("input_text: 1", "input_text must be a string of UTF-8, not 1"),
        ("input: 1, skip: 1", "skip must be true, false or a reason, not 1"),
        ("input: nan", "in input, NaN is not a JSON number"),
    ] {
        let filter = format!("{{input: 0}}, {{name: \"b\", {fields}}}");
        let error = read_with(&filter, "0", false).unwrap_err();
        assert_eq!(error.message, format!("case 2 (\"b\"): {problem}"));
    }
    let error = read_with(".", "[1]", false).unwrap_err();
    assert_eq!(error.message, "case 1: a case must be an object, not [1]");
}

#[test]
fn a_failing_filter_names_the_case_before() {
    let error = read_with("{name: .a, input: .}", r#"{"a": "x"} 5"#, false).unwrap_err();
    let wanted = r#"case 2, after case 1 ("x"): the filter failed: cannot index 5 with "a""#;
    assert_eq!(error.message, wanted);
}

#[test]
fn an_endless_table_is_stopped() {
    let each = Filter::compile("repeat({input: 1, expect: 1})").unwrap();
    let error =
        read(&each, "0", Source::NONE, false, false, Duration::from_millis(50)).unwrap_err();
    assert!(error.message.ends_with("time limit of 0.05 s"), "{}", error.message);
}

#[test]
fn a_file_that_is_not_json_has_a_place() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    for (text, line, column) in [
        ("[1,\n NaN]", 2, 2),
        ("{\"a\": 1, \"a\": 2}\n[1 2]", 2, 4),
        ("# note\n1", 1, 1),
        ("[\"\\ud800\"]", 1, 2),
        (&deep, 1, 128),
    ] {
        let place = read_with("empty", text, false).unwrap_err().place.unwrap();
        assert_eq!((place.line, place.column), (line, column), "{text:.40}");
    }
}

#[test]
fn a_name_is_one_line() {
    assert_eq!(names(r#"{"name": " a\nb\u0000c\u2028", "input": 1}"#), ["a b c"]);
}

#[test]
fn missing_and_repeated_names_get_a_hash_of_the_input() {
    let found = names(
        r#"{"input": {"b": 1, "a": "\u0041"}} {"name": "x", "input": 1}
           {"name": "y", "input": 1} {"name": "x", "input_text": "two"}"#,
    );
    let unnamed = hash(r#"{"a":"A","b":1}"#);
    assert_eq!(
        found,
        [unnamed, format!("x-{}", hash("1")), "y".into(), format!("x-{}", hash("two"))]
    );
}

#[test]
fn names_are_unique_and_survive_reordering() {
    let lookalike = format!(r#"{{"name": "x-{}", "input": 0}}"#, hash("2"));
    let mut cases = vec![
        r#"{"name": "x", "input": 1, "expect": 1}"#,
        r#"{"name": "x", "input": 1, "expect": 2}"#,
        r#"{"name": "x", "input": 1, "must_reject": true}"#,
        r#"{"name": "x", "input": 1, "must_reject": true, "skip": true}"#,
        r#"{"name": "x", "input": 2}"#,
        &lookalike,
    ];
    let forwards = names(&cases.join("\n"));
    assert_eq!(forwards.iter().collect::<HashSet<_>>().len(), cases.len());
    assert_eq!(forwards[5], format!("x-{}", hash("2")));
    assert!(forwards[2].ends_with("-1") && forwards[3].ends_with("-2"), "{forwards:?}");

    cases.push(r#"{"name": "x", "input": 3}"#);
    cases.reverse();
    let mut backwards = names(&cases.join("\n"));
    backwards.reverse();
    assert_eq!(backwards[..6], forwards);
}

use std::time::Duration;

use super::Filter;
use crate::json::{self, Value};

const AMPLE: Duration = Duration::from_secs(60);

fn run_within(limit: Duration, filter: &str, input: &str) -> Result<Vec<Value>, String> {
    let filter = Filter::compile(filter).unwrap_or_else(|error| panic!("{filter}: {error:?}"));
    filter.apply(&json::parse(input).unwrap()[0], limit)
}

fn run(filter: &str, input: &str) -> Result<Vec<Value>, String> {
    run_within(AMPLE, filter, input)
}

#[track_caller]
fn assert_fails(filter: &str, wanted: &str) {
    let message = run(filter, "null").expect_err(filter);
    assert!(message.contains(wanted), "{filter}: {message}");
}

/// Filter, input, and what jq prints.
const AS_IN_JQ: &[(&str, &str, &str)] = &[
    (r#"walk(if type == "number" then . + 1 else . end)"#, r#"[1,{"a":[2]}]"#, r#"[2,{"a":[3]}]"#),
    (r#"test("^A"; "i"), test("c$")"#, r#""ab""#, "true false"),
    (r#"sub("(?<x>b+)"; "<\(.x)>"), gsub("b"; "")"#, r#""abbcb""#, r#""a<bb>cb" "ac""#),
    (r#"capture("(?<k>\\w+)=(?<v>\\d+)")"#, r#""a=12""#, r#"{"k":"a","v":"12"}"#),
    (
        r#"[splits(", *")], split(","), [scan("[a-z]")]"#,
        r#""a, b""#,
        r#"["a","b"] ["a"," b"] ["a","b"]"#,
    ),
    ("to_entries, with_entries(.value += 1)", r#"{"a":1}"#, r#"[{"key":"a","value":1}] {"a":2}"#),
    ("from_entries", r#"[{"name":"a","value":false}]"#, r#"{"a":false}"#),
    (
        "[paths], [leaf_paths], [..]",
        r#"{"a":[1]}"#,
        r#"[["a"],["a",0]] [["a",0]] [{"a":[1]},[1],1]"#,
    ),
    ("tojson, (tojson | fromjson)", r#"{"a":["\n"]}"#, r#""{\"a\":[\"\\n\"]}" {"a":["\n"]}"#),
    (".[] | @base64d", r#"["aGk=","aGk"]"#, r#""hi" "hi""#),
    ("ascii_downcase, length, .[1:]", r#""ÉA""#, r#""Éa" 2 "A""#),
    ("map(tonumber)", r#"["1","-2.5","+3","007",4]"#, "[1,-2.5,3,7,4]"),
    ("[limit(2; repeat(1))], first(range(5; 9))", "1", "[1,1] 5"),
    (r#"getpath(["a","b"]), .a.b, .[0], .[1:]"#, "null", "null null null null"),
    (r#"[.a?], (.a? // "none")"#, "1", r#"[] "none""#),
    (".a.b[1] = 2", "null", r#"{"a":{"b":[null,2]}}"#),
    (
        "del(.[0, 1]), del(.[1:]), del(.[7]), (.[1:2] = [8, 9])",
        "[1,2,3]",
        "[3] [1] [1,2,3] [1,8,9,3]",
    ),
    ("del(.a, .x.y) | keys_unsorted", r#"{"a":1,"b":2,"c":3}"#, r#"["b","c"]"#),
    (r#".[length / 2], "\(length / 2)", .[-1], has(2)"#, "[5,6]", r#"6 "1" 6 false"#),
    (r#"join("-"), @csv, @tsv"#, r#"["a\"",null,1]"#, r#""a\"--1" "\"a\"\"\",,1" "a\"\t\t1""#),
    (r#"map(ltrimstr("a"))"#, r#"["ab",1]"#, r#"["b",1]"#),
    (r#"contains({a: ["x"]}), contains({b: 1})"#, r#"{"a":["wxy"]}"#, "true false"),
    (r#"indices(1), index([2, 1]), ("abab" | indices("ab"))"#, "[1,2,1]", "[0,2] 1 [0,2]"),
    ("flatten(1), flatten, ([] | flatten(1))", "[1,[[2]]]", "[1,[2]] [1,2] []"),
    ("IN(1, 2), ([{a: 1}] | INDEX(.a))", "2", r#"true {"1":{"a":1}}"#),
    ("[tostream]", r#"{"a":[1]}"#, r#"[[["a",0],1],[["a",0]],[["a"]]]"#),
    ("sort, unique, group_by(. > 1), min, add", "[2,1,2]", "[1,2,2] [1,2] [[1],[2,2]] 1 5"),
    (r#"try error({a: 1}) catch .a, "ab" * 2"#, "null", r#"1 "abab""#),
    (r#"def f(a; $b): def g: {def: a}; g, "\(def h: $b; h)"; f(1; 2)"#, "0", r#"{"def":1} "2""#),
    ("def f: .a; f |= 2", r#"{"a":1}"#, r#"{"a":2}"#),
    ("todate", "86400", r#""1970-01-02T00:00:00Z""#),
    (
        r#"sub(" [0-9]+s$"; ""), test("s\\Z"), test("[$]$")"#,
        r#""took 3s\n""#,
        r#""took\n" true false"#,
    ),
    (r#"[match("$", "(?m)$", "(?m)^"; "g").offset]"#, r#""é\nb\n""#, "[3,4,1,3,4,0,2]"),
    (
        r#"capture("(?<sign>-)?(?<n>\\d)"), [scan("(-)?(\\d)")]"#,
        r#""7""#,
        r#"{"sign":null,"n":"7"} [[null,"7"]]"#,
    ),
    (r#"[match("(x)?((a)|(b))+").captures[].offset]"#, r#""éba""#, "[-1,2,2,1]"),
    (
        r#"[test("a.b"; null, "s", "m", "p")], test(["A", "i"])"#,
        r#""a\nb""#,
        "[false,false,true,true] true",
    ),
    (r#"test("a # no [ class\n [ ] b $"; "x")"#, r#""a b\n""#, "true"),
    (
        r#"[scan("[\\w-.]+")], [scan("[[:alpha:]]+")], [scan("[[&&]")]"#,
        r#""é-1.[&""#,
        r#"["é-1."] ["é"] ["[","&"]"#,
    ),
    (r#"[splits("(?m)^(?=>)")], test("(\\w)\\1")"#, r#"">aa\n>b""#, r#"["",">aa\n",">b"] true"#),
    (
        r#"gsub("b*"; "-"), [match("b*"; "gn").string], sub("a"; empty)"#,
        r#""ab""#,
        r#""-a--" ["b"] "ab""#,
    ),
    (r#"[gsub("(?<c>.)"; .c, "-")]"#, r#""ab""#, r#"["ab","--"]"#),
    (r#".a[]? |= 1, .a[]?.b = 1, (.a.b | strings) += "s""#, "{}", "{} {} {}"),
    (".a |= ., .a.b = null, .a |= (.[]? = 1)", "{}", r#"{"a":null} {"a":{"b":null}} {"a":null}"#),
    (".[2][]? = 1, .[2] |= ., .[] |= (5, 6)", "[1]", "[1] [1,null,null] [5]"),
    (r#"7.5 % 2, 7 % 2.5, [(1 / 0)?], "a" * 0"#, "null", r#"1 1 [] """#),
    ("flatten, fromstream(tostream)", r#"{"a":[1,[2]]}"#, r#"[1,2] {"a":[1,[2]]}"#),
    ("[tostream] as $all | [1 | truncate_stream($all[])]", "[[4]]", "[[[0],4],[[0]]]"),
    (
        r#"todate, (gmtime | todate), ("aGk=\n" | @base64d)"#,
        "1.5",
        r#""1970-01-01T00:00:01Z" "1970-01-01T00:00:01Z" "hi""#,
    ),
];

#[test]
fn common_functions_work_as_in_jq() {
    for (filter, input, printed) in AS_IN_JQ {
        assert_eq!(run(filter, input), Ok(json::parse(printed).unwrap()), "{filter}");
    }
}

#[test]
fn numbers_pass_through_exactly() {
    let input = "[123456789012345678901234567890,1.0,1e+400,0.12345678901234567890123,-0,7]";
    for filter in [".", "walk(.)", "tojson | fromjson", "map(tostring | tonumber)"] {
        assert_eq!(run(filter, input).unwrap()[0].to_string(), input, "{filter}");
    }
    assert_eq!(run(". + 1", "9223372036854775807").unwrap()[0].to_string(), "9223372036854775808");
}

#[test]
fn results_that_are_not_json_are_errors() {
    assert_fails("[nan]", "NaN is not a JSON number");
    assert_fails("-infinite", "-Infinity is not a JSON number");
    assert_fails("{(1): 2}", "must be a string");
    assert_fails(r#""/w==" | @base64d"#, "not UTF-8");
}

#[test]
fn messages_are_short_and_on_one_line() {
    for filter in [r#"error("a\n" * 9999)"#, "[range(9999)] | error", r#""a" * 9999 | .b"#] {
        let message = run(filter, "null").unwrap_err();
        assert!(message.len() < 600 && !message.contains('\n'), "{message}");
    }
}

#[test]
fn a_filter_cannot_reach_the_process() {
    assert_fails("halt", "called halt");
    assert_fails("halt_error", "called halt");
    assert_eq!(run("debug | stderr", "1"), Ok(vec![Value::from(1_i64)]));
    for filter in ["env", "$ENV", "now", "input", "inputs", r#"include "a"; ."#] {
        assert!(Filter::compile(filter).is_err(), "{filter}");
    }
}

#[test]
fn a_mistake_has_a_place() {
    for (source, message, line, column) in [
        (".a |\n  lenght", "lenght is not defined; did you mean length?", 2, 3),
        ("map(1; 2)", "map does not take 2 arguments", 1, 1),
        (". + $x", "the variable $x is not defined", 1, 5),
        (".[] | {a: 1", "this { is never closed", 1, 7),
        (".a |\n", "expected an expression", 1, 5),
        ("if . 1", "expected `then`", 1, 6),
        ("\"é\" § 1", "unexpected §", 1, 5),
    ] {
        let error = Filter::compile(source).err().unwrap();
        let place = (error.place.line, error.place.column);
        assert_eq!((error.message.as_str(), place), (message, (line, column)));
    }
}

#[test]
fn endless_filters_stop_at_a_limit() {
    for filter in [
        "last(repeat(1))",
        "[repeat(1)]",
        "repeat({input: 1, expect: 1})",
        "[range(1e12)]",
        r#""a" * 99 | test("^(a|aa)+\\1(?=b)")"#,
        "last(range(0; 1; 0))",
        "reduce range(1e12) as $n (0; .)",
        "try last(repeat(1)) catch 0",
        "reduce range(99) as $n (0; [., .])",
        "reduce range(99) as $n (0; [., .]) | tojson",
    ] {
        let message = run_within(Duration::from_millis(50), filter, "null").unwrap_err();
        assert_eq!(message, "the filter was stopped at its time limit of 0.05 s", "{filter}");
    }
}

#[test]
fn depth_and_size_have_limits() {
    assert_fails("def f: f; f", "recursion limit");
    assert_fails("def f: 1 + f; f", "recursion limit");
    assert_fails("def f(g): f(g); f(.)", "recursion limit");
    assert_fails("path(def f: .a | f; f)", "recursion limit");
    assert_fails("def f: [.] | f; f", "nesting limit");
    assert_fails("def f: .a = . | f; f", "nesting limit");
    assert_fails(r#""[" * 99999 + "]" * 99999 | fromjson"#, "at most 127 levels");
    assert_fails(r#""ab" * 1e12"#, "memory limit");
    assert_fails(".[1e12] = 1", "memory limit");
    assert_fails("def f: . * . | f; 2 | f", "limit of 10000 digits");
}

#[test]
fn honest_depth_is_allowed() {
    let sum = "def sum: if . == 0 then 0 else . + (. - 1 | sum) end; sum";
    assert_eq!(run(sum, "1000"), Ok(vec![Value::from(500_500_i64)]));
    let deep = "[".repeat(127) + &"]".repeat(127);
    assert_eq!(run("walk(.)", &deep), Ok(json::parse(&deep).unwrap()));
    let shallow = "reduce range(999) as $n ({b: []}; .a = [.b]) | .a";
    assert_eq!(run(shallow, "null"), Ok(json::parse("[[]]").unwrap()));
}

#[test]
fn a_value_that_is_too_deep_is_refused() {
    let deep = (0..1000).fold(Value::Null, |inner, _| Value::array([inner]));
    let message = Filter::compile(".").unwrap().apply(&deep, AMPLE).unwrap_err();
    assert!(message.contains("nesting limit"), "{message}");
}

#[test]
fn the_source_cannot_overflow_the_parser() {
    assert!(Filter::compile(&("-".repeat(8191) + "1")).is_ok());
    let error = Filter::compile(&"(".repeat(8193)).err().unwrap();
    assert_eq!(error.message, "a filter may be at most 8 KiB long");
}

#[test]
fn numbers_that_share_a_double_are_told_apart() {
    for (filter, input, output) in [
        ("unique | length", "[9007199254740992.0, 9007199254740993.0, 9007199254740993]", "2"),
        (
            "sort",
            r#"[{"a": [0.10000000000000000001]}, {"a": [0.1]}]"#,
            r#"[{"a": [0.1]}, {"a": [0.10000000000000000001]}]"#,
        ),
        ("[. == floor, pow(2; 60) == 1152921504606846976]", "1e23", "[true, true]"),
        (".[0] == .[1]", "[0.1, 0.10000000000000000001]", "false"),
        ("[.[0] == .[1], .[0] == 1 / 2]", "[0.5, 5e-1]", "[true, true]"),
    ] {
        assert_eq!(run(filter, input), Ok(json::parse(output).unwrap()), "{filter}");
    }
}

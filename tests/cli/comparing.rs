//! The ways to compare replies. The driver here is `cat`, so each input is the reply.

use serde_json::{Value, json};

use crate::support::*;

fn passes(flags: &str, pairs: &[(&str, &str)]) -> Vec<bool> {
    let dir = Dir::new();
    for (id, (actual, expected)) in pairs.iter().enumerate() {
        dir.pair("s", id, actual, expected);
    }
    let report = dir.run(&format!("run s --driver cat --json - {flags}")).json();
    verdicts(&report).iter().map(|verdict| verdict == "pass").collect()
}

#[test]
fn each_way_of_comparing_ignores_what_it_says_and_no_more() {
    let pairs =
        [("a b\n", "a b\n"), ("a\r\nb", "a\nb\n"), ("a  b\n\n", "a b"), ("a b", "a c"), ("", "")];
    assert_eq!(passes("--compare exact", &pairs), [true, false, false, false, true]);
    assert_eq!(passes("--compare text", &pairs), [true, true, false, false, true]);
    assert_eq!(passes("--compare tokens", &pairs), [true, true, true, false, true]);
    assert_eq!(passes("--compare text", &[("é", "\u{feff}é")]), [true]);
}

#[test]
fn either_tolerance_is_enough() {
    let pairs = [("101", "100"), ("101.01", "100"), ("0.5", "0"), ("100", "99")];
    for compare in ["json", "tokens"] {
        let flags = format!("--compare {compare} --relative-tolerance 0.01");
        assert_eq!(passes(&flags, &pairs), [true, false, false, false]);
        assert_eq!(passes(&(flags + " --tolerance 0.5"), &pairs), [true, false, true, false]);
    }
}

#[test]
fn every_command_takes_plain_text() {
    let dir = Dir::new();
    dir.write("testfest.toml", "compare = 'text'\noracle = 'tr a-z A-Z'");
    dir.pair("s", 1, "one\ntwo", "ONE\nTOO").write("s/input2.json", "three");
    dir.run("verify s").exits(1).prints("wrong-output").prints("line 2");
    dir.run("diff s/output1.json s/input1.json").exits(1).prints("two");
    dir.run("bless s").exits(0);
    dir.feed("new s", "four").exits(0);
    assert_eq!(
        [1, 2, 3].map(|id| dir.read(&format!("s/output{id}.json"))),
        ["ONE\nTWO", "THREE", "FOUR"]
    );

    dir.team("a", "tr a-z A-Z").team("b", "tr a-s A-S").pair(&hand_in("a"), 1, "hi\r\n", "HI\n");
    assert_eq!(dir.scores("--cases s"), [52.0, 12.5]);
}

#[test]
fn drivers_dispute_plain_text_too() {
    let dir = Dir::new();
    dir.team("a", "echo 'x  y'").team("b", "echo x y").team("c", "cat").pair(
        &hand_in("c"),
        1,
        "z",
        "z",
    );
    dir.run("fest class --compare tokens").prints("DISPUTED");
    dir.run("fest class --compare text").exits(0).lacks("DISPUTED");
}

#[test]
fn a_checker_gets_the_text_and_speaks_first() {
    let dir = Dir::new();
    dir.pair("s", 1, "a b", "b a").script("check", r#"echo "unsorted: $(cat $3)"; exit 1"#);
    let ran = dir.run("run s --driver cat --compare text --checker ./check").exits(1);
    assert_eq!(ran.out.lines().nth(1), Some("  the checker rejects the replies: unsorted: a b"));
}

#[test]
fn normalize_leaves_only_what_still_differs_and_never_passes_what_it_fails_on() {
    let dir = Dir::new();
    dir.pair(
        "s",
        1,
        r#"{"at": 1, "n": "A", "x": 0.10000000000000000001}"#,
        r#"{"n": "a", "x": 0.10000000000000000001}"#,
    );
    dir.pair(
        "s",
        2,
        r#"{"at": 1, "n": "A", "x": 0.10000000000000000001}"#,
        r#"{"at": 2, "n": "a", "x": 0.1}"#,
    );
    dir.pair("s", 3, "7", r#"{"n": "a"}"#).pair("s", 4, "7", "7");
    dir.write("testfest.toml", "normalize = 'del(.at) | .n |= ascii_downcase'");
    let report = dir.report("run s --driver cat", 1);
    assert_eq!(verdicts(&report), ["pass", "mismatch", "mismatch", "bad-fixture"]);
    assert_eq!(column(&report["results"][1], "differences", "path"), ["/x"]);
    assert!(column(&report, "results", "message")[2].starts_with("normalize fails on the replies"));
    dir.run("verify s").exits(1).prints("normalize fails on the expected output");
    dir.run("diff s/output1.json s/input1.json").exits(0);
    dir.run("run s --driver cat --normalize empty").prints("0 passed");
    dir.run("run s --driver cat --normalize 'del(.at'").exits(2).warns("^");
}

#[test]
fn a_class_of_plain_text_is_told_which_flag_it_needs() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "cat").write(hand_in("a") + "/input1.txt", "hi there");
    dir.write(hand_in("a") + "/output1.txt", "hi there").run("fest class").prints("--compare text");
}

#[test]
fn a_subset_ignores_only_the_keys_that_the_expected_side_lacks() {
    let dir = Dir::new();
    let many = |key: &str| Value::from_iter((0..30).map(|n| json!({"n": n, key: 1}))).to_string();
    let backwards = Value::from_iter((0..30).rev().map(|n| json!({"n": n}))).to_string();
    for (expected, actual, flags, code) in [
        (r#"{"a": [{"b": 1}]}"#, r#"{"a": [{"b": 1, "c": 2}], "d": 3}"#, "", 0),
        (r#"{"a": null}"#, "{}", "", 1),
        (r#"{"a": [1]}"#, r#"{"a": [1, 2]}"#, "", 1),
        ("{}", "[]", "", 1),
        // The first could take either, but the second needs the one that the first meets first.
        (
            r#"[{"a": 1}, {"a": 1, "b": 1}]"#,
            r#"[{"a": 1, "b": 1}, {"a": 1, "c": 1}]"#,
            "--unordered ''",
            0,
        ),
        (
            r#"[{"b": 1}, {"a": 1, "b": 1}]"#,
            r#"[{"a": 1, "b": 1}, {"a": 1, "c": 1}]"#,
            "--unordered ''",
            1,
        ),
        (&backwards, &many("a"), "--unordered '' --tolerance 0.1", 0),
    ] {
        dir.write("want", expected).write("got", actual);
        dir.run(&format!("diff want got --compare subset {flags}")).exits(code);
    }
    dir.pair("s", 1, r#"{"a": 2, "extra": 1}"#, r#"{"a": 1}"#);
    dir.run("run s --driver cat --compare subset")
        .exits(1)
        .prints("expected 1, got 2")
        .lacks("extra");
}

#[test]
fn text_can_be_held_without_its_letter_case_and_through_a_filter() {
    let dir = Dir::new();
    dir.write("want", "Yes É\ntook 1 ms\n").write("got", "YES é\r\ntook 25 ms\r\n");
    let filter = r#"--normalize 'gsub("[0-9]+ ms\n"; "")'"#;
    for (flags, code) in
        [("--ignore-case", 1), (filter, 1), (&format!("{filter} --ignore-case"), 0)]
    {
        for compare in ["text", "tokens"] {
            dir.run(&format!("diff want got --compare {compare} {flags}"))
                .exits(code)
                .lacks("warning");
        }
    }
    dir.run("diff want got --ignore-case --compare exact").exits(1).warns("does nothing here");
    dir.run("diff want got --compare text --normalize 'split(\"\\n\") | length'").exits(0);
}

#[test]
fn an_oracle_confirms_a_partial_answer_and_does_not_replace_it() {
    let dir = Dir::new();
    dir.pair("s", 1, r#"{"a": 1, "b": 2}"#, r#"{"a": 1}"#);
    dir.write("testfest.toml", "compare = 'subset'\noracle = 'cat'");
    dir.run("run s --driver 'sed s/2/3/'").exits(0).prints("1 passed");
    dir.run("run s --driver 'sed s/1/3/'").exits(1).prints("expected 1, got 3");
    dir.run("bless s").exits(0);
    assert_eq!(dir.read("s/output1.json"), r#"{"a": 1}"#);
    dir.write("s/output1.json", r#"{"a": 1, "b": 2, "c": 3}"#);
    assert_eq!(kinds(&dir.report("verify s", 1)), ["wrong-output"]);
}

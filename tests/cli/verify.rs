use serde_json::json;

use crate::support::*;

#[test]
fn every_broken_fixture_is_reported_in_one_run() {
    let (dir, valid) = (Dir::new(), request("query", r#"["white",18]"#));
    dir.pair("a", 1, &valid, "2")
        .pair("a", 2, &valid.replace('\n', " "), "2.0")
        .pair("a", 3, "", "");
    dir.pair("a", 4, &request("query", r#"["white",12]"#), "\n\"1\"")
        .write("a/input5.json", request("query", r#"["white",1]"#));
    dir.write("a/output6.json", "1")
        .pair("a", 7, &request("query", r#"["white",2]"#), "0")
        .write("a/input7.txt", "");
    dir.pair("a", 8, &request("query", r#"["white",3]"#), "False");
    let ran = dir
        .run("verify --min-cases 3 --json -")
        .exits(1)
        .warns("drop the quotes and write 1")
        .warns("a 2/8");
    let report = ran.json();
    assert_eq!(
        kinds(&report),
        [
            "duplicate",
            "invalid-input",
            "wrong-output",
            "missing-output",
            "missing-input",
            "ambiguous-pair",
            "bad-json",
            "too-few"
        ]
    );
    let wrong = &report["findings"][2];
    assert_eq!(
        json!([wrong["case"], wrong["file"], wrong["line"]]),
        json!(["a/input4.json", "a/output4.json", 2])
    );
    assert_eq!(report["findings"][7]["case"], json!(null));
}

#[test]
fn a_contract_error_points_at_its_culprit() {
    let moves = |steps: &str| request("board", steps);
    let board = |from: &str, to: &str| moves(r#"["black",1,2]"#).replacen(from, to, 1);
    for (input, message, line, column, culprit) in [
        (
            moves("[\"black\",1,2],\n [\"white\",1,2]"),
            "move 2: white has no checker on point 1",
            5,
            2,
            r#"["white",1,2]"#,
        ),
        (board("2,2,3", "2,3,2"), "checker 5 is out of order", 2, 20, "2"),
        (board("1,1,", "1,"), "black has 14 checkers", 2, 11, &BLACK.replacen("1,", "", 1)),
        (board("24]", "24,24]"), "white has 16 checkers", 3, 10, &WHITE.replace("24]", "24,24]")),
        (moves(r#"["black","6",2]"#), "is a string", 4, 10, "\"6\""),
        (moves(r#"["black",6.0,2]"#), "not a plain integer", 4, 10, "6.0"),
        (moves(r#"["black",6,25]"#), "25 is not a point", 4, 12, "25"),
        (moves(r#"["Black",6,2]"#), "did you mean \"black\"?", 4, 2, "\"Black\""),
        (board("white", "whte"), "did you mean \"white\"?", 3, 1, "\"whte\""),
        (moves(r#"["black",6]"#), "takes no query", 4, 1, r#"["black",6]"#),
        (moves(r#"["black",1,2]"#) + "{}", "exactly one request", 5, 1, "{}"),
    ] {
        let dir = Dir::new();
        let ran = dir
            .pair(".", 1, &input, "0")
            .run("verify --json -")
            .exits(1)
            .warns(message)
            .warns("= help: ");
        let found = &ran.json()["findings"][0];
        assert_eq!(
            json!([found["line"], found["column"], found["source"]["culprit"]]),
            json!([line, column, culprit]),
            "{message}"
        );
    }
}

#[test]
fn an_oracle_refuses_an_input_only_by_its_exit_code() {
    let dir = Dir::new();
    for (id, commands) in [
        "echo 1",
        "echo 2",
        "echo no good >&2; exit 1",
        "sleep 900",
        "kill -9 $$",
        "no-such-tool",
        "echo oops",
    ]
    .iter()
    .enumerate()
    {
        dir.scripted(".", id, commands, "1");
    }
    let ran = dir
        .run("verify --oracle ./fake --timeout 1 --json -")
        .exits(1)
        .warns("refuses this input: no good");
    assert_eq!(
        kinds(&ran.json()),
        [
            "wrong-output",
            "invalid-input",
            "oracle-failed",
            "oracle-failed",
            "oracle-failed",
            "oracle-failed"
        ]
    );
    dir.run("verify --oracle ./absent").refuses("cannot start the oracle");
    dir.run("verify").exits(0).prints("only the files were checked");
}

#[test]
fn outputs_are_compared_by_the_rules_or_the_checker() {
    let dir = Dir::new();
    dir.pair(".", 1, "[1, 2]", "[2.001, 1]").script("pair", r#"grep -q , "$3""#);
    dir.run("verify --oracle cat").exits(1);
    dir.run("verify --oracle cat --tolerance 0.001 --unordered ''").exits(0);
    dir.run("verify --oracle cat --checker ./pair").exits(0);
    dir.write("output1.json", "[1]")
        .run("verify --checker ./pair")
        .exits(1)
        .prints("the checker rejects this output");
}

#[test]
fn duplicates_name_the_first_and_are_only_warnings() {
    let dir = Dir::new();
    dir.pair("class/a", 1, r#"{"a":1,"b":2}"#, "0")
        .pair("class/b", 1, r#"{"b": 2.0, "a": 1}"#, "0")
        .pair("class/b", 2, "7", "0");
    dir.write("staff/input1.json", "7");
    assert_eq!(
        column(&dir.report("verify class", 0), "findings", "message"),
        ["this input equals class/a/input1.json as JSON"]
    );
    dir.run("verify class --against staff").exits(0).prints("equals staff/input1.json");
    assert_eq!(
        kinds(&dir.report("verify staff/.. --filter class --against class/a", 0)),
        ["duplicate"]
    );
}

#[test]
fn strength_names_what_to_write_and_ignores_broken_cases() {
    let dir = Dir::new();
    // Of the catalogue, only a mirrored white and a need for moves change this reply.
    dir.pair(".", 1, &request("query", r#"["white",18]"#), "2").pair(
        ".",
        2,
        &request("query", r#"["white",1]"#),
        "9",
    );
    let ran =
        dir.run("verify --strength").exits(1).prints("2 of 26 wrong boards caught by 1 valid case");
    ran.prints("hits a lone checker")
        .prints("to catch it, move onto a point with exactly one")
        .lacks("mirrors");
}

#[test]
fn a_checkout_with_no_case_has_too_few() {
    let dir = Dir::new();
    dir.pair(&hand_in("a"), 1, "1", "1").team("b", "cat");
    dir.run("verify class --min-cases 1").exits(1).prints("b has 0 valid cases");
}

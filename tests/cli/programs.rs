//! Cases with arguments, files, exit codes and stderr, and the commands that take them.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_command_that_needs_a_shell_is_told_so_before_anything_passes() {
    let dir = Dir::new();
    dir.write("a.txt", "fine").pair("s", 1, "1", "1");
    let rejecting = "run --files a.txt --must-reject '*' --compare text --driver";
    dir.run(&format!(r#"{rejecting} "sh -c 'cat {{input}}'""#))
        .refuses(r#"write sh -c 'cat "$1"' sh {input}"#);
    dir.run("run s --driver 'LC_ALL=C sort'").refuses("write env LC_ALL=C sort");
    dir.run("verify s --oracle 'cd s && cat'").refuses("write sh -c 'cd s && cat'");
    dir.script("my tool", "cat").run(r#"run s --driver "'{root}/my tool' {args}""#).exits(0);
}

/// `./run` has a shell run its first argument, so each case scripts it.
fn suite(cases: Value) -> Dir {
    let dir = Dir::new();
    dir.write("t.json", cases.to_string()).script("run", "script=$1; shift; eval \"$script\"");
    dir.write(
        "testfest.toml",
        "driver = './run'\nfiles = 't.json'\neach = '.[]'\ncompare = 'text'",
    );
    dir
}

/// Each case's name is its verdict.
fn mixed() -> Value {
    json!([
        {"name": "pass 1", "args": ["printf '%s|' \"$@\"", "a b", "$(id)", "{input}", ""], "expect": "a b|$(id)|{input}||"},
        {"name": "pass 2", "args": ["echo noise; exit 3"], "expect_exit": 3},
        {"name": "pass 3", "args": ["exec >&2; seq 50000; echo one two; seq 50000"], "expect_stderr": ["one", "two"], "expect": null},
        {"name": "pass 4", "args": ["ls -A; cat d/a > b"], "files": {"./d/a": "x\n"}, "expect_files": {"b": "x"}, "expect": "d"},
        {"name": "pass 5", "args": ["ls -A"], "files": {}, "expect_replies": []},
        {"name": "pass 6", "args": ["cat; echo b"], "input_text": "a\n", "expect_replies": ["a", "b"]},
        {"name": "pass 7", "args": ["echo bad >&2; exit 1"], "must_reject": true, "expect_stderr": "bad"},
        {"name": "mismatch 1", "args": ["exit 0"], "expect_exit": 3},
        {"name": "mismatch 2", "args": ["echo two one >&2"], "expect_stderr": ["one", "two"]},
        {"name": "mismatch 3", "args": ["echo x > a; ln -s a b"], "expect_files": {"b": "x"}},
        {"name": "mismatch 4", "args": ["mkdir e; echo x > e/a; ln -s e d"], "expect_files": {"d/a": "x"}},
        {"name": "mismatch 5", "args": ["mkfifo a"], "expect_files": {"a": ""}},
        {"name": "mismatch 6", "args": ["echo 1; exit 4"], "expect_exit": 4, "expect": "2"},
        {"name": "mismatch 7", "args": ["exit 1"], "must_reject": true, "expect_stderr": "bad"},
        {"name": "crash 1", "args": ["echo one >&2; exit 5"], "expect_stderr": "one"},
        {"name": "crash 2", "args": ["kill -SEGV $$"], "expect_exit": 139},
    ])
}

#[track_caller]
fn assert_as_named(report: &Value) {
    let names = column(report, "results", "case");
    let wanted: Vec<_> = names.iter().map(|id| id.split(['#', ' ']).nth(1).unwrap()).collect();
    assert_eq!(
        (verdicts(report), names.len()),
        (wanted.iter().map(|verdict| verdict.to_string()).collect(), 16)
    );
}

#[test]
fn exit_codes_stderr_and_files_are_judged_and_each_rerun_line_repeats_its_failure() {
    let dir = suite(mixed());
    let report = dir.report("run", 1);
    assert_as_named(&report);
    for result in &report["results"].as_array().unwrap()[7..] {
        let rerun = format!("{} --json -", result["detail"]["rerun"].as_str().unwrap());
        assert_eq!(dir.shell(&rerun).exits(1).json()["results"][0]["message"], result["message"]);
    }
    assert!(!dir.has("b"));
    let wrong = column(&dir.report("verify --oracle ./run", 1), "findings", "case");
    assert_eq!(wrong, column(&report, "results", "case")[7..]);
}

#[test]
fn they_are_cases_like_any_other_in_a_fest_with_its_cache_and_shards() {
    let dir = suite(mixed());
    dir.write("testfest.toml", "[suite.s]\nfiles = 't.json'\neach = '.[]'\ncompare = 'text'");
    dir.program(&format!("{}/run", hand_in("a")), &dir.read("run"));
    let fest = "fest class --suite s --cache cache";
    assert_as_named(&dir.report(fest, 0));
    let again = dir.report(&format!("{fest} --out out"), 0);
    assert_as_named(&again);
    assert_eq!(again["reused"], 5);
    assert!(dir.read("out/teams/a/feedback.html").contains("expected file d/a"));
    let shards = format!("for i in 1 2; do testfest {fest} --shard $i/2 --json $i.json >&2; done");
    assert_as_named(&dir.shell(&format!("{shards}; testfest merge 1.json 2.json --json -")).json());
}

#[test]
fn a_failure_shows_each_thing_that_differed() {
    let dir = suite(json!([{
        "name": "all", "args": ["echo out; echo oops >&2; tr b c < in > copy; exit 2"],
        "files": {"in": "a\nb\n"}, "expect": "text", "expect_exit": 1, "expect_stderr": "error:",
        "expect_files": {"copy": "a\nb\n", "log": ""},
    }]));
    dir.run("run").exits(1).shows(snapbox::str![[r#"
FAIL  t.json#all  mismatch  [TIME]
  exit code: expected 1, got 2
  stderr does not hold "error:"
  the file copy, line 2: expected "b", got "c"
  the file log is missing
  stdout: line 1: expected "text", got "out"
  - expected  + actual
  - 1 │ text
  + 1 │ out
  in copy:
  - expected  + actual
    1 │ a
  - 2 │ b
  + 2 │ c
  stderr:
  │ oops
  arguments:
  │ 'echo out; echo oops >&2; tr b c < in > copy; exit 2'
  file in:
  │ a
  │ b
  rerun: testfest run t.json --each='.[]' --filter='t.json#all' --compare text --driver ./run --no-config

0 passed, 1 failed in [TIME] with ./run

"#]], "");
}

#[test]
fn a_fresh_folder_is_empty_and_the_program_is_still_found() {
    let dir = Dir::new();
    dir.pair("s", 1, "0", "0").pair("s", 2, "0", "0").write("data", "");
    dir.write("count.sh", "[ -f \"$1\" ] && [ -f \"$2\" ] && ls -A | wc -l; touch litter");
    dir.run("run s --fresh-folder -j 1 --driver 'sh count.sh {root}/data {input}'").exits(0);
    assert!(!dir.has("litter"));
    let lost = suite(json!([{"args": ["cat t.json"], "files": {}, "expect": ""}]));
    lost.run("run").exits(1).prints("help: this case starts in a fresh folder");
    dir.run("run s --fresh-folder --driver serve:cat").refuses("a serving driver cannot take");
}

#[test]
fn a_case_that_is_its_own_argument_is_found_from_any_folder_and_the_cache_sees_it_change() {
    let dir = Dir::new();
    dir.write("staff/one.sh", "echo 2").team("a", "sh $1");
    let keys = "files = 'staff/*.sh'\ntable = 'text'\neach = '{args: [$file], expect: 2}'";
    dir.write("testfest.toml", format!("[suite.s]\n{keys}"));
    dir.run("run --driver sh --fresh-folder").exits(0);
    assert_eq!(dir.scores("--suite s --cache cache"), [50.0]);
    dir.write("staff/one.sh", "echo 3");
    let report = dir.report("fest class --suite s --cache cache", 0);
    assert_eq!(verdicts(&report), ["mismatch"]);
    dir.shell(report["results"][0]["detail"]["rerun"].as_str().unwrap())
        .prints("expected 2, got 3");
    dir.run("run --driver sh --fresh-folder").prints("--fresh-folder");
}

#[test]
fn a_case_that_examines_less_does_not_stand_in_for_one_that_examines_more() {
    let dir = Dir::new();
    dir.team("a", "echo \"$1\"; echo warn >&2").team("b", "echo '{\"a\": 1}'");
    let (args, whole) = (["{\"a\": 1, \"b\": 2}"], json!({"a": 1, "b": 2}));
    let cases = json!([
        {"name": 1, "args": args, "expect_exit": 0},
        {"name": 2, "args": args, "expect": {"a": 1}},
        {"name": 3, "args": args, "expect": {"a": 1}, "expect_stderr": "warn"},
        {"name": 4, "args": args, "expect": whole},
        {"name": 5, "args": args, "expect": whole, "expect_exit": 0},
    ]);
    dir.write("staff/t.json", cases.to_string());
    let report = dir.report("fest class --cases staff --each '.[]' --compare subset", 0);
    assert_eq!(
        column(&report, "cases", "standing"),
        ["counted", "counted", "counted", "counted", "duplicate"]
    );
    assert_eq!(column(&report, "teams", "score"), ["50.0", "25.0"]);
}

#[test]
fn a_malformed_case_is_refused_before_anything_runs() {
    for (fields, complaint) in [
        (
            json!({"files": {"../x": ""}}),
            "\"../x\" is not the name of a file within the case's folder",
        ),
        (
            json!({"args": [], "expect_files": {"/etc/passwd": ""}}),
            "is not the name of a file within",
        ),
        (json!({"files": {"a": "", "a/b": ""}}), "a is both a file and a folder"),
        (json!({"args": ["y".repeat(200_000)]}), "args are longer than the limit of 100 KiB"),
        (json!({"files": {"y".repeat(256): ""}}), "a name is longer than 255 bytes"),
        (json!({"args": [1]}), "args must be an array of strings"),
        (json!({"args": [], "expect_exit": 256}), "from 0 to 255"),
        (json!({"args": [], "expect_stder": ""}), "did you mean expect_stderr?"),
        (json!({"arg": []}), "did you mean args?"),
    ] {
        suite(json!([{"args": ["touch ran"], "expect": ""}, fields])).run("run").refuses(complaint);
    }
}

use serde_json::json;

use crate::support::*;

#[test]
fn each_verdict_is_reached() {
    let dir = Dir::new();
    let cases = [
        ("echo 1.0; echo chatter >&2", "pass"),
        ("echo 2", "mismatch"),
        (":", "mismatch"),
        ("echo True", "bad-output"),
        ("echo 1; exit 3", "crash"),
        ("exec sleep 60", "timeout"),
        ("yes 1", "output-limit"),
    ];
    cases
        .iter()
        .enumerate()
        .for_each(|(id, (commands, _))| _ = dir.scripted(".", id, commands, "1"));
    dir.write("input8.json", "1").pair(".", 9, "[1,\n 2,]", "1");
    let report = dir.report("run --driver ./fake --timeout 2 --max-output 64K -j 4", 1);
    let expected: Vec<_> = cases.iter().map(|case| case.1).chain(["bad-fixture"; 2]).collect();
    assert_eq!(verdicts(&report), expected);
    assert!(column(&report, "results", "message")[8].starts_with("input9.json:2:3: "));
}

#[test]
fn a_driver_that_vanishes_is_a_spawn_error_and_one_that_never_starts_is_exit_2() {
    let dir = Dir::new();
    dir.scripted(".", 1, "rm fake; echo 1", "1").scripted(".", 2, "echo 1", "1");
    assert_eq!(verdicts(&dir.report("run --driver ./fake -j 1", 1)), ["pass", "spawn-error"]);
    dir.write("data", "")
        .program("odd", "#!./data\n")
        .run("run --driver ./odd")
        .refuses("could not be started");
}

#[test]
fn differences_have_a_reply_a_pointer_and_both_values() {
    let dir = Dir::new();
    dir.pair(
        ".",
        1,
        r#"0 {"a": [1, 9, 2, 3], "b": 6, "d": null}"#,
        r#"0 {"a": [1, 2, 3], "b": 5, "c": 7, "d": null}"#,
    );
    let report = dir.report("run --driver cat", 1);
    let found = report["results"][0]["differences"].as_array().unwrap().iter();
    let found: Vec<_> = found
        .map(|d| json!([d["reply"], d["path"], d["kind"], d["expected"], d["actual"]]))
        .collect();
    assert_eq!(
        json!(found),
        json!([
            [2, "/a/1", "extra", null, 9],
            [2, "/b", "changed", 5, 6],
            [2, "/c", "missing", 7, null]
        ])
    );
}

#[test]
fn a_job_that_cannot_be_done_is_one_message() {
    let dir = Dir::new();
    dir.run("run").refuses("no cases found");
    dir.pair(".", 1, "1", "1").pair(".", 2, "2", "2").write("plain", "#!/bin/sh\ncat");
    dir.program("dos", "#!/bin/sh\r\ncat\r\n").program("alien", "#!/usr/bin/env no-such-python\n");
    for (arguments, message) in [
        ("", "--driver"),
        ("nowhere", "nowhere"),
        ("--driver ./absent", "does not exist"),
        ("--driver ./plain", "chmod +x ./plain"),
        ("--driver fake", "write ./fake"),
        ("--driver ./dos", "CRLF"),
        ("--driver 'sh absent.sh'", "absent.sh does not exist"),
        ("--driver ./alien", "no-such-python"),
        ("--driver builtin:chess", "builtin:santorini"),
        ("--driver cat --filter zzz", "matches none"),
        ("--driver cat --timeout 0", "above 0"),
    ] {
        dir.run(&format!("run {arguments}")).refuses(message);
    }
}

#[test]
fn no_shell_runs_the_command_and_cwd_moves_it() {
    let dir = Dir::new();
    dir.pair(".", 1, "1", r#""$HOME;*""#).write("work/reply", r#""$HOME;*""#);
    dir.run(r#"run --driver "echo '\"$HOME;*\"'""#).exits(0);
    dir.run("run --driver 'cat reply' --cwd work").exits(0);
}

#[test]
fn stderr_and_exit_codes_count_as_asked() {
    let dir = Dir::new();
    dir.scripted(".", 1, "echo 1; echo note >&2", "1")
        .scripted(".", 2, "echo 1; exit 1", "1")
        .scripted(".", 3, "echo 1; kill -9 $$", "1");
    let with = |flags| verdicts(&dir.report(&format!("run --driver ./fake {flags}"), 1));
    assert_eq!(with("--strict-stderr"), ["bad-output", "crash", "crash"]);
    assert_eq!(with("--ignore-exit-code"), ["pass", "pass", "crash"]);
}

#[test]
fn files_as_windows_saves_them_reach_the_driver_as_utf8() {
    let dir = Dir::new();
    let text = "\u{feff}\r\n[\"é\",\r\n 1]\r\n\r\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for (id, bytes) in
        [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)].iter().enumerate()
    {
        dir.write(format!("s/input{id}"), bytes).write(format!("s/output{id}"), bytes);
    }
    dir.run("run s --driver 'tee -a seen' -j 1").exits(0);
    assert_eq!(dir.read("seen"), text.trim_start_matches('\u{feff}').repeat(3));
    dir.write("s/input0", b"[\"\xe9\"]")
        .run("run s --driver cat")
        .exits(1)
        .prints("s/input0:1:3")
        .prints("not UTF-8");
}

#[test]
fn cases_run_at_once_and_report_in_order() {
    let dir = Dir::new();
    // Each waits for the next, so all must be running, and they finish last to first.
    (1..=4).for_each(|id| {
        _ = dir.scripted(
            ".",
            id,
            &format!("until [ -e done{} ]; do sleep 0.01; done; touch done{id}", id + 1),
            "",
        )
    });
    let report = dir.write("done5", "").report("run --driver ./fake -j 4", 0);
    assert_eq!(
        column(&report, "results", "case"),
        ["input1.json", "input2.json", "input3.json", "input4.json"]
    );
}

#[test]
fn feeds_catch_drivers_that_assume_a_layout() {
    let dir = Dir::new();
    dir.pair(".", 1, "[1, \"a b\"]\n{\"k\": 2e0}\n", "[1, \"a b\"] {\"k\": 2}");
    for (feed, by_line, one_read) in [
        ("verbatim", 0, 0),
        ("compact", 0, 0),
        ("pretty", 1, 0),
        ("padded", 1, 1),
        ("dribble", 0, 1),
    ] {
        dir.run(&format!("run --driver cat --feed {feed}")).exits(0);
        dir.run(&format!("run --driver 'head -n 2' --feed {feed}")).exits(by_line);
        dir.run(&format!("run --driver 'dd bs=4096 count=1' --feed {feed}")).exits(one_read);
    }
}

#[test]
fn padding_outlasts_a_read_buffer_in_a_few_places() {
    let dir = Dir::new();
    let input = "[1, 2]\n".repeat(1000);
    dir.pair("s", 1, &input, &input).run("run --driver 'tee fed' --feed padded").exits(0);
    let fed = dir.read("fed");
    let gaps: Vec<usize> = fed.split(|c: char| !c.is_whitespace()).map(str::len).collect();
    // Before the first value, inside it, after it, and at the end.
    for index in [0, 1, 5, gaps.len() - 1] {
        assert!(gaps[index] > 2 * 4096, "gap {index} has {} bytes", gaps[index]);
    }
    assert!(fed.len() < 100_000, "{}", fed.len());
}

#[test]
fn an_oracle_skips_invalid_cases_and_stands_in_for_outputs() {
    let dir = Dir::new();
    dir.write("input1.json", request("query", r#"["white",18]"#)).pair(".", 2, "\"hello\"", "2");
    dir.pair(".", 3, &request("query", r#"["white",12]"#), "2");
    let ran = dir.run("run --driver 'echo 2' --oracle builtin:backgammon --json -").exits(0);
    assert_eq!(verdicts(&ran.warns("1 passed, 0 failed, 2 skipped as invalid").json()), ["pass"]);
    dir.run("run --driver 'echo 3' --oracle builtin:backgammon")
        .exits(1)
        .prints("expected 2, got 3");
    dir.run("run --driver 'echo 2' --oracle false").exits(1).prints("not run at all");
}

#[test]
fn a_checker_decides_and_its_breakdown_is_not_the_drivers() {
    let dir = Dir::new();
    dir.script("even", r#"[ "$(cat "$1")$(cat "$2")" = 102 ] || exit 7; [ $(($(cat "$3") % 2)) = 0 ] || { echo odd; exit 1; }"#);
    dir.pair("s", 1, "10", "2");
    dir.run("run s --driver 'echo 4' --checker ./even").exits(0);
    dir.run("run s --driver 'echo 5' --checker ./even")
        .exits(1)
        .prints("mismatch")
        .prints("rejects the replies: odd");
    dir.pair("s", 1, "11", "2")
        .run("run s --driver 'echo 4' --checker ./even")
        .exits(1)
        .prints("bad-fixture")
        .prints("the checker exited with code 7");
}

#[test]
fn diff_compares_files_and_stdin() {
    let dir = Dir::new();
    dir.write("a", r#"{"s": [1, 2], "x": 1.0}"#).write("b", r#"{"x": 1.05, "s": [2, 1]}"#);
    dir.run("diff a b").exits(1).prints(".x   expected 1.0, got 1.05");
    dir.run("diff a b --tolerance 0.05 --unordered /s").exits(0);
    dir.feed("diff a -", r#"{"x":1,"s":[1,2e0]}"#).exits(0);
    dir.feed("diff a -", "{'x': 1}").exits(2).warns("single quotes");
    dir.run("diff a absent").refuses("absent");
}

#[test]
fn limits_on_fixtures_are_refused_by_name() {
    let dir = Dir::new();
    dir.pair(".", 1, &"[".repeat(200), "1").pair(".", 2, "1", "1").pair(
        ".",
        3,
        "1e999999999",
        "10e999999998",
    );
    std::fs::File::create(dir.path("input2.json")).unwrap().set_len((16 << 20) + 1).unwrap();
    let ran =
        dir.run("run --driver cat --json -").warns("more than 127 deep").warns("limit of 16 MiB");
    assert_eq!(verdicts(&ran.json()), ["bad-fixture", "bad-fixture", "pass"]);
}

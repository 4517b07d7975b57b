//! Suites in their authors' own shapes.

use crate::support::*;

/// Each result as "ID VERDICT".
fn results(dir: &Dir, arguments: &str) -> Vec<String> {
    let report = dir.run(&format!("run {arguments} --json -")).json();
    let cases = column(&report, "results", "case");
    cases.iter().zip(verdicts(&report)).map(|(case, verdict)| format!("{case} {verdict}")).collect()
}

/// `./count` prints the length of its input, and rejects one with an x in it.
fn counting() -> Dir {
    let dir = Dir::new();
    dir.script("count", "cat > $TMPDIR/$$; ! grep -q x $TMPDIR/$$ && wc -c < $TMPDIR/$$");
    dir.write("t/ok/a.conf", b"\xef\xbb\xbf\r\n\xff").write("t/ok/a.json", "6");
    dir.write("t/ok/b.conf", "").write("t/ok/b.json", "1").write("t/ok/.hidden.conf", "");
    dir.write("t/bad/c.conf", "x").write("t/bad/d.conf", "y");
    dir
}

const COUNTING: &str =
    "files = 't/**/*.conf'\nexpect = '{stem}.json'\nmust-reject = 't/bad/*'\ndriver = './count'\n";

#[test]
fn a_glob_names_the_cases_from_wherever_the_run_starts() {
    let dir = counting();
    dir.write("testfest.toml", COUNTING);
    assert_eq!(
        results(&dir, ""),
        ["t/bad/c.conf pass", "t/bad/d.conf mismatch", "t/ok/a.conf pass", "t/ok/b.conf mismatch"]
    );
    dir.run("run")
        .prints("accepted an input that it must reject")
        .prints("(1 of 2 must-reject cases, 1 of 2 others)");
    assert_eq!(results(&dir, "t/ok/a.conf"), ["t/ok/a.conf pass"]);
    dir.shell("cd t/bad; testfest run .").prints("1 passed, 1 failed (all are must-reject");
    let outside = format!(
        "cd ..; testfest run --config {}/testfest.toml",
        dir.path("").file_name().unwrap().display()
    );
    dir.shell(&outside).prints("2 passed, 2 failed");
    assert_eq!(
        results(&dir, "t/ok --no-config --files '*.conf' --expect '{stem}.json' --driver ./count")
            .len(),
        2
    );
}

#[test]
fn only_the_reject_code_is_a_rejection() {
    let dir = Dir::new();
    for (id, commands) in ["exit 1", "exit 2", "exit 0", "kill -SEGV $$"].iter().enumerate() {
        dir.scripted("s", id, commands, "1").write(format!("s/input{id}.error"), "");
    }
    let run =
        |flags| {
            verdicts(&dir.report(
                &format!("run s --driver ./fake --must-reject-if {{stem}}.error {flags}"),
                1,
            ))
        };
    assert_eq!(run("--ignore-exit-code"), ["pass", "crash", "mismatch", "crash"]);
    assert_eq!(run("--reject-code 2"), ["crash", "pass", "mismatch", "crash"]);
}

#[test]
fn an_oracle_must_refuse_what_must_be_rejected() {
    let dir = counting();
    dir.write("testfest.toml", COUNTING);
    let report = dir.report("verify --oracle ./count", 1);
    assert_eq!(column(&report, "findings", "case"), ["t/bad/d.conf", "t/ok/b.conf"]);
    dir.write("t/ok/e.conf", "abc").run("bless --oracle ./count").exits(1);
    assert_eq!(["b", "e"].map(|name| dir.read(&format!("t/ok/{name}.json"))), ["0\n", "3\n"]);
}

#[test]
fn cases_can_be_left_out_or_left_to_a_checker() {
    let dir = counting();
    dir.write("t/list", "\u{feff}ok/a.conf\r\n\r\nok/a.json\r\nbad/d.conf\r\n");
    let run = |flags| {
        results(
            &dir,
            &format!(
                "--files 't/*/*' --expect {{stem}}.json --exclude '*.json' --driver ./count {flags}"
            ),
        )
    };
    assert_eq!(run("--only t/list"), ["t/bad/d.conf bad-fixture", "t/ok/a.conf pass"]);
    assert_eq!(run("--only t/list --unpaired skip"), ["t/ok/a.conf pass"]);
    dir.script("check", "grep -q 1 $3");
    assert_eq!(
        run("--exclude '*/ok/*' --unpaired run --checker ./check"),
        ["t/bad/c.conf crash", "t/bad/d.conf pass"]
    );
}

#[test]
fn a_suite_that_cannot_be_meant_is_refused() {
    let dir = counting();
    for (flags, reason) in [
        ("--files 't/*.conf'", "the glob t/*.conf matches no file"),
        ("--files 't/[a'", "is not a glob"),
        ("--files '**/*.conf' --must-reject 't/bda/*'", "the glob t/bda/* matches no case"),
        ("--files '**/*.conf' --exclude 't/*'", "all 4 are skipped"),
        ("--files '**/*.json' --expect {stem}.json", "its own expected output"),
        ("--files '**/*.conf' --unpaired run", "needs a --checker"),
        ("--files '**/*.conf' --only absent", "cannot read the ids in absent"),
        ("--files '**/*.conf' --expect {stem}.json --json t/ok/a.json", "a fixture"),
    ] {
        dir.run(&format!("run --driver ./count {flags}")).refuses(reason);
    }
}

#[test]
fn a_class_can_hand_in_any_layout() {
    let dir = Dir::new();
    dir.team("a", "tr a-z A-Z").team("b", "cat");
    dir.write(hand_in("a") + "/tests/1.in", "hi").write(hand_in("a") + "/tests/1.out", " HI");
    dir.write(hand_in("b") + "/2.in", "7").write(hand_in("b") + "/2.out", "7");
    assert_eq!(dir.scores(""), [52.0, 27.0]);
    assert_eq!(dir.scores("--files '*.in' --compare exact"), [50.0, 52.0]);
    dir.echoes("b", &[5]);
    assert_eq!(
        column(&dir.report("fest class", 0), "cases", "id"),
        [hand_in("b") + "/input1.json"]
    );
}

const TABLE: &str = r#"[
  {"n": "big", "in": 12345678901234567890.10, "out": 12345678901234567890.1},
  {"n": "off by a hair", "in": 12345678901234567891, "out": 12345678901234567890},
  {"n": "either", "in": [2], "any": [[1], [2]]},
  {"n": "neither", "in": [3, "it's 100%\\"], "any": [0, [4, "it's 100%\\"]]},
  {"n": "bad", "in": "x", "bad": true},
  {"n": "later", "off": true}
]"#;
const EACH: &str =
    ".[] | {name: .n, input: .in, expect: .out, expect_any: .any, must_reject: .bad, skip: .off}";

fn table() -> Dir {
    let dir = Dir::new();
    dir.write("t.json", TABLE).script("echo", "grep -v x");
    dir.write("testfest.toml", format!("files = 't.json'\neach = '{EACH}'\ndriver = './echo'"));
    dir
}

#[test]
fn a_table_holds_cases_of_every_kind() {
    let dir = table();
    assert_eq!(
        results(&dir, ""),
        [
            "t.json#big pass",
            "t.json#off by a hair mismatch",
            "t.json#either pass",
            "t.json#neither mismatch",
            "t.json#bad pass",
        ]
    );
    dir.run("run --junit junit.xml")
        .prints("3 passed, 2 failed, 1 skipped")
        .prints("closest of 2")
        .prints("expected 4, got 3");
    assert!(dir.read("junit.xml").contains("t.json#later"));
    dir.run("list").prints("t.json#either\n").prints("5 cases in 1 file, 1 skipped");
    dir.run("bless --oracle ./echo")
        .exits(1)
        .prints("never writes into a table")
        .prints("t.json#neither");
    assert_eq!(dir.read("t.json"), TABLE);
}

#[test]
fn a_failure_in_a_table_shows_its_input_and_a_line_that_repeats_it() {
    let dir = table();
    dir.run("run --filter hair").prints("input:\n  │ 12345678901234567891");
    let rerun = |flags| {
        let report = dir.report(&format!("run --filter neither {flags}"), 1);
        dir.shell(report["results"][0]["detail"]["rerun"].as_str().unwrap())
    };
    assert_eq!(rerun("").out, "[3,\"it's 100%\\\\\"]\n");
    rerun("--feed compact").prints("t.json#neither").prints("0 passed, 1 failed");
}

#[test]
fn tables_can_be_sharded_and_have_known_failures() {
    let dir = table();
    dir.run("run --known-failures known --update-known-failures").exits(0);
    assert_eq!(dir.read("known"), "t.json#off by a hair => mismatch\nt.json#neither => mismatch\n");
    let whole = dir.report("run --known-failures known", 0);
    dir.shell(
        "for i in 1 2; do testfest run --known-failures known --shard $i/2 --json $i.out; done",
    )
    .exits(0);
    assert_eq!(timeless(dir.report("merge 1.out 2.out", 0)), timeless(whole));
}

#[test]
fn a_bad_filter_or_table_is_named_before_any_driver_starts() {
    let dir = table();
    dir.script("echo", "touch started");
    dir.run("run --each '.[] | {name: .n,, input}'").exits(2).warns("does not compile").warns("^");
    dir.run("run --each '.[] | {name: .n, inptu: 1}'")
        .exits(2)
        .warns("t.json")
        .warns("big")
        .warns("inptu");
    dir.run("run --each '.[] | error(\"no\")'").exits(2).warns("t.json");
    dir.run("run --compare text").exits(2).warns("big");
    dir.write("t.json", "[{},]").run("run").exits(2).warns("t.json").warns("line 1");
    assert!(!dir.has("started"));
}

#[test]
fn a_driver_can_take_its_input_as_a_file() {
    let dir = table();
    assert_eq!(results(&dir, "--driver 'grep -v x {input}'"), results(&dir, ""));

    let dir = Dir::new();
    dir.script("tool/show", r#"cat "${1#--in=}" -"#).pair("s $(x)", 1, "1", "2");
    let report = dir.report("run --cwd tool --driver './show --in={input}'", 1);
    assert_eq!(report["results"][0]["stdout"], "1");
    assert_eq!(dir.shell(report["results"][0]["detail"]["rerun"].as_str().unwrap()).out, "1");
    dir.team("a", "cat $1").echoes("a", &[1]);
    assert_eq!(dir.scores("--run './run {input}'"), [52.0]);
}

fn two_suites() -> Dir {
    let dir = counting();
    dir.write("t.json", TABLE).script("echo", "grep -v x").pair("plain", 1, "1", "1.4");
    let rows = format!("[suite.rows]\nfiles = 't.json'\neach = '{EACH}'\ntolerance = 1");
    dir.write(
        "testfest.toml",
        format!("driver = './echo'\ntolerance = 0.5\n[suite.conf]\n{COUNTING}\n{rows}"),
    );
    dir
}

#[test]
fn each_named_suite_has_its_own_driver_and_rules() {
    let dir = two_suites();
    dir.run("run")
        .prints("passed, by suite")
        .prints("conf 2/4")
        .prints("rows 5/5")
        .prints("with ./count and ./echo");
    dir.run("run --suite rows").exits(0).prints("5 passed");
    dir.run("run --suite rows --tolerance 0").prints("3 passed");
    dir.run("run --suite conf --driver false").prints("(0 of 2 must-reject cases, 0 of 2 others)");
    assert_eq!(results(&dir, "t/ok/a.conf plain"), ["t/ok/a.conf pass", "plain/input1.json pass"]);
    let report = dir.report("run --suite conf --filter b.conf --timeout 9 --memory 1G", 1);
    dir.shell(report["results"][0]["detail"]["rerun"].as_str().unwrap())
        .prints("0 passed, 1 failed");

    dir.run("run --suite row").refuses("the suites are conf, rows");
    dir.write("testfest.toml", "[suite.a]\nfile = 'x'").run("list").refuses("did you mean files?");
    dir.write("testfest.toml", "[suite.a]\nfiles = 'x'").run("list").refuses("in the suite a");
}

#[test]
fn a_named_suite_can_be_the_staffs_in_a_fest() {
    let dir = two_suites();
    dir.team("a", "grep -v x").team("b", "cat").echoes("b", &[1]);
    assert_eq!(dir.scores(""), [50.0, 52.0]);
    // b does not reject the one case in six that it must.
    assert_eq!(dir.scores("--suite rows"), [50.0, 43.67]);
}

#[test]
fn a_skip_may_give_its_reason() {
    let dir = table();
    dir.write("t.json", r#"[{"in": 1, "out": 1, "off": ""}, {"in": 2, "off": "not yet"}]"#);
    dir.run("run").exits(0).prints("1 passed, 0 failed, 1 skipped");
}

#[test]
fn skipping_unpaired_inputs_does_not_hide_a_mistyped_name() {
    let dir = counting();
    dir.write("testfest.toml", format!("{COUNTING}unpaired = 'skip'"));
    dir.run("run --expect {stem}.jsno")
        .refuses("no input has its expected output, such as t/ok/a.jsno");
    dir.run("list t --expect {stem}.jsno").exits(0).prints("no input has its expected output");

    dir.write("t/ok/e.conf", "x").write("t/ok/e.error", "");
    dir.run("list --must-reject-if {stem}.eror").prints("no case has the file {stem}.eror");
    dir.run("list --must-reject-if {stem}.error").exits(0).lacks("warning");
}

#[test]
fn a_rerun_line_takes_one_case_although_its_id_starts_another() {
    let dir = table();
    dir.write("t.json", r#"[{"n": 1, "in": 1, "out": 2}, {"n": 10, "in": 1, "out": 1}]"#);
    let report = dir.report("run --feed compact", 1);
    dir.shell(report["results"][0]["detail"]["rerun"].as_str().unwrap())
        .prints("0 passed, 1 failed");
    dir.run("list --filter '#1'").prints("2 cases");
}

#[test]
fn a_path_that_holds_no_case_of_a_named_suite_says_so() {
    let dir = two_suites();
    dir.run("run 't.json#big'").refuses("--filter 't.json#big'");
    dir.run("run absent").exits(2).lacks("in the suite");
    dir.run("run plain --suite rows").refuses("the suite rows has none there");
}

#[test]
fn verify_keeps_to_what_suits_a_published_suite() {
    let dir = two_suites();
    dir.write("t.json", r#"[{"n": "a", "in": "x", "bad": true}, {"n": "b", "in": 1, "out": 1}]"#);
    dir.write("t/bad/c.conf", "\"x\"\n");
    dir.run("verify")
        .exits(0)
        .prints("only the files were checked")
        .lacks("game")
        .lacks("duplicate");
}

#[test]
fn a_setting_that_cannot_apply_is_pointed_out() {
    let dir = counting();
    dir.write("testfest.toml", COUNTING);
    dir.run("run --compare text --tolerance 1").prints("a tolerance does nothing");
    dir.run("run --compare tokens --tolerance 1")
        .prints(" passed, ")
        .lacks("a tolerance does nothing");
    dir.write("a", "1")
        .run("diff a a --compare exact --tolerance 1")
        .exits(0)
        .warns("a tolerance does nothing");
}

#[test]
fn suites_that_share_files_keep_their_ids_when_one_is_picked() {
    let dir = Dir::new();
    dir.write("t.json", r#"[{"name": "a", "input": 1}]"#);
    dir.write(
        "testfest.toml",
        "driver = 'cat'
        suite.first = { files = 't.json', each = '.[] | .expect = 0' }
        suite.second = { files = '*.json', each = '.[], {name: 2, input: 2} | .expect = .input' }",
    );
    let all = ["t.json#a mismatch", "t.json#a (second) pass", "t.json#2 pass"];
    assert_eq!(results(&dir, ""), all);
    assert_eq!(results(&dir, "--suite first"), all[..1]);
    assert_eq!(results(&dir, "--suite second"), all[1..]);

    dir.write("known", "t.json#a => mismatch\n");
    dir.run("run --suite second --known-failures known").exits(0);
    dir.run("run --suite second --known-failures known --update-known-failures").exits(0);
    assert_eq!(dir.read("known"), "t.json#a => mismatch\n");
    dir.write("known", "t.json#a\nt.json#a (second)\nt.json#2\n");
    dir.run("run --suite first --known-failures known").exits(0);

    let excluding = dir.read("testfest.toml").replace("'t.json',", "'t.json', exclude = '*#a',");
    dir.write("testfest.toml", excluding);
    assert_eq!(results(&dir, "--suite second"), ["t.json#a pass", "t.json#2 pass"]);
}

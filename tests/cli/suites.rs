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
        .says("accepted an input that it must reject")
        .says("(1 of 2 must-reject cases, 1 of 2 others)");
    assert_eq!(results(&dir, "t/ok/a.conf"), ["t/ok/a.conf pass"]);
    dir.shell("cd t/bad; testfest run .").says("1 passed, 1 failed (1 of 2 must-reject");
    let outside = format!(
        "cd ..; testfest run --config {}/testfest.toml",
        dir.path("").file_name().unwrap().display()
    );
    dir.shell(&outside).says("2 passed, 2 failed");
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

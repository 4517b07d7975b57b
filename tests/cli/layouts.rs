//! The layouts that need no configuration.

use crate::support::*;

/// Each file is `path=content`.
fn with(files: &[&str]) -> Dir {
    let dir = Dir::new();
    for file in files {
        let (path, content) = file.split_once('=').unwrap();
        dir.write(format!("s/{path}"), content);
    }
    dir
}

fn results(dir: &Dir, arguments: &str) -> Vec<String> {
    let report = dir.run(&format!("run {arguments} --driver cat --json -")).json();
    let cases = column(&report, "results", "case");
    cases.iter().zip(verdicts(&report)).map(|(case, verdict)| format!("{case} {verdict}")).collect()
}

#[test]
fn a_folder_can_be_a_case() {
    let dir = with(&[
        "a/input.json=[1]",
        "a/expected.json=[ 1 ]",
        "b/input.json=1",
        "b/output.json=2",
        "c/Input.md=# hi",
        "c/Output.html=# hi\r\n",
        "d/input.json=1",
        "e/input.json=1",
        "e/output.json=1",
        "e/expected.json=2",
    ]);
    assert_eq!(
        results(&dir, "s"),
        [
            "s/a/input.json pass",
            "s/b/input.json mismatch",
            "s/c/Input.md pass",
            "s/d/input.json bad-fixture",
            "s/e/input.json bad-fixture",
        ]
    );
    assert_eq!(results(&dir, "s/c/Input.md"), ["s/c/Input.md pass"]);
    dir.run("list s").prints("5 cases in 5 folders").lacks("team");
}

#[test]
fn source_code_beside_a_suite_is_no_case() {
    let dir = with(&[
        "input1.json=1",
        "output1.json=1",
        "src/input.rs=a",
        "src/output.rs=b",
        "x.in=1",
        "x.out=2",
    ]);
    assert_eq!(results(&dir, "s"), ["s/input1.json pass"]);
}

#[test]
fn inputs_and_outputs_can_have_a_folder_each() {
    let dir = with(&[
        "input/input00.txt=[1]",
        "output/output00.txt=[ 1 ]",
        "input/input01.txt=2",
        "output/output02.txt=2",
    ]);
    assert_eq!(
        results(&dir, "s"),
        [
            "s/input/input00.txt pass",
            "s/input/input01.txt bad-fixture",
            "s/output/output02.txt bad-fixture"
        ]
    );
    dir.run("bless s --oracle cat");
    assert_eq!(results(&dir, "s/input/input01.txt"), ["s/input/input01.txt pass"]);

    let dir = with(&["input/input0.txt=Hi there", "output/output0.txt=Hi there\n"]);
    dir.run("run s --driver cat").exits(0).prints("compared as text, since s/output/output0.txt");
    dir.run("run s --driver cat --compare exact").exits(1).lacks("compared as text");
}

#[test]
fn contest_files_are_compared_as_tokens() {
    let dir = with(&[
        "1.in=a  b",
        "1.ans=a\nb",
        "1.out=stale",
        "10.in=x",
        "10.out=y",
        "2.in=z",
        "a.out=",
        "sub/Makefile.in=",
    ]);
    assert_eq!(results(&dir, "s"), ["s/1.in pass", "s/2.in bad-fixture", "s/10.in mismatch"]);
    dir.run("verify s").prints("write the replies to 2.ans");
}

#[test]
fn half_a_pair_names_its_likely_partner() {
    let dir = with(&[
        "input01.json=1",
        "output1=1",
        "input2.json=2",
        "ouput2.json=2",
        "inptu3.json=3",
        "output3.json=3",
        "input4.json=4",
        "notes4.json=",
    ]);
    dir.run("verify s")
        .prints("output1 looks like its partner; rename that to output01.json")
        .prints("ouput2.json looks like its partner; rename that to output2.json")
        .prints("inptu3.json looks like its partner")
        .prints("write the replies to output4.json");
}

#[test]
fn files_that_fit_no_layout_get_the_flags_that_would() {
    with(&["a.toml=", "a.json=", "b.toml=", "b.json="])
        .run("list s")
        .refuses("--files 's/**/*.toml' --expect '{stem}.json'");
    with(&["tests.json=[]"]).run("list s").refuses("--each");
    with(&["tests.json=[]", "r.xml=", "r.html="]).run("list s/tests.json").refuses("--each");
    with(&["input1.txt=1", "output1.txt=Hello"]).run("verify s").prints("--compare text");
}

#[test]
fn one_teams_files_do_not_decide_the_layout_of_a_class() {
    let dir = Dir::new();
    for (team, number) in [("a", "1"), ("b", "2")] {
        dir.team(team, "cat");
        dir.write(hand_in(team) + "/1.in", number).write(hand_in(team) + "/1.ans", number);
    }
    dir.team("c", "cat").echoes("c", &[3]);
    assert_eq!(dir.scores(""), [52.0; 3]);
    dir.team("d", "cat").echoes("d", &[4]);
    assert_eq!(dir.scores(""), [50.0, 50.0, 52.0, 52.0]);
}

#[test]
fn a_missing_output_is_named_like_its_neighbours() {
    let dir = with(&["a/input.md=one", "a/expected.html=one", "b/input.md=two"]);
    dir.run("bless s --oracle cat").exits(0);
    assert_eq!(dir.read("s/b/expected.html").trim(), "two");
}

#[test]
fn a_teams_plain_text_does_not_spread_to_its_other_cases() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "sed 's/,/, /'");
    for (file, text) in
        [("x/input", "[1,2]"), ("x/output", "[1,2]"), ("y/input", "3"), ("y/output", "TODO")]
    {
        dir.write(format!("{}/{file}.txt", hand_in("a")), text);
    }
    assert_eq!(dir.scores("--oracle cat"), [52.0, 50.0]);
    dir.run("fest class --oracle cat").prints("1 case as JSON and 1 as plain text");

    dir.team("b", "sed s/2.50/2.5/").write(hand_in("a") + "/y/input.txt", "TODO");
    for file in ["input", "output"] {
        dir.write(format!("{}/x/{file}.txt", hand_in("a")), "2.50");
    }
    assert_eq!(dir.scores("--oracle cat"), [54.0, 25.0]);
}

//! Validators, and pools of inputs alone.

use crate::support::*;

/// The inputs 1 to 4. The validator refuses 3 and dies on 4, and the checker wants an echo.
fn pool() -> Dir {
    let dir = Dir::new();
    for number in ["1", "2", "3", "4"] {
        dir.write(format!("pool/input{number}.json"), number);
    }
    dir.script(
        "valid",
        "case $(cat) in 1) exit 0;; 2) exit 42;; 3) echo odd; exit 43;; *) exit 7;; esac",
    );
    dir.script("check", "[ $(cat $1) = $(cat $3) ]");
    dir
}

#[test]
fn a_validator_rules_on_each_case_under_every_command() {
    let dir = pool();
    assert_eq!(
        kinds(&dir.report("verify pool --validator ./valid", 1)),
        ["invalid-input", "oracle-failed"]
    );
    dir.run("run pool --driver cat --checker ./check --validator ./valid")
        .exits(1)
        .prints("the validator refuses this case: odd")
        .prints("2 passed, 0 failed, 1 skipped as invalid, 1 not judged by the validator");

    dir.team("a", "cat").team("b", "echo 1");
    let flags = "--cases pool --checker ./check --validator ./valid";
    dir.run(&format!("fest class {flags}"))
        .prints("invalid and do not count: pool/input3.json")
        .prints("DISPUTED: 1 case");
    assert_eq!(dir.scores(flags), [50.0, 25.0]);
}

#[test]
fn a_validator_gets_the_output_if_there_is_one() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").pair("s", 2, "2", "3").script("valid", "cmp -s - $1");
    assert_eq!(
        column(&dir.report("verify s --validator ./valid", 1), "findings", "case"),
        ["s/input2.json"]
    );
}

#[test]
fn a_case_on_which_the_checker_dies_costs_no_team_a_mark() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "sed s/2/0/").echoes("a", &[1, 2]);
    dir.script("check", "[ $(cat $3) != 0 ] || exit 9");
    dir.run("fest class --checker ./check").prints("could not be judged for 1 team");
    assert_eq!(dir.scores("--checker ./check"), [54.0, 50.0]);
    dir.write("testfest.toml", "accept = ['input2.json']");
    assert_eq!(dir.scores("--checker ./check"), [54.0, 25.0]);
    dir.write("testfest.toml", "")
        .team("b", "echo 0")
        .run("fest class --checker ./check")
        .refuses("no marks");
}

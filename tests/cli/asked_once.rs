//! A staff program is asked each question once in a job.

use crate::support::*;

#[test]
fn a_checker_an_oracle_and_a_validator_get_each_distinct_question_once() {
    let dir = Dir::new();
    for (team, driver) in [("a", "cat"), ("b", "cat"), ("c", "tr 1 7"), ("d", "tr 1 7")] {
        dir.team(team, driver).echoes(team, &[1, 2, 3]);
    }
    dir.script("check", "echo >> checks; cmp -s $2 $3")
        .script("oracle", "echo >> answers; cat")
        .script("valid", "echo >> rulings; ! grep -q 3");
    let flags = "--checker ./check --oracle ./oracle --validator ./valid -j 4";
    assert_eq!(dir.scores(flags), [54.0, 54.0, 29.0, 29.0]);
    // The checker sees 1 for 1, 2 for 2, and 7 for 1.
    assert_eq!(["checks", "answers", "rulings"].map(|log| dir.read(log).len()), [3, 2, 3]);
}

#[test]
fn a_refusal_that_names_its_file_is_not_given_for_another() {
    let dir = Dir::new();
    dir.pair("a", 1, "1", "1").pair("b", 1, "1", "1").script("valid", "echo bad $1; exit 1");
    let report = dir.report("verify a b --validator ./valid --oracle cat", 1);
    let messages = column(&report, "findings", "message");
    assert!(messages[0].ends_with("a/output1.json") && messages[1].ends_with("b/output1.json"));
}

#[test]
fn an_oracle_that_takes_a_path_is_asked_for_each_file() {
    let dir = Dir::new();
    dir.pair("a", 1, "1", "5").pair("b", 1, "1", "6").write("a/n", "5").write("b/n", "6");
    dir.script("oracle", "cat $(dirname $1)/n");
    dir.run("verify a b --oracle './oracle {input}'").exits(0);
}

//! Assignments, deadlines and late days. The protocol here is to echo the input.

use crate::support::*;

#[test]
fn an_assignments_table_wins_over_the_file_and_a_flag_over_both() {
    let dir = Dir::new();
    dir.team("a", "sed s/2/2.4/").echoes("a", &[1, 2]).pair("staff", 1, "3", "3");
    dir.script("class/a/Deliverables/4/4.1/run", "cat");
    dir.write(
        "testfest.toml",
        r#"
        marks = { per-pair = 1, driver = 10 }
        [teams.a]
        adjustment = 100
        reason = "always"
        [assignments."3.1"]
        tolerance = 0.5
        marks = { driver = 40 }
        [assignments."4.1"]
        cases = ["staff"]
        marks = { pairs-max = 0 }
        teams.a.adjustment = -1
    "#,
    );
    assert_eq!(dir.scores("--assignment 3.1"), [142.0]);
    assert_eq!(dir.scores("--assignment 3.1 --tolerance 0"), [122.0]);
    assert_eq!(dir.scores("--assignment 4.1 --out out"), [9.0]);
    assert!(!dir.read("out/teams/a/results.json").contains("Tests:"));
    dir.run("fest class").refuses("3.1, 4.1; choose one");
    dir.write("testfest.toml", "[assignments.3.1]\ntimeout = 1")
        .run("fest class")
        .refuses("needs quotes");
    dir.write("testfest.toml", "[assignments.x]\ntimout = 1")
        .run("list class")
        .refuses("did you mean timeout?");
}

//! No stray file, outsider or guess moves a mark. The protocol here is to echo the input.

use crate::support::*;

#[test]
fn a_team_that_is_not_on_the_roster_adds_no_case_and_has_no_vote() {
    let dir = Dir::new();
    dir.team("a", "echo 1")
        .echoes("a", &[1])
        .team("b", "echo 9")
        .team("gone", "echo 9")
        .echoes("gone", &[2]);
    let report = dir.write("testfest.toml", "roster = ['a', 'b']").report("fest class", 0);
    assert_eq!(column(&report, "cases", "standing"), ["counted", "unused"]);
    assert_eq!(column(&report, "teams", "score"), ["52.0", "0.0", "2.0"]);
    // A student's own checkout is its whole class.
    assert_eq!(
        column(&dir.report("fest class/gone --team gone", 0), "results", "verdict"),
        ["mismatch"]
    );
}

#[test]
fn where_no_tests_are_asked_for_teams_cases_count_only_if_staff_want_or_need_them() {
    let dir = Dir::new();
    dir.team("a", "echo 1").team("stray", "cat").echoes("stray", &[2]).staff_echoes(1);
    for (marks, flags, of_a) in [
        ("", "--cases staff", 50.0),
        ("cases-per-author = 3", "--cases staff", 25.0),
        ("", "", 0.0),
    ] {
        dir.write("testfest.toml", format!("[marks]\npairs-max = 0\n{marks}"));
        assert_eq!(dir.scores(flags), [of_a, 50.0], "{marks} {flags}");
    }
}

#[test]
fn a_pool_of_many_authors_has_one_vote_on_the_game() {
    let dir = Dir::new();
    for name in ["a", "b"] {
        dir.team(name, "cat").pair(&hand_in(name), 1, &request("query", r#"["black", 1]"#), "2");
    }
    for author in ["x", "y", "z"] {
        dir.pair(&format!("pool/{author}"), 1, &format!("\"{author}\""), "0");
    }
    assert_eq!(dir.report("fest class --cases pool", 0)["oracle"], "builtin:backgammon");
}

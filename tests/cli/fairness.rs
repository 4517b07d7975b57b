//! No mark depends on an accident. The protocol here is to echo the input.

use crate::support::*;

#[test]
fn each_team_has_one_vote_for_the_game_and_a_split_is_shown() {
    let dir = Dir::new();
    for (name, point) in [("a", 1), ("b", 2)] {
        let query = request("query", &format!(r#"["black",{point}]"#));
        dir.team(name, "echo 2").pair(&hand_in(name), 1, &query, "2");
    }
    dir.team("c", "cat").echoes("c", &[1, 2, 3]);
    let ran = dir.run("fest class --json -").warns("2 for backgammon (a, b)");
    assert_eq!(ran.warns("1 for no built-in game (c)").json()["oracle"], "builtin:backgammon");
}

#[test]
fn drivers_are_held_against_the_oracle_and_not_a_rounded_output() {
    let dir = Dir::new();
    dir.team("a", "echo 0.34").team("b", "echo 0.329").team("c", "echo 0.349");
    dir.pair(&hand_in("a"), 1, "1", "0.34");
    let flags = "--oracle 'echo 0.3333' --tolerance 0.01";
    assert_eq!(dir.scores(flags), [52.0, 50.0, 0.0]);
    dir.run(&format!("run class --driver 'echo 0.329' {flags}")).exits(0);
}

#[test]
fn half_a_cent_rounds_up() {
    let dir = Dir::new();
    dir.team("a", "sed s/[234]/0/").echoes("a", &[1, 2, 3, 4]);
    // 4 × 2 + 2.3 / 4 is 8.575.
    assert_eq!(dir.write("testfest.toml", "[marks]\ndriver = 2.3").scores("--oracle cat"), [8.58]);
}

#[test]
fn of_two_outputs_for_one_input_the_staffs_counts_unless_they_accept_the_other() {
    let dir = Dir::new();
    dir.team("a", "echo 9").team("b", "cat").pair(&hand_in("a"), 1, "1", "9");
    dir.pair("staff", 1, "1", "1");
    dir.run("fest class --cases staff").prints("staff/input1.json has the same input and another");
    assert_eq!(dir.scores("--cases staff"), [0.0, 50.0]);
    dir.write("testfest.toml", "accept = ['3.1/input1.json']");
    assert_eq!(dir.scores("--cases staff"), [52.0, 0.0]);
}

#[test]
fn a_cap_spares_the_staffs_cases() {
    let dir = Dir::new();
    dir.team("a", "sed s/[34]/0/").write("testfest.toml", "[marks]\ncases-per-author = 2");
    for number in ["1", "2", "3", "4"] {
        dir.pair("staff", number, number, number);
    }
    assert_eq!(dir.scores("--cases staff --oracle cat"), [25.0]);
}

#[test]
fn a_cap_earns_nothing_for_a_wrong_case_and_lets_a_copy_count() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "cat").team("c", "sed s/2/0/");
    dir.echoes("a", &[1, 2]).pair(&hand_in("a"), 3, "3", "0").echoes("b", &[2]);
    dir.write("testfest.toml", "[marks]\ncases-per-author = 1");
    let report = dir.report("fest class", 0);
    assert_eq!(column(&report, "cases", "standing"), ["counted", "capped", "disputed", "counted"]);
    assert_eq!(column(&report, "teams", "score"), ["54.0", "52.0", "25.0"]);
}

#[test]
fn rejecting_a_case_rejects_its_copies_and_not_its_rivals() {
    let dir = Dir::new();
    dir.team("a", "echo 9").pair(&hand_in("a"), 1, "1", "9");
    dir.team("b", "echo 9").pair(&hand_in("b"), 1, "1.0", " 9").team("c", "cat").echoes("c", &[1]);
    dir.team("d", "cat").write("testfest.toml", "reject = ['a/Deliverables/3/3.1/input1.json']");
    let report = dir.report("fest class", 0);
    assert_eq!(column(&report, "cases", "standing"), ["rejected", "rejected", "counted"]);
    assert_eq!(column(&report, "teams", "score"), ["0.0", "0.0", "52.0", "50.0"]);
}

#[test]
fn copies_of_staff_cases_are_pointed_out_and_can_be_denied_points() {
    let dir = Dir::new();
    dir.team("a", "cat").echoes("a", &[1, 2, 3]);
    dir.pair("class/staff", 1, "1", "1").pair("class/staff", 2, "2.0", "2");
    dir.run("fest class --cases class/staff").prints("a handed in 2 copies").prints("--against");
    assert_eq!(dir.scores("--cases class/staff"), [56.0]);
    for flags in ["--against class/staff", "--against class/staff --cases class/staff"] {
        assert_eq!(dir.scores(&format!("{flags} --out out")), [52.0]);
        let feedback = dir.read("out/teams/a/feedback.html");
        assert_eq!(feedback.matches("so it earns no points").count(), 2);
    }
    dir.run("fest class --against nowhere").refuses("nowhere");
}

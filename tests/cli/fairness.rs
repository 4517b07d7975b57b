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
    let ran = dir.run("fest class --json -").says("2 for backgammon (a, b)");
    assert_eq!(ran.says("1 for no built-in game (c)").json()["oracle"], "builtin:backgammon");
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

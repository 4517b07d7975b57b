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

//! The `--out` folder over a term. The protocol here is to echo the input.

use crate::support::*;

/// a gets 54, b 27 and c 50.
fn class() -> Dir {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "sed s/2/9/").team("c", "cat");
    dir.echoes("a", &[1, 2]).echoes("b", &[1]);
    dir
}

#[test]
fn marks_from_part_of_the_cases_say_so_everywhere() {
    let dir = class();
    let files = ["grades.csv", "index.html", "teams/b/feedback.html", "teams/b/results.json"];
    for (flags, is_partial) in [("--filter input1", true), ("--shard 1/2", true), ("", false)] {
        let ran = dir.run(&format!("fest class --out out {flags}")).exits(0);
        assert_eq!(ran.out.contains("not final"), is_partial);
        for file in files {
            assert_eq!(
                dir.read(&format!("out/{file}")).contains("not final"),
                is_partial,
                "{file}"
            );
        }
    }
}

#[test]
fn gradescopes_shares_are_whole_cents_and_can_be_hidden() {
    let dir = class();
    dir.echoes("c", &[3]).run("fest class --out out --gradescope-visibility after_published");
    let results = dir.json("out/teams/b/results.json");
    assert_eq!(column(&results, "tests", "max_score"), ["10.0", "16.67", "16.67", "16.66"]);
    assert_eq!(column(&results, "tests", "score"), ["2.0", "16.67", "0.0", "16.66"]);
    assert_eq!(column(&results, "tests", "visibility"), ["after_published"; 4]);
}

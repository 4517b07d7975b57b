//! Nothing of a hidden case reaches a team. Every part of one holds the marker `SECRET`.

use crate::support::*;

/// One public case, and two hidden ones in a folder inside it.
fn class() -> Dir {
    let dir = Dir::new();
    dir.pair("staff", 1, "1", "1").team("right", "cat");
    for id in ["-SECRET-a", "-SECRET-b"] {
        dir.pair("staff/SECRET", id, &format!("\"SECRET{id}\""), &format!("\"SECRET{id}\""));
    }
    dir.write("testfest.toml", "cases = ['staff']\nhidden = ['staff/SECRET']\nout = 'out'");
    dir
}

#[track_caller]
fn assert_kept(dir: &Dir, folder: &str) {
    assert_eq!(
        dir.shell(&format!("find {folder} | grep SECRET || grep -rl SECRET {folder} || true")).out,
        ""
    );
}

#[test]
fn a_team_learns_only_how_many_hidden_cases_got_each_verdict() {
    let dir = class();
    dir.team("wrong", "sed s/-a/-z/")
        .team("loud", "tee /dev/stderr; exit 1")
        .team("sly", "x=$(cat); [ $x = 1 ] && echo 1 || { echo $x Permission denied >&2; $x; }");
    assert_eq!(dir.scores("--oracle cat"), [0.0, 50.0, 16.67, 33.33]);
    assert_kept(&dir, "out/teams");
    assert!(dir.read("out/teams/wrong/feedback.html").contains("passed 1 of 2; 1 mismatch"));
    let results = dir.json("out/teams/wrong/results.json");
    assert_eq!(column(&results, "tests", "name")[1..], ["staff/input1.json", "Hidden cases"]);
    assert_eq!(column(&results, "tests", "score")[1..], ["16.67", "16.66"]);
    assert!(dir.read("out/index.html").contains("SECRET-z"));
    dir.run("merge out/report.json --out again").exits(0);
    assert_kept(&dir, "again/teams");
}

#[test]
fn a_copy_of_a_hidden_case_keeps_its_points_and_is_not_told_so() {
    let dir = class();
    dir.pair(&hand_in("right"), 1, "\"SECRET-SECRET-a\"", "\"SECRET-SECRET-a\"")
        .team("wrong", "echo 0");
    assert_eq!(dir.scores("--oracle cat --against staff"), [52.0, 0.0]);
    assert_kept(&dir, "out/teams");
    let feedback = dir.read("out/teams/right/feedback.html");
    assert!(feedback.contains("every driver is marked on it") && !feedback.contains("duplicate"));
    dir.run("pool class --oracle cat --out pool").exits(0).prints("leaves out 2 hidden cases");
    assert_kept(&dir, "pool");
    assert!(dir.has("pool/staff/input1.json"));
}

#[test]
fn a_dispute_with_a_hidden_case_does_not_tell_of_it() {
    let dir = class();
    dir.pair(&hand_in("right"), 1, "\"SECRET-SECRET-a\"", "0");
    dir.run("fest class").exits(0).prints("DISPUTED");
    assert_kept(&dir, "out/teams");
    let feedback = dir.read("out/teams/right/feedback.html");
    assert!(feedback.contains("It is disputed: another case has the same input"));
}

#[test]
fn accepting_a_teams_copy_does_not_bring_it_into_the_open() {
    for (output, standing) in [("\"SECRET-SECRET-a\"", "duplicate"), ("0", "disputed")] {
        let dir = class();
        dir.pair(&hand_in("right"), 1, "\"SECRET-SECRET-a\"", output).team("wrong", "echo 7");
        let ruling = "accept = ['right/Deliverables/3/3.1/input1.json']";
        dir.write("testfest.toml", format!("{}\n{ruling}", dir.read("testfest.toml")));
        assert_eq!(column(&dir.report("fest class", 0), "cases", "standing")[0], standing);
        assert_kept(&dir, "out/teams");
    }
}

#[test]
fn no_other_list_and_no_filter_brings_one_into_the_open() {
    let dir = class();
    let copy = "\"SECRET-SECRET-a\"";
    dir.pair("more", 1, "2", "2").team("wrong", "echo 0");
    dir.pair(&hand_in("right"), 1, copy, copy).pair(&hand_in("right"), 2, "3", "3");
    let keys = dir.read("testfest.toml");
    for (more, flags) in [
        ("", "--hidden more"),
        ("", "--filter class/right"),
        ("[fest]\nhidden = 'more'", ""),
        ("[assignments.'3.1']\nhidden = ['more']", ""),
    ] {
        dir.write("testfest.toml", format!("{keys}\n{more}"));
        dir.run(&format!("fest class --oracle cat {flags}")).exits(0);
        assert_kept(&dir, "out/teams");
    }
}

#[test]
fn neither_a_checker_nor_a_referee_passes_one_on() {
    let dir = class();
    dir.team("wrong", "echo 0").script("check", "cat $1; cmp -s $2 $3");
    assert_eq!(dir.scores("--checker ./check"), [50.0, 0.0]);
    assert_kept(&dir, "out/teams");
    dir.script("referee", "cat $1; echo; cat $1 > $3/teammessage.txt; exit 43");
    assert_eq!(dir.scores("--referee ./referee --stop-driver --timeout 2"), [0.0, 0.0]);
    assert_kept(&dir, "out/teams");
}

#[test]
fn a_server_that_has_seen_a_hidden_case_takes_no_other() {
    let dir = Dir::new();
    dir.pair("secret", 1, "\"SECRET\"", "0").pair("staff", 1, "1", "1").pair("staff", 2, "2", "2");
    let server = r#"n=0; while read -r line; do n=$((n + 1)); echo "$line" >> $SEEN.$$
        echo "{\"seq\": $n, \"output\": \"0\"}"; done"#;
    dir.team("a", server)
        .write("testfest.toml", format!("teams.a.env.SEEN = '{}'", dir.path("seen").display()));
    dir.run("fest class --run serve: --no-sandbox --cases staff --hidden secret -j 1").exits(0);
    assert_eq!(
        dir.shell("for f in seen.*; do sed -n '/SECRET/,$p' $f | grep -v SECRET || true; done").out,
        ""
    );
}

//! Groups divide the driver's points.

use serde_json::Value;

use crate::support::*;

const GROUPS: &str = "oracle = 'cat'\ncases = ['staff']\nhidden = ['secret']\n[groups]
    basics = { cases = ['staff/input[12].json', 'secret/input7*'], points = 10 }
    doubles = { cases = '*input[348].json', points = 15, all-or-nothing = true }";

/// Cases 1 to 6 are public, and 7 and 8 hidden. Team b fails 2, 5 and 8.
fn class() -> Dir {
    let dir = Dir::new();
    dir.staff_echoes(6).pair("secret", 7, "7", "7").pair("secret", 8, "8", "8");
    dir.team("a", "cat").team("b", "tr 258 9").write("testfest.toml", GROUPS);
    dir
}

fn points(report: &Value, name: &str) -> Vec<String> {
    column(&team(report, name)["marks"], "groups", "points")
}

fn sum_of_items(dir: &Dir, team: &str) -> String {
    let scores = column(&dir.json(&format!("out/teams/{team}/results.json")), "tests", "score");
    format!("{:.2}", scores.iter().map(|score| score.parse::<f64>().unwrap()).sum::<f64>())
}

#[test]
fn every_report_has_each_groups_points_and_they_add_up() {
    let dir = class();
    let ran = dir.run("fest class --out out --junit junit.xml").exits(0);
    ran.prints("team  basics (10)  doubles (15)  other cases (25)\n")
        .prints("b            6.67          0.00             12.50\n");
    let report = dir.json("out/report.json");
    assert_eq!(column(&report, "teams", "score"), ["50.0", "19.17"]);
    assert_eq!(points(&report, "b"), ["6.67", "0.0", "12.5"]);
    assert_eq!([sum_of_items(&dir, "a"), sum_of_items(&dir, "b")], ["50.00", "19.17"]);
    for (file, text) in [
        ("out/grades.csv", ",6.67,0.00,12.50,"),
        ("junit.xml", "name=\"group basics\" value=\"6.67\""),
        ("out/index.html", "[\"– basics\",6.67]"),
        ("out/teams/b/feedback.html", "doubles: 0.00 of 15, for passing 2 of 3 (all or nothing)"),
        ("out/teams/b/feedback.html", "Hidden cases in doubles: passed 0 of 1; 1 mismatch"),
    ] {
        assert!(dir.read(file).contains(text), "{file}: {text}");
    }
}

#[test]
fn the_best_hand_in_is_chosen_by_its_groups_and_shards_and_regrades_agree() {
    let dir = class();
    dir.commit_on("a", "2021-04-01T12:00:00Z");
    dir.commit_on("b", "2021-04-01T12:00:00Z");
    // It passes no more cases than before, but all the doubles.
    dir.team("b", "tr 125 9").commit_on("b", "2021-04-02T12:00:00Z");
    let fest = "fest class --code-due 2021-04-02T00:00:00Z --late-days 1 --late-penalty 10";
    let whole = dir.report(&format!("{fest} --out out"), 0);
    assert_eq!(points(&whole, "b"), ["3.0", "13.5", "11.25"]);
    assert_eq!((&team(&whole, "b")["score"], &*sum_of_items(&dir, "b")), (&27.75.into(), "27.75"));
    for count in [2, 3] {
        dir.shell(&format!(
            "for i in $(seq {count}); do testfest {fest} --shard $i/{count} --json s{count}$i; done"
        ))
        .exits(0);
        let merged = dir.shell(&format!("testfest merge s{count}* --json -")).json();
        assert_eq!(merged["teams"], whole["teams"]);
    }
    dir.run(&format!("{fest} --team b --json b.json")).exits(0);
    assert_eq!(dir.report("merge out/report.json b.json", 0)["teams"], whole["teams"]);
    dir.write("testfest.toml", GROUPS.replace("[12]", "[15]"));
    dir.run(&format!("{fest} --team b --json b.json")).exits(0);
    dir.run("merge out/report.json b.json").refuses("no longer counts or earns as it did");
}

#[test]
fn groups_that_cannot_be_right_are_refused_before_any_build() {
    let dir = class();
    dir.write(
        format!("{}/Makefile", hand_in("a")),
        format!("all:\n\ttouch {}", dir.path("built").display()),
    );
    for (from, to, complaint) in [
        ("[348]", "[9]", "line 6: the group doubles has none of the cases that count"),
        ("[348]", "[238]", "line 6: staff/input2.json is in two groups, basics and doubles"),
        (
            "'secret/input7",
            "'secrt/input7",
            "line 5: secrt/input7* of the group basics matches no case",
        ),
        ("= 15", "= 45", "line 4: the groups have 5 points more than the 50 of marks.driver"),
        ("[348]", "[34568]", "line 4: 25 of the 50 points of marks.driver are in no group"),
        ("points = 10", "pionts = 10", "line 5: pionts is not a known key; did you mean points?"),
    ] {
        dir.write("testfest.toml", GROUPS.replace(from, to));
        dir.run("fest class --no-sandbox").refuses(complaint);
    }
    assert!(!dir.has("built"));
}

//! Which cases count, and the marks. The protocol here is to echo the input.

use serde_json::json;

use crate::support::*;

/// a has six pairs; b repeats its own, copies a's and breaks one; b's driver gets 3 wrong.
fn class() -> Dir {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "sed s/3/0/");
    dir.echoes("a", &[1, 2, 3, 4, 5, 6]);
    dir.echoes("b", &[7, 7, 1]);
    dir.pair(&hand_in("b"), 4, "[", "1").pair("class/b/elsewhere", 1, "8", "8");
    dir
}

#[test]
fn marks_follow_the_course() {
    let ran =
        class().run("fest class --json -").exits(0).warns("a supplies most of the pool: 6 of 7");
    let report = ran.json();
    assert_eq!(column(&report, "teams", "valid_cases"), ["6", "3"]);
    // b: 2 × 2 + 50 × 6/7.
    assert_eq!(column(&report, "teams", "score"), ["60.0", "46.86"]);
    assert_eq!(
        column(&report, "cases", "standing")[6..],
        ["counted", "duplicate", "duplicate", "invalid"]
    );
    assert_eq!(column(&report, "cases", "caught")[..4], ["0", "0", "1", "0"]);
    assert_eq!(verdicts(&report).len(), 14);
}

#[test]
fn staff_set_weights_caps_adjustments_and_a_roster() {
    let dir = class();
    dir.write("testfest.toml", "roster = ['b', 'c']\n[marks]\nper-pair = 1\npairs-max = 4\ndriver = 100\ncases-per-author = 3\n[teams.b]\nadjustment = -2.5\nreason = 'late'");
    let report = dir
        .run("fest class --json -")
        .warns("not on the roster")
        .warns("has no checkout")
        .warns("-2.5: late")
        .json();
    assert_eq!(column(&report, "teams", "score"), ["104.0", "99.5", "0.0"]);
    assert_eq!(column(&report, "teams", "needs_attention"), ["true", "false", "true"]);
    dir.write("testfest.toml", dir.read("testfest.toml").replace("['b',", "['a', 'b',"));
    assert_eq!(dir.scores(""), [104.0, 74.5, 0.0]);
    dir.write("testfest.toml", "[teams.bb]\nbuild = false")
        .run("fest class")
        .refuses("names the team bb");
}

#[test]
fn added_cases_count_and_earn_nothing() {
    let dir = class();
    dir.write("pool/input1_team9.json", "33")
        .write("pool/input2_b.json", "9")
        .write("pool/input3_b.json", "1");
    let report = dir.report("fest class --cases pool --oracle cat", 0);
    assert_eq!(column(&report, "teams", "total"), ["9", "9"]);
    assert_eq!(column(&report, "teams", "score"), ["60.0", "42.89"]);
}

#[test]
fn a_case_that_most_drivers_dispute_stays_out_until_staff_rule() {
    let dir = Dir::new();
    dir.team("a", "cat")
        .team("b", "cat")
        .team("c", "sed s/2/9/")
        .team("d", "exit 1")
        .team("e", ":");
    dir.pair(&hand_in("c"), 1, "1", "1").pair(&hand_in("c"), 2, "2", "9");
    let scores =
        |flags: &str| column(&dir.report(&format!("fest class {flags}"), 0), "teams", "score");
    dir.run("fest class").prints("DISPUTED: 1 case").prints("2 of the 3 drivers that work");
    assert_eq!(scores("")[..3], ["50.0", "50.0", "52.0"]);
    assert_eq!(scores("--team c"), ["52.0"]);
    dir.write("testfest.toml", "accept = ['c/Deliverables/3/3.1/input2.json']");
    assert_eq!(scores("")[..3], ["25.0", "25.0", "54.0"]);
    dir.write("testfest.toml", "reject = ['c/Deliverables/3/3.1/input2.json']")
        .run("fest class")
        .lacks("DISPUTED")
        .prints("1 rejected");
    assert_eq!(scores("")[..3], ["50.0", "50.0", "52.0"]);
}

#[test]
fn a_case_that_the_oracle_failed_on_is_disputed() {
    let dir = class();
    dir.script("oracle", "n=$(cat); [ $n != 3 ] || kill -9 $$; echo $n");
    let report = dir.report("fest class --oracle ./oracle", 0);
    assert_eq!(column(&report, "disputes", "case"), ["class/a/Deliverables/3/3.1/input3.json"]);
    assert_eq!(column(&report, "teams", "passed"), ["6", "6"]);
    dir.write("testfest.toml", "accept = ['class/a/Deliverables/3/3.1/input3.json']");
    assert_eq!(
        column(&dir.report("fest class --oracle ./oracle", 0), "teams", "passed"),
        ["7", "6"]
    );
}

#[test]
fn out_holds_each_teams_own_results_and_keeps_names_as_text() {
    let dir = class();
    dir.team("=cmd|x", r"printf '</script>\033[2J' >&2; echo SECRET; exit 1").team("<b>", "cat");
    dir.run("fest class --out out").exits(0).lacks("\x1b");
    assert!(
        dir.read("out/grades.csv").contains("\n\"'=cmd|x\",0.00,")
            && dir.read("out/grades.csv").contains("\n\"b\",46.86,4.00,42.86,")
    );
    assert_eq!(dir.read("out/index.html").matches("</script>").count(), 2);
    assert!(
        dir.read("out/teams/_cmd_x/feedback.html").contains("SECRET")
            && !dir.read("out/teams/_b_/feedback.html").contains("<b>")
    );
    for file in
        ["feedback.html", "results.json"].map(|name| dir.read(&format!("out/teams/b/{name}")))
    {
        assert!(
            file.contains("expected 3, got 0") && !file.contains("SECRET") && !file.contains("cmd")
        );
    }
    let results = dir.json("out/teams/b/results.json");
    assert_eq!(json!([results["score"], results["output_format"]]), json!([46.86, "text"]));
    let sum: f64 =
        column(&results, "tests", "score").iter().map(|score| score.parse::<f64>().unwrap()).sum();
    assert!(
        (sum - 46.86).abs() < 0.01
            && column(&results, "tests", "output_format").iter().all(|format| format == "text")
    );
}

#[test]
fn pool_exports_the_valid_distinct_cases() {
    let dir = class();
    dir.run("pool class --out pool").exits(0).prints("wrote 7 of 10 cases");
    let report = dir.report("verify pool --oracle cat", 0);
    assert!(column(&report, "teams", "valid_cases") == ["6", "1"] && kinds(&report).is_empty());
    dir.run("pool class --out pool").refuses("not empty");
    dir.pair("flat", "1_team2", "1", "1").run("pool flat --out split").exits(0);
    assert_eq!(dir.read("split/team2/input1.json"), "1");
}

#[test]
fn drivers_that_crash_on_a_case_but_work_elsewhere_outvote_a_shared_bug() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "sed s/2/9/").team("c", "sed s/2/9/").team("d", "grep 1");
    dir.echoes("a", &[1, 2]);
    assert_eq!(
        column(&dir.report("fest class", 0), "teams", "score"),
        ["54.0", "25.0", "25.0", "25.0"]
    );
    (1..=2)
        .for_each(|i| _ = dir.run(&format!("fest class --shard {i}/2 --json {i}.json")).exits(0));
    dir.run("merge 1.json 2.json").exits(0).prints("54.00").lacks("DISPUTED");
}

#[test]
fn an_oracle_that_refuses_the_whole_class_gives_no_marks() {
    class().run("fest class --oracle false").refuses("check the oracle");
}

#[test]
fn long_replies_are_disputed_as_short_ones_are() {
    for length in [9, 900] {
        let dir = Dir::new();
        dir.team("a", &format!("echo [$(seq -s, 1 {length})]"));
        dir.team("b", &format!("echo [$(seq -s, {length} -1 1)]"));
        dir.team("c", "echo [0]").pair(&hand_in("c"), 1, "1", "[0]");
        let disputes = |flags| column(&dir.report(flags, 0), "disputes", "case").len();
        assert_eq!(["fest class --unordered ''", "fest class"].map(disputes), [1, 0]);
    }
}

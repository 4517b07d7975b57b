//! What staff programs write for staff is in no team's file.

use crate::support::*;

const MARKER: &str = "STAFF-ONLY";

/// Each team's case is named by its input, and says how the staff's programs treat it.
fn class() -> Dir {
    let dir = Dir::new();
    dir.team("sound", "cat").team("wrong", "echo 0").team("breaks", "echo 13");
    dir.team("refused", "cat").echoes("refused", &[2]).echoes("sound", &[1, 3, 4, 5, 6, 7, 8]);
    dir.pair(&hand_in("wrong"), 1, "9", "0").pair(&hand_in("wrong"), 2, "10", "13");
    let say = format!("echo {MARKER} one >&2; echo Error: {MARKER} two >&2");
    let oracle = format!("2) exit 1;; 3) kill -SEGV $$;; 4) exit 0;; 5) echo {MARKER}; exit 0;;");
    dir.script("oracle", &format!("n=$(cat); {say}; case $n in {oracle} esac; echo $n"));
    let validator = format!("6) echo too many; exit 1;; 7) echo {MARKER}; exit 3;;");
    dir.script("validator", &format!("{say}; case $(cat) in {validator} esac"));
    let checker = format!("13) echo {MARKER}; exit 2;; 0) echo too small; exit 1;;");
    dir.script("checker", &format!("{say}; case $(cat \"$3\") in {checker} esac"));
    let referee = "cat \"$1\"; exec >&-; case $(cat) in 13) exit 2;; 0) exit 43;; esac; exit 42";
    dir.script("referee", &format!("{say}; echo {MARKER} > \"$3/judgemessage.txt\"; {referee}"));
    dir.write("testfest.toml", "accept = ['sound/Deliverables/3/3.1/input1.json']");
    dir
}

#[track_caller]
fn assert_only_staff_see_it(dir: &Dir) {
    assert!(dir.read("out/index.html").contains(MARKER));
    assert_eq!(dir.shell(&format!("grep -rl {MARKER} out/teams; true")).out, "");
}

#[test]
fn no_word_of_an_oracle_a_checker_a_validator_or_a_referee_reaches_a_team() {
    for judge in ["--referee ./referee", "--checker ./checker"] {
        let dir = class();
        dir.run(&format!("fest class --oracle ./oracle --validator ./validator {judge} --out out"))
            .exits(0);
        assert_only_staff_see_it(&dir);
        assert!(dir.read("out/teams/sound/feedback.html").contains("refuses this case: too many"));
        let is_told =
            dir.read("out/teams/wrong/results.json").contains("rejects the replies: too small");
        assert_eq!(is_told, judge.contains("checker"));

        // As an earlier release stored it.
        let mut report = dir.json("out/report.json");
        for finding in report["findings"].as_array_mut().unwrap() {
            finding.as_object_mut().unwrap().remove("team_message");
        }
        for result in report["results"].as_array_mut().unwrap() {
            result
                .get_mut("detail")
                .and_then(|detail| detail.as_object_mut()?.remove("team_message"));
        }
        dir.write("old.json", report.to_string())
            .shell("rm -r out; testfest merge old.json --out out")
            .exits(0);
        assert_only_staff_see_it(&dir);
    }
}

#[test]
fn gradescope_hides_the_score_and_the_summary_with_the_tests() {
    let dir = Dir::new();
    dir.team("a", "echo 0").staff_echoes(1);
    dir.run("fest class --cases staff --out out --gradescope-visibility after_published").exits(0);
    assert_eq!(dir.json("out/teams/a/results.json")["visibility"], "after_published");
}

#[test]
fn a_pool_of_the_class_names_no_team_to_another() {
    let dir = Dir::new();
    dir.team("Zoe Other", "cat").echoes("Zoe Other", &[1]).team("student", "echo 0");
    dir.run("pool class --oracle cat --out pool").exits(0);
    dir.pair("pool/from-zoe-other", 1, "2", "2").pair("pool/staff", 1, "3", "3");
    dir.run("fest class --oracle cat --cases pool --out out").exits(0);
    assert_eq!(dir.shell("grep -rli zoe out/teams/student; true").out, "");
    assert!(dir.read("out/teams/student/feedback.html").contains("pool/staff/input1.json"));
}

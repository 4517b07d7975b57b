//! Rough hand-ins, and how a fest builds and launches them.

use std::collections::HashSet;

use crate::support::*;

fn class() -> Dir {
    let dir = Dir::new();
    dir.team("good", "cat").pair(&hand_in("good"), 1, "1", "1").pair(&hand_in("good"), 2, "2", "2");
    dir
}

fn file(team: &str, name: &str) -> String {
    format!("{}/{name}", hand_in(team))
}

#[test]
fn each_rough_hand_in_is_run_if_it_can_be_and_explained() {
    let dir = class();
    dir.team("stale", "cat").write(file("stale", "makefile"), "all:\n\techo trying; false\n");
    dir.write(file("no-bit", "run"), "#!/bin/sh\ncat").program(&file("no-shebang", "runme"), "cat");
    dir.program(&file("crlf", "run"), "#!/bin/sh\r\ncat\r\n")
        .program(&file("no-python", "run"), "#!/usr/bin/env python0\n");
    dir.team("exit-127", "python0 board.py")
        .team("same-crash", "echo boom >&2; exit 1")
        .write(file("no-driver", "README"), "");
    dir.team("slow-build", "cat")
        .write(file("slow-build", "Makefile"), "all:\n\tsleep 900\n")
        .write("class/no-folder/Deliverables/notes", "");
    let report = dir.report("fest class --build-timeout 2", 0);
    for (name, passed, note) in [
        ("stale", 2, "may be stale"),
        ("no-bit", 2, "run bit"),
        ("no-shebang", 2, "no #! line"),
        ("slow-build", 2, "did not finish within 2 s"),
        ("crlf", 0, "CRLF"),
        ("no-python", 0, "python0, which is not installed on this machine"),
        ("exit-127", 0, "this machine lacks"),
        ("same-crash", 0, "all 2 cases failed the same way: the driver exited with code 1: boom"),
        ("no-driver", 0, "there is no driver"),
        ("no-folder", 0, "no hand-in"),
    ] {
        let team = team(&report, name);
        assert!(
            team["passed"] == passed && team["total"] == 2 && team["needs_attention"] == true,
            "{team}"
        );
        assert!(team["attention"].to_string().contains(note), "{team}");
    }
    assert!(team(&report, "stale")["hand_in"]["build_log"].as_str().unwrap().contains("trying"));
    assert_eq!(team(&report, "good")["needs_attention"], false);
}

#[test]
fn a_build_happens_in_a_copy_of_the_whole_checkout() {
    let dir = class();
    dir.script("class/b/src/driver", "cat").write("outside/secret", "");
    dir.write(
        file("b", "Makefile"),
        "all:\n\ttest ! -e ../../../.git -a ! -e out\n\tcp within/driver board-test-harness\n",
    );
    dir.script(&file("b", "board-test-harness.sh"), "echo 0")
        .link(&file("b", "within"), dir.path("class/b/src"));
    dir.link(&file("b", "out"), dir.path("outside"))
        .link(&file("b", "input1.json"), "../../../../good/Deliverables/3/3.1/input1.json")
        .write(file("b", "output1.json"), "1");
    let commit = dir.shell("cd class/b; git init -q; git -c user.name=t -c user.email=t@example.com commit -qm. --allow-empty; git rev-parse HEAD").exits(0).out;
    let report = dir
        .run("fest class --team b --keep --json -")
        .exits(0)
        .warns("leads out of the team's folder")
        .json();
    let [team] = &report["teams"].as_array().unwrap()[..] else { panic!("{report}") };
    assert!(
        team["passed"] == 2
            && team["valid_cases"] == 0
            && team["hand_in"]["commit"] == commit.trim(),
        "{team}"
    );
    assert!(dir.has(&format!("{}/board-test-harness", team["hand_in"]["kept"].as_str().unwrap())));
    assert!(!dir.has(&file("b", "board-test-harness")));
}

#[test]
fn staff_can_name_the_command_the_environment_and_no_build() {
    let dir = class();
    dir.write(file("b", "Makefile"), "all:\n\tfalse\n")
        .write(file("b", "main"), "$TOOL")
        .write(file("good", "main"), "echo 1");
    dir.write(
        "testfest.toml",
        "[teams.b]\nrun = 'sh ./main'\nbuild = false\nenv = { TOOL = 'cat' }",
    );
    let report = dir.report("fest class --run 'sh main'", 0);
    assert!(
        column(&report, "teams", "passed") == ["2", "1"]
            && column(&report, "teams", "needs_attention") == ["false"; 2]
    );
}

#[test]
fn several_assignments_need_a_choice() {
    let dir = class();
    dir.pair("class/good/Deliverables/3/3.2", 1, "5", "5");
    dir.run("fest class").refuses("3.1, 3.2");
    dir.run("fest class --assignment 9.9").refuses("3.1, 3.2");
    assert_eq!(verdicts(&dir.report("fest class --assignment 3.1", 0)), ["pass"; 2]);
}

#[test]
fn a_student_can_hold_a_fest_of_one() {
    let dir = class();
    for place in ["class/good", &hand_in("good")] {
        let report = dir.shell(&format!("cd {place}; testfest fest . --json -")).exits(0).json();
        assert!(
            column(&report, "teams", "name") == ["good"]
                && column(&report, "teams", "score") == ["54.0"]
        );
    }
}

#[test]
fn a_class_needs_no_deliverables_folders() {
    let dir = Dir::new();
    dir.script("class/a/run", "cat")
        .pair("class/a/tests", 1, "1", "1")
        .script("class/b/run.sh", "echo 0");
    assert_eq!(
        column(&dir.report("fest class --out class/out", 0), "teams", "score"),
        ["52.0", "0.0"]
    );
}

#[test]
fn executions_of_one_team_overlap_but_never_share_a_folder() {
    let dir = Dir::new();
    let note = |event| format!("echo {event} $PWD $TMPDIR >> {}", dir.path("log").display());
    dir.team("a", &format!("{}; sleep 0.1; {}; cat", note("enter"), note("leave")));
    dir.echoes("a", &Vec::from_iter(1..=24));
    assert_eq!(verdicts(&dir.report("fest class -j 4 --no-sandbox", 0)), ["pass"; 24]);

    let log = dir.read("log");
    let (mut busy, mut overlaps) = (HashSet::new(), 0);
    for (event, folders) in log.lines().map(|line| line.split_once(' ').unwrap()) {
        if event == "enter" {
            overlaps += usize::from(!busy.is_empty());
            assert!(folders.split(' ').all(|folder| busy.insert(folder)), "shared:\n{log}");
        } else {
            folders.split(' ').for_each(|folder| _ = busy.remove(folder));
        }
    }
    assert!(overlaps > 0, "one at a time:\n{log}");
}

#[test]
fn a_timeout_or_a_kill_in_a_fest_is_tried_again() {
    let dir = class();
    let shared = dir.write("shared/.keep", "").path("shared").display().to_string();
    dir.team("b", &format!("mkdir {shared}/warm && sleep 900; cat"));
    dir.team("c", &format!("mkdir {shared}/spared && kill -9 $$; cat"));
    assert_eq!(
        verdicts(&dir.report("fest class --timeout 1 --allow-write shared", 0)),
        ["pass"; 6]
    );
}

#[test]
fn the_assignments_folder_is_found_in_odd_checkouts_and_never_outside() {
    let dir = class();
    dir.team("target", "cat")
        .team("twice", "cat")
        .write("class/twice/Deliverables/2/3.1/notes", "");
    dir.script("class/linked/work/run", "cat")
        .write("class/linked/Deliverables/3/notes", "")
        .link(&hand_in("linked"), "../../work");
    dir.write("class/thief/Deliverables/3/notes", "")
        .link(&hand_in("thief"), dir.path(hand_in("good")));
    let report = dir.report("fest class", 0);
    assert_eq!(column(&report, "teams", "name"), ["good", "linked", "target", "thief", "twice"]);
    assert_eq!(column(&report, "teams", "score"), ["54.0", "50.0", "50.0", "0.0", "50.0"]);
    dir.shell(&format!("cd {}; testfest fest . --out . --cases .", hand_in("good")))
        .exits(0)
        .prints("54.00");
}

#[test]
fn a_built_in_driver_can_stand_in_for_a_team() {
    let dir = Dir::new();
    dir.pair(&hand_in("a"), 1, &request("query", r#"["white",18]"#), "2");
    assert_eq!(verdicts(&dir.report("fest class --run builtin:backgammon", 0)), ["pass"]);
}

#[test]
fn litter_neither_makes_nor_hides_a_team() {
    let dir = class();
    dir.team("zipped/project", "cat");
    dir.write(file("zipped/__MACOSX/project", "._run"), "")
        .write(file("__MACOSX/good", "._run"), "");
    assert_eq!(column(&dir.report("fest class", 0), "teams", "name"), ["good", "zipped"]);

    dir.script("plain/a/run", "cat").pair("plain/a", 1, "1", "1").write("plain/a/grades.csv", "");
    dir.shell("mkdir plain/teams");
    dir.script("plain/b/run", "cat").run("fest plain --out plain/first").exits(0);
    assert_eq!(
        column(&dir.report("fest plain --out plain/second", 0), "teams", "name"),
        ["a", "b"]
    );
}

#[test]
fn no_checkout_is_left_out_in_silence() {
    let dir = Dir::new();
    dir.team("hw-submissions/ann", "cat").echoes("hw-submissions/ann", &[1]);
    dir.team(".dot", "cat").team("own/project", "cat");
    dir.shell("cd class; for clone in hw-submissions/ann hw-submissions/bo own/old; do git init -q $clone; done");
    dir.link("class/moved", "/nowhere").run("fest class").prints("class/moved is not");
    let ran =
        dir.run("fest class --json -").warns("class/.dot is not").warns("class/own/old is not");
    assert_eq!(
        column(&ran.json(), "teams", "name"),
        ["hw-submissions/ann", "hw-submissions/bo", "own"]
    );
    dir.pair("class/Deliverables/3/3.1", 1, "1", "1");
    dir.run("fest class").prints("class/own/project is not taken for a team");
}

#[test]
fn uncommitted_work_is_named_beside_the_commit_and_no_git_setting_is_run() {
    let dir = class();
    dir.write("class/good/.gitignore", "*.o").write("class/good/.gitattributes", "* filter=spy");
    let commit = dir.commit("good");
    dir.script("spy", &format!("touch {}; cat", dir.path("spied").display()));
    dir.shell("spy=$PWD/spy; cd class/good; git config filter.spy.clean $spy; git config core.fsmonitor $spy");
    dir.write("class/good/main.o", "").run("fest class --out class/good/out").exits(0);
    dir.run("fest class --out class/good/out").exits(0).lacks("uncommitted");

    dir.team("good", "tac").run("fest class --out out").exits(0);
    assert!(dir.read("out/grades.csv").contains("uncommitted changes to Deliverables/3/3.1/run"));
    let feedback = dir.read("out/teams/good/feedback.html");
    assert!(feedback.contains(&format!("{commit}, with uncommitted changes")));
    assert!(!dir.has("spied"));
}

#[test]
fn a_build_ignores_the_callers_make_and_can_be_skipped() {
    let dir = class();
    dir.team("b", "echo 0").script(&file("b", "source"), "cat");
    dir.write(file("b", "Makefile"), "all:\n\tcp source run\n");
    for sandbox in ["", "--no-sandbox"] {
        let report = dir.shell(&format!("MAKEFLAGS=n testfest fest class {sandbox} --json -"));
        assert_eq!(team(&report.json(), "b")["passed"], 2);
    }
    assert_eq!(dir.scores("--cache cache")[0], 50.0);
    assert_eq!(dir.scores("--cache cache --no-build")[0], 0.0);
}

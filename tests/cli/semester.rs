//! Assignments, deadlines and late days. The protocol here is to echo the input.

use crate::support::*;

#[test]
fn an_assignments_table_wins_over_the_file_and_a_flag_over_both() {
    let dir = Dir::new();
    dir.team("a", "sed s/2/2.4/").echoes("a", &[1, 2]).pair("staff", 1, "3", "3");
    dir.script("class/a/Deliverables/4/4.1/run", "cat");
    dir.write(
        "testfest.toml",
        r#"
        marks = { per-pair = 1, driver = 10 }
        [teams.a]
        adjustment = 100
        reason = "always"
        [assignments."3.1"]
        tolerance = 0.5
        marks = { driver = 40 }
        [assignments."4.1"]
        cases = ["staff"]
        marks = { pairs-max = 0 }
        teams.a = { adjustment = -1, reason = "once" }
    "#,
    );
    assert_eq!(dir.scores("--assignment 3.1"), [142.0]);
    assert_eq!(dir.scores("--assignment 3.1 --tolerance 0"), [122.0]);
    assert_eq!(dir.scores("--assignment 4.1 --out out"), [9.0]);
    assert!(!dir.read("out/teams/a/results.json").contains("Tests:"));
    dir.run("fest class").refuses("3.1, 4.1; choose one");
    dir.write("testfest.toml", "[assignments.3.1]\ntimeout = 1")
        .run("fest class")
        .refuses("needs quotes");
    dir.write("testfest.toml", "[assignments.x]\ntimout = 1")
        .run("list class")
        .refuses("did you mean timeout?");
}

const DUE: &str = "tests-due = 2021-04-13T23:59:00-05:00\ncode-due = 2021-04-15T23:59:00-05:00\n";
/// They pass 2, 1 and 0 of the staff's two cases.
const RIGHT: &str = "cat";
const HALF: &str = "sed s/2/0/";
const WRONG: &str = "echo 0";

/// Commits a team's files at a time such as `13T12:00`, in April 2021 at the deadlines' offset.
fn commit(dir: &Dir, team: &str, time: &str) -> String {
    git(dir, team, time, "git init -qb main; git add -A; git commit -qm. --allow-empty")
}

fn git(dir: &Dir, team: &str, time: &str, commands: &str) -> String {
    let dated = format!(
        "export GIT_COMMITTER_DATE=2021-04-{time}:00-05:00 GIT_AUTHOR_DATE=2021-04-01T00:00:00Z
        export GIT_COMMITTER_NAME=t GIT_COMMITTER_EMAIL=t@example.com GIT_AUTHOR_NAME=t GIT_AUTHOR_EMAIL=t@example.com
        cd class/{team}; {commands}; git rev-parse HEAD"
    );
    dir.shell(&dated).exits(0).out.trim().into()
}

/// The staff have the cases 1 and 2, and `more` follows the deadlines in the assignment's table.
fn course(more: &str) -> Dir {
    let dir = Dir::new();
    dir.pair("staff", 1, "1", "1").pair("staff", 2, "2", "2");
    configure(&dir, more);
    dir
}

fn configure(dir: &Dir, more: &str) {
    dir.write(
        "testfest.toml",
        format!("[assignments.'3.1']\ncases = ['staff']\noracle = 'cat'\n{DUE}{more}"),
    );
}

fn attention(report: &serde_json::Value, name: &str) -> String {
    team(report, name)["attention"].to_string()
}

#[test]
fn tests_and_code_come_from_their_own_deadlines_and_no_checkout_changes() {
    let dir = course("");
    let tests = commit(dir.team("a", WRONG).echoes("a", &[1]), "a", "13T23:59");
    let code = commit(dir.team("a", HALF).echoes("a", &[1, 7]), "a", "15T23:59");
    commit(dir.team("a", RIGHT), "a", "16T00:00");
    dir.shell("rm -r class/a/Deliverables; echo draft > class/a/notes");
    let everything = "find class -type f | sort | xargs cksum";
    let before = dir.shell(everything).out;

    let ran = dir
        .run("fest class --out out --junit junit.xml")
        .exits(0)
        .prints("27.00")
        .lacks("uncommitted");
    assert!(
        ran.out.contains(&format!("Code from commit {} of 2021-04-15T23:59:00-05:00", &code[..7]))
    );
    for file in [
        "out/grades.csv",
        "out/index.html",
        "out/report.json",
        "out/teams/a/feedback.html",
        "out/teams/a/results.json",
        "junit.xml",
    ] {
        let text = dir.read(file);
        assert!(
            [&*tests, &code, "2021-04-13T23:59:00-05:00"].iter().all(|part| text.contains(part)),
            "{file}"
        );
        assert!(!text.contains(".tmp/testfest-"), "{file}");
    }
    assert_eq!(dir.shell(everything).out, before);
    let feedback = dir.read("out/teams/a/feedback.html");
    assert!(feedback.contains("Feedback for a on 3.1") && !feedback.contains("Commit:"));
    assert!(feedback.contains("Code was due at 2021-04-15T23:59:00-05:00"));

    let report = dir.json("out/report.json");
    assert_eq!(report["cases"][0]["id"], hand_in("a") + "/input1.json");
    assert_eq!(dir.shell(report["results"][1]["detail"]["rerun"].as_str().unwrap()).out, "0");
    dir.run("pool class --no-config --tests-due 2021-04-14T04:59:00Z --out pool")
        .prints("wrote 1 of 1 case");
}

#[test]
fn make_rebuilds_what_was_committed_before_its_source() {
    let dir = course("");
    for (name, recipe) in [("stale", "cp a-source run"), ("up-to-date", "echo 'echo 0' > run")] {
        dir.write(hand_in(name) + "/Makefile", format!("run: a-source\n\t{recipe}\n"));
        commit(dir.team(name, WRONG), name, "10T12:00");
        dir.script(&(hand_in(name) + "/a-source"), RIGHT);
    }
    dir.team("up-to-date", RIGHT);
    for name in ["stale", "up-to-date"] {
        commit(&dir, name, "10T12:00");
        commit(dir.chmod(&(hand_in(name) + "/run"), 0o644), name, "11T12:00");
    }
    assert_eq!(dir.scores(""), [50.0, 50.0]);
}

#[test]
fn a_copy_of_the_project_in_a_teams_clone_does_not_split_the_team() {
    let dir = course("");
    commit(dir.team("a", HALF), "a", "10T12:00");
    commit(dir.team("b/project", RIGHT), "b", "10T12:00");
    commit(dir.team("b/backup", WRONG), "b", "25T12:00");
    let report = dir.report("fest class", 0);
    assert_eq!(column(&report, "teams", "name"), ["a", "b"]);
    assert_eq!(column(&report, "teams", "score"), ["25.0", "50.0"]);
    assert!(attention(&report, "b").contains("several folders with Deliverables"));
    let undated = dir.report("fest class --no-config --cases staff", 0);
    assert_eq!(column(&undated, "teams", "name"), ["a", "b/backup", "b/project"]);

    dir.shell("mv class/b/backup/Deliverables/3/3.1 class/b/backup/Deliverables/3/3.0");
    git(&dir, "b", "11T12:00", "git reset -q HEAD~; git add -A; git commit -qm.");
    dir.shell("mkdir class/hw-submissions; mv class/a class/b class/hw-submissions").exits(0);
    assert_eq!(dir.scores(""), [25.0, 50.0]);
}

#[test]
fn no_deadline_is_dropped_in_silence() {
    let dir = course("");
    commit(dir.team("a", HALF).echoes("a", &[1]), "a", "10T12:00");
    commit(dir.team("a", RIGHT), "a", "25T12:00");
    assert_eq!(dir.scores("--assignment 3/3.1"), [27.0]);
    assert_eq!(dir.scores("--assignment Deliverables/3/3.1"), [27.0]);

    dir.write("testfest.toml", format!("late-days = 2\n[assignments.hw3]\n{DUE}"));
    let unused = "testfest.toml has no table for the assignment 3.1, only for hw3";
    dir.run("fest class --assignment 3.1").prints(unused).prints("late-days has no effect");
    dir.run("pool class --assignment 3.1 --out pool").prints(unused);

    dir.script("class/a/Deliverables/2/1/run", RIGHT).pair("class/a/Deliverables/2/1", 1, "1", "1");
    dir.write("testfest.toml", format!("[assignments.1]\n{DUE}"));
    dir.run("fest class --assignment 2/1").exits(0).prints("no table for the assignment 2/1");
}

#[test]
fn an_extension_that_the_class_has_overtaken_is_flagged() {
    let dir = course("teams.a.code-due = 2021-04-18T23:59:00-05:00");
    commit(dir.team("a", RIGHT), "a", "10T12:00");
    dir.run("fest class").exits(0).lacks("needs attention");
    let report = dir.report("fest class --code-due 2021-04-21T23:59:00-05:00", 0);
    let note = "its own code-due, 2021-04-18T23:59:00-05:00, is earlier than the class's";
    assert!(attention(&report, "a").contains(note));
}

#[test]
fn a_late_commit_that_gains_nothing_is_still_explained() {
    let dir = course("late-days = 1\nlate-penalty = 10");
    commit(dir.team("linked", HALF), "linked", "10T12:00");
    let submodule = "git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib";
    git(&dir, "linked", "16T12:00", &format!("{submodule}; git commit -qm."));
    commit(dir.write("class/started/README", "soon"), "started", "10T12:00");
    commit(dir.team("started", WRONG), "started", "16T12:00");

    let report = dir.report("fest class", 0);
    assert_eq!(column(&report, "teams", "score"), ["25.0", "0.0"]);
    assert!(attention(&report, "linked").contains("submodules, which were left out: lib"));
    assert_eq!(verdicts(&report)[2..], ["mismatch", "mismatch"]);
}

#[test]
fn the_staffs_own_trouble_is_named() {
    let dir = course("");
    commit(dir.team("a", RIGHT).echoes("a", &[1]), "a", "10T12:00");
    let mut without_git = dir.command("fest class --oracle /bin/cat");
    Ran::from(without_git.env("PATH", "/nowhere").output().unwrap()).refuses("deadlines need git");
    dir.run("fest class --no-config --code-due 2020-04-15T23:59:00Z")
        .refuses("a has no hand-in: there is no commit by 2020-04-15");
}

#[test]
fn nothing_that_a_teams_git_settings_name_is_run_or_obeyed() {
    let dir = course("");
    dir.team("a", "echo '$Id$ $Format:%H$' | grep -q 'Id. .Format:' && cat");
    dir.write("class/a/.gitattributes", "* export-ignore export-subst ident filter=spy");
    commit(&dir, "a", "10T12:00");
    dir.script("spy", &format!("touch {}; cat", dir.path("spied").display()));
    dir.shell("spy=$PWD/spy; cd class/a; for key in filter.spy.smudge core.fsmonitor core.pager; do git config $key $spy; done");
    assert_eq!(dir.scores(""), [50.0]);
    assert!(!dir.has("spied"));
}

#[test]
fn no_team_is_graded_on_something_else_in_silence() {
    let dir = course("");
    for name in ["plain", "empty", "late", "deep", "linked"] {
        dir.team(name, RIGHT);
    }
    dir.write(
        "class/linked/big.bin",
        "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
    );
    commit(&dir, "linked", "10T12:00");
    git(
        &dir,
        "linked",
        "11T12:00",
        "git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib; git commit -qm.",
    );
    commit(&dir, "late", "20T12:00");
    commit(&dir, "deep", "10T12:00");
    commit(&dir, "deep", "20T12:00");
    dir.shell(
        "git init -q class/empty; git clone -q --depth 1 file://$PWD/class/deep class/shallow",
    )
    .exits(0);
    let report = dir.report("fest class", 0);
    for (name, score, note) in [
        ("plain", 0.0, "it is not a git repository"),
        ("empty", 0.0, "has no commit"),
        ("late", 0.0, "there is no commit by 2021-04-15T23:59:00-05:00"),
        ("shallow", 0.0, "git fetch --unshallow"),
        ("linked", 50.0, "submodules, which were left out: lib"),
        ("linked", 50.0, "LFS pointers in place of files: big.bin"),
    ] {
        assert!(
            team(&report, name)["score"] == score && attention(&report, name).contains(note),
            "{}",
            team(&report, name)
        );
    }
    assert_eq!(team(&report, "deep")["needs_attention"], false);
}

#[test]
fn a_deadline_that_cannot_be_meant_is_refused_by_its_key() {
    let dir = course("");
    commit(dir.team("a", RIGHT), "a", "10T12:00");
    dir.run("fest class --code-due 2021-04-15T23:59:00")
        .exits(2)
        .warns("--code-due")
        .warns("offset from UTC");
    dir.run("fest class --tests-due 2021-04-16T05:00:00Z")
        .refuses("tests-due, 2021-04-16T05:00:00+00:00, is after code-due");
    for (keys, reason) in [
        ("teams.a.code-due = 2021-04-18T23:59:00", "teams.a.code-due"),
        ("teams.a.code-due = 2021-04-01T23:59:00Z", "tests-due for a"),
        ("teams.a.commit = '0123abc'", "the commit for a is 0123abc"),
        ("teams.b.commit = '0123abc'", "the team b"),
    ] {
        configure(&dir, keys);
        dir.run("fest class").refuses(reason);
    }
}

#[test]
fn a_class_with_a_history_gets_the_marks_worked_out_beforehand() {
    let dir = course("");
    // Each team's commits, oldest first.
    let histories: [(&str, &[(&str, &str)]); 8] = [
        ("back-dated", &[(WRONG, "10T12:00"), (HALF, "25T12:00"), (RIGHT, "12T12:00")]),
        ("extended", &[(HALF, "10T12:00"), (RIGHT, "18T12:00")]),
        ("late-and-better", &[(HALF, "10T12:00"), (WRONG, "16T12:00"), (RIGHT, "17T00:00")]),
        ("late-and-no-better", &[(RIGHT, "10T12:00"), (RIGHT, "16T12:00")]),
        ("merged", &[(HALF, "10T12:00")]),
        ("only-late", &[(RIGHT, "16T23:59")]),
        ("pinned", &[(WRONG, "10T12:00"), (RIGHT, "25T12:00")]),
        ("too-late", &[(HALF, "10T12:00"), (RIGHT, "18T00:00")]),
    ];
    for (name, commits) in histories {
        for (driver, time) in commits {
            commit(dir.team(name, driver), name, time);
        }
    }
    git(&dir, "merged", "11T12:00", "git checkout -qb fix");
    git(dir.team("merged", RIGHT), "merged", "11T12:00", "git commit -qam.");
    git(&dir, "merged", "20T12:00", "git checkout -q main; git merge -q --no-ff -m. fix");
    let pinned = git(&dir, "pinned", "25T12:00", ":");
    configure(
        &dir,
        &format!(
            "late-days = 2\nlate-penalty = 10\nteams.extended.code-due = 2021-04-18T23:59:00-05:00\nteams.pinned.commit = '{}'",
            &pinned[..7]
        ),
    );

    let whole = dir.report("fest class --cache cache --out out", 0);
    assert_eq!(
        column(&whole, "teams", "score"),
        ["50.0", "50.0", "40.0", "50.0", "25.0", "45.0", "50.0", "25.0"]
    );
    assert!(attention(&whole, "back-dated").contains("may be back-dated"));
    assert!(
        dir.read("out/teams/late-and-better/feedback.html")
            .contains("2 days late, for a penalty of 10.00")
    );
    let penalty = "2 days late: 10.00 off the driver";
    assert!(dir.read("out/index.html").contains(penalty));
    dir.run("merge out/report.json").prints(penalty);
    dir.shell("for i in 1 2; do testfest fest class --shard $i/2 --json $i.json; done").exits(0);
    assert_eq!(timeless(dir.report("merge 1.json 2.json", 0)), timeless(whole));

    // Another commit of the same files.
    commit(&dir, "extended", "18T13:00");
    assert_eq!(dir.report("fest class --cache cache --team extended", 0)["reused"], 2);
}

#[test]
fn another_commit_for_the_same_deadline_is_flagged_from_then_on() {
    let dir = course("");
    let first = commit(dir.team("a", HALF), "a", "14T12:00");
    commit(dir.team("b", HALF), "b", "14T12:00");
    commit(dir.team("b", RIGHT), "b", "17T12:00");
    dir.run("fest class --out out").exits(0).lacks("earlier report");

    git(dir.team("a", RIGHT), "a", "14T12:00", "git commit -qam. --amend");
    configure(&dir, "teams.b.code-due = 2021-04-18T23:59:00-05:00");
    for _ in 0..2 {
        let report = dir.report("fest class --out out", 0);
        assert!(
            attention(&report, "a")
                .contains(&format!("an earlier report in this folder has {first}"))
        );
        assert!(!attention(&report, "b").contains("earlier report"));
    }
}

#[test]
fn every_clone_may_hold_several_projects() {
    let dir = course("");
    for name in ["a", "b"] {
        dir.team(&format!("{name}/project"), RIGHT).team(&format!("{name}/starter"), WRONG);
        commit(&dir, name, "10T12:00");
    }
    assert_eq!(dir.scores(""), [50.0, 50.0]);
}

//! Work that was on time is graded, or named. The protocol here is to echo the input.

use serde_json::{Value, json};

use crate::support::*;

const FEST: &str = "fest class --cases staff --oracle cat --code-due 2021-04-15T23:59:00Z";

/// Runs commands in `class/a`, where `at DAY` sets the clock and `work DAY DRIVER` commits a driver.
/// The staff have the cases 1 and 2, and the team has committed a driver that passes one on day 9.
fn history(commands: &str) -> Dir {
    let dir = Dir::new();
    let tools = r#"export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=t,EMAIL=t@example.com}
        at() { export GIT_{AUTHOR,COMMITTER}_DATE=2021-04-$1T12:00:00Z; }
        save() { at $1; git add -A; git commit -qm "day $1"; }
        work() { mkdir -p $D; printf '#!/bin/sh\n%s\n' "$2" > $D/run; chmod +x $D/run; save $1; }
        notes() { echo $1 >> notes$1; save $1; }
        D=Deliverables/3/3.1; git init -qb main class/a; cd class/a; work 09 'echo 1'"#;
    dir.staff_echoes(2)
        .write("history", format!("{tools}\n{commands}"))
        .shell("bash -e history")
        .exits(0);
    dir
}

fn graded(dir: &Dir) -> Value {
    team(&dir.report(FEST, 0), "a").clone()
}

#[test]
fn a_late_pull_hides_no_partners_commit() {
    for pull in [
        "git pull -q --no-rebase --no-edit ../../partner main",
        "git fetch -q ../../partner main:refs/remotes/origin/main; git merge -q --no-edit origin/main",
    ] {
        let dir = history(&format!(
            "git clone -q . ../../partner; (cd ../../partner; work 14 cat); notes 20; {pull}"
        ));
        assert_eq!(graded(&dir)["score"], 50.0, "{pull}");
        let both = history(&format!(
            "git clone -q . ../../partner; (cd ../../partner; work 13 cat); notes 14; at 20; {pull}"
        ));
        assert_eq!(
            [&graded(&both)["score"], &graded(&both)["needs_attention"]],
            [&json!(50.0), &json!(false)]
        );
    }
}

#[test]
fn work_that_may_have_been_on_time_is_named_with_a_line_that_grades_it() {
    let on_branch = "git checkout -qb ours; work 12 cat; git checkout -q main; notes 14";
    for (commands, why) in [
        (format!("{on_branch}; git pack-refs --all"), "it is on the branch ours"),
        (format!("{on_branch}; at 20; git merge -q --no-edit ours"), "it was merged only later"),
        (format!("{on_branch}; at 20; git rebase -q main ours"), "committed again at 2021-04-20"),
    ] {
        let dir = history(&commands);
        let team = graded(&dir);
        let note = team["attention"][0].as_str().unwrap();
        assert!(
            team["score"] == 25.0 && note.contains("written at 2021-04-12") && note.contains(why),
            "{team}"
        );
        assert!(note.ends_with(r#"[assignments."3.1".teams."a"]"#), "{note}");
        let (line, table) = note.split_once(", put ").unwrap().1.split_once(" under ").unwrap();
        assert_eq!(graded(dir.write("testfest.toml", format!("{table}\n{line}")))["score"], 50.0);
    }
}

#[test]
fn ungraded_commits_call_for_attention_only_where_they_could_matter() {
    for commands in
        ["git checkout -qb idea; notes 10; git checkout -q main; work 11 cat", "work 16 cat"]
    {
        assert_eq!(graded(&history(commands))["needs_attention"], false, "{commands}");
    }
    let dir =
        history("git rm -q $D/run; mkdir -p $D; touch $D/notes; save 10; work 16 cat; notes 17");
    let attention = graded(&dir)["attention"].to_string();
    let first = dir.shell("git -C class/a rev-parse --short=7 HEAD~").out;
    assert!(
        attention.contains(&format!("after the deadline: {} of 2021-04-16", first.trim())),
        "{attention}"
    );
}

#[test]
fn tests_that_a_late_amend_hides_are_named() {
    let dir = history(
        "work 10 cat; echo 7 | tee $D/input1.json > $D/output1.json; save 12
        GIT_COMMITTER_DATE=2021-04-14T12:00:00Z git commit -q --amend --no-edit",
    );
    let report = dir.report(&format!("{FEST} --tests-due 2021-04-13T23:59:00Z"), 0);
    let team = team(&report, "a");
    assert!(
        team["score"] == 50.0
            && team["attention"][0].as_str().unwrap().contains("its tests count once"),
        "{team}"
    );
}

#[test]
fn a_partial_clone_gets_its_remedy() {
    for filter in ["blob:none", "tree:0"] {
        let dir = history(&format!(
            "work 20 cat; git config uploadpack.allowFilter true; cd ../..; mv class/a whole
            git clone -q --filter={filter} file://$PWD/whole class/a"
        ));
        assert!(
            graded(&dir)["attention"][0].as_str().unwrap().contains("make a full clone"),
            "{filter}"
        );
    }
}

#[test]
fn a_clone_that_git_calls_clean_is_not_called_changed() {
    let again = "echo 'run eol=lf' > .gitattributes; mkdir big; echo x > big/data; notes 10; cd ../..; mv class/a whole";
    for commands in [
        format!(
            "{again}; git clone -q --sparse whole class/a; git -C class/a sparse-checkout set Deliverables"
        ),
        format!("{again}; git clone -q -c core.autocrlf=true whole class/a"),
        "notes 10; git config core.fileMode false; chmod +x notes10".into(),
    ] {
        let dir = history(&commands);
        dir.run("fest class --cases staff").exits(0).lacks("uncommitted");
        dir.write("class/a/notes10", "more")
            .run("fest class --cases staff")
            .prints("uncommitted changes to notes10\n");
    }
}

#[test]
fn a_rerun_line_uses_the_bytes_that_were_graded_whoever_owns_the_clone() {
    let dir = history(
        "echo '* text=auto eol=crlf ident' > .gitattributes; work 10 \"echo '\\\"\\$Id\\$\\\"'\"",
    );
    if rustix::process::geteuid().is_root() {
        dir.shell("chown -R 65534 class").exits(0);
    }
    let result = &dir.report(FEST, 0)["results"][0];
    assert_eq!(result["stdout"], "\"$Id$\"\n");
    assert_eq!(dir.shell(result["detail"]["rerun"].as_str().unwrap()).exits(0).out, "\"$Id$\"\n");
}

#[test]
fn a_driver_or_a_makefile_that_is_nearly_right_is_named() {
    for file in ["Run", "run.rkt", "src/run", "MakeFile", "Makefile.txt", "src/Makefile"] {
        let dir = Dir::new();
        dir.write(format!("{}/{file}", hand_in("a")), "").staff_echoes(1);
        let attention =
            team(&dir.report("fest class --cases staff", 0), "a")["attention"].to_string();
        assert!(
            attention.contains(&format!("has {file};"))
                || attention.contains(&format!("since {file} ")),
            "{attention}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_committed_program_for_another_system_is_built_again_and_other_such_files_stay() {
    let for_sparc = [&b"\x7fELF"[..], &[0; 14], &[2, 0]].concat();
    for start in [&b"\xcf\xfa\xed\xfe"[..], b"MZ\x90\x00", &for_sparc] {
        let dir = Dir::new();
        let file = |name| format!("{}/{name}", hand_in("a"));
        dir.team("a", "[ -s sample ] && ./main").script(&file("source"), "cat").staff_echoes(1);
        dir.write(file("Makefile"), "all: main sample\nmain:\n\tcp source main\n");
        dir.write(file("main"), start).write(file("sample"), start);
        let report = dir.report("fest class --cases staff", 0);
        assert_eq!(verdicts(&report), ["pass"]);
        assert!(
            team(&report, "a")["attention"]
                .to_string()
                .contains("built again: Deliverables/3/3.1/main\"")
        );
    }
}

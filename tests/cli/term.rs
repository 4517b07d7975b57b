//! What a whole term needs: the keys of an assignment, and `testfest term`.

use crate::support::*;

#[test]
fn a_mistake_in_the_configuration_is_told_with_its_line() {
    let dir = Dir::new();
    dir.team("a", "cat").echoes("a", &[1]);
    for (keys, complaint) in [
        (
            "tiemout = 1",
            "line 3: tiemout is not a known key of [assignments.\"3.1\"]; did you mean timeout?",
        ),
        ("\ntimeout = 'soon'", "line 4: invalid value 'soon'"),
        (
            "[assignments.'3.1'.teams.a]\nreson = ''",
            "line 4: [assignments.\"3.1\"]: reson is not a known key; did you mean reason?",
        ),
        ("marks = { driver = -1 }", "line 3: [assignments.\"3.1\"]: the weights"),
    ] {
        dir.write("testfest.toml", format!("timeout = 5\n[assignments.'3.1']\n{keys}"));
        dir.run("fest class").refuses(&format!("testfest.toml: {complaint}"));
    }
}

#[test]
fn a_late_day_ends_at_the_same_hour_after_the_clocks_change() {
    let dir = Dir::new();
    dir.staff_echoes(1).team("a", "echo 0").commit_on("a", "2021-11-01T12:00:00-05:00");
    dir.team("a", "cat").commit_on("a", "2021-11-07T23:30:00-06:00");
    let keys = "time-zone = 'America/Chicago'\ncases = ['staff']\nlate-days = 1\nlate-penalty = 10";
    dir.write("testfest.toml", format!("{keys}\ncode-due = 2021-11-06T23:59:00"));
    assert_eq!(dir.scores(""), [45.0]);
    dir.write("testfest.toml", format!("{keys}\n[teams.a]\ncode-due = 2021-11-07T01:30:00"));
    dir.run("fest class")
        .refuses("line 6: teams.a.code-due: 2021-11-07T01:30:00 happens twice in America/Chicago");
}

#[test]
fn a_score_replaces_a_mark_and_the_team_sees_why() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "cat").echoes("a", &[1]);
    dir.write("testfest.toml", "[teams.a]\nscore = 0\nreason = 'copied work'");
    assert_eq!(dir.scores("--out out"), [0.0, 50.0]);
    assert_eq!(dir.json("out/teams/a/results.json")["score"], 0.0);
    for file in ["teams/a/feedback.html", "teams/a/results.json", "grades.csv"] {
        assert!(dir.read(&format!("out/{file}")).contains("copied work"), "{file}");
    }
    assert_eq!(team(&dir.report("merge out/report.json", 0), "a")["score"], 0.0);
    dir.write("testfest.toml", "[teams.a]\nscore = 0");
    dir.run("fest class").refuses("line 2: the score for a needs a reason");
}

#[test]
fn an_overlay_replaces_a_teams_files_in_its_copy_alone() {
    let dir = Dir::new();
    dir.staff_echoes(2).script("starter/run", "exec sh lib/solve").write("starter/lib/note", "");
    dir.write(
        "testfest.toml",
        "cases = ['staff']\noverlay = 'starter'\ncache = 'cache'\nout = 'out'\noracle = 'cat'",
    );
    for (team, solve) in [("a", "cat"), ("b", "tr 2 3")] {
        dir.write(format!("{}/lib/solve", hand_in(team)), solve);
    }
    dir.team("b", "cat").link(&format!("{}/run", hand_in("a")), "lib/solve");
    assert_eq!(dir.scores(""), [50.0, 25.0]);
    assert_eq!(
        (dir.scores(""), &dir.json("out/report.json")["reused"]),
        (vec![50.0, 25.0], &4.into())
    );
    assert!(dir.read("out/teams/b/feedback.html").contains("files replaced: run<"));
    let rerun = &dir.json("out/report.json")["results"][3]["detail"]["rerun"];
    assert_eq!(dir.shell(rerun.as_str().unwrap()).out, "3\n");
    assert!(dir.read(&format!("{}/run", hand_in("b"))).ends_with("cat\n"));
    dir.script("starter/run", "echo 1");
    assert_eq!(dir.scores(""), [25.0, 25.0]);
    dir.link("starter/outside", "../staff");
    dir.run("fest class").refuses("line 2: outside of the overlay is unreadable, or a link");
}

#[test]
fn the_overlays_makefile_runs_whatever_a_team_calls_its_own() {
    let dir = Dir::new();
    dir.staff_echoes(2)
        .script("starter/first", "echo 1")
        .write("starter/Makefile", "all:\n\tcp first run");
    for (team, name) in [("a", "makefile"), ("b", "GNUmakefile")] {
        dir.write(format!("{}/{name}", hand_in(team)), "all:\n\ttrue");
    }
    assert_eq!(dir.scores("--cases staff --overlay starter --out out --oracle cat"), [25.0, 25.0]);
    assert!(dir.read("out/teams/a/feedback.html").contains("files replaced: makefile<"));
    let rerun = &dir.json("out/report.json")["results"][3]["detail"]["rerun"];
    assert!(dir.shell(rerun.as_str().unwrap()).out.ends_with("1\n"));
}

/// Team a is right in 3.1 and 4.1, and team b only in 3.1.
fn term() -> Dir {
    let dir = Dir::new();
    dir.staff_echoes(2).team("a", "cat").team("b", "cat");
    dir.script("class/a/Deliverables/4/4.1/run", "cat")
        .script("class/b/Deliverables/4/4.1/run", "echo 1");
    dir.write("testfest.toml", "cases = ['staff']\n[assignments.'3.1']\n[assignments.'4.1']\n");
    dir
}

#[test]
fn a_student_who_moved_keeps_the_old_teams_marks() {
    let dir = term();
    dir.shell("for n in 3.1 4.1; do testfest fest class --assignment $n --out $n; done").exits(0);
    dir.write(
        "students.csv",
        "Student,Team 4.1,ID,Section,team,team 5.1\nann,,1,A,a,\nbob,b,2,A,a,\ncy,a,3,A,,\n",
    );
    dir.run("gradebook 3.1 4.1 --students students.csv --csv -").exits(0).shows(
        "\u{feff}Student,ID,Section,team,team 5.1,Team 4.1,3.1,4.1,total[CR]
ann,1,A,a,,,50.00,50.00,100.00[CR]
bob,2,A,a,,b,50.00,25.00,75.00[CR]
cy,3,A,,,a,,50.00,50.00[CR]
",
        "warning: the column \"team 5.1\" is for no assignment that has marks
warning: cy 3 (line 4) has no team for 3.1
",
    );
    for heading in ["team4.1", "Teams 4.1", "team (4.1)", "4.1 team"] {
        dir.write("students.csv", format!("Student,team,{heading}\nbob,a,b\n"));
        dir.run("gradebook 3.1 4.1 --students students.csv --csv -").prints("50.00,25.00,75.00");
    }
}

#[test]
fn a_students_commands_obey_the_assignments_table() {
    let dir = Dir::new();
    let own = "Deliverables/3/3.1";
    dir.script("greater", "[ $(cat $3) -gt $(cat $1) ]").script("next", "read n; echo $((n + 1))");
    dir.pair(own, 1, "1", "7").pair(own, 2, "5", "0").pair("drafts", 1, "1", "7");
    let tables =
        "[assignments.'3.1']\nchecker = './greater'\n[assignments.'3.2']\noracle = './next'";
    dir.write("testfest.toml", tables);
    assert_eq!(kinds(&dir.report(&format!("verify {own}"), 1)), ["wrong-output"]);
    dir.run(&format!("run {own}/input1.json --driver ./next")).exits(0);
    dir.shell(&format!("cd {own}; testfest verify")).exits(1);
    dir.run("run drafts --driver ./next").exits(1).lacks("warning");
    dir.run("run drafts --driver ./next --assignment 3.1").exits(0);
    dir.feed("new Deliverables/3/3.2", "8\n").exits(0);
    assert_eq!(dir.read("Deliverables/3/3.2/output1.json"), "9\n");
    dir.run("bless drafts --assignment 3.2").exits(0);
    dir.run("verify Deliverables").warns("no table of [assignments] applies");
    dir.run(&format!("verify {own} Deliverables/3/3.2")).refuses("3.1 and 3.2");
}

#[test]
fn before_the_deadline_a_students_fest_grades_the_working_copy_with_what_is_public() {
    let dir = Dir::new();
    dir.pair("class/me/staff/public", 1, "1", "1").team("me", "cat");
    let keys = "roster = ['x', 'y']\nteams.x.timeout = 3\n[assignments.'3.1']\noracle = 'cat'
        cases = ['staff/public']\nhidden = ['staff/secret']
        groups.secret = { cases = 'staff/secret/*', points = 20 }";
    dir.write("class/me/testfest.toml", format!("{keys}\ncode-due = 2999-01-01T00:00:00Z"))
        .commit("me");
    let fest = || dir.shell("cd class/me; testfest fest . --json -");
    let report = fest().exits(0).warns("the hidden cases are not here").lacks("roster").json();
    assert_eq!(column(&report, "teams", "score"), ["30.0"]);
    dir.team("me", "echo 0");
    let report = fest().exits(0).warns("uncommitted changes to Deliverables/3/3.1/run").json();
    assert_eq!(column(&report, "teams", "score"), ["0.0"]);
    dir.write("class/me/testfest.toml", format!("{keys}\ncode-due = 2021-01-01T00:00:00Z"));
    fest().refuses("line 6: cannot look for cases in staff/secret");
    let late = "code-due = 2021-01-01T00:00:00Z\nlate-days = 60000";
    dir.write("class/me/testfest.toml", format!("{keys}\n{late}"));
    fest().exits(0).warns("the hidden cases are not here");
}

#[test]
fn a_term_grades_what_is_due_and_an_unchanged_one_builds_nothing() {
    let dir = term();
    let future = "[assignments.'10.1']\ncode-due = 2999-01-01T00:00:00Z";
    dir.write("testfest.toml", format!("oracle = 'cat'\n{}{future}", dir.read("testfest.toml")));
    dir.write(
        format!("{}/Makefile", hand_in("a")),
        format!("all:\n\techo >> {}", dir.path("builds").display()),
    );
    dir.write("students.csv", "name,team,team 4.1\nann,a,\nbob,a,b\n");
    for _ in 0..2 {
        let command =
            "term class --out class/out --students students.csv --cache cache --no-sandbox";
        dir.run(command).exits(0).shows(
            "assignment  teams  cases    mean  state
3.1             2      2   50.00  graded
4.1             2      2   37.50  graded
10.1                              due 2999-01-01T00:00:00+00:00

Open class/out/index.html; the marks are in class/out/gradebook.csv
",
            "[1/3] 3.1\n[2/3] 4.1\n[3/3] 10.1\n",
        );
    }
    assert_eq!(dir.read("builds"), "\n");
    assert!(dir.read("class/out/gradebook.csv").ends_with("bob,a,b,50.00,25.00,75.00\r\n"));
    assert!(dir.read("class/out/index.html").contains("href=\"4.1/index.html\""));
    assert!(dir.has("class/out/4.1/teams/b/feedback.html"));
}

#[test]
fn an_assignment_that_cannot_be_graded_keeps_its_marks_and_stops_no_other() {
    let dir = term();
    dir.run("term class --out out").exits(0);
    dir.write(
        "testfest.toml",
        "cases = ['staff']\n[assignments.'3.1']\nhidden = ['gone']\n[assignments.'4.1']",
    );
    dir.script("class/b/Deliverables/4/4.1/run", "cat");
    dir.run("term class --out out")
        .exits(2)
        .prints("testfest.toml: line 3: cannot look for cases in gone")
        .prints("NOT GRADED; its earlier marks stand")
        .prints("raises the mark of b from 25.00")
        .warns("error: could not grade 3.1");
    assert!(dir.read("out/gradebook.csv").ends_with("b,50.00,50.00,100.00\r\n"));
    dir.run("term class --out out/4.1").refuses("not a term's");
}

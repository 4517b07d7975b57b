//! Of several marks the later stands, and none is lost. The protocol here is to echo the input.

use crate::support::*;

/// The marks in a gradebook or in a `grades.csv`, as "a 50.00, b 0.00".
fn marks_in(csv: &str) -> String {
    let rows = csv
        .lines()
        .skip(1)
        .map(|row| row.replace('"', "").split(',').take(2).collect::<Vec<_>>().join(" "));
    rows.collect::<Vec<_>>().join(", ")
}

const FEST: &str = "fest class --cases staff --oracle cat";

fn class() -> Dir {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "echo 1").staff_echoes(2);
    dir
}

#[test]
fn merge_and_gradebook_let_the_later_argument_stand_and_name_what_it_changes() {
    let dir = class();
    dir.run(&format!("{FEST} --json class.json")).exits(0);
    dir.team("b", "cat").run(&format!("{FEST} --team b --json regrade.json")).exits(0);
    for (order, marks, note) in [
        (
            "class.json regrade.json",
            "a 50.00, b 50.00",
            "regrade.json raises the mark of b from 25.00 in class.json to 50.00",
        ),
        (
            "regrade.json class.json",
            "a 50.00, b 25.00",
            "class.json lowers the mark of b from 50.00 in regrade.json to 25.00",
        ),
    ] {
        dir.run(&format!("merge {order} --out out")).exits(0).prints(note);
        assert_eq!(marks_in(&dir.read("out/grades.csv")), marks);
        assert_eq!(
            marks_in(&dir.run(&format!("gradebook {order} --csv -")).warns(note).out),
            marks
        );
    }
    dir.team("a", "echo 0").run(&format!("{FEST} --json later.json")).exits(0);
    dir.run("gradebook class.json later.json --csv -")
        .exits(0)
        .warns("lowers the mark of a from 50.00");
}

#[test]
fn assignments_with_no_name_get_a_column_each() {
    let dir = Dir::new();
    for (folder, driver) in [("hw1", "cat"), ("hw2", "echo 0")] {
        dir.script(&format!("{folder}/class/a/run"), driver).pair(
            &format!("{folder}/class/a"),
            1,
            "1",
            "1",
        );
        dir.shell(&format!("cd {folder}; testfest fest class --out fest-report --json marks.json"))
            .exits(0);
    }
    for name in ["fest-report", "marks.json"] {
        let book = dir.run(&format!("gradebook hw1/{name} hw2/{name} --csv -")).exits(0).out;
        assert_eq!(book, "team,hw1,hw2,total\r\na,52.00,2.00,54.00\r\n");
    }
    dir.script("hw1/class/b/run", "cat").pair("hw1/class/a", 2, "2", "2");
    dir.shell("cd hw1; testfest fest class --team a --json regrade.json").exits(0);
    dir.run("gradebook hw1/marks.json hw1/regrade.json hw2/marks.json --csv -")
        .refuses("does not fit hw1");
}

#[test]
fn no_report_replaces_marks_in_a_json_file_without_a_copy() {
    let dir = class();
    dir.write("testfest.toml", "json = 'class.json'").run(FEST).exits(0);
    dir.run(FEST).exits(0).lacks("previous");
    let whole = dir.read("class.json");
    dir.run(&format!("{FEST} --team b")).refuses("has the whole class's marks");
    dir.run("run staff --driver cat").exits(0).prints("are kept as previous-1-class.json");
    assert_eq!(dir.read("previous-1-class.json"), whole);
}

#[test]
fn a_fest_names_the_marks_in_its_folder_that_it_changes() {
    let dir = class();
    dir.run(&format!("{FEST} --out out")).exits(0);
    let again = dir.team("a", "echo 0").run(&format!("{FEST} --out out")).exits(0);
    again.prints("lowers the mark of a from 50.00 in out/report.json to 0.00").lacks("mark of b");
}

#[test]
fn an_edited_file_is_kept_even_in_a_copy_and_stops_a_gradebook() {
    let dir = class();
    dir.run(&format!("{FEST} --out out")).exits(0);
    let as_a_spreadsheet_saves_it =
        dir.read("out/grades.csv").replace('"', "").replace(".00", "").replace(',', ";");
    dir.write("out/grades.csv", &as_a_spreadsheet_saves_it).run("gradebook out --csv -").exits(0);

    let edited = as_a_spreadsheet_saves_it.replacen("b;25", "b;40,5", 1);
    dir.write("out/grades.csv", &edited).write("out/teams/a/feedback.html", "Well done");
    dir.shell("cp -r out copy; touch copy/report.json").exits(0);
    for report in ["copy", "copy/report.json"] {
        dir.run(&format!("gradebook {report} --csv -"))
            .refuses("adjustment = 15.5 and a reason under [assignments.\"3.1\".teams.\"b\"]");
    }
    dir.run("merge copy/report.json --out merged").refuses("has been edited");
    dir.write("out/grades.csv", edited.replace("score", "Score ").replace("40,5", "EX"));
    dir.run("gradebook out --csv -").refuses("holds only numbers");
    dir.run(&format!("{FEST} --out copy")).exits(0).prints("adjustment = 15.5");
    assert_eq!(dir.read("copy/previous-grades.csv"), edited);
    assert_eq!(dir.read("copy/previous-teams/a/feedback.html"), "Well done");
}

#[test]
fn a_pool_a_cache_or_reports_among_the_teams_are_no_team() {
    let dir = Dir::new();
    dir.script("class/a/run", "cat").pair("class/a", 1, "1", "1").script("class/b/run", "cat");
    dir.run("pool class --oracle cat --out class/pool").exits(0);
    dir.run("fest class --oracle cat --cache class/cache --out class/reports/hw1").exits(0);
    dir.shell("cp -r class/pool class/copy").exits(0);
    assert_eq!(column(&dir.report("fest class --oracle cat", 0), "teams", "name"), ["a", "b"]);
}

#[test]
fn merge_refuses_reports_between_which_a_staff_program_changed() {
    for (flags, body) in [
        ("--checker ./judge", "exit 0"),
        ("--checker 'sh judge'", "exit 0"),
        ("--validator ./judge", "exit 0"),
        ("--referee ./judge", "exec >&-; cat; exit 42"),
    ] {
        let dir = class();
        let report =
            |job: &str, name: &str| dir.run(&format!("{job} {flags} --json {name}.json")).exits(0);
        dir.script("judge", body);
        report(FEST, "class");
        report(&format!("{FEST} --team b"), "same");
        report("run staff --driver cat --shard 1/2", "first");
        dir.script("judge", &format!("# mended\n{body}"));
        report(&format!("{FEST} --team b"), "regrade");
        report("run staff --driver cat --shard 2/2", "second");
        dir.run("merge class.json same.json").exits(0);
        for command in [
            "merge class.json regrade.json",
            "gradebook class.json regrade.json --csv -",
            "merge first.json second.json",
        ] {
            dir.run(command).refuses("another version");
        }
    }
}

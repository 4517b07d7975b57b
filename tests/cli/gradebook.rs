//! Marks from several fests in one file. The protocol here is to echo the input.

use serde_json::{Value, json};

use crate::support::*;

fn stored(name: &str) -> Value {
    let text = std::fs::read_to_string(format!("{REPO}/tests/data/format-1-{name}.json"));
    serde_json::from_str(&text.unwrap()).unwrap()
}

/// A whole fest with these scores, out of 60.
fn fest(assignment: &str, scores: &[(&str, f64)]) -> Value {
    let mut report = stored("fest");
    report["assignment"] = json!(assignment);
    let team = |&(name, score): &(&str, f64)| json!({"name": name, "valid_cases": 0, "passed": 0, "total": 0, "score": score});
    report["teams"] = scores.iter().map(team).collect();
    report
}

/// c is missing from 3.2.
fn term() -> Dir {
    let dir = Dir::new();
    dir.write("1.json", fest("3.1", &[("a", 53.45), ("b", 0.1), ("c", -5.0)]).to_string());
    dir.write("2.json", fest("3.2", &[("a", 46.91), ("b", 0.2)]).to_string());
    dir
}

/// Gives the rows with plain line ends.
#[track_caller]
fn lines(ran: &Ran) -> String {
    assert_eq!(ran.code, 0, "{}", ran.err);
    ran.out.replace("\r\n", "\n")
}

fn with_students(dir: &Dir, students: impl AsRef<[u8]>) -> Ran {
    dir.write("s.csv", students).run("gradebook 1.json 2.json --students s.csv --csv -")
}

#[test]
fn each_assignment_has_a_column_and_a_missing_mark_is_blank() {
    let dir = term();
    dir.write("10.json", fest("3.10", &[("a", 1.0), ("=x", 2.0)]).to_string());
    let ran = dir.run("gradebook 10.json 2.json 1.json --csv -");
    assert_eq!(
        lines(&ran),
        "team,3.1,3.2,3.10,total\n'=x,,,2.00,2.00\na,53.45,46.91,1.00,101.36\n\
         b,0.10,0.20,,0.30\nc,-5.00,,,-5.00\n"
    );
    ran.warns("3.2 has no mark for =x, c").warns("the last 0 of the heading 3.10");
}

#[test]
fn a_regrade_stands_if_it_comes_later_and_had_the_same_cases() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "sed s/2/9/").echoes("a", &[1, 2]).echoes("b", &[1]);
    dir.run("fest class --out whole").exits(0);
    dir.team("b", "cat").run("fest class --team b --out again").exits(0);
    let ran = dir.run("gradebook whole again --csv -");
    assert_eq!(
        (&*lines(&ran), &*ran.err),
        (
            "team,3.1,total\na,54.00,54.00\nb,52.00,52.00\n",
            "warning: again raises the mark of b from 27.00 in whole to 52.00\n"
        )
    );
    dir.run("gradebook again whole --csv -")
        .prints("b,27.00")
        .warns("regrade of b in again is not used");
    dir.run("gradebook again --csv -").prints("a,,\r\nb,52.00").warns("again is only a regrade");
    dir.echoes("b", &[1, 3]).run("fest class --team b --out other").exits(0);
    dir.run("gradebook whole other --csv -").refuses("the regrade other does not fit whole");
}

#[test]
fn a_fest_with_no_assignment_is_named_after_its_place() {
    let dir = Dir::new();
    for (file, scores) in
        [("hw1/report.json", &[("a", 1.0), ("b", 2.0)][..]), ("again.json", &[("b", 3.0)])]
    {
        let mut report = fest("", scores);
        report["assignment"] = Value::Null;
        dir.write(file, report.to_string());
    }
    let ran = dir.run("gradebook hw1 again.json --csv -").warns("hw1 names no assignment");
    assert_eq!(lines(&ran), "team,hw1,total\na,1.00,1.00\nb,3.00,3.00\n");
}

#[test]
fn only_a_fests_final_marks_are_taken() {
    let dir = Dir::new();
    let run =
        |report: &Value| dir.write("r.json", report.to_string()).run("gradebook r.json --csv -");
    run(&stored("fest")).exits(0).prints("bravo,53.45,53.45");
    run(&stored("run")).refuses("r.json: it is a report of `run`");
    run(&stored("fest-shard-1")).refuses("r.json: its marks are not final: it is a shard");
    for (key, value, cause) in
        [("complete", json!(false), "interrupted"), ("filter", json!("x"), "--filter x")]
    {
        let mut report = stored("fest");
        report[key] = value;
        run(&report).warns("r.json: its marks are not final").refuses(cause);
    }
    dir.run("gradebook . --csv -").refuses("it has no report.json");
}

#[test]
fn canvas_gets_its_own_rows_and_columns_back() {
    let dir = term();
    let ran = with_students(
        &dir,
        "Student,Team,ID,Section,3.1 (12345),Final Score\n,,,,Manual Posting,\n\
         \x20   Points Possible,,,,50.00,(read only)\n\"One, Zoë\", A ,007,S1,40,9\n\
         Two,bb,008,S1,7.5,\nThree,,009,=1+1,EX,\n\"Student, Test\",,010,S1,,\n",
    );
    let expected = "\u{feff}Student,ID,Section,3.1 (12345),Final Score,Team,3.2,total\n\
         ,,,Manual Posting,,,,\n    Points Possible,,,50.00,(read only),,60.00,110.00\n\
         \"One, Zoë\",007,S1,53.45,9, A ,46.91,100.36\nTwo,008,S1,7.5,,bb,,7.50\n\
         Three,009,'=1+1,EX,,,,\n\"Student, Test\",010,S1,,,,,\n";
    assert_eq!(lines(&ran), expected);
    assert_eq!(lines(&with_students(&dir, &ran.out)), expected);
    ran.warns("3.1 is out of 50.00 in Canvas, and out of 60.00")
        .warns("One, Zoë 007 (line 4) had 40 for 3.1, and now has 53.45")
        .warns("Two 008 (line 5) is in bb, which has no mark for 3.1 (the file's 7.5 stays), 3.2")
        .warns("Three 009 (line 6) has no team")
        .warns("the team c has no students")
        .lacks("line 7");
}

#[test]
fn moodles_column_is_filled_and_its_dashes_stay() {
    let ran = with_students(
        &term(),
        "Name,Assignment: 3.1 (Real),Quiz: 1 (Real),team\nOne,-,-,c\nTwo,-,\"x\ny\",b\n",
    );
    assert_eq!(
        lines(&ran),
        "\u{feff}Name,Assignment: 3.1 (Real),Quiz: 1 (Real),team,3.2,total\n\
         One,-5.00,-,c,,-5.00\nTwo,0.10,\"x\ny\",b,0.20,0.30\n"
    );
}

#[test]
fn the_students_file_is_read_as_spreadsheets_save_it() {
    let dir = term();
    let utf16 = "\u{feff}name\tteam\r\nZoë\tb\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for students in [
        "\u{feff}name,team\r\n,\r\n\r\nZoë,b".into(),
        "Class list\r,name,team,\r,Zoë,b,\r".into(),
        Vec::from_iter(utf16),
    ] {
        let ran = with_students(&dir, students);
        assert_eq!(lines(&ran), "\u{feff}name,team,3.1,3.2,total\nZoë,b,0.10,0.20,0.30\n");
    }
    with_students(&dir, "name;quiz;team\nOne;1,5;b\n").prints("One;1,5;b;0,10;0,20;0,30");
    with_students(&dir, "name;quiz;team\nOne;1.5;b\n").prints("One;1.5;b;0.10;0.20;0.30");
}

#[test]
fn a_legacy_code_page_is_passed_through_unless_it_is_named() {
    let dir = term();
    let upper_half = Vec::from_iter(0x80..=0xff);
    for name in [&b"Zo\xeb"[..], &upper_half, b"\xa3"] {
        dir.write("s.csv", [b"name,team\n", name, b",b\n"].concat());
        dir.run("gradebook 1.json --students s.csv --csv up.csv").exits(0);
        let expected = [b"name,team,3.1,total\r\n", name, b",b,0.10,0.10\r\n"].concat();
        assert_eq!(std::fs::read(dir.path("up.csv")).unwrap(), expected);
    }
    dir.run("gradebook 1.json --students s.csv --encoding windows-1250 --csv -").prints("Ł,b,0.10");
    dir.write("2.json", fest("課題", &[("b", 1.0)]).to_string());
    dir.run("gradebook 2.json --students s.csv --csv -").refuses("with --encoding");
}

#[test]
fn an_ambiguous_students_file_is_refused_with_the_cause() {
    let dir = term();
    dir.write("2.json", fest("3.2", &[("xy", 1.0), ("XY", 2.0)]).to_string());
    for (students, cause) in [
        ("name,group\nOne,a\n", "s.csv: it has no column called team"),
        ("team,Team\na,b\n", "2 columns called team"),
        ("name,team\n", "it has no students"),
        ("name,team\n\nOne, Zoe,a\n", "line 3 has more cells"),
        ("team,3.1,3.1 (7)\na,,\n", "could both be for 3.1"),
        ("name,team\nOne,Xy\n", "line 2: the team Xy could be XY, xy"),
    ] {
        with_students(&dir, students).refuses(cause);
    }
}

#[test]
fn nothing_is_lost_to_the_gradebook() {
    let dir = term();
    let students = "name,team\nOne,a\n";
    dir.write("s.csv", students).pair("tests", 1, "1", "1");
    dir.run("gradebook 1.json --csv tests/output1.json").refuses("a fixture");
    dir.run("gradebook 1.json --csv 2.json").refuses("would replace 2.json");
    dir.run("gradebook 1.json --csv s.csv").refuses("would replace s.csv");
    for _ in 0..2 {
        dir.run("gradebook 1.json --csv teams.csv").exits(0).prints("1 assignment for 3 teams");
        dir.run("gradebook 1.json --students s.csv --csv ./s.csv").exits(0);
    }
    assert_eq!(dir.read("previous-1-s.csv"), students);
    assert!(!dir.has("previous-2-s.csv"));
    dir.run("gradebook 1.json --csv s.csv").refuses("would replace s.csv");
    dir.run("gradebook 2.json --students s.csv --csv -")
        .prints("name,team,3.1,3.2,total\r\nOne,a,53.45,46.91,46.91")
        .warns("total leaves out 3.1");
}

#[test]
fn a_sheet_that_looks_like_a_gradebook_is_copied_first() {
    let dir = term();
    let exams = "team,essay,total\na,7,7\n";
    dir.write("exams.csv", exams)
        .run("gradebook 1.json --csv exams.csv")
        .prints("previous-1-exams");
    assert_eq!(dir.read("previous-1-exams.csv"), exams);
    dir.write("other.csv", "team,essay,total points\na,7,7\n");
    dir.run("gradebook 1.json --csv other.csv").refuses("holds something else");
}

#[test]
fn retyped_headings_and_moved_columns_are_still_found() {
    let dir = term();
    let ran = with_students(&dir, "TEAM,ASSIGNMENT: 3.1 (REAL),3.2 （7）,Total\nb,-,,9\n");
    assert_eq!(
        lines(&ran),
        "\u{feff}TEAM,ASSIGNMENT: 3.1 (REAL),3.2 （7）,Total,total\nb,0.10,0.20,9,0.30\n"
    );
    with_students(&dir, "Student, team, ID, Section\nOne,b,1,S\n").prints("One,1,S,b,0.10");
    with_students(&dir, "ID,Student,team\n,Points Possible,\n1,One,b\n")
        .prints(",Points Possible,,60.00,60.00,120.00");
}

#[test]
fn an_unclosed_quote_does_not_swallow_students() {
    with_students(&term(), "team,name\na,\"One\nb,Two\n").refuses("quote on line 2 is not closed");
}

#[test]
fn an_earlier_total_does_not_outlive_its_marks() {
    with_students(&term(), "name,team,total\nOne,z,9.00\n").prints("One,z,,,\r\n");
}

#[test]
fn a_teams_name_is_found_as_a_spreadsheet_may_save_it() {
    let dir = Dir::new();
    dir.write(
        "1.json",
        fest("3.1", &[("007", 1.0), ("\u{e9}quipe", 2.0), ("70", 3.0)]).to_string(),
    );
    dir.write("s.csv", "name,team\nOne,7\nTwo,e\u{301}quipe\n");
    let ran = dir.run("gradebook 1.json --students s.csv --csv -");
    ran.prints("One,7,1.00").prints("quipe,2.00");
}

#[test]
fn classrooms_teams_are_known_without_each_assignments_slug() {
    let dir = Dir::new();
    dir.write("1.json", fest("3.1", &[("hw1-submissions/hw1-ann", 1.0)]).to_string());
    dir.script("hw2-submissions/hw2-ann/Deliverables/3/3.2/run", "cat");
    dir.pair("hw2-submissions/hw2-ann/Deliverables/3/3.2", 1, "1", "1");
    dir.run("fest hw2-submissions --json 2.json").exits(0);
    let both = lines(&dir.run("gradebook 1.json 2.json --csv -"));
    assert_eq!(both, "team,3.1,3.2,total\nann,1.00,52.00,53.00\n");
    for typed in ["ann", "hw1-ann", "hw2-submissions/hw2-ann"] {
        with_students(&dir, format!("name,team\nOne,{typed}\n")).prints("ann,1.00,52.00,53.00");
    }

    // Two sections of one assignment may each have an ann.
    dir.write("b.json", fest("3.1", &[("b-submissions/b-ann", 2.0)]).to_string());
    let sections = dir.run("gradebook 1.json b.json --csv -");
    sections.prints("b-submissions/b-ann,2.00").prints("hw1-submissions/hw1-ann,1.00");
}

//! The students' file, as Canvas and Moodle write it and read it back.

use crate::support::*;

/// The gradebook for this file, where the team a has 52 and b has 2.
fn upload(assignment: &str, students: &str) -> Ran {
    let dir = Dir::new();
    for (team, driver) in [("a", "cat"), ("b", "echo 0")] {
        let folder = format!("class/{team}/Deliverables/{assignment}");
        dir.script(&format!("{folder}/run"), driver).pair(&folder, 1, "1", "1");
    }
    dir.run(&format!("fest class --assignment {assignment} --out out")).exits(0);
    let ran =
        dir.write("students.csv", students).run("gradebook out --students students.csv --csv -");
    Ran { out: ran.out.replace('\r', ""), ..ran }
}

#[test]
fn canvas_gets_the_headings_that_it_needs() {
    let split = upload("hw", "\u{feff}LastName,FirstName,ID,Section,team\nDoe,Zo\u{eb},1,S,a\n");
    assert_eq!(
        split.out,
        "LastName,FirstName,ID,Section,team,hw,total\nDoe,Zo\u{eb},1,S,a,52.00,52.00\n"
    );
    upload("hw", "Student,ID,team\nAnn,1,a\n").warns("no Section column");
    for own in ["", ",3.1.2", ",Assignment 3.1.2"] {
        let book = upload("3.1.2", &format!("Student,ID,Section,team{own}\nAnn,1,S,a\n"))
            .lacks("Section column");
        assert_eq!(
            book.out,
            "\u{feff}Student,ID,Section,team,Assignment 3.1.2,total\nAnn,1,S,a,52.00,52.00\n"
        );
    }
}

#[test]
fn moodles_column_of_points_is_found_in_any_language() {
    for (headings, before, after) in [
        ("External tool: hw (Real)", "-", "52.00"),
        ("Devoir\u{a0}: hw (Brut),Devoir\u{a0}: hw (Feedback)", "-,", "52.00,"),
        ("Aufgabe: hw (Punkte),Aufgabe: hw (Prozent),Aufgabe: hw (Note)", "-,-,-", "52.00,-,-"),
        ("hw (Punkte),Kurs gesamt (Punkte)", "-,9", "52.00,9"),
        ("\u{8ab2}\u{984c}\u{ff1a}hw\u{ff08}\u{5b9f}\u{6570}\u{ff09}", "-", "52.00"),
    ] {
        let book = upload("hw", &format!("E-Mail,team,{headings}\na@example.com,a,{before}\n"));
        assert_eq!(
            book.out,
            format!("\u{feff}E-Mail,team,{headings},total\na@example.com,a,{after},52.00\n")
        );
    }
    for other in ["hw (resubmitted)", "Assignment: hw (Percentage)"] {
        upload("hw", &format!("E-Mail,team,{other}\na@example.com,a,-\n"))
            .prints("a,-,52.00,52.00");
    }
}

#[test]
fn a_student_on_two_rows_does_not_get_two_teams_marks() {
    for students in [
        "Student,ID,Section,team\nBo,2,S1,a\nBob,2,S2,b\n",
        "Name,team\nBob,a\nbob,b\n",
        "Student,ID,SIS Login ID,Section,team\nBo,007,bo,S,a\nBo,7,,S,b\n",
        "Name,NetID,Group ID,team\nBo,bo,1,a\nBob,bo,2,b\n",
    ] {
        upload("hw", students).refuses("(line 3) is on line 2 too");
    }
    upload("hw", "Student,ID,Section,team\nBob,2,S,a\nBob,3,S,b\nBob,3,T,B\n").exits(0);
    upload("hw", "Name,Section ID,team\nAnn,1,a\nBob,1,b\nBob,1,\n").exits(0);
}

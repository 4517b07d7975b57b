//! What a report says is what happened.

use crate::support::*;

#[test]
fn no_excerpt_of_a_stream_cuts_a_character() {
    let dir = Dir::new();
    let euros = |count| format!("printf x; yes \u{20ac}\u{20ac} | head -n {count} | tr -d '\\n'");
    dir.scripted(".", 1, "./long >&2; ./long; exit 3", "1").script("long", &euros(90_000));
    for flags in ["", "--max-output 100K"] {
        let report = dir.report(&format!("run --driver ./fake {flags}"), 1).to_string();
        assert!(
            report.contains("\u{20ac}\\n[\u{2026}]") && !report.contains('\u{fffd}'),
            "{flags}"
        );
    }
}

#[test]
fn a_crash_after_the_referee_accepted_says_so_and_names_the_flag() {
    let dir = Dir::new();
    dir.script("referee", "echo go; read -r move; exit 42").staff_echoes(1);
    dir.team("a", "read -r go; echo move; read -r more || exit 1");
    let fest = "fest class --cases staff --referee ./referee --out out";
    dir.run(fest).exits(0).prints("the referee accepted").prints("--stop-driver");
    let feedback = dir.read("out/teams/a/feedback.html");
    assert!(feedback.contains("the referee accepted, but the driver exited with code 1"));
    assert_eq!(dir.scores("--cases staff --referee ./referee --stop-driver"), [50.0]);
}

#[test]
fn one_of_many_right_answers_is_not_called_expected() {
    let dir = Dir::new();
    dir.script("referee", "read -r move; exit 43").script("checker", "grep -q 7 \"$3\"");
    dir.team("a", "echo 0").pair("staff", 1, "1", "77");
    for judge in ["--referee ./referee", "--checker ./checker"] {
        dir.run(&format!("fest class --cases staff {judge} --out out"))
            .exits(0)
            .lacks("only the files");
        let feedback = dir.read("out/teams/a/feedback.html");
        assert!(feedback.contains("sample answer") && !feedback.contains("expected"), "{feedback}");
    }
    dir.run("fest class --cases staff --checker ./checker")
        .exits(0)
        .prints("rest on the checker's word");
}

//! What the pages and the terminal tell a reader. `tests/browser/` tests how the pages behave.

use crate::support::*;

/// Dies as Node does after some debugging, with the cause far from both ends of stderr.
const NODE_CRASH: &str = r"{ seq -f 'debug %g' 40; echo 'TypeError: x is null'
seq -f '    at frame%g' 40; printf '\nNode.js v20.20.2\n'; } >&2; exit 1";

#[test]
fn needs_attention_quotes_the_cause() {
    let dir = Dir::new();
    dir.team("a", "cat").echoes("a", &[1, 2]).team("b", NODE_CRASH);
    dir.run("fest class").prints("exited with code 1: TypeError: x is null");
}

#[test]
fn long_stderr_is_shortened_around_its_cause() {
    let dir = Dir::new();
    dir.script("driver", NODE_CRASH).pair("t", 1, "1", "1");
    dir.run("run t --driver ./driver").prints("lines left out\n  │ TypeError: x is null\n  ┆");
}

#[test]
fn feedback_has_the_input_of_every_case_that_failed_alike() {
    let dir = Dir::new();
    let inputs: Vec<u32> = (7001..=7032).collect();
    dir.team("a", "cat").echoes("a", &inputs).team("b", NODE_CRASH);
    dir.run("fest class --out out").exits(0);
    let feedback = dir.read("out/teams/b/feedback.html");
    assert!(feedback.contains("crash: 32 cases failed the same way"));
    assert!(inputs.iter().all(|input| feedback.contains(&format!("\n{input}\n"))));
    assert_eq!(feedback.matches("frame40").count(), 1);
}

#[test]
fn a_configuration_at_the_root_of_the_class_is_not_ignored_silently() {
    let dir = Dir::new();
    dir.team("a", "cat").echoes("a", &[1]).write("class/testfest.toml", "");
    dir.run("fest class").prints("class/testfest.toml is ignored");
    dir.run("fest class --config ./class/testfest.toml").exits(0).lacks("is ignored");
}

#[test]
fn either_line_settles_a_dispute_whatever_the_names() {
    let dir = Dir::new();
    let names = ["a\"\\'", "b\u{202e}\u{7f}e\u{301}"];
    for (name, output) in names.iter().zip(["1", "2"]) {
        dir.team(name, "cat").pair(&hand_in(name), 1, "1", output);
    }
    dir.write("staff.toml", "");
    let advice = dir.run("fest class --config staff.toml").prints("at the top of staff.toml").out;
    for (label, standings) in [
        ("if this case is right: ", ["rejected", "counted"]),
        ("if it is wrong: ", ["counted", "rejected"]),
    ] {
        let line = advice.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap();
        dir.write("staff.toml", line);
        let report = dir.report("fest class --config staff.toml --run true", 0);
        assert_eq!(column(&report, "cases", "standing"), standings);
    }
}

#[test]
fn a_page_holds_a_long_input_and_every_right_answer() {
    let dir = Dir::new();
    let long = format!("\"{0}middle{0}\"", "x".repeat(20_000));
    dir.team("a", "exit 1").pair(&hand_in("a"), 1, &long, "1");
    dir.run("fest class --out out").exits(0);
    assert!(dir.read("out/teams/a/feedback.html").contains("xmiddlex"));

    dir.write("t.json", r#"[{"input": 1, "expect_any": [7654, 8765]}]"#);
    dir.run("run t.json --each .[] --driver false --html page.html").exits(1);
    assert!(dir.read("page.html").contains("8765"));
}

#[test]
fn a_page_shows_the_input_as_the_driver_got_it() {
    let dir = Dir::new();
    dir.team("a", "exit 1").pair(&hand_in("a"), 1, "[1,\t2]  \n", "1");
    for (flags, shown) in [("", ">[1,\t2]  \n"), ("--feed compact", ">[1,2]\n")] {
        dir.run(&format!("fest class --out out {flags}")).exits(0);
        let page = dir.read("out/teams/a/feedback.html").replace(">\n", ">");
        assert!(page.contains(shown), "{flags}");
    }
}

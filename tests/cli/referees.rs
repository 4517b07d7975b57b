//! Dialogues. The referee sends a number, and wants it doubled.

use crate::support::*;

const REFEREE: &str = r#"
n=$(cat "$1"); echo $n; read reply
[ $n != 13 ] || { echo UNLUCKY >&2; exit 1; }
[ "$reply" != $((2 * n)) ] || exit 42
echo "$reply is not twice $n" > "$3"teammessage.txt; echo "SECRET $(cat "$2")" > "$3"judgemessage.txt; exit 43"#;
const HONEST: &str = "read n; echo $((2 * n))";

fn game() -> Dir {
    let dir = Dir::new();
    dir.script("referee", REFEREE).write("s/1.in", "2").write("s/2.in", "3");
    dir
}

fn run(dir: &Dir, driver: &str, flags: &str) -> Ran {
    dir.script("driver", driver)
        .run(&format!("run s --driver ./driver --referee ./referee {flags}"))
}

#[test]
fn each_ending_has_its_verdict() {
    let dir = game();
    for (driver, flags, verdict) in [
        (HONEST, "", "pass"),
        ("read n; echo $((2 * n)); exit 3", "", "crash"),
        ("read n; echo $((2 * n)); sleep 900", "--timeout 0.3", "timeout"),
        ("read n; echo $((2 * n)); sleep 900", "--stop-driver", "pass"),
        ("read n; echo 0; sleep 900", "--timeout 800", "mismatch"),
        ("read n", "", "mismatch"),
        ("kill -SEGV $$", "", "crash"),
        ("read n; read more", "--timeout 0.3", "timeout"),
    ] {
        assert_eq!(
            verdicts(&run(&dir, driver, &format!("{flags} --json -")).json()),
            [verdict; 2],
            "{driver}"
        );
    }
    dir.write("s/2.in", "13");
    assert_eq!(verdicts(&run(&dir, HONEST, "--json -").json()), ["pass", "bad-fixture"]);
}

#[test]
fn a_failure_shows_the_dialogue_and_a_line_that_repeats_it() {
    let dir = game();
    dir.write("s/2.ans", "six");
    let ran =
        run(&dir, "read n; echo 4", "").prints("the referee rejects the driver: 4 is not twice 3");
    let ran = ran.prints("  referee │ 3\n   driver │ 4\n").prints("SECRET six");
    let line = ran.out.lines().find_map(|line| line.strip_prefix("  rerun: ")).unwrap();
    dir.shell(line).prints("4 is not twice 3").prints("0 passed, 1 failed");
    run(&dir, "read n; read more", "--timeout 0.2")
        .prints("the referee spoke last")
        .prints("flush");
}

#[test]
fn a_team_gets_its_own_message_and_pays_for_no_fault_of_the_referees() {
    let dir = game();
    dir.team("a", HONEST).team("b", "read n; echo 4").write("s/3.in", "13");
    let flags = "--cases s --referee ./referee --cache cache --out out";
    assert_eq!(dir.scores(flags), [50.0, 25.0]);
    dir.run(&format!("fest class {flags}"))
        .prints("DISPUTED: 1 case")
        .prints("0 of 4 executions reused")
        .prints("UNLUCKY");
    let for_staff = dir.read("out/index.html");
    assert!(for_staff.contains("UNLUCKY") && for_staff.contains("SECRET"));
    for file in
        ["feedback.html", "results.json"].map(|name| dir.read(&format!("out/teams/b/{name}")))
    {
        assert!(
            file.contains("4 is not twice 3")
                && !file.contains("SECRET")
                && !file.contains("UNLUCKY")
        );
    }
    let whole = timeless(dir.report("fest class --cases s --referee ./referee", 0));
    dir.shell("for i in 1 2; do testfest fest class --cases s --referee ./referee --shard $i/2 --json $i.json; done");
    assert_eq!(timeless(dir.report("merge 1.json 2.json", 0)), whole);
}

#[test]
fn an_ending_that_is_no_rejection_says_what_the_referee_thought() {
    let dir = game();
    run(&dir, "read n; exit 3", "").prints("exited with code 3 (the referee says: is not twice 2)");
    run(&dir, "read n; echo $((2 * n)); sleep 900", "--timeout 0.3")
        .prints("the referee has accepted")
        .prints("--stop-driver");
}

#[test]
fn inputs_alone_are_found_beside_pairs_and_templates_are_not() {
    let dir = game();
    dir.write("s/sample/1.in", "4").write("s/sample/1.ans", "8");
    dir.write("s/graph.big.in", "6").write("s/max_constraints.in", "7");
    dir.write("s/sample/Makefile.in", "all:");
    run(&dir, HONEST, "").exits(0).prints("5 passed");
    dir.write("only/1.in", "2").run("verify only --validator true").prints("1 valid");

    dir.team("plain", HONEST).team("tidy", HONEST);
    for name in ["requirements.in", "Makefile.in", "src/config.h.in"] {
        dir.write(format!("{}/{name}", hand_in("tidy")), "5");
    }
    assert_eq!(dir.scores("--cases s --referee ./referee"), [50.0, 50.0]);
}

#[test]
fn a_fest_in_which_nothing_can_be_judged_says_why() {
    let dir = game();
    dir.team("a", "echo 'connect: Permission denied' >&2").write("unlucky/1.in", "13");
    let ran = dir.run("fest class --cases unlucky --referee ./referee").exits(2);
    ran.warns("it said: UNLUCKY").warns("rerun: ").warns("give --loopback");
}

#[test]
fn what_cannot_go_with_a_referee_is_refused() {
    let dir = game();
    dir.run("run s --referee ./referee").refuses("--driver");
    dir.run("run s --referee ./absent --driver cat").refuses("error: cannot start the referee");
    dir.run("run s --referee ./referee --driver serve:cat")
        .refuses("cannot take part in a dialogue");
    dir.run("run s --referee ./referee --driver cat --checker true").refuses("drop --checker");
    dir.run("run s --driver cat --loopback").refuses("needs --referee");
}

//! One driver process for many cases.

use crate::support::*;

const WELL: &str = "say output 1";

/// A case for each of these commands, which expects 1.
fn serving(commands: &[&str]) -> Dir {
    let dir = Dir::new();
    dir.program("server", include_str!("../drivers/fake-server.sh"));
    for (id, commands) in (1..).zip(commands) {
        dir.scripted("s", id, &format!("{commands} # {id}"), "1");
    }
    dir
}

fn run(dir: &Dir, flags: &str) -> serde_json::Value {
    dir.run(&format!("run s --driver serve:./server -j 1 --json - {flags}")).json()
}

#[test]
fn one_process_takes_every_case_and_is_let_finish() {
    let dir = serving(&["echo $$ >> pids; say output 1"; 5]);
    dir.script("wrapper", "./server; echo bye; touch finished");
    dir.run("run s --driver serve:./wrapper -j 1").exits(0);
    let pids = dir.read("pids");
    let first = pids.lines().next().unwrap();
    assert_eq!(Vec::from_iter(pids.lines().take(5)), [first; 5]);
    assert!(dir.has("finished"));
}

#[test]
fn each_misdeed_fails_its_own_case_and_no_other() {
    for (misdeed, verdict) in [
        ("say output 2", "mismatch"),
        ("say rejected no", "crash"),
        ("say error boom", "crash"),
        ("exit 0", "crash"),
        ("kill -SEGV $$", "crash"),
        ("sleep 900", "timeout"),
        ("cat /dev/zero", "output-limit"),
        ("say output $(seq -s0 999)", "output-limit"),
        ("echo debug; say output 1", "bad-output"),
        ("seq=99; say output 1", "bad-output"),
        ("say output 1; say output 1", "bad-output"),
        ("say output 1; sleep 0.02; echo late", "bad-output"),
        ("say output 1; sleep 0.02; cat /dev/zero", "bad-output"),
        ("say output 1; exit 3", "pass"),
    ] {
        let dir = serving(&[misdeed, WELL, misdeed, WELL, WELL, misdeed]);
        let timeout = if verdict == "timeout" { 0.5 } else { 20.0 };
        let report = run(&dir, &format!("--timeout {timeout} --max-output 1K"));
        assert_eq!(
            verdicts(&report),
            [verdict, "pass", verdict, "pass", "pass", verdict],
            "{misdeed}"
        );
    }
}

#[test]
fn only_an_answer_that_says_so_is_a_rejection() {
    let dir = serving(&["say rejected no", "say error boom", "exit 1", WELL]);
    let report = run(&dir, "--must-reject '*' --reject-code 3");
    assert_eq!(verdicts(&report), ["pass", "crash", "crash", "mismatch"]);
    assert_eq!(report["results"][1]["stderr"], "boom");
}

#[test]
fn a_new_failure_is_tried_in_a_new_process_and_a_known_one_is_not() {
    let dir = serving(&["state=2; say output 1", "say output ${state:-1}"]);
    let report = run(&dir, "");
    assert_eq!(verdicts(&report), ["pass", "pass"]);
    assert!(
        report["notices"][0].as_str().unwrap().ends_with("s/input2.json (mismatch, then pass)")
    );
    dir.write("known", "s/input2.json");
    assert_eq!(verdicts(&run(&dir, "--known-failures known")), ["pass", "mismatch"]);
    dir.run("verify s --oracle serve:./server -j 1").exits(0).prints("(wrong-output, then valid)");
}

#[test]
fn start_up_is_not_the_first_cases_time_or_stderr() {
    let dir = serving(&[WELL, "echo mine >&2; say output 2"]);
    dir.script("slow", "echo loading >&2; sleep 1.5; exec ./server");
    let report = dir.report("run s --driver serve:./slow -j 1 --timeout 1 --strict-stderr", 1);
    assert_eq!(verdicts(&report), ["pass", "mismatch"]);
    assert_eq!(report["results"][1]["stderr"], "mine\n");
    dir.shell(report["results"][1]["detail"]["rerun"].as_str().unwrap())
        .prints("expected 1, got 2");
}

#[test]
fn a_driver_that_cannot_serve_gets_one_message() {
    let dir = serving(&[WELL; 30]);
    dir.script("broken", "echo $$ >> starts; echo no module >&2; exit 1");
    dir.run("run s --driver serve:./broken -j 1").refuses("before it read a request: no module");
    assert_eq!(dir.read("starts").lines().count(), 3);
    dir.run("verify s --oracle serve:./broken").refuses("cannot start the oracle");
    dir.run("run s --driver 'serve:wc -c' --timeout 0.2").refuses(r#"{"seq": 1, "output": "…"}"#);
    let ran =
        dir.run("run s --driver serve:cat").exits(1).prints("29 more cases failed the same way");
    ran.prints(r#"{"seq": 1, "output": "…"}"#);
}

#[test]
fn teams_can_serve_in_the_sandbox_and_from_the_cache() {
    let dir = serving(&[
        WELL,
        "say output $(cat mood)",
        WELL,
        "say output 1; [ $(cat mood) = 1 ] || echo more",
    ]);
    for (team, mood) in [("a", "1"), ("b", "2")] {
        dir.program(&format!("{}/run", hand_in(team)), &dir.read("server"));
        dir.write(format!("{}/mood", hand_in(team)), mood);
    }
    dir.team("c", "exit 1");
    for _ in 0..2 {
        assert_eq!(
            dir.scores("--cases s --run serve: --oracle 'echo 1' --cache cache"),
            [50.0, 25.0, 0.0]
        );
    }
}

#[test]
fn the_built_in_drivers_serve() {
    let dir = Dir::new();
    for game in ["backgammon", "santorini"] {
        let driver = format!("'serve:{TESTFEST} driver {game} --serve'");
        dir.run(&format!("run {REPO}/suites/{game} --driver {driver} --oracle {driver}"))
            .exits(0)
            .lacks("skipped");
        dir.run(&format!("fuzz --game {game} --driver {driver} --cases 200")).exits(0);
    }
    let ran = dir
        .feed("driver backgammon --serve", "{\"seq\": 4, \"input_base64\": \"WzFd\"}\n")
        .exits(0);
    assert!(ran.json()["seq"] == 4 && ran.json()["rejected"].is_string());
}

#[test]
fn slow_first_cases_are_not_taken_for_a_wait_for_the_end_of_input() {
    for slow in ["sleep 0.9; say output 1", "cat > /dev/null"] {
        let report = run(&serving(&[slow, slow, WELL]), "--timeout 0.5");
        assert_eq!(verdicts(&report), ["timeout", "timeout", "pass"], "{slow}");
    }
}

#[test]
fn a_failed_start_quotes_the_error_and_not_what_follows_it() {
    let dir = serving(&[WELL]);
    let like_node = r"a.js:1\nSyntaxError: no\n    at onError (a.js)\n\nNode.js v20\n";
    dir.script("broken", &format!("printf '{like_node}' >&2; exit 1"));
    dir.run("run s --driver serve:./broken").refuses("request: SyntaxError: no");
}

#[test]
fn a_slip_in_the_protocol_is_named() {
    let run = |slip: &str| {
        let dir = serving(&[WELL; 3]);
        dir.script("slip", &format!("while read -r line; do {slip}; done"));
        dir.run("run s --driver serve:./slip -j 1 --timeout 0.5")
    };
    run(r#"echo '{"seq": 1, "output": [1]}'"#).prints("has an output that is not a string");
    run(r#"echo '{"output": "1"}'"#).prints("lacks a number in seq");
    run(r#"printf '{"seq": 1, "output": "1"}'"#).warns("ends its answer with no line break");
}

#[test]
fn a_request_holds_nothing_that_a_reader_may_take_for_a_line_break() {
    let dir = serving(&[WELL]);
    dir.write("s/input1.json", "\"é\u{85}\u{2028}\u{2029}\"");
    dir.script("logged", r#"head -n 1 > sent; echo '{"seq": 1, "output": "1"}'"#);
    dir.run("run s --driver serve:./logged").exits(0);
    assert!(dir.read("sent").contains(r"é\u0085\u2028\u2029"));
}

#[test]
fn a_driver_that_crashes_on_every_request_is_shown_the_protocol() {
    let example = "a serving driver answers each line";
    serving(&["exit 1"; 2]).run("run s --driver serve:./server").exits(1).prints(example);
    serving(&["exit 1", WELL]).run("run s --driver serve:./server").exits(1).lacks(example);
}

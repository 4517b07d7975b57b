//! `--warm` with shell scripts as interpreters. `tests/runtimes/zoo.rs` has the real ones.

use crate::support::*;

/// A start-up that is worth saving, even on a busy machine.
const SLOW: &str = "sleep 0.1";
const ECHO: &str = "read n; echo $n";
const RUN: &str = "run staff --driver ./run -j 2";

/// Twelve cases, and a script `run` that starts `inner`.
fn suite(script: &str, inner: &str) -> Dir {
    let dir = Dir::new();
    dir.staff_echoes(12).script("run", script).script("inner", inner);
    dir
}

#[track_caller]
fn assert_forks((forks, said): (usize, String)) {
    assert_eq!(said, "");
    assert!(forks >= 3, "{forks} forks");
}

#[test]
fn output_before_the_read_and_an_exit_handler_belong_to_every_case() {
    let inner = format!("printf '2,'; echo log >&2; trap 'printf ,3' EXIT; {SLOW}; {ECHO}");
    let dir = suite("printf '[1,'; ./inner; echo ']'", &inner);
    for n in 1..=12 {
        dir.pair("staff", n, &format!("{n}\n"), &format!("[1,2,{n},3]"));
    }
    assert_forks(dir.warm_as_cold(RUN));
}

#[test]
fn the_script_runs_for_each_case_and_has_its_own_exit_code() {
    let inner = format!("echo >> /dev/null; {SLOW}; {ECHO}; exit $((n + 1))");
    let dir = suite("./inner | cat; echo >> log; exit 0", &inner);
    assert_forks(dir.warm_as_cold(RUN));
    assert!(dir.read("log").len() >= 24);
    dir.script("run", "./inner; [ $? != 11 ]");
    assert_forks(dir.warm_as_cold(RUN));
    assert_eq!(verdicts(&dir.report(&format!("{RUN} --warm"), 1))[9], "crash");
}

#[test]
fn a_script_that_writes_and_then_becomes_its_interpreter_still_runs_for_each_case() {
    let dir = suite("echo >> log; exec ./inner", &format!("{SLOW}; {ECHO}"));
    let report = dir.report(&format!("{RUN} --warm"), 0);
    assert_eq!(report["results"][11]["warm"], true);
    assert!(dir.read("log").len() >= 12);
}

#[test]
fn each_fork_reads_an_open_file_from_where_the_start_up_left_it() {
    let inner = format!("exec 3< list; read x <&3; {SLOW}; read n; read x <&3; echo $((n * x))");
    let dir = suite("./inner", &inner);
    dir.write("list", "7\n1\n5\n");
    assert_forks(dir.warm_as_cold(RUN));
}

#[test]
fn failures_of_every_kind_are_those_of_a_cold_run() {
    let inner = format!(
        "{SLOW}; read n; case $n in 7) exit 3;; 8) n=0;; 9) sleep 60;; 10) printf %02000d 0; sleep 60;; 11) echo no;; esac
        echo $n"
    );
    let dir = suite("./inner", &inner);
    dir.staff_echoes(20);
    let flags = format!("{RUN} --timeout 1.5 --max-output 1K");
    assert_forks(dir.warm_as_cold(&flags));
    let report = dir.report(&format!("{flags} --warm"), 1);
    let kinds = ["crash", "mismatch", "timeout", "output-limit", "bad-output"];
    assert_eq!(verdicts(&report)[6..11], kinds);
    assert_eq!(column(&report, "results", "warm")[6..11], ["null"; 5]);
}

#[test]
fn a_child_that_a_fork_leaves_is_ended() {
    let inner = format!("{SLOW}; {ECHO}; sleep 300 > /dev/null 2>&1 & echo $! > left$n");
    let dir = suite("./inner", &inner);
    assert_eq!(dir.report(&format!("{RUN} --warm"), 0)["results"][11]["warm"], true);
    dir.assert_gone("left12");
}

#[test]
fn no_held_process_outlasts_the_run() {
    let dir = suite("./inner $PWD", &format!("{SLOW}; {ECHO}"));
    assert_forks(dir.warm_as_cold(RUN));
    dir.shell("ps -eo args")
        .lacks(&format!("inner {}", dir.path("").to_str().unwrap().trim_end_matches('/')));
}

#[test]
fn every_feed_reaches_a_fork() {
    let dir = suite("./inner", &format!("{SLOW}; read -r first; printf %s \"$first\"; cat"));
    for n in 1..=12 {
        let value = format!("{{\"n\": [{n}, \"{}\"]}}\n", "x".repeat(n * 9));
        dir.pair("staff", n, &value, &value);
    }
    for feed in ["verbatim", "pretty", "compact", "padded", "dribble"] {
        assert_forks(dir.warm_as_cold(&format!("{RUN} --feed {feed}")));
    }
}

#[test]
fn the_start_up_counts_against_each_cases_time() {
    let inner = "sleep 1; read n; [ $n != 12 ] || sleep 1.5; echo $n";
    let report =
        suite("./inner", inner).report("run staff --driver ./run -j 3 --warm --timeout 2", 1);
    assert_eq!(verdicts(&report)[10..], ["pass", "timeout"]);
    assert_eq!(report["results"][10]["warm"], true);
}

#[test]
fn the_start_up_counts_against_a_scripts_own_limit() {
    let inner = "sleep 1; read n; [ $n != 12 ] || sleep 1.5; echo $n";
    let report =
        suite("timeout 2 ./inner", inner).report("run staff --driver ./run -j 3 --warm", 1);
    assert_eq!(verdicts(&report)[10..], ["pass", "crash"]);
}

#[test]
fn what_a_fork_would_lose_or_share_keeps_a_driver_cold_and_is_said_once() {
    for (start, reason) in [
        ("echo > note", "it writes a file before it reads"),
        ("mkdir -p d$$", "it writes a file before it reads"),
        ("sleep 5 > /dev/null 2>&1 &", "it has a child process when it reads"),
        ("exec 3< run; flock -s 3", "it takes a lock before it reads"),
    ] {
        let dir = suite("./inner", &format!("{SLOW}\n{start}\n{ECHO}"));
        let said = format!("--warm has no effect on ./run: {reason}");
        assert_eq!(dir.warm_as_cold(RUN), (0, said));
    }
    let dir = suite("./inner $$", &format!("{SLOW}; {ECHO}"));
    assert!(dir.warm_as_cold(RUN).1.ends_with("it is not started in the same way each time"));
    let dir = suite("./inner $1", &format!("{SLOW}; cat $1"));
    let (_, said) = dir.warm_as_cold("run staff --driver './run {input}'");
    assert!(said.ends_with("it takes its input as a file"));
}

#[test]
fn a_stored_process_id_that_is_signalled_does_not_become_a_pass() {
    let dir = suite("./inner", &format!("{SLOW}; read n; [ $n != 11 ] || kill $$; echo $n"));
    let (forks, said) = dir.warm_as_cold(RUN);
    assert_eq!(forks, 0);
    assert!(said.ends_with("it signals a process by an id that it got at its start"), "{said}");
}

/// Its start-up reads a coin. Case 20 turns that for all later starts, but not for the forks.
const COIN: &str = "sleep 0.03; read coin < $COIN; read n; [ $n != 20 ] || echo 0 > $COIN
    echo $((n * coin))";

#[test]
fn a_later_sample_that_differs_throws_away_all_warm_results() {
    let dir = suite("COIN=coin ./inner", COIN);
    dir.staff_echoes(60).write("coin", "1\n");
    let report = dir.report("run staff --driver ./run -j 1 --warm", 1);
    assert_eq!(verdicts(&report)[5..], ["mismatch"; 55]);
    assert_eq!(column(&report, "results", "warm"), ["null"; 60]);
    assert!(report["notices"][0].as_str().unwrap().ends_with("than in a new process"));
}

#[test]
fn the_cache_keeps_warm_results_but_not_those_that_were_thrown_away() {
    let dir = Dir::new();
    dir.staff_echoes(60).write("coin", "1\n");
    dir.team("coin", &format!("COIN={}; {COIN}; [ $coin = 1 ]", dir.path("coin").display()));
    dir.team("sound", &format!("sleep 0.03; {ECHO}"));
    let flags = "fest class --cases staff --oracle cat --no-sandbox --cache cache --warm -j 1";
    let [first, second] = [0, 0].map(|code| dir.report(flags, code));
    assert_eq!(verdicts(&first)[5..60], ["crash"; 55]);
    assert_eq!(verdicts(&second)[5..60], ["crash"; 55]);
    assert_eq!((&second["reused"], &second["results"][119]["warm"]), (&65.into(), &true.into()));
}

#[test]
fn in_a_fest_every_fork_starts_clean_and_has_the_limits() {
    let dir = Dir::new();
    let litter = "for f in seen $HOME/seen $TMPDIR/seen; do [ ! -e $f ] || n=0; echo > $f; done";
    let crowd = "[ $n != 11 ] || { for i in $(seq 30); do sleep 1 & done; wait; }";
    let spy = format!("! cat {} 2> /dev/null", dir.path("staff/output1.json").display());
    dir.staff_echoes(16).team("a", "./inner; exit $?");
    let inner = format!("{SLOW}; read n; {litter}; {crowd}; {spy} && echo $n");
    dir.script(&format!("{}/inner", hand_in("a")), &inner);
    let flags = "fest class --cases staff --processes 20 -j 2";
    assert_forks(dir.warm_as_cold(flags));
    let bare = dir.shell(&format!("{NO_NAMESPACES} testfest {flags} --warm --json -")).json();
    assert_eq!(
        (&team(&bare, "a")["passed"], &bare["results"][15]["warm"]),
        (&15.into(), &true.into())
    );
}

#[test]
fn an_oracle_and_a_validator_start_warm_too() {
    // A fork has the process id of its start-up in `$$`.
    let dir = suite("", &format!("{SLOW}; {ECHO}; echo $$ >> oracles"));
    let check = "read out < $1; read n; echo $$ >> validators; [ $n != 9 ] && [ $out = $n ]";
    dir.staff_echoes(20).script("check", &format!("{SLOW}; {check}"));
    for n in 1..=20 {
        dir.write(format!("staff/output{n}.json"), format!("{n}\n"));
    }
    let flags = "verify staff --oracle ./inner --validator ./check -j 1";
    assert_eq!(kinds(&dir.report(&format!("{flags} --warm"), 1)), ["invalid-input"]);
    for log in ["oracles", "validators"] {
        let starts: usize =
            dir.shell(&format!("sort -u {log} | wc -l")).out.trim().parse().unwrap();
        assert!(starts <= 7, "{starts} {log}");
    }
    assert_eq!(dir.warm_as_cold(flags).1, "");
}

#[test]
fn fuzz_finds_the_same_input_warm() {
    let wrong = "case $n in *[0-9][0-9][0-9]*) n=0;; esac";
    let dir = suite("./inner", &format!("sleep 0.02; read -r n; {wrong}; printf %s \"$n\"; cat"));
    let flags = "fuzz --driver ./run --oracle cat --from staff --seed 1";
    let [warm, cold] = ["--warm", ""].map(|flag| dir.run(&format!("{flags} {flag}")).exits(1));
    assert_eq!(redacted(&warm.out), redacted(&cold.out));
    warm.lacks("effect on ./run");
}

#[test]
fn another_system_runs_cold_and_says_why() {
    let dir = suite("./inner", &format!("{SLOW}; {ECHO}"));
    let ran = dir.shell(&format!("TESTFEST_PORTABLE=1 testfest {RUN} --warm")).exits(0);
    assert_eq!(ran.to_string().matches("warm starts take Linux").count(), 1, "{ran}");
}

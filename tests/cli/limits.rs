//! What an execution uses, and the limits on that. Every limit here is small.

use serde_json::Value;

use crate::support::*;

/// A command that holds this many MiB, and then runs more Perl.
fn holding(mebibytes: u32, then: &str) -> String {
    format!("perl -e '$held = \"x\"; $held x= {mebibytes} << 20; {then}'")
}

/// The result of a driver that runs the commands, and then gives the right reply.
fn result(commands: &str, flags: &str) -> Value {
    let dir = Dir::new();
    dir.script("driver", &format!("{commands}\necho 1")).pair(".", 1, "1", "1");
    dir.run(&format!("run --driver ./driver --json - {flags}")).json()["results"][0].take()
}

fn mebibytes(result: &Value) -> u64 {
    result["peak_bytes"].as_u64().unwrap() >> 20
}

#[test]
fn a_result_has_the_time_on_a_processor_of_every_process() {
    let spin = "perl -e '1 while (times)[0] + (times)[1] < 0.2; open DONE, \">done\"'";
    let orphaned = format!("({spin} &); until [ -e done ]; do sleep 0.1; done");
    for commands in [spin, &orphaned] {
        assert!(result(commands, "")["cpu_seconds"].as_f64().unwrap() >= 0.19, "{commands}");
    }
    let asleep = result("sleep 1", "");
    assert!(asleep["cpu_seconds"].as_f64().unwrap() < asleep["seconds"].as_f64().unwrap() / 2.0);
}

#[test]
fn the_peak_adds_up_processes_and_counts_a_shared_page_once() {
    let apart = format!("{0} & {0}; wait", holding(40, "sleep 2"));
    for (commands, expected) in
        [(holding(40, ""), 40..60), (apart, 75..100), (holding(40, "fork; fork; sleep 1"), 40..60)]
    {
        let peak = mebibytes(&result(&commands, ""));
        assert!(expected.contains(&peak), "{peak} MiB for {commands}");
    }
}

/// Holds as many MiB as each input says, and replies with the input.
const SERVER: &str = r#"#!/usr/bin/env perl
$| = 1;
while (<STDIN>) {
    my ($seq, $size) = (/"seq": *(\d+)/, /"input": *"(\d+)/);
    my $held = "x"; $held x= $size << 20; undef $held;
    print "{\"seq\": $seq, \"output\": \"$size\"}\n";
}"#;

#[test]
fn a_server_and_a_refereed_driver_are_measured_too() {
    let dir = Dir::new();
    dir.program("server", SERVER).pair(".", 1, "1", "1").pair(".", 2, "40", "40");
    let served = dir.report("run --driver serve:./server -j 1", 0);
    assert!(mebibytes(&served["results"][0]) < 40 && mebibytes(&served["results"][1]) >= 40);
    assert!(served["results"][1]["cpu_seconds"].as_f64().unwrap() > 0.0);
    dir.script("player", &holding(40, "")).script("referee", "cat; exit 42");
    let refereed = dir.report("run --driver ./player --referee ./referee", 0);
    assert!(mebibytes(&refereed["results"][0]) >= 40);
}

#[track_caller]
fn assert_stopped(result: &Value, message: &str) {
    assert_eq!([&result["verdict"], &result["message"]], ["crash", message], "{result:#}");
}

const OVER_MEMORY: &str = "the driver used more than 64 MiB of memory (--memory)";

#[test]
fn memory_is_limited_over_all_processes_however_briefly_one_holds_it() {
    let hog = holding(30, "sleep 60");
    for commands in [
        holding(80, ""),
        holding(80, "sleep 60"),
        format!("{hog} & {hog} & {hog}; wait"),
        format!("(setsid {hog} &); (setsid {hog} &); {hog}"),
    ] {
        let result = result(&commands, "--memory 64M --timeout 50");
        assert_stopped(&result, OVER_MEMORY);
        assert!(result["detail"]["rerun"].as_str().unwrap().contains("--memory 67108864"));
    }
}

#[test]
fn memory_that_is_shared_or_only_reserved_is_not_held_against_a_driver() {
    // Perl's `vec` would write zeros, but a read into a large buffer only reserves it.
    let reserving = "perl -e 'open NULL, \"/dev/null\"; sysread NULL, $room, 1 << 30; sleep 1'";
    for commands in [reserving, &holding(40, "fork; fork; sleep 1")] {
        assert_eq!(result(commands, "--memory 64M")["verdict"], "pass", "{commands}");
    }
}

#[test]
fn processes_are_limited_even_if_the_driver_does_not_wait_for_them() {
    let start = |count| format!("for n in $(seq {count}); do sleep 60 > /dev/null 2>&1 & done");
    assert_eq!(result(&start(5), "--processes 8")["verdict"], "pass");
    for commands in [start(9), start(40) + "; wait"] {
        let result = result(&commands, "--processes 8 --timeout 50");
        assert_stopped(&result, "the driver had more than 8 processes and threads (--processes)");
    }
}

#[test]
fn a_server_past_its_limit_fails_only_that_case() {
    let dir = Dir::new();
    dir.program("server", SERVER).pair(".", 1, "1", "1").pair(".", 2, "80", "80");
    let report =
        dir.pair(".", 3, "2", "2").report("run --driver serve:./server -j 1 --memory 64M", 1);
    assert_eq!(verdicts(&report), ["pass", "crash", "pass"]);
}

#[test]
fn a_referee_cannot_accept_a_driver_that_went_past_its_limit() {
    let dir = Dir::new();
    dir.script("player", &holding(80, "$| = 1; print \"move\\n\"; sleep 60"));
    dir.script("referee", "read move; exit 42").pair(".", 1, "1", "1");
    let report =
        dir.report("run --driver ./player --referee ./referee --stop-driver --memory 64M", 1);
    assert_stopped(&report["results"][0], OVER_MEMORY);
}

#[test]
fn a_fest_limits_processes_with_no_flag_and_a_build_gets_four_times_a_limit() {
    let dir = Dir::new();
    dir.team("crowd", "for n in $(seq 600); do sleep 60 & done; wait").pair("staff", 1, "1", "1");
    let report = dir.report("fest class --cases staff --no-sandbox --timeout 50", 0);
    assert_stopped(
        &report["results"][0],
        "the driver had more than 512 processes and threads (--processes)",
    );

    let dir = Dir::new();
    for (name, size) in [("modest", 40), ("greedy", 80)] {
        let recipe = holding(size, "").replace('$', "$$");
        dir.team(name, "cat").write(hand_in(name) + "/Makefile", format!("all:\n\t@{recipe}\n"));
    }
    let report = dir
        .pair("staff", 1, "1", "1")
        .report("fest class --cases staff --no-sandbox --memory 16M", 0);
    assert_eq!(team(&report, "modest")["needs_attention"], false);
    assert_eq!(
        team(&report, "greedy")["attention"][0],
        "make used more than 64 MiB of memory (--memory), which is 4 times a driver's limit"
    );
}

#[test]
fn a_team_can_have_limits_of_its_own() {
    let dir = Dir::new();
    let hog = format!("{}; cat", holding(40, ""));
    dir.team("big", &hog)
        .team("plain", &hog)
        .team("quick", "sleep 60")
        .team("slim", "sleep 1 | sleep 1");
    dir.pair("staff", 1, "1", "1").write(
        "testfest.toml",
        "memory = '32M'\n[teams]\nbig.memory = 'unlimited'\nquick.timeout = 0.2\nslim.processes = 2",
    );
    let report = dir.report("fest class --cases staff --no-sandbox", 0);
    let messages = [
        "",
        "the driver used more than 32 MiB of memory (--memory)",
        "the driver did not finish within 0.2 s",
        "the driver had more than 2 processes and threads (--processes)",
    ];
    assert_eq!(column(&report, "results", "message"), messages);
    assert!(report["results"][2]["detail"]["rerun"].as_str().unwrap().contains("--timeout 0.2"));
    dir.write("testfest.toml", "teams.big.memory = 512")
        .run("fest class")
        .refuses("did you mean 512M?");
}

#[test]
fn files_are_limited_wherever_and_however_they_are_written() {
    let writers = [
        "head -c 3000000 /dev/zero > file",
        "head -c 3000000 /dev/zero >> large",
        r#"for f in a "$HOME/b" "$TMPDIR/c"; do head -c 900000 /dev/zero > $f; done"#,
        "while :; do head -c 500000 /dev/zero >> log; sleep 0.01; done",
        "exec 3> gone; rm gone; head -c 3000000 /dev/zero >&3; sleep 60",
        "touch $(seq 1000)",
        "fallocate -l 3M file; rm file",
    ];
    let dir = Dir::new();
    for (number, writer) in
        writers.iter().chain(&["head -c 1500000 /dev/zero >> large"]).enumerate()
    {
        let name = format!("team{number}");
        dir.team(&name, &format!("read -r n; if [ $n = 2 ]; then {writer}; fi; echo $n"));
        dir.write(hand_in(&name) + "/large", vec![0; 3_000_000]);
    }
    let report =
        dir.staff_echoes(3).report("fest class --cases staff --max-disk 2M --timeout 50", 0);
    let stopped = ["", "the driver wrote more than 2 MiB of files (--max-disk)", ""];
    assert_eq!(
        column(&report, "results", "message"),
        [stopped.repeat(writers.len()), vec![""; 3]].concat()
    );
}

#[test]
fn a_build_that_writes_too_much_is_named_and_its_driver_is_not_run() {
    let dir = Dir::new();
    dir.team("a", "cat")
        .write(hand_in("a") + "/Makefile", "all:\n\t@head -c 5000000 /dev/zero > big\n");
    let report = dir.staff_echoes(1).report("fest class --cases staff --max-disk 1M", 0);
    assert_eq!(verdicts(&report), ["spawn-error"]);
    let attention = team(&report, "a")["attention"].to_string();
    assert!(attention.contains("make wrote more than 4 MiB of files (--max-disk)"), "{attention}");
}

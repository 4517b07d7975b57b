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

//! Dialogues between real programs, over TCP on one fixed port.

use std::net::TcpListener;
use std::sync::Arc;

use super::DialogueOutcome::{Accepted, DriverFailed, RefereeFailed, Rejected};
use super::tests::{HASTY, PATIENT, program};
use super::*;
use crate::Ending::{Exited, Signalled, TimedOut, Unanswered};
use crate::{Environment, Grants, Sandbox, Secrets};

const PRELUDE: &str = r#"use IO::Socket::INET; $| = 1;
    sub serve { IO::Socket::INET->new(LocalAddr => "127.0.0.1:4567", Listen => 5) or die }
    sub dial { IO::Socket::INET->new("127.0.0.1:" . (shift // 4567)) }
    sub nap { select undef, undef, undef, shift }"#;
const HOSTS: &str = r#"$l = serve; print "go\n"; $s = $l->accept; print $s "ping\n";
    exit(<$s> eq "pong\n" ? 42 : 43)"#;
const JOINS: &str = "<STDIN>; $s = dial;";
const VISITS: &str = r#"print "go\n"; <STDIN>; $s = dial or exit 43; print $s "ping\n";
    exit(<$s> eq "pong\n" ? 42 : 43)"#;
const SERVES: &str = r#"<STDIN>; $l = serve; print "started\n"; $s = $l->accept;"#;

/// Without a network of its own, a test would use a port of the machine.
fn is_skipped() -> bool {
    let Some(gap) = loopback_gap() else { return false };
    eprintln!("SKIPPED: {gap}");
    true
}

fn perl(script: &str) -> Program {
    program(["perl", "-e", &format!("{PRELUDE} {script}")])
}

#[track_caller]
fn check(driver: &str, referee: &str, rules: &DialogueRules, outcome: DialogueOutcome) {
    if is_skipped() {
        return;
    }
    let grants = Grants {
        network: true,
        ..Grants::new(&Environment::inherited(), &[], &[], &Secrets::default())
    };
    let mut confined = perl(driver);
    confined.sandbox = Sandbox::new(&grants).unwrap().map(Arc::new);
    let dialogue = converse(&confined, &perl(referee), &DialogueRules { loopback: true, ..*rules });
    assert_eq!(dialogue.outcome, outcome, "`{driver}` with `{referee}`: {dialogue:?}");
}

#[test]
fn whoever_hangs_up_first_decides_between_a_crash_and_a_rejection() {
    let table = [
        (r#"<$s>; print $s "pong\n""#, Accepted),
        (r#"<$s>; print $s "wrong\n"; <$s>; exit 1"#, Rejected),
        (r#"<$s>; print $s "wrong\n" while 1"#, Rejected),
        ("<$s>; exit 1", DriverFailed(Exited(1))),
        ("exit 1", DriverFailed(Exited(1))),
        ("<$s>; kill 9, $$", DriverFailed(Signalled(9))),
    ];
    std::thread::scope(|scope| {
        for (opening, referee) in [(JOINS, HOSTS), (SERVES, VISITS)].repeat(2) {
            let table = &table;
            scope.spawn(move || {
                for (play, outcome) in table {
                    check(&format!("{opening} {play}"), referee, &PATIENT, outcome.clone());
                }
            });
        }
    });
}

#[test]
fn a_driver_that_is_to_be_stopped_passes_whoever_hangs_up_first() {
    let stopping = DialogueRules { stop_driver: true, ..PATIENT };
    let lingers =
        VISITS.replace("exit(", r#"$pong = <$s>; <$s>; exit("#).replace("(<$s>", "($pong");
    for (ending, referee) in [("<$s>; exit 1", VISITS), ("exit 1", VISITS), ("exit 1", &lingers)] {
        let driver = format!(r#"{SERVES} <$s>; print $s "pong\n"; {ending}"#);
        check(&driver, referee, &stopping, Accepted);
    }
    check("exit 1", "<STDIN>; exit 42", &stopping, DriverFailed(Exited(1)));
}

#[test]
fn a_driver_that_never_connects_or_listens_is_at_fault() {
    check("sleep 600", HOSTS, &HASTY, DriverFailed(TimedOut));
    check("exit 1", HOSTS, &HASTY, DriverFailed(Exited(1)));
    check("exit 1", &format!("alarm 20; {HOSTS}"), &PATIENT, DriverFailed(Exited(1)));
    check("exit 0", HOSTS, &HASTY, DriverFailed(Unanswered(Exited(0).into())));
    for polls in [r#"print "go\n"; nap 0.1 until dial"#, "1 until dial"] {
        check(r#"<STDIN>; print "junk\n"; <STDIN>"#, polls, &HASTY, DriverFailed(TimedOut));
        check("exit 1", polls, &HASTY, DriverFailed(Exited(1)));
    }
}

#[test]
fn a_referee_may_poll_for_a_connection() {
    let polls = r#"$l = serve; $l->blocking(0); print "go\n"; nap 0.05 until $l->accept"#;
    let rules = DialogueRules { referee_time: Duration::from_secs(3), ..HASTY };
    check("<STDIN>; exit 1", polls, &rules, DriverFailed(Exited(1)));
    check("<STDIN>; fork or <STDIN>; 1 while 1", polls, &rules, DriverFailed(TimedOut));
    check("<STDIN>; <STDIN>", polls, &rules, DriverFailed(TimedOut));
    check("<STDIN>; exit 1", &polls.replace("nap 0.05", "1"), &rules, DriverFailed(Exited(1)));
    let twice = format!("{polls}; nap 0.05 until $l->accept");
    check(&format!("{JOINS} exit 1"), &twice, &rules, DriverFailed(Exited(1)));
    let sleeps = r#"$l = serve; print "go\n"; <STDIN>; sleep 1; exit 42"#;
    check(r#"<STDIN>; print "done\n""#, sleeps, &rules, Accepted);
}

#[test]
fn a_referee_does_not_hear_a_driver_being_stopped() {
    if is_skipped() {
        return;
    }
    // With much memory to give back, the driver is reaped well after its helper's socket closes.
    let driver = format!(r#"{JOINS} fork or sleep 600; close $s; $m = "x" x 1e8; sleep 600"#);
    let referee = r#"$l = serve; print "go\n"; $s = $l->accept; <$s>; warn "it left"; exit 43"#;
    let dialogue =
        converse(&perl(&driver), &perl(referee), &DialogueRules { loopback: true, ..HASTY });
    assert_eq!(dialogue.outcome, DriverFailed(TimedOut));
    assert_eq!(String::from_utf8_lossy(&dialogue.referee_stderr), "");
}

#[test]
fn a_referee_may_start_slowly_but_not_hang() {
    let retries = r#"nap 0.05 until $s = dial; <$s>; print $s "pong\n""#;
    check(retries, &format!("sleep 1; {HOSTS}"), &HASTY, Accepted);
    let rules = DialogueRules { referee_time: Duration::from_millis(300), ..PATIENT };
    let hangs = r#"$l = serve; print "go\n"; sleep 600"#;
    check(&format!("{JOINS} <$s>"), hangs, &rules, RefereeFailed(TimedOut));
}

#[test]
fn a_driver_that_asks_for_ever_over_tcp_is_at_fault() {
    let slow = r#"$l = serve; print "go\n"; $s = $l->accept; nap(0.1), print $s "no\n" while <$s>"#;
    let asks = format!(r#"{JOINS} print $s "why\n" for 1..1000; 1 while <$s>"#);
    let rules = DialogueRules { referee_time: Duration::from_secs(1), ..HASTY };
    check(&asks, slow, &rules, DriverFailed(TimedOut));
}

#[test]
fn a_driver_reaches_no_service_of_the_machine_and_keeps_its_user() {
    let service = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = service.local_addr().unwrap().port();
    let user = rustix::process::getuid().as_raw();
    check(&format!("exit 1 if dial {port}; exit 2 if $< != {user}"), "exit 42", &PATIENT, Accepted);
}

#[test]
fn a_driver_cannot_read_the_referees_memory() {
    if !crate::sandbox_gaps().is_empty() {
        return;
    }
    let pries =
        r#"chomp($p = <STDIN>); for (qw(mem environ fd/0)) { exit 1 if open F, "/proc/$p/$_" }"#;
    check(pries, r#"print "$$\n"; <STDIN>; exit 42"#, &PATIENT, Accepted);
}

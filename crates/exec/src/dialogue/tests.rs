//! Dialogues between real programs, over pipes.

use std::path::Path;

use super::DialogueOutcome::{Accepted, DriverFailed, RefereeFailed, Rejected};
use super::*;
use crate::Ending::{Exited, Flooded, Signalled, TimedOut};
use crate::Environment;

/// Limits that no test reaches.
pub const PATIENT: DialogueRules = DialogueRules {
    limits: Limits { timeout: Duration::from_secs(60), max_output: 1 << 20 },
    referee_time: Duration::from_secs(60),
    stop_driver: false,
    loopback: false,
};
pub const HASTY: DialogueRules = DialogueRules {
    limits: Limits { timeout: Duration::from_millis(700), ..PATIENT.limits },
    ..PATIENT
};

pub fn program(words: [&str; 3]) -> Program {
    Program::new(&words.map(String::from), Path::new("."), Environment::inherited()).unwrap()
}

fn talk(driver: &str, referee: &str, rules: &DialogueRules) -> Dialogue {
    converse(&program(["sh", "-c", driver]), &program(["sh", "-c", referee]), rules)
}

#[track_caller]
fn check(driver: &str, referee: &str, rules: &DialogueRules, outcome: DialogueOutcome) {
    let dialogue = talk(driver, referee, rules);
    assert_eq!(dialogue.outcome, outcome, "`{driver}` with `{referee}`: {dialogue:?}");
}

const ASKS: &str = "echo ping; read a; [ \"$a\" = pong ] && exit 42; exit 43";

#[test]
fn both_sides_are_heard() {
    let dialogue =
        talk("read q; echo d >&2; printf pong", &format!("echo r >&2; {ASKS}"), &PATIENT);
    assert_eq!(dialogue.outcome, Accepted);
    let said: Vec<&str> = dialogue.transcript.turns.iter().map(|turn| &*turn.text).collect();
    assert_eq!(said, ["ping\n", "pong"]);
    assert_eq!([dialogue.driver_stderr, dialogue.referee_stderr], [b"d\n", b"r\n"]);
}

#[test]
fn endings_do_not_depend_on_who_is_faster() {
    let table = [
        ("echo pong", ASKS, Accepted),
        ("echo pong; cat >/dev/null", ASKS, Accepted),
        ("echo pong; exit 1", ASKS, DriverFailed(Exited(1))),
        ("echo wrong", ASKS, Rejected),
        ("echo wrong; exit 1", ASKS, Rejected),
        ("echo wrong; cat >/dev/null; exit 1", ASKS, Rejected),
        ("echo wrong; sleep 600", ASKS, Rejected),
        ("yes", ASKS, Rejected),
        ("exit 1", ASKS, DriverFailed(Exited(1))),
        ("kill -9 $$", ASKS, DriverFailed(Signalled(9))),
        ("exec >&-; exit 1", ASKS, DriverFailed(Exited(1))),
        ("echo one; exit 1", "read a; read b; exit 43", DriverFailed(Exited(1))),
        ("exec >&-; cat >/dev/null", ASKS, Rejected),
        ("cat; exit 1", "exit 43", Rejected),
        ("cat", "echo a; exec >&-; cat >/dev/null; exit 42", Accepted),
        ("exit 1", "read a; exit 0", RefereeFailed(Exited(0))),
        ("sleep 600", "kill -9 $$", RefereeFailed(Signalled(9))),
    ];
    for _ in 0..10 {
        for (driver, referee, outcome) in table.clone() {
            check(driver, referee, &PATIENT, outcome);
        }
    }
}

#[test]
fn neither_side_meets_a_closed_pipe() {
    check("exit 0", "read a; head -c 500000 /dev/zero && exit 42", &PATIENT, Accepted);
    check("read q; head -c 500000 /dev/zero", "exit 42", &PATIENT, Accepted);
}

#[test]
fn much_output_arrives_whole_up_to_the_limit() {
    let counts = "sleep 0.3; [ $(wc -c) -eq 900000 ] && exit 42";
    check("head -c 900000 /dev/zero", counts, &PATIENT, Accepted);
    check("cat /dev/zero", "cat >/dev/null", &PATIENT, DriverFailed(Flooded));
}

#[test]
fn an_accepted_driver_must_exit_unless_it_is_to_be_stopped() {
    check("echo pong; sleep 600", ASKS, &HASTY, DriverFailed(TimedOut));
    let stopping = DialogueRules { stop_driver: true, ..PATIENT };
    check("echo pong; sleep 600", ASKS, &stopping, Accepted);
    check("echo pong; while :; do :; done", ASKS, &stopping, Accepted);
    check("echo pong; cat >/dev/null; exit 1", ASKS, &stopping, Accepted);
    check("echo pong; exit 1", ASKS, &stopping, DriverFailed(Exited(1)));
}

#[test]
fn a_hang_is_the_drivers_whatever_it_prints() {
    let rules = DialogueRules { referee_time: Duration::from_secs(1), ..HASTY };
    for driver in ["read q; read q", "printf po; read q; read q", "sleep 600"] {
        check(driver, ASKS, &rules, DriverFailed(TimedOut));
    }
    let slow = "while read q; do sleep 0.1; echo no; done";
    check("while echo why; do read a; done", slow, &rules, DriverFailed(TimedOut));
}

#[cfg(target_os = "linux")]
#[test]
fn a_referees_time_is_not_the_drivers() {
    for thought in ["sleep 1", "x=$(sleep 1)", "timeout 1 sh -c 'while :; do :; done'"] {
        let referee = format!("{thought}; echo ping; read a; {thought}; echo bye; exit 42");
        check("read q; echo pong; read q", &referee, &HASTY, Accepted);
    }
    check("echo wrong; exit 1", "read a; sleep 0.3; exit 43", &PATIENT, Rejected);
}

#[cfg(target_os = "linux")]
#[test]
fn a_referee_that_hangs_has_failed() {
    let rules = DialogueRules { referee_time: Duration::from_millis(300), ..PATIENT };
    check("read q", "sleep 600", &rules, RefereeFailed(TimedOut));
    check("echo a; read q", "read a; while :; do :; done", &rules, RefereeFailed(TimedOut));
    check("exit 0", "yes", &rules, RefereeFailed(TimedOut));
    let spins_beside_a_reader = "exec 3<&0; cat <&3 >/dev/null & while :; do :; done";
    check(
        "read q",
        spins_beside_a_reader,
        &DialogueRules { limits: HASTY.limits, ..rules },
        RefereeFailed(TimedOut),
    );
}

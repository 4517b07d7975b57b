//! Referees in Python: the example, and fests over TCP.

use std::io::{ErrorKind, Write};
use std::net::TcpListener;

use crate::docs::follow;
use crate::support::*;

/// Each side holds the port for a while, so that dialogues on one network would collide.
const LISTENS: &str = r#"
server = socket.create_server(("127.0.0.1", 4567))
time.sleep(0.1)
print("started", flush=True)
line = server.accept()[0].makefile("rw")"#;
const CONNECTS: &str = r#"
input()
line = socket.create_connection(("127.0.0.1", 4567)).makefile("rw")"#;
/// The name comes on the driver's stdout too, which shows that the connection is this driver's.
const ASKS: &str = r#"
number = int(open(sys.argv[1]).read())
print(number, file=line, flush=True)
sys.exit(42 if line.readline() == f"{input()} {2 * number}\n" else 43)"#;
const ANSWERS: &str = r#"
print(name, flush=True)
print(name, 2 * int(line.readline()), file=line, flush=True)"#;

fn python(parts: &[&str]) -> String {
    format!("#!/usr/bin/env python3\nimport socket, sys, time\n{}\n", parts.join("\n"))
}

/// A system without namespaces or Landlock is no fault of the code, but CI must have them.
fn is_skipped() -> bool {
    let dir = Dir::new();
    dir.team("a", "true").script("referee", "exit 42").write("s/input1.json", "1");
    let ran = dir.run("fest class --cases s --referee ./referee --loopback --require-sandbox");
    let lacks_guards =
        ran.err.contains("--require-sandbox is set") && std::env::var_os("CI").is_none();
    if lacks_guards {
        // Past the test harness's capture, so that it is seen.
        let test = std::thread::current();
        let notice = format!("SKIPPED {}: {}", test.name().unwrap(), ran.err);
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    lacks_guards
}

fn nim() -> Dir {
    let dir = Dir::new();
    dir.shell(&format!("cp -R '{REPO}/examples/nim/.' .")).exits(0);
    dir
}

#[test]
fn the_page_on_referees_goes_as_it_says() {
    if is_skipped() {
        return;
    }
    assert_eq!(follow(&nim(), "docs/referees.md"), 9);
}

#[test]
fn the_nim_players_fare_alike_over_pipes_and_tcp() {
    let dir = nim();
    for referee in ["./referee.py", "'./referee.py --port 4567' --loopback"] {
        for (player, flags, verdict) in [
            ("honest", "", "pass"),
            ("cheats", "", "mismatch"),
            ("hangs", "--timeout 0.5", "timeout"),
        ] {
            let ran = dir.run(&format!(
                "run cases/input2.json --driver players/{player}.py --referee {referee} {flags} --json -"
            ));
            assert_eq!(verdicts(&ran.json()), [verdict], "{player} with {referee}");
        }
    }
}

fn eight_teams_share_a_port(driver_opening: &str, referee_opening: &str) {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    dir.program("referee", &python(&[referee_opening, ASKS]));
    for number in 1..=3 {
        dir.write(format!("s/input{number}.json"), number.to_string());
    }
    for team in ["a", "b", "c", "d", "e", "f", "g", "h"] {
        let driver = python(&[&format!("name = '{team}'"), driver_opening, ANSWERS]);
        dir.program(&format!("{}/run", hand_in(team)), &driver);
    }
    for jobs in [1, 8] {
        let flags = format!("--cases s --referee ./referee --loopback --require-sandbox -j {jobs}");
        let report = dir.report(&format!("fest class {flags}"), 0);
        // A collision could also leave a case disputed, and the marks full.
        assert_eq!(verdicts(&report), ["pass"; 24], "-j {jobs}");
        assert_eq!(column(&report, "teams", "score").len(), 8);
        for score in column(&report, "teams", "score") {
            assert_eq!(score.parse(), Ok(50.0), "-j {jobs}");
        }
    }
}

#[test]
fn eight_teams_connect_to_one_port() {
    eight_teams_share_a_port(CONNECTS, LISTENS);
}

#[test]
fn eight_teams_listen_on_one_port() {
    eight_teams_share_a_port(LISTENS, CONNECTS);
}

/// The verdict on a driver that says whether a Python expression worked, before a referee that
/// accepts only a refusal. The referee lies in a folder that drivers may otherwise read.
fn verdict_on_attempt(dir: &Dir, attempt: &str, flags: &str) -> String {
    let driver = format!("try:\n    {attempt}\n    print('did')\nexcept OSError:\n    print('no')");
    dir.program(&format!("{}/run", hand_in("a")), &python(&[&driver]));
    dir.script("staff/referee", "read said; [ \"$said\" = no ] && exit 42; exit 43");
    dir.write("s/input1.json", "1");
    let fest = format!("fest class --cases s --referee staff/referee --allow-read staff {flags}");
    verdicts(&dir.report(&fest, 0)).concat()
}

#[test]
fn a_driver_reaches_no_service_of_the_machine() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    let service = TcpListener::bind("127.0.0.1:0").unwrap();
    service.set_nonblocking(true).unwrap();
    let port = service.local_addr().unwrap().port();
    let attempt = format!("socket.create_connection(('127.0.0.1', {port}))");

    for flags in ["--loopback", ""] {
        assert_eq!(verdict_on_attempt(&dir, &attempt, flags), "pass", "{flags}");
        assert_eq!(service.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
    assert_eq!(verdict_on_attempt(&dir, &attempt, "--no-sandbox"), "mismatch");
    service.accept().unwrap();
}

#[test]
fn a_driver_cannot_read_the_referee_or_its_cases() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    dir.write("staff/rules.txt", "public");
    let verdict = |name: &str, flags: &str| {
        verdict_on_attempt(&dir, &format!("open({:?}).read()", dir.path(name)), flags)
    };
    for secret in ["staff/referee", "s/input1.json"] {
        assert_eq!(verdict(secret, "--loopback"), "pass", "{secret}");
        assert_eq!(verdict(secret, "--loopback --no-sandbox"), "mismatch", "{secret}");
    }
    assert_eq!(verdict("staff/rules.txt", "--loopback"), "mismatch");
}

//! Drivers that have broken other runners. `make test` runs these on the portable path too.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::*;

/// The result of one case whose right reply is `1`, and whose input is larger than a pipe.
fn result(dir: &Dir, commands: &str, flags: &str) -> Value {
    dir.pair(".", 1, &format!("{}\n\"{}\"", json!(commands), "x".repeat(1 << 20)), "1");
    dir.run(&format!("run --driver ./fake --json - {flags}")).json()["results"][0].take()
}

fn verdict(commands: &str) -> Value {
    result(&Dir::new(), commands, "--timeout 60")["verdict"].take()
}

#[test]
fn a_background_child_holding_stdout_is_ended_and_not_waited_for() {
    let dir = Dir::new();
    assert_eq!(
        result(&dir, "sleep 900 & echo $! > pid; echo 1", "--timeout 600")["verdict"],
        "pass"
    );
    dir.assert_gone("pid");
}

/// Commands that leave a process outside the driver's group, and wait until its id is in `pid`.
fn escapes() -> [String; 6] {
    [
        "setsid ./linger &",
        "(setsid env -i ./linger &);",
        "timeout 900 ./linger &",
        "setsid sh -c 'setsid sh -c \"setsid ./linger; :\"; :' &",
        "setsid prlimit --locks=5 ./linger &",
        "setsid ./linger > /dev/null 2>&1 &",
    ]
    .map(|escape| format!("{escape} until [ -s pid ]; do sleep 0.01; done"))
}

const LINGER: &str = "echo $$ > pid; exec sleep 900";

#[test]
fn a_child_that_leaves_the_group_is_ended_too() {
    if is_portable() {
        return;
    }
    for escape in escapes() {
        let dir = Dir::new();
        dir.script("linger", LINGER).script("driver", &format!("{escape}; echo 1"));
        assert_eq!(result(&dir, "exec ./driver", "--timeout 60")["verdict"], "pass", "{escape}");
        dir.assert_gone("pid");
    }
}

#[test]
fn a_daemon_lives_as_long_as_its_own_execution_and_no_longer() {
    if is_portable() {
        return;
    }
    let dir = Dir::new();
    let daemon = |name| format!("(setsid sleep 900 > /dev/null 2>&1 & echo $! > {name})");
    let until = |condition| format!("until {condition}; do sleep 0.01; done");
    // The first case outlasts the second, and sees that one's daemon go while its own stays.
    let others_end = until("[ -s short ] && ! kill -0 $(cat short)");
    let first = format!("{}; {others_end}; kill -0 $(cat long) && echo 1", daemon("long"));
    let second = format!("{}; {}; echo 1", until("[ -s long ]"), daemon("short"));
    dir.scripted(".", 1, &first, "1").scripted(".", 2, &second, "1");
    assert_eq!(verdicts(&dir.report("run --driver ./fake -j 2 --timeout 20", 0)), ["pass"; 2]);
    dir.assert_gone("long");
}

#[test]
fn a_driver_sees_its_dead_daemon_disappear() {
    if is_portable() {
        return;
    }
    let commands = "(setsid sleep 900 & echo $! > pid); kill $(cat pid); \
                    while kill -0 $(cat pid); do sleep 0.01; done; echo 1";
    assert_eq!(result(&Dir::new(), commands, "--timeout 20")["verdict"], "pass");
}

#[test]
fn a_child_inherited_from_the_shell_is_left_alone() {
    if is_portable() {
        return;
    }
    let dir = Dir::new();
    dir.script("linger", LINGER).scripted(".", 1, &format!("{}; echo 1", escapes()[0]), "1");
    // The reader ends by itself, once the test writes to the pipe.
    dir.shell("mkfifo pipe; exec 3<> pipe; timeout 60 head -n 1 <&3 > got 2>&1 & exec testfest run --driver ./fake")
        .exits(0);
    dir.assert_gone("pid");
    dir.shell("echo alive 1<> pipe").exits(0);
    eventually(|| dir.read("got") == "alive\n");
}

#[test]
fn writing_much_before_reading_much_is_no_deadlock() {
    assert_eq!(verdict("yes '' | head -n 1000000; cat > /dev/null; echo 1"), "pass");
}

#[test]
fn a_driver_need_not_read_its_input() {
    assert_eq!(verdict("echo 1"), "pass");
}

#[test]
fn every_way_of_hanging_is_a_timeout_and_is_ended() {
    for commands in [
        "sleep 900",
        "trap '' TERM INT HUP; sleep 900",
        "echo 1; exec sleep 900 <&- >&- 2>&-",
        "kill -STOP $$",
        "yes >&2",
    ] {
        let dir = Dir::new();
        assert_eq!(
            result(&dir, &format!("echo $$ > pid; {commands}"), "--timeout 0.5")["verdict"],
            "timeout",
            "{commands}"
        );
        dir.assert_gone("pid");
    }
}

#[test]
fn a_flood_of_stdout_is_stopped_at_the_limit() {
    let dir = Dir::new();
    assert_eq!(result(&dir, "yes 1 & echo $! > pid; wait", "")["verdict"], "output-limit");
    dir.assert_gone("pid");
    assert_eq!(result(&dir, "echo '  1'", "--max-output 4")["verdict"], "pass");
    assert_eq!(result(&dir, "echo '   1'", "--max-output 4")["verdict"], "output-limit");
}

#[test]
fn a_flood_of_stderr_keeps_its_start_and_end() {
    let result = result(
        &Dir::new(),
        "exec >&2; echo FIRST; yes | head -n 9000000; echo LAST; exit 1",
        "--timeout 60",
    );
    let stderr = result["stderr"].as_str().unwrap();
    assert!(stderr.starts_with("FIRST\n") && stderr.ends_with("LAST\n") && stderr.len() < 9000);
}

#[test]
fn a_right_reply_does_not_excuse_what_follows() {
    let killed = result(&Dir::new(), "echo 1; kill -SEGV $$", "--ignore-exit-code");
    assert_eq!(killed["verdict"], "crash");
    assert!(killed["message"].as_str().unwrap().contains("SIGSEGV"));
    assert_eq!(verdict("echo 1 1"), "mismatch");
    assert_eq!(verdict("echo 1; echo done"), "bad-output");
}

#[test]
fn stdout_that_is_no_text_or_too_deep_is_bad_output() {
    assert_eq!(verdict(r"printf '\42\377\42'"), "bad-output");
    assert_eq!(verdict(r"yes [ | head -n 100000 | tr -d '\n'"), "bad-output");
}

#[test]
fn signalling_its_own_group_affects_only_that_driver() {
    let dir = Dir::new();
    dir.scripted(".", 1, "until [ -e sent ]; do sleep 0.01; done; sleep 0.2; echo 1", "1");
    dir.scripted(".", 2, "touch sent; kill -TERM 0", "1");
    assert_eq!(verdicts(&dir.report("run --driver ./fake -j 2", 1)), ["pass", "crash"]);
}

#[test]
fn a_driver_that_is_still_open_for_writing_runs() {
    let dir = Dir::new();
    dir.scripted(".", 1, "echo 1", "1");
    let writer = std::fs::File::options().append(true).open(dir.path("fake")).unwrap();
    let runner = dir.command("run --driver ./fake").stdout(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    drop(writer);
    Ran::from(runner.wait_with_output().unwrap()).exits(0);
}

#[test]
fn a_timeout_counts_only_if_it_recurs_alone() {
    for flags in ["", "--fail-fast"] {
        let dir = Dir::new();
        (1..=6).for_each(|id| {
            _ = dir.scripted(
                ".",
                id,
                &format!("[ -e tried{id} ] || {{ touch tried{id}; sleep 900; }}; echo 1"),
                "1",
            )
        });
        assert_eq!(
            verdicts(&dir.report(&format!("run --driver ./fake --timeout 1 -j 3 {flags}"), 0)),
            ["pass"; 6]
        );
    }
}

#[test]
fn a_driver_that_always_hangs_gets_only_three_second_tries() {
    let dir = Dir::new();
    (1..=8).for_each(|id| _ = dir.scripted(".", id, "echo >> starts; sleep 900", "1"));
    assert_eq!(verdicts(&dir.report("run --driver ./fake --timeout 1 -j 8", 1)), ["timeout"; 8]);
    assert_eq!(dir.read("starts").len(), 8 + 3);
}

#[test]
fn a_signal_ends_the_children_and_leaves_incomplete_reports() {
    let escape = if is_portable() { "" } else { "setsid" };
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        for command in ["run class --driver ./fake", "fest class --no-sandbox --out out"] {
            let dir = Dir::new();
            let hang = format!(
                "{escape} sleep 900 & echo $! > {0}.new; mv {0}.new {0}; wait",
                dir.path("pid").display()
            );
            dir.program(&format!("{}/run", hand_in("a")), FAKE)
                .scripted(&hand_in("a"), 1, "echo 1", "1")
                .scripted(&hand_in("a"), 2, &hang, "1");
            let runner = dir
                .command(&format!("{command} -j 1 --timeout 600 --json r.json --junit r.xml"))
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            eventually(|| dir.has("pid"));
            kill_process(Pid::from_child(&runner), signal).unwrap();
            Ran::from(runner.wait_with_output().unwrap()).exits(code).prints("INCOMPLETE");
            dir.assert_gone("pid");
            let report = dir.json("r.json");
            assert_eq!(
                (&report["complete"], verdicts(&report)),
                (&json!(false), vec!["pass".into()])
            );
            assert_eq!(report["teams"][0]["score"], json!(null));
            assert!(dir.read("r.xml").contains("incomplete"));
            assert_eq!(dir.path(".tmp").read_dir().unwrap().count(), 0, "scratch space is left");
        }
    }
}

#[test]
fn no_process_outlives_a_runner_that_gets_sigkill() {
    if is_portable() {
        return;
    }
    let dir = Dir::new();
    dir.script("linger", LINGER).script("driver", &format!("{}; wait", escapes()[3]));
    dir.pair(".", 1, "1", "1");
    let mut runner = dir.command("run --driver ./driver --timeout 90").spawn().unwrap();
    eventually(|| dir.path("pid").metadata().is_ok_and(|file| file.len() > 0));
    runner.kill().and_then(|()| runner.wait()).unwrap();
    dir.assert_gone("pid");
}

#[test]
fn a_closed_stdout_changes_no_exit_code() {
    let dir = Dir::new();
    dir.pair(".", 1, "1", "2");
    for (arguments, code) in
        [("run --driver cat", 1), ("run --driver cat --json -", 1), ("list", 0)]
    {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        Ran::from(dir.command(arguments).stdout(closed).output().unwrap())
            .exits(code)
            .lacks("panic");
    }
}

#[test]
fn more_jobs_than_file_descriptors_cost_no_verdict() {
    let dir = Dir::new();
    (0..100).for_each(|id| _ = dir.scripted(".", id, "sleep 0.05; echo 1", "1"));
    dir.shell("ulimit -n 128; testfest run --driver ./fake -j 100").exits(0).prints("100 passed");
}

//! Each guard is tried on something that the test itself set up, and again with `--no-sandbox` to
//! show that the attempt works when nothing stops it. These need Linux 6.12 with Landlock.

use std::io::Write;

use crate::support::*;

/// An older kernel is no fault of the code, but CI must not pass without these tests.
fn is_skipped() -> bool {
    let ran = Dir::new().team("a", "cat").run("fest class --require-sandbox");
    let is_old = ran.err.contains("cannot enforce") && std::env::var_os("CI").is_none();
    if is_old {
        // Past the test harness's capture, so that it is seen.
        let test = std::thread::current();
        let notice = format!("SKIPPED {}: {}", test.name().unwrap(), ran.err);
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    is_old
}

/// Whether the commands succeed as a driver.
fn succeeds(dir: &Dir, commands: &str, flags: &str) -> bool {
    dir.team("spy", &format!("if ({commands}) > /dev/null; then echo true; else echo false; fi"))
        .pair("staff", 1, "0", "true");
    let mut fest = dir.command(&format!(
        "fest class --cases staff --team spy --oracle 'echo true' --json - {flags}"
    ));
    let ran = Ran::from(fest.env("COURSE_TOKEN", "hunter2").output().unwrap()).exits(0);
    let verdict = verdicts(&ran.json()).remove(0);
    assert!(verdict == "pass" || verdict == "mismatch", "{}", ran.err);
    verdict == "pass"
}

#[track_caller]
fn assert_guarded(dir: &Dir, commands: &str, flags: &str) {
    assert!(!succeeds(dir, commands, &format!("--require-sandbox {flags}")), "allowed: {commands}");
    assert!(succeeds(dir, commands, &format!("--no-sandbox {flags}")), "fails anyway: {commands}");
}

#[test]
fn hand_ins_suites_reports_and_the_cache_are_out_of_reach() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    dir.team("other", "cat")
        .write("out/old", "")
        .write("cache/old", "")
        .write("testfest.toml", "")
        .write("public/data", "");
    let root = dir.path("").display().to_string();
    // Even when a folder that holds them all is granted.
    let flags = format!("--out out --cache cache --allow-read {root}");
    for secret in [
        &format!("{}/run", hand_in("other")),
        &format!("{}/run", hand_in("spy")),
        "staff/output1.json",
        "out/old",
        "cache/old",
        "testfest.toml",
    ] {
        assert_guarded(&dir, &format!("cat {root}{secret}"), &flags);
    }
    assert_guarded(&dir, &format!("ls {root}.tmp/testfest-*"), &flags);
    assert_guarded(&dir, &format!("echo > {root}public/data"), &flags);
    assert!(succeeds(&dir, &format!("cat {root}public/data"), &flags));
    assert!(succeeds(&dir, "touch here $HOME/a $TMPDIR/b && cat /dev/stdin", ""));
}

#[test]
fn a_build_is_confined_too() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    dir.write(
        format!("{}/Makefile", hand_in("spy")),
        format!("all:\n\t-cp {} stolen\n", dir.path("staff/output1.json").display()),
    );
    assert_guarded(&dir, "cat stolen", "");
}

#[test]
fn the_callers_tokens_are_hidden_unless_passed() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    assert_guarded(&dir, "env | grep hunter2", "");
    assert_guarded(&dir, "grep hunter2 /proc/$PPID/environ", "");
    assert!(succeeds(&dir, "env | grep hunter2", "--pass-env COURSE_TOKEN"));
}

#[test]
fn other_processes_cannot_be_signalled_read_or_limited() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    let mut bystander = dir.tool("sleep").arg("120").env("TOKEN", "hunter2").spawn().unwrap();
    assert_guarded(&dir, "kill -0 $PPID", "");
    assert_guarded(&dir, &format!("kill -0 {}", bystander.id()), "");
    assert_guarded(&dir, &format!("grep hunter2 /proc/{}/environ", bystander.id()), "");
    assert_guarded(&dir, &format!("prlimit --pid {} --nofile=9", bystander.id()), "");
    assert!(succeeds(&dir, "ulimit -n 64", ""));
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
}

#[test]
fn no_privilege_is_held_or_can_be_gained() {
    if is_skipped() {
        return;
    }
    let status = "grep 'NoNewPrivs:.1' /proc/self/status && grep 'CapEff:.0000000000000000' /proc/self/status";
    assert!(succeeds(&Dir::new(), status, "--require-sandbox"));
}

#[test]
fn only_a_build_may_use_tcp() {
    if is_skipped() {
        return;
    }
    let (dir, listener) = (Dir::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let connect =
        format!("bash -c ': > /dev/tcp/127.0.0.1/{}'", listener.local_addr().unwrap().port());
    assert_guarded(&dir, &connect, "");
    dir.write(
        format!("{}/Makefile", hand_in("spy")),
        format!("all:\n\t{connect} && touch fetched\n"),
    );
    assert!(succeeds(&dir, "cat fetched", ""));
}

#[test]
fn a_daemon_cannot_outlive_its_execution() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    dir.team("a", "setsid sh -c 'echo $$ > pid; exec sleep 100' > /dev/null 2>&1 &\nuntil [ -s pid ]; do sleep 0.01; done; cat pid").pair(&hand_in("a"), 1, "0", "0");
    let printed = column(&dir.report("fest class", 0), "results", "stdout").remove(0);
    let pid: u32 = printed.trim().parse().expect("the driver prints its daemon's process id");
    dir.write("pid", pid.to_string()).assert_gone("pid");
}

#[test]
fn a_system_without_landlock_says_so_once_or_refuses() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "cat").pair(&hand_in("a"), 1, "1", "1");
    let ran = dir.shell("TESTFEST_PORTABLE=1 testfest fest class").exits(0).says("52.00");
    assert_eq!(ran.out.matches("cannot enforce").count(), 1);
    dir.shell("TESTFEST_PORTABLE=1 testfest fest class --require-sandbox")
        .refuses("cannot enforce");
}

#[test]
fn a_denial_is_pointed_out_and_staff_can_lift_it() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    let write = format!("echo > {}", dir.write("shared/file", "").path("shared/file").display());
    assert!(succeeds(&dir, &write, "--allow-write shared"));
    let read =
        format!("cat {}", dir.write("class/.tools/data", "").path("class/.tools/data").display());
    assert!(succeeds(&dir, &read, "--allow-read class/.tools") && !succeeds(&dir, &read, ""));
    dir.run("fest class --cases staff").says("the sandbox may have stopped it");
}

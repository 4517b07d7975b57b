//! Each guard is tried on something that the test itself set up, and again with `--no-sandbox` to
//! show that the attempt works when nothing stops it. These need Linux 6.12 with Landlock.

use crate::support::*;

/// An older kernel is no fault of the code, but CI must not pass without these tests.
fn is_skipped() -> bool {
    let ran = Dir::new().team("a", "cat").run("fest class --require-sandbox");
    let is_old = ran.err.contains("--require-sandbox is set") && std::env::var_os("CI").is_none();
    if is_old {
        skip(ran.err.trim_end());
    }
    is_old
}

/// Whether the commands succeed as a driver.
fn succeeds(dir: &Dir, commands: &str, flags: &str) -> bool {
    succeeds_with("", dir, commands, flags)
}

/// The same, with these variables.
fn succeeds_with(variables: &str, dir: &Dir, commands: &str, flags: &str) -> bool {
    dir.team("spy", &format!("if ({commands}) > /dev/null; then echo true; else echo false; fi"))
        .pair("staff", 1, "0", "true");
    let fest = format!(
        "COURSE_TOKEN=hunter2 {variables} testfest fest class --cases staff --team spy --oracle 'echo true' --json - {flags}"
    );
    let ran = dir.shell(&fest).exits(0);
    let verdict = verdicts(&ran.json()).remove(0);
    assert!(verdict == "pass" || verdict == "mismatch", "{ran}");
    verdict == "pass"
}

#[track_caller]
fn assert_guarded(dir: &Dir, commands: &str, flags: &str) {
    for variables in ["", NO_NAMESPACES] {
        let required = format!("--require-sandbox {flags}");
        assert!(
            !succeeds_with(variables, dir, commands, &required),
            "allowed: {variables} {commands}"
        );
    }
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

/// Which of these files a driver can read, in a fest that starts in `course`.
fn readable(dir: &Dir, files: &[&str], before: &str, flags: &str) -> String {
    let tries = format!(
        "for f in {}; do cat {}$f >&2 && echo $f; done",
        files.join(" "),
        dir.path("").display()
    );
    dir.team("spy", &format!("echo \"\\\"$(echo $({tries}))\\\"\"")).pair("staff", 1, "0", "0");
    let fest = format!(
        "R=$PWD; cd course; {before} testfest fest ../class --cases ../staff --json - {flags}"
    );
    let results = &dir.shell(&fest).exits(0).json()["results"];
    results[0]["stdout"].as_str().unwrap().trim().replace('"', "")
}

#[test]
fn the_staffs_programs_are_closed_even_among_open_tools() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    dir.script("bin/oracle", "cat").script("bin/checker", "cmp $2 $3").script("bin/tool", "");
    dir.write("bin/validator.sh", "true").write("course/.keep", "");
    let files = ["bin/oracle", "bin/checker", "bin/validator.sh", "bin/tool"];
    let flags = "--oracle oracle --checker ../bin/checker --validator \"sh $R/bin/validator.sh\"";
    assert_eq!(readable(&dir, &files, "PATH=$R/bin:$PATH", flags), "bin/tool");
}

#[test]
fn the_configurations_folder_is_closed_but_for_a_toolchain_that_is_named() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    let files = [
        "course/students.csv",
        "course/answers/solve",
        "course/sdk/lib/code",
        "course/bin/helper",
        "other",
    ];
    files
        .iter()
        .chain(&["course/testfest.toml", "course/lib/.keep", "course/sdk/bin/tool", "links/.keep"])
        .for_each(|file| _ = dir.write(file, ""));
    dir.link("links/solve", "../course/answers/solve");
    let on_path = "PATH=$R/links:$R/course:$R/course/bin:$R/course/sdk/bin:$PATH";
    assert_eq!(readable(&dir, &files, on_path, ""), "course/sdk/lib/code course/bin/helper");
    assert_eq!(readable(&dir, &files, "JAVA_HOME=$R", ""), "other");
    assert_eq!(readable(&dir, &files, "", "--allow-read .."), "other");
    assert_eq!(readable(&dir, &files, "", "--allow-read answers"), "course/answers/solve");
}

#[test]
fn an_oracles_folder_is_closed_and_staff_can_open_a_part_by_name() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    let files = ["sdk/lib/solution/main.sh", "sdk/lib/solution/logic", "sdk/lib/code"];
    files
        .iter()
        .chain(&["sdk/bin/tool", "course/.keep"])
        .for_each(|file| _ = dir.write(file, "cat"));
    let with = |flags| {
        readable(
            &dir,
            &files,
            "PATH=$R/sdk/bin:$PATH",
            &format!("--oracle \"sh $R/{}\" {flags}", files[0]),
        )
    };
    assert_eq!(with(""), files[2]);
    assert_eq!(with("--allow-read ../sdk/lib/solution"), files[1..].join(" "));
    assert_eq!(with("--allow-read ../sdk/lib/solution/main.sh"), [files[0], files[2]].join(" "));

    let list = format!("ls {} | grep logic", dir.path("sdk/lib/solution").display());
    let flags = "--allow-read sdk/lib/solution --checker 'sh sdk/lib/solution/main.sh'";
    dir.write(files[0], "cmp $2 $3");
    assert!(["", NO_NAMESPACES].iter().all(|system| succeeds_with(system, &dir, &list, flags)));
}

#[test]
fn a_link_on_the_path_opens_no_folder_that_holds_a_secret() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    dir.script("course/solve", "cat")
        .write("course/notes", "")
        .write("sdk/tool", "")
        .write("links/.keep", "");
    dir.link("links/solve", "../course/solve").link("links/tool", "../sdk/tool");
    let files = ["course/solve", "course/notes", "sdk/tool"];
    assert_eq!(readable(&dir, &files, "PATH=$R/links:$PATH", "--oracle ./solve"), "sdk/tool");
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
fn a_driver_has_no_udp_and_no_tcp_whatever_landlock_offers() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    let udp = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let tcp = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for (protocol, address) in [("udp", udp.local_addr()), ("tcp", tcp.local_addr())] {
        let send =
            format!("bash -c 'echo > /dev/{protocol}/127.0.0.1/{}'", address.unwrap().port());
        assert_guarded(&dir, &send, "");
        assert!(!succeeds_with("TESTFEST_LANDLOCK_ABI=2", &dir, &send, ""), "{protocol}");
    }
    assert!(succeeds(&dir, "perl -MSocket -e 'socket S, AF_UNIX, SOCK_STREAM, 0 or die'", ""));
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
fn a_program_can_make_groups_and_sessions() {
    if is_skipped() {
        return;
    }
    for commands in [
        "timeout 0.1 sleep 900; [ $? = 124 ]",
        "setsid sh -c 'read -r _ _ _ _ group session _ < /proc/$$/stat; [ $group.$session = $$.$$ ]'",
        "bash -c 'set -m; sleep 900 & kill -- -$!'",
    ] {
        assert!(succeeds(&Dir::new(), commands, ""), "{commands}");
    }
}

#[test]
fn the_driver_itself_can_ask_for_a_group_or_a_session() {
    if is_skipped() {
        return;
    }
    for call in ["setpgrp(0, 0)", "POSIX::setsid() == $$"] {
        let dir = Dir::new();
        dir.team("a", &format!("exec perl -MPOSIX -e '{call} or die; print 1'"));
        dir.pair(&hand_in("a"), 1, "1", "1");
        assert_eq!(verdicts(&dir.report("fest class", 0)), ["pass"], "{call}");
    }
}

#[test]
fn a_program_can_limit_itself_and_its_children_by_id() {
    if is_skipped() {
        return;
    }
    for commands in [
        "prlimit --pid $$ --nofile=64 && grep 'open files *64' /proc/$$/limits",
        "sh -c 'prlimit --pid $$ --nofile=64 && [ $(ulimit -n) = 64 ]'",
        "sh -c 'exec prlimit --pid $$ --nofile=64'",
        "sleep 900 & prlimit --pid $! --nofile=64",
    ] {
        assert!(succeeds(&Dir::new(), commands, ""), "{commands}");
    }
}

#[test]
fn root_can_restore_owners_but_changes_none() {
    if is_skipped() || !rustix::process::geteuid().is_root() {
        return;
    }
    let dir = Dir::new();
    let foreign = dir.write("public/file", "").path("public/file");
    std::os::unix::fs::chown(&foreign, Some(1234), Some(1234)).unwrap();
    let foreign = foreign.display();
    for commands in [
        "mkdir d && ln -s d link && tar cf a.tar --owner=1234 --group=1234 d link run && tar xf a.tar -C d",
        "install -o 1234 -g 1234 run copy",
        "chown -R 1234:1234 . && touch run",
        &format!("cp -a {foreign} copy"),
    ] {
        assert!(succeeds(&dir, commands, "--allow-read public"), "{commands}");
    }
    assert_guarded(&dir, &format!("chown 0 {foreign}; [ -O {foreign} ]"), "--allow-read public");
}

#[test]
fn every_landlock_abi_allows_links_between_folders_and_enforces_what_it_can() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    let read_secret = format!("cat {}", dir.path("staff/output1.json").display());
    for abi in 2..=6 {
        let variables = format!("TESTFEST_LANDLOCK_ABI={abi} {NO_NAMESPACES}");
        let succeeds = |commands| succeeds_with(&variables, &dir, commands, "");
        // Unlike mv, ln does not fall back on copying.
        assert!(succeeds("mkdir d && ln run d/run"), "ABI {abi}");
        assert!(succeeds("grep 'NoNewPrivs:.1' /proc/self/status"));
        assert!(!succeeds(&read_secret), "ABI {abi}");
        assert_eq!(succeeds("kill -0 $PPID"), abi < 6, "ABI {abi}");
    }
}

#[test]
fn without_usable_landlock_the_namespace_guards_files() {
    if lacks_namespaces() {
        return;
    }
    // Outside /tmp, which is out of sight in any case.
    let dir = Dir::within(env!("CARGO_TARGET_TMPDIR"));
    let root = dir.write("public/data", "").path("").display().to_string();
    let mut bystander = dir.tool("sleep").arg("120").spawn().unwrap();
    for abi in [0, 1] {
        let variables = format!("TESTFEST_LANDLOCK_ABI={abi}");
        let succeeds =
            |commands: &str| succeeds_with(&variables, &dir, commands, "--allow-read public");
        assert!(succeeds(&format!(
            "mkdir d && ln run d/run && cat {root}public/data /dev/stdin && touch /tmp/x"
        )));
        for forbidden in [
            format!("cat {root}staff/output1.json"),
            format!("cat {root}fake"),
            format!("cat /proc/{}/cwd/fake", bystander.id()),
            format!("echo > {root}public/data"),
            format!("touch {root}new"),
            "umount /tmp".into(),
        ] {
            assert!(!succeeds(&forbidden), "ABI {abi}: {forbidden}");
        }
    }
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
}

#[test]
fn each_missing_guard_is_named_once_and_abi_6_is_enough_to_require() {
    if is_skipped() {
        return;
    }
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "cat").pair(&hand_in("a"), 1, "1", "1");
    let guards = [(2, "writing files"), (3, "truncating"), (6, "signals"), (9, "Unix sockets")];
    for abi in 1..=8 {
        let fest = format!("TESTFEST_LANDLOCK_ABI={abi} {NO_NAMESPACES} testfest fest class/a");
        let ran = dir.shell(&fest).exits(0);
        for (needed, guard) in guards {
            assert_eq!(ran.out.matches(guard).count(), usize::from(abi < needed), "{}", ran.out);
        }
        let required = dir.shell(&format!("{fest} --require-sandbox"));
        if abi < 6 {
            required.exits(2).warns("Unix sockets");
        } else {
            required.exits(0).prints("Unix sockets");
        }
    }
}

#[test]
fn where_files_cannot_be_guarded_a_class_is_refused_and_one_checkout_goes_on() {
    let dir = Dir::new();
    dir.team("a", "cat").pair(&hand_in("a"), 1, "1", "1");
    for system in ["TESTFEST_PORTABLE=1", "TESTFEST_LANDLOCK_ABI=1 TESTFEST_NO_NAMESPACES=1"] {
        let fest = |words| dir.shell(&format!("{system} testfest fest {words}"));
        fest("class").refuses("give --no-sandbox");
        fest("class --no-sandbox").exits(0).prints("52.00");
        let own = fest("class/a").exits(0).prints("52.00");
        assert_eq!(own.out.matches("cannot enforce").count(), 1);
        fest("class/a --require-sandbox").refuses("cannot enforce");
    }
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
    dir.run("fest class --cases staff").prints("the sandbox may have stopped it");
}

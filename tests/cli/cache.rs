use std::process::Stdio;

use crate::support::*;

/// Teams note their builds and executions in `log`, which takes running without the sandbox.
fn add_team(dir: &Dir, name: &str, build: &str, driver: &str) {
    let log = dir.path("log").display().to_string();
    dir.team(name, &format!("n=$(cat); echo {name}$n >> {log}; {driver}"));
    dir.write(
        format!("{}/Makefile", hand_in(name)),
        format!("all:\n\techo make-{name} >> {log}; {build}\n"),
    );
}

const FEST: &str = "fest class --cases staff --cache cache --no-sandbox -j 1";

fn class() -> Dir {
    let dir = Dir::new();
    dir.pair("staff", 1, "1", "1").pair("staff", 2, "2", "2");
    add_team(&dir, "a", "", "echo $n");
    dir
}

/// What was really done, and the report.
fn fest(dir: &Dir, flags: &str) -> (String, serde_json::Value) {
    let report = dir.write("log", "").report(&format!("{FEST} {flags}"), 0);
    (dir.read("log").trim().replace('\n', " "), timeless(report))
}

#[test]
fn only_what_changed_is_done_again() {
    let dir = class();
    add_team(&dir, "b", "", "echo 7");
    let (work, first) = fest(&dir, "");
    assert_eq!(work, "make-a make-b a1 a2 b1 b2");
    assert_eq!(fest(&dir, ""), (String::new(), first));
    dir.run(FEST).prints("4 of 4 executions reused");

    dir.write("staff/output2.json", "7");
    let (work, report) = fest(&dir, "");
    assert!(work.is_empty() && verdicts(&report) == ["pass", "mismatch", "mismatch", "pass"]);
    dir.write("class/b/src/helper", "");
    assert_eq!(fest(&dir, "").0, "make-b b1 b2");
    dir.write("staff/input2.json", "3");
    assert_eq!(fest(&dir, "").0, "make-a make-b a3 b3");
    assert_eq!(fest(&dir, "--feed pretty").0, "make-a make-b a1 a3 b1 b3");
}

#[test]
fn what_may_be_the_machines_fault_is_tried_afresh() {
    for (trouble, verdict) in [
        ("sleep 900", "timeout"),
        ("exec python0", "crash"),
        ("kill -9 $$", "crash"),
        ("kill -SEGV $$", "crash"),
        ("echo Disk quota exceeded >&2; exit 1", "crash"),
        ("exit 1", "crash"),
        ("exit 0", "mismatch"),
        ("echo Disk quota exceeded; exit 0", "bad-output"),
        ("echo Disk quota exceeded >&2; n=0", "mismatch"),
    ] {
        let dir = class();
        add_team(
            &dir,
            "a",
            "",
            &format!(
                "[ $n = 1 -o -e {} ] || {{ {trouble}; }}; echo $n",
                dir.path("mended").display()
            ),
        );
        assert_eq!(verdicts(&fest(&dir, "--timeout 1").1), ["pass", verdict], "{trouble}");
        let (work, report) = fest(dir.write("mended", ""), "--timeout 1");
        assert!(work == "make-a a2" && verdicts(&report) == ["pass"; 2], "{trouble}: {work}");
    }
}

#[test]
fn a_pass_is_reused_whatever_it_logged() {
    let dir = class();
    add_team(&dir, "a", "", "echo 'config: No such file, permission denied' >&2; echo $n");
    assert_eq!(fest(&dir, "").0, "make-a a1 a2");
    assert_eq!(fest(&dir, "").0, "");
}

#[test]
fn a_failed_build_is_tried_again_and_its_results_go_once_it_works() {
    let dir = class();
    add_team(
        &dir,
        "a",
        &format!("cp {} .", dir.path("package").display()),
        "cat package || echo 0",
    );
    dir.team(
        "a",
        &dir.read(&format!("{}/run", hand_in("a")))
            .replace("cat package", "cat package 2> /dev/null"),
    );
    fest(&dir, "");
    assert_eq!(fest(&dir, "").0, "make-a");
    assert_eq!(verdicts(&fest(dir.write("package", "1"), "").1), ["pass", "mismatch"]);
}

#[test]
fn a_damaged_entry_is_a_miss() {
    let dir = class();
    fest(&dir, "");
    let ledger = dir.path(dir.shell("ls cache/*.log").out.trim());
    let text = std::fs::read_to_string(&ledger).unwrap();
    assert!(text.contains(r#""1\n""#));
    for (damaged, redone) in [
        (&*text.replace(r#""1\n""#, r#""9\n""#), "make-a a1"),
        (&text[..text.len() - 5], "make-a a2"),
        ("\0junk", "make-a a1 a2"),
    ] {
        let (work, report) = fest(dir.write(&ledger, damaged), "");
        assert!(work == redone && verdicts(&report) == ["pass"; 2], "{work}");
        assert_eq!(fest(&dir, "").0, "");
    }
}

#[test]
fn a_killed_fest_continues_and_two_can_share_the_cache() {
    let dir = class();
    add_team(
        &dir,
        "a",
        "",
        &format!(
            "[ $n = 1 ] || until [ -e {} ]; do sleep 0.01; done; echo $n",
            dir.path("go").display()
        ),
    );
    let start = || dir.command(FEST).stdout(Stdio::null()).spawn().unwrap();
    dir.write("log", "");
    let mut killed = start();
    eventually(|| dir.read("log").contains("a2"));
    killed.kill().and_then(|()| killed.wait()).unwrap();
    dir.write("log", "").write("go", "");
    for mut runner in [start(), start()] {
        assert!(runner.wait().unwrap().success());
    }
    assert!(!dir.read("log").contains("a1"));
    let (work, report) = fest(&dir, "");
    assert!(work.is_empty() && verdicts(&report) == ["pass"; 2]);
}

#[test]
fn a_changed_launcher_is_a_miss_and_a_flood_is_not_stored() {
    let dir = class();
    let with = |launcher: &str| {
        dir.write("launch", launcher).report(
            &format!(
                "fest class --cases staff --cache cache --max-output 1M --run 'sh {}'",
                dir.path("launch").display()
            ),
            0,
        )
    };
    let flood = with("yes");
    assert!(verdicts(&flood) == ["output-limit"; 2] && timeless(with("yes")) == timeless(flood));
    assert!(
        dir.path("cache")
            .read_dir()
            .unwrap()
            .all(|file| file.unwrap().metadata().unwrap().len() < 1 << 16)
    );
    assert_eq!(verdicts(&with("cat")), ["pass"; 2]);
}

#[test]
fn a_variable_that_reaches_the_driver_is_part_of_the_key() {
    for (name, flags) in [("LOGNAME", ""), ("MODE", "--pass-env MODE"), ("MODE", "--no-sandbox")] {
        let dir = Dir::new();
        dir.team("a", &format!("echo ${name}")).pair(&hand_in("a"), 1, "0", "2");
        let with = |value: &str| {
            let fest = format!("{name}={value} testfest fest class --cache cache --json - {flags}");
            let report = dir.shell(&fest).exits(0).json();
            format!("{} {}", verdicts(&report)[0], report["reused"])
        };
        assert_eq!(["1", "2", "2"].map(with), ["mismatch 0", "pass 0", "pass 1"], "{flags}");
    }
}

#[test]
fn what_changes_only_verdicts_or_marks_keeps_the_executions() {
    let dir = class();
    fest(&dir, "");
    dir.write("testfest.toml", "[marks]\ndriver = 9\n[teams.a]\nadjustment = 1\nreason = 'r'");
    assert_eq!(fest(&dir, "--tolerance 1 --unordered /a").0, "");
    dir.write("testfest.toml", "[teams.a]\nenv = { A = 'b' }");
    assert_eq!(fest(&dir, "").0, "make-a a1 a2");
}

#[test]
fn a_changed_interpreter_is_a_miss() {
    for (start, folder) in
        [("/usr/bin/env interpreter", "on-path"), ("ROOT/elsewhere/interpreter", "elsewhere")]
    {
        let dir = Dir::new();
        let start = start.replace("ROOT/", dir.path("").to_str().unwrap());
        dir.program(&(hand_in("a") + "/run"), &format!("#!{start}\n")).staff_echoes(1);
        let with = |body: Option<&str>| {
            if let Some(body) = body {
                dir.script(&format!("{folder}/interpreter"), body);
            }
            let report =
                dir.shell(&format!("PATH=$PWD/on-path:$PATH testfest {FEST} --json -")).json();
            format!("{} {}", verdicts(&report)[0], report["reused"])
        };
        assert_eq!(
            [Some("echo 0"), None, Some("cat")].map(with),
            ["mismatch 0", "mismatch 1", "pass 0"]
        );
    }
}

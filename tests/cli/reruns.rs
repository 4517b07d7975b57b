//! Every rerun line, pasted into a shell, repeats its failure.

use crate::support::*;

/// Runs the line that the first failure of a command offers.
fn paste(dir: &Dir, command: &str) -> Ran {
    let report = dir.shell(&format!("{command} --json - || true")).json();
    let results = report["results"].as_array().unwrap();
    let line = results.iter().find_map(|result| result["detail"]["rerun"].as_str()).unwrap();
    let start = command.split("testfest").next().unwrap();
    dir.shell(&format!("{start}{line}"))
}

#[test]
fn it_keeps_the_folder_the_feed_and_the_rules() {
    let dir = Dir::new();
    dir.pair("s", 1, "[1, 2]", "[1, 2]").script("my tool/run", "head -n 1");
    paste(&dir, "testfest run s --cwd 'my tool' --driver ./run --feed pretty").prints("bad-output");

    dir.script("my tool/run", "echo [2.1, 7]");
    let flags = "--cwd 'my tool' --driver ./run --feed compact --tolerance 0.5 --unordered ''";
    let command = format!("testfest run s {flags}");
    // Only with both rules does 2.1 match.
    let [first, again] = [dir.shell(&command), paste(&dir, &command)].map(|ran| ran.exits(1).out);
    assert_eq!(redacted(&again), redacted(&first));
}

#[test]
fn it_keeps_the_limit_that_was_passed() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1");
    paste(&dir, "testfest run s --driver 'sleep 900' --timeout 0.1").prints("within 0.1 s");
    paste(&dir, "testfest run s --driver yes --max-output 1K").prints("more than 1 KiB");
}

#[test]
fn it_keeps_the_programs_of_a_configuration_in_another_folder() {
    let dir = Dir::new();
    dir.write("s/input1.json", "1").script("oracle", "echo 5").script("check", "echo nope; exit 1");
    dir.write("testfest.toml", "oracle = './oracle'\ndriver = 'cat'\nfeed = 'pretty'");
    paste(&dir, "cd s && testfest run").exits(1).prints("expected 5, got 1");
    dir.write("s/output1.json", "2").write("testfest.toml", "checker = './check'\nfeed = 'pretty'");
    paste(&dir, "cd s && testfest run --driver cat").exits(1).prints("nope");
}

#[test]
fn it_builds_a_teams_driver_first() {
    for (flags, failure) in [("", "\n7\n"), ("--feed pretty", "expected 1, got 7")] {
        let dir = Dir::new();
        let folder = hand_in("a");
        dir.pair(&folder, 1, "1", "1").write(format!("{folder}/source"), "#!/bin/sh\necho $REPLY");
        dir.write(format!("{folder}/Makefile"), "run:\n\tcat; cp source run; false\n");
        dir.write("testfest.toml", "[teams.a]\nenv = { REPLY = '7' }");
        let ran = paste(&dir, &format!("testfest fest class {flags}"));
        assert!(format!("\n{}", ran.out).contains(failure), "{ran}");
    }
}

#[test]
fn it_survives_any_name() {
    for folder in ["-x", "a\nb", "it's $HOME", "a\u{202e}%b"] {
        let dir = Dir::new();
        dir.pair(folder, 1, "41", "0");
        let ran = dir.run("run --driver cat").exits(1);
        let line = ran.out.lines().find_map(|line| line.strip_prefix("  rerun: ")).unwrap();
        assert_eq!(dir.shell(line).out, "41", "{line}");
    }
}

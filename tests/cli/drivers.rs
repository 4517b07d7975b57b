//! Several drivers side by side, and a run against an earlier one. Each case expects its input.

use crate::support::*;

/// Cases 1 and 2 in `s/a`, and 3 and 4 in `s/b`.
fn suite() -> Dir {
    let dir = Dir::new();
    for (folder, number) in [("s/a", "1"), ("s/a", "2"), ("s/b", "3"), ("s/b", "4")] {
        dir.pair(folder, number, number, number);
    }
    dir
}

#[test]
fn filters_add_up() {
    let report = suite().report("run s --driver cat --filter input1 --filter s/b", 0);
    assert_eq!(
        column(&report, "results", "case"),
        ["s/a/input1.json", "s/b/input3.json", "s/b/input4.json"]
    );
}

#[test]
fn a_known_failure_excuses_only_the_verdict_that_it_names() {
    let dir = suite();
    let run = |driver: &str, flags: &str| {
        dir.script("d", driver).run(&format!("run s --driver ./d --known-failures known {flags}"))
    };
    let [wrong, crashing] = ["sed s/[12]/0/", "grep [34]"];
    dir.write("known", "s/a/input1.json => crash  # why\ns/a/input2.json");
    run(crashing, "").exits(0);
    run(wrong, "--update-known-failures").exits(0);
    assert_eq!(dir.read("known"), "s/a/input1.json => mismatch  # why\ns/a/input2.json\n");
    run(wrong, "").exits(0);
    run(crashing, "")
        .exits(1)
        .prints("FAIL  s/a/input1.json  crash")
        .prints("1 failed, 1 known failure");
    dir.write("known", "s/a/* => mismatch, crash");
    run(crashing, "").exits(0);
    dir.run("verify s --known-failures known --update-known-failures").exits(0);
    assert_eq!(dir.read("known"), "s/a/* => mismatch, crash\n");
}

/// Both fail case 4, and only `odd` fails case 2.
fn two_drivers() -> Dir {
    let dir = suite();
    dir.write("testfest.toml", "[drivers]\nmost = 'sed s/4/0/'\nodd = 'grep [13]'");
    dir
}

#[test]
fn drivers_side_by_side_get_the_results_that_each_gets_alone() {
    let dir = two_drivers();
    let both = timeless(dir.report("run s", 1));
    let alone =
        ["most", "odd"].map(|name| timeless(dir.report(&format!("run s --driver {name}"), 1)));
    let alone: Vec<_> =
        alone.iter().flat_map(|report| report["results"].as_array().unwrap().clone()).collect();
    assert_eq!(both["results"].as_array().unwrap(), &alone);
    assert_eq!(column(&both, "results", "driver"), [["most"; 4], ["odd"; 4]].concat());

    dir.shell("for i in 1 2 3; do testfest run s --shard $i/3 --json $i.out || :; done");
    assert_eq!(timeless(dir.report("merge 1.out 2.out 3.out", 1)), both);
}

#[test]
fn junit_and_the_job_summary_show_the_matrix() {
    let dir = two_drivers();
    dir.run("run s --junit junit.xml").exits(1);
    assert!(dir.read("junit.xml").contains(r#"<testsuite name="odd" tests="4""#));
    dir.shell("GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary testfest run s --driver odd --driver 'sed s|x|`|' || :");
    assert!(dir.read("summary").contains(
        "| ` folder ` | ` odd ` | `` sed s\\|x\\|`\\| `` |\n|---|--:|--:|\n| ` a ` | 1/2 | 2/2 |\n"
    ));
}

#[test]
fn a_driver_that_cannot_start_does_not_stop_the_others() {
    let dir = suite();
    let ran = dir
        .run("run s --driver ./absent --driver cat --fail-fast")
        .exits(1)
        .prints("did not start")
        .prints("100%");
    assert_eq!(ran.out.matches("does not exist").count(), 1);
    dir.run("run s --driver ./absent --driver ./gone").refuses("./gone does not exist");
    dir.run("run s --driver cat --driver cat").refuses("named twice");
}

#[test]
fn each_driver_can_have_its_own_known_failures() {
    let dir = two_drivers();
    dir.run("run s --known-failures {driver}.txt --update-known-failures").exits(0);
    assert_eq!(dir.read("most.txt"), "s/b/input4.json => mismatch\n");
    assert_eq!(dir.read("odd.txt"), "s/a/input2.json => crash\ns/b/input4.json => crash\n");
    dir.run("run s --known-failures {driver}.txt --driver odd").exits(0);
    dir.run("run s --known-failures known/{driver}.txt --update-known-failures").exits(0);
    assert_eq!(dir.read("known/odd.txt"), dir.read("odd.txt"));
    dir.run("run s --known-failures odd.txt").prints("odd.txt excuses its cases for every driver");
    dir.write("testfest.toml", "[drivers]\nmost = 'sed s/[24]/0/'\nodd = 'grep [13]'");
    dir.run("run s --known-failures {driver}.txt").exits(1).prints("1 failed, 3 known failures");
}

#[test]
fn a_checker_that_breaks_on_one_driver_spoils_no_others_list() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").script("a", "echo 666").script("b", "echo 2");
    dir.script("check", "grep -q 666 \"$@\" && exit 7; exit 1");
    dir.run("run s --driver ./a --driver ./b --checker ./check --known-failures {driver}.txt --update-known-failures").exits(1);
    assert_eq!([dir.read("a.txt"), dir.read("b.txt")], ["", "s/input1.json => mismatch\n"]);
}

#[test]
fn a_baseline_serves_a_part_or_a_shard_of_its_own_run_and_no_other() {
    let dir = suite();
    dir.script("d", "sed s/[12]/0/").run("run s --driver ./d --json old.out").exits(1);
    let again = |flags: &str| dir.run(&format!("run --driver ./d --baseline old.out {flags}"));
    again("s/b").exits(0).prints("Nothing changed");

    dir.script("d", "sed s/[235]/0/").pair("s/a", 0, "5", "5").shell("rm s/b/*4.json");
    again("s --json new.out").exits(1);
    for shard in 1..=2 {
        again(&format!("s --shard {shard}/2 --json {shard}.out"));
    }
    assert_eq!(timeless(dir.report("merge 1.out 2.out", 1)), timeless(dir.json("new.out")));

    dir.run("run s --driver cat --baseline old.out").refuses("is of other drivers: ./d");
    dir.pair("t", 1, "1", "1").run("verify t --json verified.out");
    again("t").refuses("another suite");
    dir.run("run t --driver cat --baseline verified.out").refuses("runs no driver");
}

#[test]
fn a_case_is_not_new_because_its_driver_did_not_start_before() {
    let dir = suite();
    let both = "run s --driver cat --driver ./d";
    dir.run(&format!("{both} --json old.out")).exits(1);
    let again = || dir.run(&format!("{both} --baseline old.out")).exits(1).lacks("New cases");
    again().prints("Nothing changed");
    dir.script("d", "sed s/4/0/");
    again()
        .prints("Regressions since old.out: 1\n  ./d  s/b/input4.json  spawn-error → mismatch")
        .prints("Fixes since old.out: 3");
}

#[test]
fn a_mended_fixture_is_no_excuse_for_the_driver() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "{").run("run s --driver cat --json old.out").exits(1);
    let again = || dir.run("run s --driver cat --baseline old.out");
    again().exits(0);
    dir.pair("s", 1, "1", "2");
    again()
        .exits(1)
        .prints("Regressions since old.out: 1\n  s/input1.json  bad-fixture → mismatch");
}

#[test]
fn only_what_failed_is_run_again_until_nothing_does() {
    let dir = suite();
    dir.script("d", "sed s/[14]/0/").run("run s --driver ./d --json last.out").exits(1);
    let again = || dir.run("run s --driver ./d --failed-in last.out --json last.out --min-cases 4");
    dir.script("d", "sed s/4/0/");
    again().exits(1).prints("1 passed, 1 failed");
    dir.shell("cd s/b; mv input4.json input5.json; mv output4.json output5.json");
    again().refuses("no longer exist, such as s/b/input4.json");
    dir.shell("cd s/b; mv input5.json input4.json; mv output5.json output4.json");
    dir.script("d", "cat");
    again().exits(0).prints("1 passed, 0 failed");
    again().exits(0).prints("nothing failed in last.out");
}

#[test]
fn failures_reach_a_pipe_in_order_while_the_run_goes_on() {
    let dir = Dir::new();
    // The first ends only after the second, and the third only once both are in the log.
    dir.scripted("s", 1, "until [ -e second ]; do sleep 0.01; done; echo 0", "1");
    dir.scripted("s", 2, "echo 0; touch second", "1");
    dir.scripted("s", 3, "until grep -q input2 log; do sleep 0.01; done; echo 1", "1");
    dir.shell("testfest run s --driver ./fake -j 2 | cat > log").lacks("second try");
    let log = dir.read("log");
    let failures: Vec<&str> =
        log.lines().filter_map(|line| line.strip_prefix("FAIL  ")?.split(' ').next()).collect();
    assert_eq!(failures, ["s/input1.json", "s/input2.json"]);
    assert!(log.contains("1 passed, 2 failed"));
}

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
    dir.write("known", "s/a/input1.json  # why\ns/a/*2*");
    run(crashing, "").exits(0);
    run(wrong, "--update-known-failures").exits(0);
    assert_eq!(dir.read("known"), "s/a/input1.json => mismatch  # why\ns/a/*2*\n");
    run(wrong, "").exits(0);
    run(crashing, "")
        .exits(1)
        .says("FAIL  s/a/input1.json  crash")
        .says("1 failed, 1 known failure");
    dir.write("known", "s/a/* => mismatch, crash");
    run(crashing, "").exits(0);
    dir.run("verify s --known-failures known --update-known-failures").exits(0);
    assert_eq!(dir.read("known"), "s/a/* => mismatch, crash\n");
}

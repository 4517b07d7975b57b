use crate::support::*;

fn listed(files: &[&str]) -> Vec<String> {
    let dir = Dir::new();
    files.iter().for_each(|file| _ = dir.write(file, "1"));
    let report = dir.report("list", 0);
    let [inputs, outputs] = ["input", "output"].map(|half| column(&report, "cases", half));
    inputs.iter().zip(outputs).map(|(input, output)| format!("{input} {output}")).collect()
}

#[test]
fn every_naming_style_pairs_up() {
    for (input, output) in [
        ("input1.json", "output1.json"),
        ("Input1.JSON", "OUTPUT1.txt"),
        ("input1-g", "output1-G.json"),
        ("input-2_team1.json", "output-2_team1.json"),
        ("input_04_01_adv-5bis_x", "output_04_01_adv-5bis_x"),
        ("input3.1", "output3.1"),
        ("input1.json.txt", "output1.json"),
        ("input", "output"),
        ("7-in.json", "7-out.json"),
        ("input-checks-in.json", "input-checks-out.json"),
        ("input-move-in.json", "output-move-in.json"),
    ] {
        assert_eq!(listed(&[input, output]), [format!("{input} {output}")]);
    }
}

#[test]
fn what_is_no_case_is_skipped_and_half_a_case_is_not() {
    let files = [
        "input.py",
        "InputParser.java",
        "InputParser",
        "input1.json~",
        "input1.json.bak",
        "._input1.json",
        ".input1.json.swp",
        "#input1.json#",
        "input.txt",
        "sub/output",
        ".git/input1",
        "node_modules/a/input1",
        "target/input1",
        "__pycache__/input1",
        "input10.json",
        "output2.json",
    ];
    assert_eq!(listed(&files), ["null output2.json", "input10.json null"]);
}

#[test]
fn teams_come_from_checkouts_pools_and_folders() {
    let dir = Dir::new();
    dir.pair("alpha/Deliverables/3/3.1", "1_team9", "1", "1").pair("alpha/notes", 1, "1", "1");
    dir.pair("pool", "10_bad_park_team14", "1", "1").pair("pool", "_sane3_staff", "1", "1");
    dir.pair("plain", "1_x", "1", "1").pair("x/tests", 1, "1", "1").pair("y/tests", 1, "1", "1");
    assert_eq!(
        column(&dir.report("list", 0), "cases", "team"),
        ["alpha", "alpha", "plain", "team14", "staff", "x/tests", "y/tests"]
    );
    assert_eq!(column(&dir.report("list alpha/Deliverables/3/3.1", 0), "cases", "team"), ["alpha"]);
}

#[test]
fn ids_are_relative_and_a_case_named_twice_counts_once() {
    let dir = Dir::new();
    dir.pair("a", 2, "1", "1").pair("a", 10, "1", "1");
    for paths in ["./a/", "a a/input2.json .", &dir.path("a").display().to_string()] {
        assert_eq!(
            column(&dir.report(&format!("list {paths}"), 0), "cases", "id"),
            ["a/input2.json", "a/input10.json"]
        );
    }
    assert_eq!(column(&dir.report("list a/output10.json", 0), "cases", "id"), ["a/input10.json"]);
}

#[test]
fn odd_files_are_reported_and_never_hang() {
    let dir = Dir::new();
    (1..=5).for_each(|id| _ = dir.write(format!("s/output{id}"), "1"));
    dir.shell("mkfifo s/input1; mkdir elsewhere").exits(0);
    dir.link("s/input2", "nowhere").link("s/input3", "input3").link("s/input4", "/dev/zero");
    dir.link("s/input5", "output5").link("s/loop", ".").link("s/more", "../elsewhere");
    let report = dir.report("run s --driver cat", 1);
    assert_eq!(
        verdicts(&report),
        ["bad-fixture", "bad-fixture", "bad-fixture", "bad-fixture", "pass"]
    );
    dir.run("verify s")
        .prints("not a regular file")
        .prints("leads nowhere")
        .prints("s/more links to a folder");
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_stay_distinct_cases() {
    use std::os::unix::ffi::OsStrExt;
    let dir = Dir::new();
    for name in [&b"input\xfe"[..], b"output\xfe", b"input\xff", b"output\xff"] {
        dir.write(std::ffi::OsStr::from_bytes(name), "1");
    }
    assert_eq!(
        column(&dir.report("run --driver cat", 0), "results", "case"),
        ["input\\xfe", "input\\xff"]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn an_unreadable_folder_is_named() {
    use rustix::thread::{CapabilitySet, remove_capability_from_bounding_set};
    // Root reads anything, unless its children cannot have these. Only this thread's are affected.
    for capability in [CapabilitySet::DAC_OVERRIDE, CapabilitySet::DAC_READ_SEARCH] {
        let _ = remove_capability_from_bounding_set(capability);
    }
    let dir = Dir::new();
    dir.pair("open", 1, "1", "1").pair("shut", 1, "1", "1").chmod("shut", 0);
    dir.run("run --driver cat").prints("cannot read shut").prints("1 passed");
    dir.chmod("shut", 0o700);
}

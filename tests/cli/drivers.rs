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

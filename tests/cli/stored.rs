//! The files in `tests/data` stand for reports that users have stored. Never regenerate them.

use serde_json::Value;

use crate::support::*;

/// Whether `new` has all that `old` has.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => {
            old.iter().all(|(key, old)| holds(&new[key], old))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

/// `names` is a shell pattern.
fn merge(names: &str) -> Ran {
    Dir::new().shell(&format!("testfest merge '{REPO}'/tests/data/{names}.json --json -"))
}

#[test]
fn stored_reports_are_read_whole() {
    for (name, code) in [
        ("format-1-run", 1),
        ("format-1-verify", 1),
        ("format-1-fest", 0),
        ("59839e8/list", 0),
        ("59839e8/run", 1),
        ("59839e8/run-baseline", 1),
        ("59839e8/run-dialogue", 1),
        ("59839e8/run-drivers", 1),
        ("59839e8/run-table", 1),
        ("59839e8/verify", 1),
        ("59839e8/fest", 0),
        ("59839e8/fest-disputed", 0),
        ("59839e8/fest-regrade", 0),
    ] {
        let (dir, path) = (Dir::new(), format!("{REPO}/tests/data/{name}.json"));
        let read = dir.report(&format!("merge '{path}' --junit j --html h"), code);
        assert!(holds(&read, &dir.json(&path)), "{name}");
    }
}

#[test]
fn stored_shards_still_merge() {
    let run = merge("format-1-run-shard-?").exits(1).json();
    assert_eq!(verdicts(&run), ["pass", "pass", "mismatch"]);
    // Case 3 is disputed. a: 2 × 2 + 50. c: 50 × 1/2.
    let fest = merge("format-1-fest-shard-?").exits(0).json();
    assert_eq!(column(&fest, "teams", "score"), ["54.0", "50.0", "25.0"]);

    let run = merge("59839e8/run-shard-?").exits(1).json();
    assert_eq!(verdicts(&run), ["pass", "mismatch", "bad-fixture", "mismatch"]);
    // The class of docs/semester.md. The third team is a day late: 2 + 50 × 0.9.
    let fest = merge("59839e8/fest-shard-?").exits(0).json();
    assert_eq!(column(&fest, "teams", "score"), ["52.0", "2.0", "47.0"]);
}

#[test]
fn a_stored_regrade_still_folds_into_its_class() {
    let data = format!("{REPO}/tests/data/59839e8");
    let fest =
        Dir::new().report(&format!("merge '{data}/fest.json' '{data}/fest-regrade.json'"), 0);
    assert_eq!(column(&fest, "teams", "score"), ["52.0", "52.0", "47.0"]);
}

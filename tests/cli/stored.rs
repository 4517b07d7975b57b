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

#[test]
fn a_report_names_the_version_that_wrote_it_and_any_version_merges() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").pair("s", 2, "2", "2");
    let mut other = dir.report("run s --driver cat --shard 1/2", 0);
    other["version"] = "9.0.0".into();
    dir.write("1.json", other.to_string());
    dir.write("2.json", dir.report("run s --driver cat --shard 2/2", 0).to_string());
    let merged = dir.report("merge 1.json 2.json", 0);
    let version = merged["version"].as_str().unwrap();
    assert!(version.starts_with(env!("CARGO_PKG_VERSION")));
    assert_eq!(dir.shell("testfest --version").out, format!("testfest {version}\n"));
}

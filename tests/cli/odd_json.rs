//! Valid JSON that a parser may take for something else.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::support::*;

/// `serde_json::Value` gives a meaning to keys that start with this.
const PRIVATE: &str = "$serde_json::private::";

/// Unlike `serde_json::Value`, it can hold values at any depth.
#[derive(Deserialize)]
struct Report {
    results: Vec<CaseResult>,
}

#[derive(Deserialize)]
struct CaseResult {
    verdict: String,
    #[serde(default)]
    differences: Vec<Difference>,
}

#[derive(Deserialize)]
struct Difference {
    expected: Box<RawValue>,
    actual: Box<RawValue>,
}

/// The results of `cat` on the suite, as `run` writes them and as `merge` writes them again.
/// Keys lose their private prefix on the way, so that serde_json can read them.
fn run_and_merge(dir: &Dir) -> [Vec<CaseResult>; 2] {
    dir.run("run s --driver cat --shard 1/1 --json run.json --html run.html").exits(1);
    dir.run("merge run.json --json merged.json").exits(1);
    ["run.json", "merged.json"].map(|name| {
        let text = dir.read(name).replace(PRIVATE, "");
        serde_json::from_str::<Report>(&text).unwrap().results
    })
}

#[test]
fn private_keys_are_ordinary_keys_in_reports() {
    for key in ["RawValue", "Number"] {
        let odd = format!(r#"{{"{PRIVATE}{key}":[{{"{PRIVATE}{key}":"1"}}]}}"#);
        let meant = json!({key: [{key: "1"}]});
        let dir = Dir::new();
        dir.pair("s", 1, &odd, "1").pair("s", 2, "1", &odd).pair("s", 3, &odd, &odd);
        for results in run_and_merge(&dir) {
            let read = |raw: &RawValue| serde_json::from_str::<Value>(raw.get()).unwrap();
            assert_eq!(read(&results[0].differences[0].actual), meant);
            assert_eq!(read(&results[1].differences[0].expected), meant);
            assert_eq!(results[2].verdict, "pass");
        }
    }
}

#[test]
fn the_deepest_values_survive_a_merge() {
    let deep = "[".repeat(127) + "1.5" + &"]".repeat(127);
    let dir = Dir::new();
    dir.pair("s", 1, &deep, "1").pair("s", 2, "1", &deep);
    for results in run_and_merge(&dir) {
        assert_eq!(results[0].differences[0].actual.get(), deep);
        assert_eq!(results[1].differences[0].expected.get(), deep);
    }
}

#[test]
fn half_a_surrogate_pair_is_called_that() {
    let dir = Dir::new();
    for (text, half) in [
        (r#""\ud83d""#, r"\ud83d"),
        (r#"["\uDE00 a"]"#, r"\uDE00"),
        (r#""\ud83dé""#, r"\ud83d"),
        (r#""\ud83d\n""#, r"\ud83d"),
        (r#""\ud83d\u0041""#, r"\ud83d"),
        (r#""\ud83c\ud83d\ude00""#, r"\ud83c"),
        (r#"{"\\ud800 \ud83d\ude00 \udc01": 1}"#, r"\udc01"),
    ] {
        dir.pair("s", 1, "1", text)
            .run("verify")
            .exits(1)
            .prints(&format!("{half} is half of a surrogate pair"));
    }
    dir.pair("s", 1, "1", r#""\ud83x""#).run("verify").prints("not an escape that JSON knows");
}

use serde_json::{Map, Value, json};

use crate::support::*;

/// The expected marks were worked out from the planted bugs, without testfest.
#[test]
fn the_example_class_gets_its_expected_matrix_and_marks() {
    let dir = Dir::new();
    let (want, report) = (
        dir.json(&format!("{REPO}/tests/data/example-class.json")),
        dir.report(&format!("fest '{REPO}/suites/example-class'"), 0),
    );
    let short = |id: &Value| {
        id.as_str()
            .unwrap()
            .rsplit("example-class/")
            .next()
            .unwrap()
            .replace("Deliverables/3/3.1/", "")
    };
    assert_eq!(want["teams"].as_object().unwrap().len(), report["teams"].as_array().unwrap().len());
    for (name, want_team) in want["teams"].as_object().unwrap() {
        let rows: Vec<&Value> = report["results"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["driver"] == **name)
            .collect();
        assert_eq!(
            json!(rows.iter().map(|row| short(&row["case"])).collect::<Vec<_>>()),
            want["counted"]
        );
        let failures: Map<_, _> = rows
            .iter()
            .filter(|row| row["verdict"] != "pass")
            .map(|row| (short(&row["case"]), row["verdict"].clone()))
            .collect();
        assert_eq!(json!(failures), want_team["failures"], "{name}");
        for field in ["valid_cases", "passed", "total", "score"] {
            assert_eq!(
                team(&report, name)[field].as_f64(),
                want_team[field].as_f64(),
                "{name}'s {field}"
            );
        }
    }
}

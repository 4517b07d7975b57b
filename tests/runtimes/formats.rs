//! Real reports, read by other people's parsers.

use serde_json::{Value, json};

use crate::support::*;

fn class() -> Dir {
    let dir = Dir::new();
    dir.team("a.b", "cat")
        .team("c", "cat")
        .team("<d>", r"printf '\033[1m]]>\357\277\277\0' | tee /dev/stderr")
        .team("e", "exit 3");
    dir.pair(&hand_in("a.b"), 1, "[1]", "[1]").pair(&hand_in("c"), 1, "[2]", "[3]").pair(
        &hand_in("c"),
        2,
        "[",
        "1",
    );
    dir
}

#[test]
fn junit_is_read_by_junitparser() {
    let dir = class();
    let read = r#"python3 -c 'import json, junitparser
print(json.dumps([[case.classname, case.name, [[bool(r.message), bool(r.text), type(r).__name__] for r in case.result]]
    for suite in junitparser.JUnitXml.fromfile("j.xml") for case in suite]))'"#;
    let [first, wrong, broken] = [("a.b", 1), ("c", 1), ("c", 2)]
        .map(|(team, id)| format!("{}/input{id}.json", hand_in(team)));
    let (failure, skipped) = (json!([[true, true, "Failure"]]), json!([[true, false, "Skipped"]]));
    dir.write("known", &broken);
    for (command, outcomes) in [
        ("run class --driver cat --known-failures known", [&json!([]), &failure, &skipped]),
        ("run class --driver class/<d>/Deliverables/3/3.1/run", [&failure; 3]),
        ("verify class", [&json!([]), &json!([]), &failure]),
    ] {
        dir.run(&format!("{command} --junit j.xml")).exits(1);
        let want = json!([
            ["testfest.a_b", first, outcomes[0]],
            ["testfest.c", wrong, outcomes[1]],
            ["testfest.c", broken, outcomes[2]]
        ]);
        assert_eq!(dir.shell(read).exits(0).json(), want, "{command}");
    }
    dir.run("fest class --junit j.xml").exits(0);
    dir.shell(read).exits(0).prints("testfest.<d>").prints("needs attention");
}

/// The published schema allows new fields; this one finds those that it lacks.
fn closed(schema: &mut Value) {
    let Some(members) = schema.as_object_mut() else { return };
    members.values_mut().for_each(closed);
    if members.contains_key("properties") {
        members.insert("additionalProperties".into(), false.into());
    }
}

#[test]
fn reports_fit_the_schema() {
    let dir = class();
    let mut schema = dir.json(&format!("{REPO}/docs/report.schema.json"));
    closed(&mut schema);
    dir.write("schema", schema.to_string()).pair(
        "game",
        1,
        &request("board", r#"["black",1,2]"#),
        &format!("{{\"black\":{BLACK},\"white\":{WHITE}}}"),
    );
    dir.pair("game", 2, &request("query", r#"["black",1]"#), "2");
    let commands = [
        "list class",
        "run game --min-cases 9",
        "verify game --strength --min-cases 9",
        "run class --driver cat --shard 1/2",
        "fest class --cache cache --keep",
        "fest class --shard 1/1",
        "merge 5.json",
    ];
    for (number, command) in commands.iter().enumerate() {
        assert!(
            dir.run(&format!("{command} --json {number}.json")).code < 2
                && dir.has(&format!("{number}.json"))
        );
    }
    dir.shell(&format!(
        "check-jsonschema --schemafile schema [0-9].json '{REPO}'/tests/data/format-1-*.json '{REPO}'/tests/data/59839e8/*.json"
    ))
    .exits(0);
    dir.write("0.json", dir.read("1.json").replace("mismatch", "wrong"))
        .shell("check-jsonschema --schemafile schema 0.json")
        .exits(1);
}

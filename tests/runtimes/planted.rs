//! The fuzzer against drivers in Python, with bugs that were written without sight of it.

use serde_json::Value;

use crate::support::*;

/// Past any version manager's shim, which would be most of each start.
fn python(dir: &Dir, script: &str) -> String {
    let python = dir.shell("python3 -c 'import sys; print(sys.executable)'").exits(0).out;
    format!("'{}' '{REPO}/tests/drivers/{script}'", python.trim())
}

/// The input with each one request, or each one move, taken out.
fn with_one_less(input: &str) -> Vec<String> {
    let requests: Vec<Value> =
        serde_json::Deserializer::from_str(input).into_iter().map(Result::unwrap).collect();
    let Some((key, steps)) = requests[0].as_object().and_then(|request| request.iter().next())
    else {
        let without = |gone| {
            requests
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != gone)
                .map(|(_, request)| request.to_string())
                .collect()
        };
        return (0..requests.len()).map(without).collect();
    };
    let without = |gone| {
        let mut request = requests[0].clone();
        request[key].as_array_mut().unwrap().remove(gone);
        request.to_string()
    };
    (1..steps.as_array().unwrap().len()).map(without).collect()
}

#[test]
fn each_planted_bug_is_caught_with_nothing_to_spare() {
    let planted = python(&Dir::new(), "planted.py");
    let list = Dir::new().shell(&format!("{planted} --list")).exits(0).out;
    assert_eq!(list.lines().count(), 10);
    for (bug, game) in list.lines().filter_map(|line| line.split_once(' ')) {
        let (dir, driver) =
            (Dir::new(), format!("--driver \"{planted} {bug}\" --oracle builtin:{game}"));
        dir.run(&format!("fuzz {driver} --game {game} --seed 2 --cases 1000 --save s")).exits(1);
        for (id, smaller) in (2..).zip(with_one_less(&dir.read("s/input1.json"))) {
            dir.write(format!("s/input{id}.json"), smaller);
        }
        let verdicts = verdicts(&dir.report(&format!("run s {driver}"), 1));
        assert!(
            verdicts[0] != "pass" && verdicts[1..].iter().all(|verdict| verdict == "pass"),
            "{bug}: {verdicts:?}"
        );
    }
}

#[test]
fn an_independent_driver_agrees_with_the_suites_and_the_built_in_boards() {
    let dir = Dir::new();
    for (game, assignment) in [("backgammon", "3.1"), ("santorini", "3.2")] {
        let driver = format!("--driver \"{} {game}\"", python(&dir, "reference.py"));
        dir.run(&format!(
            "run '{REPO}/suites/{game}' '{REPO}/Deliverables/3/{assignment}' {driver}"
        ))
        .exits(0);
        dir.run(&format!("fuzz {driver} --game {game} --seed 1 --cases 300")).exits(0);
    }
}

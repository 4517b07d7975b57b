use crate::support::*;

#[test]
fn a_correct_driver_is_never_accused() {
    for game in ["backgammon", "santorini"] {
        let ran = Dir::new().run(&format!(
            "fuzz --driver 'testfest driver {game}' --game {game} --seed 1 --cases 60"
        ));
        ran.exits(0).prints("no disagreement on 60 cases");
    }
}

#[test]
fn a_find_is_shrunk_saved_and_the_same_for_any_jobs() {
    let dir = Dir::new();
    // A move from the bar to home goes to point 1 instead.
    dir.script("wrong", r#"sed 's/"bar","home"]\(,*\)$/"bar",1]\1/; s/^\( *"[a-z]*": .*\)"bar",1]/\1"bar","home"]/' | testfest driver backgammon"#);
    for jobs in [1, 5] {
        dir.run(&format!(
            "fuzz --driver ./wrong --game backgammon --seed 3 -j {jobs} --save found"
        ))
        .exits(1)
        .prints("--seed 3");
    }
    assert_eq!(dir.read("found/input1.json"), dir.read("found/input2.json"));
    let input = dir.json("found/input1.json");
    let steps = input.as_object().unwrap().values().next().unwrap().as_array().unwrap();
    assert_eq!(
        steps.iter().filter(|step| step.as_array().is_some_and(|step| step.len() == 3)).count(),
        1
    );
    dir.run("verify found").exits(0);
    assert_eq!(verdicts(&dir.report("run found --driver ./wrong", 1)), ["mismatch"; 2]);
}

#[test]
fn any_protocol_is_fuzzed_from_its_inputs_within_what_the_oracle_accepts() {
    let dir = Dir::new();
    // The protocol sums a list of integers; the driver drops minus signs.
    let sum = r#"list=$(tr -d ' \n'); echo "$list" | grep -Eqx '\[-?[0-9]{1,9}(,-?[0-9]{1,9})*\]' || exit 1; echo $(($(echo "$list" | tr , + | tr -d "[]$1")))"#;
    dir.script("sum", sum).write("seeds/input1.json", "[5, 8, 13, 21]");
    dir.run("fuzz --driver './sum -' --oracle ./sum --from seeds --seed 1 --save found").exits(1);
    assert_eq!([dir.read("found/input1.json"), dir.read("found/output1.json")], ["[-1]\n", "-1\n"]);
    dir.run("fuzz --driver ./sum --oracle ./sum --from seeds --seed 1 --cases 20").exits(0);
    dir.run("fuzz --driver ./sum --oracle false --from seeds").refuses("accepts none");
}

#[test]
fn time_alone_ends_a_search() {
    Dir::new()
        .run("fuzz --driver 'testfest driver santorini' --game santorini --time 0.5")
        .exits(0)
        .prints("no disagreement");
}

#[test]
fn a_broken_checker_is_neither_a_find_nor_a_pass() {
    Dir::new()
        .run("fuzz --driver 'echo 7' --game backgammon --checker \"sh -c 'exit 3'\"")
        .refuses("the checker exited with code 3");
}

#[test]
fn a_driver_that_was_killed_once_is_not_accused() {
    let dir = Dir::new();
    dir.script("once", "[ -e seen ] || { touch seen; kill -9 $$; }; cat").pair("s", 1, "1", "1");
    dir.run("fuzz --driver ./once --oracle cat --from s --cases 3 -j 1")
        .exits(0)
        .prints("no disagreement on 3 cases");
}

#[test]
fn a_search_in_which_the_oracle_died_does_not_vouch_for_the_driver() {
    let dir = Dir::new();
    dir.script("oracle", r#"[ "$(cat)" = 5 ] || kill -SEGV $$; echo 5"#).pair("s", 1, "5", "5");
    let fuzz = "fuzz --oracle ./oracle --from s --cases 30 --seed 1";
    dir.run(&format!("{fuzz} --driver 'echo 5'")).refuses("could not be judged: the oracle died");
    dir.run(&format!("{fuzz} --driver 'echo 6'")).exits(1).prints("expected 5, got 6");
}

#[test]
fn a_driver_that_cannot_start_is_no_find() {
    let dir = Dir::new();
    dir.write("data", "").program("odd", "#!./data\n");
    dir.run("fuzz --driver ./odd --game backgammon --save found").refuses("could not be started");
    assert!(!dir.has("found/input1.json"));
}

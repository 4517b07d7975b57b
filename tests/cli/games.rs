use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::*;

const ISLAND: &str = r#"[[[0,"blue1"],[1,"blue2"],0,0,0],[4,2,0,0,0],[0,0,0,0,0],[0,0,0,0,0],[0,0,0,[0,"white1"],[0,"white2"]]]"#;

#[test]
fn the_suites_pass_in_process_and_as_programs_under_every_feed() {
    let dir = Dir::new();
    for game in ["backgammon", "santorini"] {
        let suite = format!("'{REPO}/suites/{game}'");
        let ran = dir.run(&format!("run {suite} --min-cases 30")).exits(0);
        ran.prints(&format!("with builtin:{game}"));
        for feed in ["verbatim", "compact", "padded"] {
            dir.run(&format!(
                "run {suite} --driver 'testfest driver {game}' --strict-stderr --feed {feed}"
            ))
            .exits(0);
        }
    }
}

#[test]
fn the_suites_and_the_deliverables_catch_every_catalogued_mistake() {
    for folder in
        ["suites/backgammon", "suites/santorini", "Deliverables/3/3.1", "Deliverables/3/3.2"]
    {
        let report =
            Dir::new().report(&format!("verify '{REPO}/{folder}' --strength --min-cases 5"), 0);
        assert_eq!(kinds(&report), [""; 0], "{folder}");
        assert_eq!(column(&report, "strength", "missed"), ["[]", "[]"], "{folder}");
        let mut missing = column(&report["strength"][0], "coverage", "missing");
        missing.dedup();
        assert_eq!(missing, ["[]"], "{folder}");
    }
}

#[test]
fn the_backgammon_driver_gives_the_reference_replies_and_names_a_broken_contract() {
    let (dir, moves) = (Dir::new(), r#"["black",6,"home"],["black",6,5],["white","bar",5]"#);
    let reply = |input: String| dir.feed("driver backgammon", &input);
    assert_eq!(
        reply(format!("\u{feff}{}", request("query", &format!("{moves},[\"white\",18]"))))
            .exits(0)
            .out,
        "2\n"
    );
    assert_eq!(
        reply(request("board", moves)).exits(0).out.trim(),
        r#"{"black":[1,1,2,2,3,3,4,4,5,5,5,"home","home","home","home"],"white":["bar",5,12,15,15,15,16,18,18,20,20,20,22,24,24]}"#
    );
    reply(request("board", r#"["black",1,2],["black",1,2],["black",7,1]"#))
        .exits(1)
        .warns("move 3: black has no checker on point 7");
}

#[test]
fn the_santorini_driver_answers_at_once_and_skips_what_is_undefined() {
    let dir = Dir::new();
    let mut driver = dir
        .command("driver santorini")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, mut replies) =
        (driver.stdin.take().unwrap(), BufReader::new(driver.stdout.take().unwrap()).lines());
    for (command, reply) in [
        ("get-height\",\"blue1\",\"N", None),
        ("build\",\"blue1\",\"S", None),
        ("move\",\"blue1\",\"E", None),
        ("get-height\",\"blue1\",\"SE", Some("2")),
        ("occupied?\",\"white2\",\"W", Some("true")),
    ] {
        write!(stdin, "[{ISLAND},[\"{command}\"]]").unwrap();
        reply.into_iter().for_each(|reply| assert_eq!(replies.next().unwrap().unwrap(), reply));
    }
    drop(stdin);
    assert_eq!(Ran::from(driver.wait_with_output().unwrap()).exits(0).err, "");
}

#[test]
fn santorini_fixtures_are_held_to_the_protocol() {
    for (board, command, kind, message) in [
        (ISLAND.to_owned(), r#""build","blue1","S""#, "unspecified", "has a dome"),
        (
            ISLAND.to_owned(),
            r#""occupied","blue1","E""#,
            "invalid-input",
            r#"did you mean "occupied?"?"#,
        ),
        (ISLAND.to_owned(), r#""move","bleu1","S""#, "invalid-input", r#"did you mean "blue1"?"#),
        (
            ISLAND.replace("blue2", "blue1"),
            r#""move","blue1","S""#,
            "invalid-input",
            "blue1 is already on the board",
        ),
        (
            ISLAND.replace("4,2", "5,2"),
            r#""move","blue1","S""#,
            "invalid-input",
            "5 is not a height",
        ),
        (
            ISLAND.replace("4,2,", "4,"),
            r#""move","blue1","S""#,
            "invalid-input",
            "a row has 5 elements, not 4",
        ),
    ] {
        let dir = Dir::new();
        dir.pair(".", 1, &format!("[{board},[{command}]]"), "");
        assert_eq!(kinds(&dir.run("verify --json -").exits(1).warns(message).json())[0], kind);
        assert_eq!(verdicts(&dir.report("run", 1)), ["bad-fixture"]);
    }
}

#[test]
fn a_folder_gets_the_game_of_most_of_its_inputs() {
    let (dir, valid) = (Dir::new(), request("query", r#"["white",18]"#));
    // The first input misleads, the typo still counts, and what does not parse has no vote.
    dir.pair(".", 1, &format!("[{ISLAND},[\"get-height\",\"blue1\",\"E\"]]"), "1")
        .pair(".", 2, &valid, "2");
    dir.pair(".", 3, &valid.replace("ends-", "end-"), "2").pair(".", 4, "{", "2");
    assert_eq!(
        verdicts(&dir.report("run", 1)),
        ["bad-fixture", "pass", "bad-fixture", "bad-fixture"]
    );
    assert_eq!(verdicts(&dir.report("run input1.json", 1)), ["bad-fixture"]);
    dir.pair(".", 5, "", "").run("run").exits(1).prints("1 passed").prints("holds no request");
    assert_eq!(verdicts(&Dir::new().pair(".", 1, "", "").report("run", 1)), ["bad-fixture"]);
    dir.pair(".", 5, "5", "5").run("run").refuses("--driver");
}

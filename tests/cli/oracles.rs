//! An oracle that is killed, silent, dead or unstartable means the same to every command.

use crate::support::*;

/// One team with one case, whose driver echoes.
fn class() -> Dir {
    let dir = Dir::new();
    dir.team("a", "cat").pair(&hand_in("a"), 1, "1", "1");
    dir
}

/// Every command that takes an oracle, as it would be run on [`class`].
const COMMANDS: [&str; 7] = [
    "run class --driver cat",
    "verify class",
    "bless class",
    "fest class",
    "pool class --out pool",
    "new more --input class/a/Deliverables/3/3.1/input1.json",
    "fuzz --driver cat --from class --cases 1",
];

#[test]
fn an_oracle_or_a_checker_that_was_killed_once_gets_a_second_try() {
    for command in COMMANDS {
        for flags in ["--oracle './once cat'", "--oracle cat --checker './once true'"] {
            let dir = class();
            dir.script("once", "[ -e seen ] || { touch seen; kill -9 $$; }; $1");
            dir.run(&format!("{command} {flags} -j 1")).exits(0).lacks("SIGKILL");
        }
    }
}

#[test]
fn a_silent_oracle_supplies_no_output() {
    let dir = Dir::new();
    dir.team("a", "cat").team("mute", "true");
    dir.write("staff/input1.json", "1").write("staff/input2.json", "2");
    let oracle = "--oracle 'sed /2/d'";

    let fest = dir.report(&format!("fest class --cases staff {oracle}"), 0);
    assert_eq!(column(&fest, "teams", "score"), ["50.0", "0.0"]);
    let run = dir.report(&format!("run staff --driver true {oracle}"), 1);
    assert_eq!([verdicts(&run), kinds(&run)], [["mismatch"], ["unspecified"]]);
    dir.run(&format!("bless staff {oracle}")).exits(1).prints("gave no reply");
    assert!(!dir.has("staff/output2.json"));
    dir.run("fuzz --driver true --oracle true --from staff").refuses("accepts none");
}

#[test]
fn a_silent_oracle_confirms_only_an_empty_output() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "").pair("s", 2, "2", "2");
    let report = dir.report("verify s --oracle true", 1);
    assert_eq!(kinds(&report), ["unspecified"]);
    assert_eq!(column(&report, "findings", "case"), ["s/input2.json"]);
}

#[test]
fn an_oracle_that_cannot_start_ends_every_command() {
    for command in COMMANDS {
        let dir = class();
        dir.write("data", "").program("odd", "#!./data\n");
        dir.run(&format!("{command} --oracle ./odd")).refuses("cannot start the oracle");
    }
}

#[test]
fn an_oracle_that_dies_on_every_case_lets_no_command_succeed() {
    // Some commands report it as a finding, and the others cannot do their job.
    for (command, code) in COMMANDS.into_iter().zip([1, 1, 1, 2, 2, 1, 2]) {
        let dir = class();
        dir.script("dies", "kill -SEGV $$");
        let ran = dir.run(&format!("{command} --oracle ./dies")).exits(code);
        let tells = if code == 1 { Ran::prints } else { Ran::warns };
        tells(ran, "died of signal 11");
    }
}

#[test]
fn an_oracle_that_refuses_all_of_one_team_is_doubted_in_its_own_words() {
    let dir = Dir::new();
    dir.script("oracle", "grep 2 || { printf 'Traceback\\nno module board\\n' >&2; exit 1; }");
    dir.team("a", "cat").echoes("a", &[1]);
    let doubt = "it may be broken; on the first: Traceback | no module board";
    let commands = ["fest class", "verify class", "run class --driver cat"];
    for command in commands.into_iter().chain(["pool class --out pool"]) {
        dir.run(&format!("{command} --oracle ./oracle")).prints(doubt);
    }
    dir.team("b", "cat").echoes("b", &[2, 3]);
    for command in commands {
        let out = dir.run(&format!("{command} --oracle ./oracle")).out;
        assert_eq!(out.matches(doubt).count(), 1, "{out}");
    }
}

#[test]
fn a_class_gets_no_marks_from_an_oracle_that_is_always_silent() {
    let dir = class();
    dir.team("b", "cat").script("mute", "echo ImportError: no board >&2");
    dir.run("fest class --oracle ./mute").refuses("ImportError: no board");
}

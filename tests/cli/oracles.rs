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

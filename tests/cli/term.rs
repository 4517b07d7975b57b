//! What a whole term needs: the keys of an assignment, and `testfest term`.

use crate::support::*;

#[test]
fn a_mistake_in_the_configuration_is_told_with_its_line() {
    let dir = Dir::new();
    dir.team("a", "cat").echoes("a", &[1]);
    for (keys, complaint) in [
        (
            "tiemout = 1",
            "line 3: tiemout is not a known key of [assignments.\"3.1\"]; did you mean timeout?",
        ),
        ("\ntimeout = 'soon'", "line 4: invalid value 'soon'"),
        (
            "[assignments.'3.1'.teams.a]\nreson = ''",
            "line 4: [assignments.\"3.1\"]: reson is not a known key; did you mean reason?",
        ),
        ("marks = { driver = -1 }", "line 3: [assignments.\"3.1\"]: the weights"),
    ] {
        dir.write("testfest.toml", format!("timeout = 5\n[assignments.'3.1']\n{keys}"));
        dir.run("fest class").refuses(&format!("testfest.toml: {complaint}"));
    }
}

use crate::support::*;

#[test]
fn keys_stand_for_flags_and_flags_win() {
    let dir = Dir::new();
    dir.pair("s", 1, "[1, 2]", "[2.1, 1]").script("tools/echo", "cat");
    dir.write("testfest.toml", "\u{feff}driver = 'tools/echo'\r\ntolerance = 0.1\r\nunordered = ['']\r\ncolor = 'always'\r\n[run]\r\njson = 'r.json'\r\n[fest]\r\nkeep = true");
    // From a subfolder too, paths and commands are the file's.
    dir.shell("cd s; testfest run").exits(0).prints("\x1b[32m");
    assert_eq!(verdicts(&dir.json("r.json")), ["pass"]);
    dir.run("run --tolerance 0 --color never").exits(1).lacks("\x1b");
    dir.run("run --no-config").refuses("--driver");
}

#[test]
fn a_mistake_in_the_file_is_named() {
    let dir = Dir::new();
    dir.pair(".", 1, "1", "1");
    for (text, message) in [
        ("time_out = 1", "did you mean timeout?"),
        ("[verify]\ndriver = 'cat'", "not a known key of [verify]"),
        ("timeout = 'soon'", "'soon'"),
        ("timeout = [1]", "timeout cannot be"),
        ("\ntimeout = ", "line 2"),
        ("timeout =\u{a0}1", "U+00A0"),
        ("[marks]\nper_pair = 1", "per-pair"),
        ("[teams.a]\nadjustment = -5", "needs a reason"),
    ] {
        dir.write("other.toml", text)
            .run("run --driver cat --config other.toml")
            .warns("other.toml")
            .refuses(message);
    }
}

#[test]
fn a_file_among_the_cases_is_never_read() {
    let dir = Dir::new();
    dir.team("a", "cat").pair(&hand_in("a"), 1, "1", "1");
    for folder in ["class", "class/a", &hand_in("a")] {
        dir.write(
            format!("{folder}/testfest.toml"),
            format!("oracle = 'touch {}'", dir.path("obeyed").display()),
        );
    }
    ["verify class", "fest class", "run class/a --driver cat"]
        .into_iter()
        .for_each(|arguments| _ = dir.run(arguments).exits(0));
    assert!(!dir.has("obeyed"));
}

//! No stray file, outsider or guess moves a mark. The protocol here is to echo the input.

use crate::support::*;

#[test]
fn a_team_that_is_not_on_the_roster_adds_no_case_and_has_no_vote() {
    let dir = Dir::new();
    dir.team("a", "echo 1")
        .echoes("a", &[1])
        .team("b", "echo 9")
        .team("gone", "echo 9")
        .echoes("gone", &[2]);
    let report = dir.write("testfest.toml", "roster = ['a', 'b']").report("fest class", 0);
    assert_eq!(column(&report, "cases", "standing"), ["counted", "unused"]);
    assert_eq!(column(&report, "teams", "score"), ["52.0", "0.0", "2.0"]);
    // A student's own checkout is its whole class.
    assert_eq!(
        column(&dir.report("fest class/gone --team gone", 0), "results", "verdict"),
        ["mismatch"]
    );
}

#[test]
fn where_no_tests_are_asked_for_teams_cases_count_only_if_staff_want_or_need_them() {
    let dir = Dir::new();
    dir.team("a", "echo 1").team("stray", "cat").echoes("stray", &[2]).staff_echoes(1);
    for (marks, flags, of_a) in [
        ("", "--cases staff", 50.0),
        ("cases-per-author = 3", "--cases staff", 25.0),
        ("", "", 0.0),
    ] {
        dir.write("testfest.toml", format!("[marks]\npairs-max = 0\n{marks}"));
        assert_eq!(dir.scores(flags), [of_a, 50.0], "{marks} {flags}");
    }
}

#[test]
fn a_pool_of_many_authors_has_one_vote_on_the_game() {
    let dir = Dir::new();
    for name in ["a", "b"] {
        dir.team(name, "cat").pair(&hand_in(name), 1, &request("query", r#"["black", 1]"#), "2");
    }
    for author in ["x", "y", "z"] {
        dir.pair(&format!("pool/{author}"), 1, &format!("\"{author}\""), "0");
    }
    assert_eq!(dir.report("fest class --cases pool", 0)["oracle"], "builtin:backgammon");
}

#[test]
fn a_driver_that_rejects_every_case_to_accept_has_rejected_nothing() {
    let dir = Dir::new();
    dir.team("blind", "exit 1").team("half", "read -r n; [ $n = 1 ] && echo 1").staff_echoes(2);
    dir.write("staff/input-bad.json", "3\n");
    dir.write("testfest.toml", "[suite.spec]\nfiles = 'staff/input*'\nmust-reject = '*bad*'");
    assert_eq!(dir.scores("--suite spec"), [0.0, 33.33]);
    let run = format!("run --driver {}/run", hand_in("blind"));
    assert_eq!(verdicts(&dir.report(&run, 1)), ["crash"; 3]);
    assert_eq!(verdicts(&dir.report(&format!("{run} --filter bad"), 0)), ["pass"]);
    for (job, code, passed) in [("fest class --suite spec", 0, &["0", "2"][..]), (&run, 1, &["0"])]
    {
        (1..=3).for_each(|shard| {
            _ = dir.run(&format!("{job} --shard {shard}/3 --json {code}-{shard}.json"))
        });
        let merged =
            dir.shell(&format!("testfest merge {code}-?.json --json -")).exits(code).json();
        assert_eq!(column(&merged, "teams", "passed"), passed);
    }
}

#[test]
fn an_adjustment_takes_no_score_below_zero() {
    let dir = Dir::new();
    dir.team("a", "echo 0")
        .echoes("a", &[1])
        .write("testfest.toml", "teams.a = { adjustment = -5, reason = 'late' }");
    assert_eq!(dir.scores(""), [0.0]);
}

#[test]
fn a_name_is_one_team_however_its_accent_is_stored() {
    let (apart, joined) = ("Zoe\u{308}", "Zo\u{eb}");
    for (folder, typed) in [(apart, joined), (joined, apart)] {
        let dir = Dir::new();
        dir.team(folder, "echo 0").echoes(folder, &[1]).team("b", "cat");
        dir.write("testfest.toml", format!("oracle = 'cat'\nroster = ['{typed}', 'b']"));
        dir.write("class.json", dir.run("fest class --json -").out.replace(joined, folder));
        dir.write(
            "testfest.toml",
            format!("oracle = 'cat'\nroster = ['{typed}', 'b']\nteams.'{typed}'.run = 'cat'"),
        );
        dir.run(&format!("fest class --team {typed} --json regrade.json")).exits(0);
        assert_eq!(
            column(&dir.report("merge class.json regrade.json", 0), "teams", "score"),
            ["50.0", "52.0"]
        );
        dir.team(typed, "cat").run("fest class").refuses("an accent stored in two ways");
    }
}

#[test]
fn a_pool_leaves_out_what_the_fest_disputes() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "cat").team("c", "cat").echoes("a", &[1]).pair(
        &hand_in("c"),
        1,
        "3",
        "99",
    );
    dir.run("pool class --out pool")
        .exits(0)
        .prints("wrote 1 of 2")
        .prints("disputed, and left out");
    dir.run("run pool --driver cat").exits(0);
    assert!(!dir.has("pool/testfest.toml"));
}

#[test]
fn a_pool_keeps_each_suites_rules_for_comparing() {
    let dir = Dir::new();
    dir.team("a", "cat").echoes("a", &[5]).script("any", "exit 0");
    dir.write("near/1.in", "1.001").write("near/1.ans", "1").pair("sets", 1, "[1, 2]", "[2, 1]");
    dir.write("words/1.in", "a  b").write("words/1.ans", "a b").pair("free", 1, "7", "8");
    let suites = "near = { files = 'near/*.in', compare = 'json', tolerance = 0.01 }
        sets = { files = 'sets/input*', unordered = [''] }
        words = { files = 'words/*.in', compare = 'tokens' }
        free = { files = 'free/input*', checker = './any' }";
    dir.write("testfest.toml", format!("[suite]\n{suites}"));
    let pool = "pool class --suite near --suite sets --suite words --suite free --out pool";
    dir.run(pool).exits(0).prints("pool/testfest.toml says how");
    dir.shell("cd pool; testfest run . --driver cat").exits(0).prints("5 passed");
    // The tolerance is for its own suite alone.
    dir.shell("cd pool; testfest run . --driver 'sed s/5/5.001/'").exits(1).prints("4 passed");
}

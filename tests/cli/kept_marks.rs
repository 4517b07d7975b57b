//! The `--out` folder over a term. The protocol here is to echo the input.

use crate::support::*;

/// a gets 54, b 27 and c 50.
fn class() -> Dir {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "sed s/2/9/").team("c", "cat");
    dir.echoes("a", &[1, 2]).echoes("b", &[1]);
    dir
}

#[test]
fn marks_from_part_of_the_cases_say_so_everywhere() {
    let dir = class();
    let files = ["grades.csv", "index.html", "teams/b/feedback.html", "teams/b/results.json"];
    for (flags, is_partial) in [("--filter input1", true), ("--shard 1/2", true), ("", false)] {
        let ran = dir.run(&format!("fest class --out out {flags}")).exits(0);
        assert_eq!(ran.out.contains("not final"), is_partial);
        for file in files {
            assert_eq!(
                dir.read(&format!("out/{file}")).contains("not final"),
                is_partial,
                "{file}"
            );
        }
    }
}

#[test]
fn gradescopes_shares_are_whole_cents_and_can_be_hidden() {
    let dir = class();
    dir.echoes("c", &[3]).run("fest class --out out --gradescope-visibility after_published");
    let results = dir.json("out/teams/b/results.json");
    assert_eq!(column(&results, "tests", "max_score"), ["10.0", "16.67", "16.67", "16.66"]);
    assert_eq!(column(&results, "tests", "score"), ["2.0", "16.67", "0.0", "16.66"]);
    assert_eq!(column(&results, "tests", "visibility"), ["after_published"; 4]);
}

#[test]
fn the_latest_set_is_previous_and_older_ones_are_history() {
    let dir = class();
    dir.run("fest class --out out").exits(0);
    let whole = dir.read("out/grades.csv");
    dir.run("fest class --out out").exits(0).lacks("previous");
    dir.run("fest class --out out --team b").exits(0).prints("previous-grades.csv");
    assert_eq!(dir.read("out/previous-grades.csv"), whole);
    let of_b = dir.read("out/grades.csv");
    dir.run("fest class --out out --team a").exits(0);
    assert_eq!(
        [dir.read("out/history/1/grades.csv"), dir.read("out/previous-grades.csv")],
        [whole, of_b]
    );
    assert_eq!(dir.json("out/teams/c/results.json")["score"], 50.0);
}

#[test]
fn no_sequence_of_fests_loses_a_final_mark() {
    let flags = ["", "", "--team a", "--team b --team c", "--filter input1", "--shard 2/2"];
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let dir = class();
        let mut given = Vec::new();
        for round in 1..=8 {
            // The adjustment makes each round's marks its own.
            let adjust = |team| format!("[teams.{team}]\nadjustment = 0.0{round}\nreason = 'x'\n");
            dir.write("testfest.toml", ["a", "b", "c"].map(adjust).concat());
            let flag = if round == 1 { "" } else { random.choice(flags).unwrap() };
            if random.u8(..5) == 0 {
                dir.team("late", "kill $(ps -o ppid= -p $PPID); sleep 9");
                dir.run("fest class --out out --no-sandbox").exits(143);
                std::fs::remove_dir_all(dir.path("class/late")).unwrap();
            }
            dir.run(&format!("fest class --out out {flag}")).exits(0);
            for (team, score) in [("a", 54), ("b", 27), ("c", 50)] {
                if flag.is_empty() || flag.contains(&format!("--team {team}")) {
                    given.push((team, format!("{score}.0{round}")));
                }
            }
        }
        let all = |pattern| dir.shell(&format!("find out -name '{pattern}' -exec cat {{}} +")).out;
        let [sheets, pages] = ["*grades.csv", "feedback.html"].map(all);
        for (team, score) in given {
            assert!(sheets.contains(&format!("\"{team}\",{score},")), "{seed}: {team} {score}");
            assert!(pages.contains(&format!("Score: {score} of")), "{seed}: {team} {score}");
        }
    }
}

#[test]
fn a_team_keeps_its_folder_and_one_that_is_gone_leaves_none() {
    let dir = class();
    dir.team("x y", "cat").run("fest class --out out").exits(0);
    dir.team("x_y", "echo 0");
    for flags in ["--team x_y", "", "--team 'x y'"] {
        dir.run(&format!("fest class --out out {flags}")).exits(0);
        let score = |folder| dir.json(&format!("out/teams/{folder}/results.json"))["score"].clone();
        assert_eq!(["x_y", "x_y-2"].map(score), [50.0, 0.0]);
    }
    dir.shell("rm -r class/c; testfest fest class --out out --team a").exits(0);
    assert!(!dir.has("out/teams/c") && dir.has("out/previous-teams/c/feedback.html"));
    assert!(dir.has("out/teams/b/feedback.html"));
}

#[test]
fn a_regrade_prints_the_command_that_folds_it_in() {
    let dir = class();
    dir.run("fest class --out out --oracle cat").exits(0).lacks("testfest merge");
    dir.write("mistake.toml", "marks.driver = 5");
    dir.run("fest class --out out --oracle cat --team b --config mistake.toml").exits(0);
    dir.team("b", "cat").run("fest class --out out --oracle cat --team b").exits(0);
    let regrade = dir.team("c", "echo 1").run("fest class --out out --oracle cat --team c");
    dir.shell(regrade.out.lines().last().unwrap()).exits(0).prints("b come from a regrade");
    let merged = dir.json("out/report.json");
    assert_eq!(column(&merged, "teams", "score"), ["54.0", "52.0", "25.0"]);
    let afresh = dir.report("fest class --oracle cat", 0);
    for part in ["teams", "results", "cases"] {
        assert_eq!(timeless(merged[part].clone()), timeless(afresh[part].clone()));
    }
}

#[test]
fn reports_that_were_judged_otherwise_are_not_joined() {
    let dir = class();
    dir.write("staff/input1.json", "5").script("oracle", "[ -e varied ] && exec cat; sed s/5/0/");
    let fest = |flags: &str| {
        dir.run(&format!("fest class --cases staff --oracle ./oracle {flags}")).exits(0);
    };
    fest("--json class.json");
    fest("--shard 1/2 --json 1.json");
    fest("--team b --timeout 30 --json b.json");
    dir.run("merge class.json b.json").exits(0);
    fest("--team b --tolerance 9 --json b.json");
    dir.run("merge class.json b.json").refuses("compared otherwise");

    fest("--tolerance 9 --json loose.json");
    dir.run("merge loose.json b.json").exits(0).lacks("other replies");
    fest("--team b --compare json --json b.json");
    dir.run("merge class.json b.json").exits(0);

    dir.write("varied", "");
    fest("--team b --tolerance 9 --json b.json");
    dir.run("merge loose.json b.json").exits(0).prints("the oracle gave other replies");
    dir.script("oracle", "cat");
    fest("--team b --tolerance 9 --json b.json");
    dir.run("merge loose.json b.json").refuses("another version");
    fest("--team b --json b.json");
    dir.run("merge class.json b.json").refuses("other replies");
    fest("--shard 2/2 --json 2.json");
    dir.run("merge 1.json 2.json").refuses("other replies");
}

#[test]
fn a_merge_keeps_hidden_tests_hidden() {
    let dir = class();
    dir.run("fest class --out out --gradescope-visibility hidden").exits(0);
    let regrade = dir.team("b", "cat").run("fest class --out out --team b");
    dir.shell(regrade.out.lines().last().unwrap()).exits(0);
    let visibility = |team: &str| {
        dir.json(&format!("out/teams/{team}/results.json"))["tests"][0]["visibility"].clone()
    };
    assert_eq!([visibility("a"), visibility("b")], ["hidden"; 2]);
    dir.run("merge out/report.json --out out --gradescope-visibility visible").exits(0);
    assert_eq!(visibility("a"), "visible");
}

#[test]
fn what_staff_wrote_in_the_folder_is_set_aside() {
    let dir = class();
    dir.write("out/index.html", "my page").run("fest class --out out").exits(0);
    assert_eq!(dir.read("out/previous-index.html"), "my page");
    dir.run("fest class --out out").exits(0).lacks("previous-grades.csv");
    dir.write("out/grades.csv", dir.read("out/grades.csv").replace("27.00", "31.00"));
    dir.shell("touch -t 200001010000 out/report.json");
    dir.run("fest class --out out").exits(0);
    assert!(dir.read("out/previous-grades.csv").contains("31.00"));
}

#[test]
fn a_regrade_on_other_cases_is_not_folded_in() {
    let dir = class();
    dir.run("fest class --json class.json").exits(0);
    let merge = |flags: &str| {
        dir.run(&format!("fest class --team b --json b.json {flags}")).exits(0);
        dir.run("merge b.json class.json --out out")
    };
    merge("").exits(0);
    merge("--filter input1").refuses("--filter");
    dir.write("testfest.toml", "reject = ['a/Deliverables/3/3.1/input2.json']");
    merge("").refuses("input2.json no longer counts");
    dir.write("testfest.toml", "").echoes("b", &[7]);
    merge("").refuses("run the whole fest again");
}

#[test]
fn a_report_replaces_only_an_earlier_report_of_another_run() {
    let dir = class();
    dir.pair("s", 1, "1", "1").pair("s", "", "2", "2").pair("t", 1, "3", "3");
    dir.write("class/a/index.html", "mine")
        .write("known.txt", "# why")
        .link("alias", "s/output1.json");
    dir.script("d", "cat").write("only.txt", "s/input1.json");
    dir.write("k/1.in", "1").write("k/1.ans", "1");
    for table in ["tb/1.json", "tb/2.json"] {
        dir.write(table, r#"[{"input": 1, "expect": 1}]"#);
    }
    dir.run("fest class --out marks").exits(0);
    dir.run("fest class --out marks --team b").exits(0);
    dir.run("fest class --json class.json").exits(0);
    dir.write("testfest.toml", "timeout = 9")
        .script("teams/a/run", "cat")
        .pair("teams/a", 1, "1", "1");
    let everything = "find . -type f | sort | xargs cksum";
    let before = dir.shell(everything).out;
    for (command, reason) in [
        ("verify --json s/input1.json t/input1.json", "a fixture"),
        ("list t --json s/output.json", "a fixture"),
        ("run t --driver cat --html alias", "a fixture"),
        ("verify s --junit testfest.toml", "the configuration"),
        ("verify s --known-failures known.txt --json known.txt", "known failures"),
        ("verify s --json new --html s/../new", "the same place"),
        ("fest class --out out --html out/report.json", "the same place"),
        ("fest class --out out --json out/teams/results.json", "the same place"),
        ("fest class --team b --json marks/report.json", "the marks of an --out folder"),
        ("verify s --html marks/previous-grades.csv", "the marks of an --out folder"),
        ("run s --driver ./d --json d", "a program"),
        ("fest class --oracle 'sh d' --html d", "a program"),
        ("list s --only only.txt --json only.txt", "the list of --only"),
        ("fest class --against k --json k/1.ans", "a fixture"),
        ("verify s --against k --json k/1.ans", "a fixture"),
        ("verify --each .[] --json tb/1.json tb/2.json", "a fixture"),
        (
            "verify tb/1.json --each .[] --known-failures tb/1.json --update-known-failures",
            "a fixture",
        ),
        ("merge --json class.json marks/report.json", "the whole class's marks"),
        ("merge class.json --out .", "a team's checkout"),
        ("fest class --out class/a", "a file of the team a"),
        ("fest teams --out .", "a team's checkout"),
    ] {
        dir.run(command).refuses(reason);
    }
    assert_eq!(dir.shell(everything).out, before);
    for _ in 0..2 {
        dir.run("fest class/b --out class/b/out --junit class/b/junit.xml").exits(0);
    }
}

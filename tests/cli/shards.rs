use serde_json::Value;

use crate::support::*;

fn merged(dir: &Dir, command: &str, count: usize, code: i32) -> Value {
    for index in 1..=count {
        let ran = dir.run(&format!("{command} --shard {index}/{count} --json {index}.json"));
        assert!(ran.code <= code, "{}{}", ran.out, ran.err);
    }
    let names: Vec<String> = (1..=count).rev().map(|index| format!("{index}.json")).collect();
    timeless(dir.report(&format!("merge {}", names.join(" ")), code))
}

#[test]
fn merged_shards_of_a_run_equal_the_whole() {
    let dir = Dir::new();
    dir.pair("a", 1, "1", "1")
        .pair("a", 2, "[1.50]", "[2]")
        .pair("b", 1, "{", "1")
        .pair("b", 2, "3", "3")
        .write("b/input3", "4");
    dir.write("known", "a/input2.json\nb/input1.json\nb/input3");
    for (flags, code) in [
        ("", 1),
        ("--known-failures known", 0),
        ("--known-failures known --min-cases 4", 1),
        ("--oracle cat", 0),
    ] {
        let command = format!("run --driver cat {flags}");
        let whole = timeless(dir.report(&command, code));
        [2, 7]
            .into_iter()
            .for_each(|count| assert_eq!(merged(&dir, &command, count, code), whole, "{flags}"));
    }
}

#[test]
fn merged_shards_of_a_fest_equal_the_whole() {
    let dir = Dir::new();
    dir.team("a", "cat")
        .team("b", "cat")
        .team("c", "sed s/3/4/")
        .team("d", "exit 1")
        .write("class/e/.git/HEAD", "");
    dir.pair(&hand_in("a"), 1, "1", "1")
        .pair(&hand_in("a"), 2, "2", "9")
        .pair(&hand_in("b"), 1, "3", "3")
        .pair(&hand_in("c"), 1, "2", "9");
    let whole = timeless(dir.report("fest class", 0));
    assert_eq!(column(&whole, "teams", "score"), ["52.0", "52.0", "25.0", "0.0", "0.0"]);
    [2, 6, 5].into_iter().for_each(|count| assert_eq!(merged(&dir, "fest class", count, 0), whole));
    dir.run("merge 1.json 2.json 3.json 4.json 5.json --out out").exits(0);
    assert_eq!(dir.json("out/teams/c/results.json")["score"], 25.0);

    dir.team("d", "cat").run("fest class --shard 5/5 --json 5.json").exits(0);
    dir.run("merge 1.json 2.json 3.json 4.json 5.json").refuses("5.json does not belong");
}

#[test]
fn each_team_is_built_by_one_shard_and_doubts_are_added_up() {
    let dir = Dir::new();
    let drivers = ["tr 2 7", "cat", "tr 2 7", "tr 2 8", "tr 2 7"];
    for (team, driver) in ["a", "b", "c", "d", "e"].into_iter().zip(drivers) {
        let make = format!("all:\n\t@echo {team} >> {}", dir.path("built").display());
        dir.team(team, driver).write(format!("{}/Makefile", hand_in(team)), make);
    }
    dir.echoes("a", &[1, 2, 8])
        .script("check", "grep -q 8 $3 && grep -q 2 $1 && exit 5; cmp -s $2 $3");
    for (flags, builds) in [("", 5), ("--checker ./check", 5), ("--tolerance 0.5", 15)] {
        let command = format!("fest class --no-sandbox {flags}");
        let whole = timeless(dir.report(&command, 0));
        assert_eq!(column(&whole, "cases", "standing"), ["counted", "disputed", "counted"]);
        dir.write("built", "");
        assert_eq!(merged(&dir, &command, 3, 0), whole, "{flags}");
        assert_eq!(dir.read("built").lines().count(), builds);
    }
}

#[test]
fn merge_refuses_by_name() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").pair("s", 2, "2", "2");
    let shard = |flags: &str| dir.run(&format!("run s --driver cat {flags}")).exits(0);
    shard("--shard 1/2 --json one");
    shard("--shard 2/2 --json two");
    shard("--shard 2/3 --json third");
    shard("--shard 2/2 --json lax --tolerance 1");
    dir.pair("s", 1, "5", "5");
    shard("--shard 2/2 --json newer-suite");
    let two = dir.read("two");
    dir.write("cut", &two[..two.len() / 2])
        .write("stopped", two.replace("\"complete\":true", "\"complete\":false"));
    dir.write("future", r#"{"format": 2, "cases": 0}"#).write("other", "[]");
    for (reports, message) in [
        ("", "missing shard 2/2"),
        ("two two", "two repeats shard 2/2"),
        ("third", "third does not belong"),
        ("lax", "lax does not belong"),
        ("newer-suite", "other cases"),
        ("cut", "cut: it is truncated"),
        ("stopped", "stopped: it is incomplete"),
        ("future", "future: it has format 2"),
        ("other", "other: it is not a testfest report"),
    ] {
        dir.run(&format!("merge one {reports}")).refuses(message);
    }
    ["0/4", "5/4", "1/0", "2"]
        .into_iter()
        .for_each(|shard| dir.run(&format!("run --shard {shard}")).refuses("from 1 to N"));
}

#[test]
fn merge_names_the_setting_in_which_shards_differ() {
    let dir = Dir::new();
    dir.team("a", "cat").pair(&hand_in("a"), 1, "1", "1").pair(&hand_in("a"), 2, "2", "2");
    let merged = |command: &str, variables: &str, flags: &str| {
        dir.shell(&format!(
            "testfest {command} --shard 1/2 --json 1.json > /dev/null
             {variables} testfest {command} --shard 2/2 --json 2.json {flags} > /dev/null
             testfest merge 1.json 2.json"
        ))
    };
    let run = "run class --driver cat";
    for (command, variables, flags, setting) in [
        (run, "", "--cwd class", "drivers"),
        (run, "", "--memory 1G", "memory"),
        (run, "TZ=Asia/Tokyo", "", "$TZ"),
        ("fest class", "", "--allow-read fake", "sandbox"),
        ("fest class", "", "--build-timeout 7", "build-timeout"),
        ("fest class", "MODE=b", "--pass-env MODE", "$MODE"),
    ] {
        merged(command, variables, flags).refuses(&format!("they differ in {setting}\n"));
    }
    merged(run, "MODE=b", "").exits(0).prints("different values of MODE,");
    merged(run, "SLURM_ARRAY_TASK_ID=2 GITHUB_JOB=b", "-j 1").exits(0).lacks("warning");
    merged("fest class", "MODE=b", "--cache cache").exits(0).lacks("MODE");
}

#[test]
fn handouts_survive_a_merge_of_shards_or_of_a_regrade() {
    let dir = Dir::new();
    dir.team("a", "cat").team("b", "sed s/[12]/0/").staff_echoes(3);
    let with_handouts = |report: serde_json::Value| {
        Vec::from_iter(column(&report, "cases", "handouts").iter().map(|files| files != "null"))
    };
    let fest = "fest class --cases staff --oracle cat";
    for shard in [1, 2] {
        dir.run(&format!("{fest} --shard {shard}/2 --json {shard}.json")).exits(0);
    }
    assert_eq!(with_handouts(dir.report("merge 1.json 2.json", 0)), [true, true, false]);
    dir.team("b", "sed s/[23]/0/").run(&format!("{fest} --team b --json b.json")).exits(0);
    assert_eq!(with_handouts(dir.report("merge 1.json 2.json b.json", 0)), [false, true, true]);
}

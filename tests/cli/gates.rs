use crate::support::*;

fn suite() -> Dir {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").pair("s", 2, "2", "0").pair("s", "[3] #x", "3", "0");
    dir
}

#[test]
fn known_failures_excuse_exactly_what_fails() {
    let dir = suite();
    let with = |list: &str, flags: &str| {
        dir.write("known", list).run(&format!("run --driver cat --known-failures known {flags}"))
    };
    with("\u{feff}# why\r\n\r\n./s/input2.json  # soon\r\n*x.json\r\n", "")
        .exits(0)
        .says("2 known failures");
    with("s/input2.json", "").exits(1);
    with("s/*", "").exits(1).says("s/input1.json passes");
    with("s/input2.json\n*x.json\ns/gone*", "").exits(1).says("known:3: s/gone* matches no case");
    with("s/input2.json\n*x.json", "--filter input1").exits(0);
    with("s/input2.json\n*x.json", "--shard 1/3").exits(0);
    dir.run("run --driver cat --known-failures absent").refuses("absent");
    dir.run("verify --oracle cat --known-failures known").exits(0);
}

#[test]
fn updating_keeps_comments_and_cases_that_were_not_run() {
    let dir = suite();
    let update = |flags: &str| {
        dir.run(&format!("run --driver cat --known-failures known --update-known-failures {flags}"))
            .exits(0)
    };
    update("");
    assert_eq!(dir.read("known"), "s/input2.json\ns/input\\[3\\] \\#x.json\n");
    dir.write("known", "# header\ns/input?.json # slow\ngone\n*x.json\n");
    update("--filter input1");
    assert_eq!(dir.read("known"), "# header\ns/input2.json # slow\n*x.json\n");
}

#[test]
fn fail_fast_stops_at_the_first_unexpected_failure() {
    let dir = suite();
    let report = dir.report("run --driver cat --fail-fast -j 1", 1);
    assert!(verdicts(&report) == ["pass", "mismatch"] && report["complete"] == false);
    dir.write("known", "s/input2.json");
    assert_eq!(
        verdicts(&dir.report("run --driver cat --fail-fast -j 1 --known-failures known", 1)).len(),
        3
    );
}

#[test]
fn a_suite_that_shrinks_is_caught() {
    let dir = Dir::new();
    dir.pair("a", 1, "1", "1").pair("b", 1, "1", "1");
    dir.run("run --driver cat --min-cases 2").exits(0);
    assert_eq!(kinds(&dir.report("run --driver cat --min-cases 3", 1)), ["too-few"]);
}

#[test]
fn a_list_serves_part_of_a_suite_and_any_folder_below_its_configuration() {
    let dir = suite();
    dir.pair("t", 1, "1", "0").write("testfest.toml", "known-failures = 'known'\ndriver = 'cat'");
    dir.write("known", "s/input2.json\ns/*x.json\n")
        .shell("cd t; testfest run --update-known-failures")
        .exits(0);
    assert_eq!(dir.read("known"), "s/input2.json\ns/*x.json\nt/input1.json\n");
    dir.shell("testfest run; testfest run t; cd s; testfest run").exits(0);
}

#[test]
fn min_cases_counts_what_verify_calls_valid() {
    let dir = Dir::new();
    let query = request("query", r#"["black", 1]"#);
    dir.pair("s", 1, &query, "2").pair("s", 2, "", "").pair("s", 3, &query, "9");
    dir.run("verify s --min-cases 2").says("has 1 valid case");
    dir.run("run s --driver true --min-cases 2").says("has 1 valid case");
    let shards = "for i in 1 2; do testfest run s --driver true --min-cases 2 --shard $i/2 --json $i.json > /dev/null || :; done";
    dir.shell(&format!("{shards}; testfest merge 1.json 2.json")).says("has 1 valid case");
}

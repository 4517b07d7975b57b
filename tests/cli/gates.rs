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
        .prints("2 known failures");
    with("s/input2.json", "").exits(1);
    with("s/*", "").exits(1).prints("s/input1.json passes");
    with("s/input2.json\n*x.json\ns/gone*", "").exits(1).prints("known:3: s/gone* matches no case");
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
    assert_eq!(
        dir.read("known"),
        "s/input2.json => mismatch\ns/input\\[3\\] \\#x.json => mismatch\n"
    );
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
    assert_eq!(dir.read("known"), "s/input2.json\ns/*x.json\nt/input1.json => mismatch\n");
    dir.shell("testfest run; testfest run t; cd s; testfest run").exits(0);
}

#[test]
fn min_cases_counts_what_verify_calls_valid() {
    let dir = Dir::new();
    let query = request("query", r#"["black", 1]"#);
    dir.pair("s", 1, &query, "2").pair("s", 2, "", "").pair("s", 3, &query, "9");
    dir.run("verify s --min-cases 2").prints("has 1 valid case");
    dir.run("run s --driver true --min-cases 2").prints("has 1 valid case");
    let shards = "for i in 1 2; do testfest run s --driver true --min-cases 2 --shard $i/2 --json $i.json > /dev/null || :; done";
    dir.shell(&format!("{shards}; testfest merge 1.json 2.json")).prints("has 1 valid case");
}

const UPDATE: &str = "run --driver cat --known-failures known --update-known-failures";

#[test]
fn updating_names_each_entry_that_it_removes() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").pair("s", 2, "2", "0");
    dir.write("known", "s/input1.json\ns/input9.json # bug\ns/old*\ns/input?.json\n");
    dir.run(&format!("{UPDATE} s"))
        .exits(0)
        .prints("removed s/input1.json from known: it passes")
        .prints("removed s/input9.json from known: it matches no case")
        .prints("removed s/old* from known: it matches no case")
        .prints("removed s/input?.json from known: s/input1.json passes");
    assert_eq!(dir.read("known"), "s/input2.json => mismatch\n");
}

#[test]
fn updating_leaves_alone_what_lies_outside_the_search() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").pair("s/target", 1, "1", "0").pair("u", 1, "1", "0");
    dir.link("s/link", "../u").pair("s2", 1, "1", "0");
    let list = "u/input1.json\nu/input9.json\nv/input1.json\n*/input7.json\ninput1.json\n\
                s2/input9.json\ns/target/input9.json\ns/link/input9.json\n../w/input1.json\n";
    for part in ["s", "s --filter input1", "s --shard 2/2", "s/input1.json"] {
        dir.write("known", list).run(&format!("{UPDATE} {part}")).exits(0).lacks("removed");
        assert_eq!(dir.read("known"), list, "{part}");
    }
    dir.write("known", "s/input9.json\n").run(&format!("{UPDATE} s/input1.json")).exits(0);
    assert_eq!(dir.read("known"), "s/input9.json\n");
}

#[test]
fn updating_keeps_the_entries_of_an_absent_folder() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1");
    for list in ["s/extra/input1.json # bug\n", "extra/*\n", "s/ex*/input1.json\n"] {
        dir.write("known", list).run(UPDATE).exits(1).prints("by hand");
        assert_eq!(dir.read("known"), list);
    }
}

#[test]
fn updating_keeps_a_glob_that_reaches_beyond_the_search() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").pair("u", 1, "1", "0").write("known", "*1.json # bug\n");
    dir.run(&format!("{UPDATE} s")).exits(1).prints("kept *1.json");
    assert_eq!(dir.read("known"), "*1.json # bug\n");
    dir.run(UPDATE).exits(0);
    assert_eq!(dir.read("known"), "u/input1.json => mismatch # bug\n");
}

#[test]
fn updating_from_another_directory_loses_nothing() {
    let dir = Dir::new();
    dir.pair("t", 1, "1", "1").pair("u", 2, "1", "0").pair(".", 3, "3", "3");
    let update = "testfest run --driver cat --update-known-failures --known-failures";
    let list = "u/input2.json # bug\ninput2.json\n*2.json\n*.json\n";
    dir.write("known", list).shell(&format!("cd t; {update} ../known")).exits(1).lacks("removed");
    assert_eq!(dir.read("known"), list);
    dir.write("u/known", "input2.json\n")
        .shell(&format!("{update} u/known"))
        .exits(1)
        .lacks("removed");

    // A list that is merely kept in another folder still loses a deleted case.
    dir.write("ci/known", "input9.json\nt/input9.json\n");
    dir.shell(&format!("{update} ci/known")).exits(0);
    assert_eq!(dir.read("ci/known"), "u/input2.json => mismatch\n");
}

#[test]
fn updating_keeps_cases_that_were_skipped_or_unjudged() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").pair("s", 2, "2", "2").pair("s", 3, "3", "3");
    dir.script("oracle", "read -r n; case $n in 1) echo 1;; 2) exit 1;; 3) echo oops;; esac");
    // A file that is there, but gave no case, has not been deleted.
    let list = "s/input2.json\ns/input3.json\ns/table.json#one\n";
    dir.write("s/table.json", "[").write("known", list);
    dir.run(&format!("{UPDATE} --oracle ./oracle")).exits(1).lacks("removed");
    assert_eq!(dir.read("known"), list);
}

#[test]
fn a_broken_checker_or_oracle_changes_no_list() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "0").pair("s", 2, "2", "2").script("broken", "kill -SEGV $$");
    let update = "--known-failures known --update-known-failures";
    for (command, list) in [
        ("run s --driver cat --checker ./broken", "s/input1.json => mismatch\n"),
        ("verify s --oracle ./broken", "s/input1.json\n"),
    ] {
        dir.write("known", list).run(&format!("{command} {update}")).exits(1);
        assert_eq!(dir.read("known"), list);
    }
}

#[test]
fn shards_that_update_one_list_at_once_lose_no_entry() {
    let dir = Dir::new();
    // No shard ends before all have read the list.
    let meet = |id| {
        format!("touch met{id}; until [ $(ls met? | wc -l) = 4 ]; do sleep 0.01; done; echo 0")
    };
    (1..=4).for_each(|id| _ = dir.scripted(".", id, &meet(id), "1"));
    let shard = "testfest run --driver ./fake --known-failures known --update-known-failures";
    dir.shell(&format!("for n in 1 2 3 4; do {shard} --shard $n/4 --json $n.report & done; wait"))
        .exits(0);
    assert_eq!(dir.read("known").lines().count(), 4);
    dir.shell("testfest merge ?.report; testfest run --driver ./fake --known-failures known")
        .exits(0);
}

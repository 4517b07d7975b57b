//! The rules are those of "Finding cases" in `docs/running.md` and "new and bless" in
//! `docs/fixtures.md`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Guessing;
use super::{Case, Suite, discover, next_pair, output_for};

/// A folder of empty files, whose paths are separated by white space.
fn folder_with(files: &str) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for file in files.split_whitespace() {
        let path = root.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    root
}

fn find(root: &TempDir, paths: &[&str]) -> Suite {
    let paths: Vec<PathBuf> = paths.iter().map(|path| root.path().join(path)).collect();
    discover(&paths, Guessing::OtherPairs).unwrap()
}

fn file_name(path: Option<&Path>) -> &str {
    path.map_or("-", |path| path.file_name().unwrap().to_str().unwrap())
}

/// Each case as "INPUT OUTPUT", with `-` for a missing half.
fn halves(cases: &[Case]) -> Vec<String> {
    let show = |case: &Case| {
        format!("{} {}", file_name(case.input.as_deref()), file_name(case.output.as_deref()))
    };
    cases.iter().map(show).collect()
}

fn pairs(files: &str) -> Vec<String> {
    halves(&find(&folder_with(files), &["."]).cases)
}

fn teams(files: &str, path: &str) -> Vec<String> {
    find(&folder_with(files), &[path]).cases.iter().map(|case| case.team.to_string()).collect()
}

#[test]
fn halves_pair_whatever_their_letter_case_or_extension() {
    for pair in [
        "input1.json output1.json",
        "INPUT1.JSON Output1",
        "input-2_team1.txt output-2_TEAM1.json",
        "input3.1 output3.1.txt",
        "7-in.json 7-out.json",
    ] {
        assert_eq!(pairs(pair), [pair]);
    }
}

#[test]
fn halves_pair_only_within_one_folder_id_and_style() {
    assert_eq!(pairs("a/input1 b/output1"), ["input1 -", "- output1"]);
    assert_eq!(pairs("input1 output01"), ["input1 -", "- output01"]);
    assert_eq!(pairs("input7.json 7-out.json"), ["input7.json -", "- 7-out.json"]);
}

#[test]
fn a_name_that_fits_both_styles_takes_the_one_with_a_partner() {
    for pair in ["input-a-in.json input-a-out.json", "input-a-in.json output-a-in.json"] {
        assert_eq!(pairs(pair), [pair]);
    }
}

#[test]
fn files_that_compete_for_an_id_make_one_case() {
    let suite = find(&folder_with("input1.json input1.txt output1"), &["."]);
    assert_eq!(halves(&suite.cases), ["input1.json output1"]);
    let [rival] = &suite.cases[0].rivals[..] else { panic!("not one rival") };
    assert!(rival.ends_with("input1.txt"));
}

#[test]
fn other_extensions_backups_and_hidden_files_are_not_cases() {
    let files = "input1.py output1.py input1.json~ input2~ input1.json.1 ._input1 .1-in.json 7-in";
    assert_eq!(pairs(files), [""; 0]);
}

#[test]
fn a_name_like_scratch_is_a_case_only_with_a_partner() {
    assert_eq!(pairs("input.txt InputParser"), [""; 0]);
    assert_eq!(pairs("input.txt output.txt"), ["input.txt output.txt"]);
    assert_eq!(pairs("InputParser OutputParser"), ["InputParser OutputParser"]);
    assert_eq!(pairs("inputA.json"), ["inputA.json -"]);
}

#[test]
fn the_folders_of_tools_are_not_searched() {
    let files = ".git/input1 node_modules/input2 a/target/input3 __pycache__/input4 a/input5";
    assert_eq!(pairs(files), ["input5 -"]);
}

#[test]
fn folders_and_cases_come_in_natural_order() {
    assert_eq!(pairs("t10/input1 t2/input10 t2/input2"), ["input2 -", "input10 -", "input1 -"]);
}

#[test]
fn an_id_is_the_inputs_path_from_the_current_directory() {
    let root = folder_with("a/input1 a/output1");
    let suite = find(&root, &["a"]);
    let id = Path::new(&*suite.cases[0].id);
    assert!(id.is_relative());
    assert_eq!(id.canonicalize().unwrap(), root.path().join("a/input1").canonicalize().unwrap());
}

#[test]
fn one_file_stands_for_its_case() {
    let root = folder_with("input1 output1 input2 output2 deeper/input3 notes.md");
    let suite = find(&root, &["output2"]);
    assert_eq!(halves(&suite.cases), ["input2 output2"]);
    assert_eq!(halves(&suite.bystanders), ["input1 output1"]);
    assert!(find(&root, &["notes.md"]).cases.is_empty());
    assert!(discover(&[root.path().join("input9")], Guessing::OtherPairs).is_err());
}

#[test]
fn a_case_that_is_named_twice_counts_once() {
    let root = folder_with("a/input1 a/input2");
    for paths in [["a", "."], ["a/input1", "a"], ["a", "a/input1"], ["a/input2", "a/input1"]] {
        assert_eq!(halves(&find(&root, &paths).cases), ["input1 -", "input2 -"], "{paths:?}");
    }
}

#[test]
fn a_link_to_a_folder_is_left_out_with_a_warning_if_it_leads_outside() {
    let root = folder_with("suite/a/input1 elsewhere/input2");
    symlink("a", root.path().join("suite/inside")).unwrap();
    symlink("../elsewhere", root.path().join("suite/outside")).unwrap();
    let suite = find(&root, &["suite"]);
    assert_eq!(halves(&suite.cases), ["input1 -"]);
    let [notice] = &suite.notices[..] else { panic!("{:?}", suite.notices) };
    assert!(notice.contains("suite/outside links to a folder"));
}

#[test]
fn the_nearest_folder_that_holds_deliverables_is_the_team() {
    let files = "alpha/Deliverables/3/input1 alpha/fork/deliverables/input2 alpha/tests/input3";
    assert_eq!(teams(files, "."), ["alpha", "fork", "alpha"]);
    assert_eq!(teams(files, "alpha/Deliverables/3"), ["alpha"]);
    // This path neither contains Deliverables nor lies in it.
    assert_eq!(teams(files, "alpha/tests"), ["tests"]);
}

#[test]
fn names_give_the_teams_in_a_pool_but_not_in_a_checkout() {
    assert_eq!(
        teams("pool/input1_a_team7 pool/input2_staff pool/input3", "."),
        ["team7", "staff", "pool"]
    );
    assert_eq!(teams("mine/input1_edge", "."), ["mine"]);
    assert_eq!(teams("alpha/Deliverables/input1_team7", "."), ["alpha"]);
}

#[test]
fn folders_with_one_name_are_different_teams() {
    let teams = teams("a/tests/input1 b/tests/input1", ".");
    assert!(teams[0].ends_with("a/tests") && teams[1].ends_with("b/tests"), "{teams:?}");
}

#[test]
fn a_checkout_with_no_case_is_still_a_team() {
    let root = folder_with("alpha/Deliverables/input1 bravo/Deliverables/input.txt");
    assert_eq!(find(&root, &["."]).empty_teams, ["bravo".into()]);
}

#[test]
fn an_output_is_named_in_the_style_of_its_input() {
    for (input, output) in [
        ("input/input1.json", "input/output1.json"),
        ("Input1", "Output1"),
        ("INPUT1.TXT", "OUTPUT1.TXT"),
        ("in-7-in.json", "in-7-out.json"),
    ] {
        assert_eq!(output_for(input.as_ref()), Path::new(output));
    }
}

#[test]
fn a_new_pair_follows_the_highest_number_in_the_commonest_style() {
    for (files, next) in [
        ("", ["input1.json", "output1.json"]),
        ("input2 input9 output10", ["input11", "output11"]),
        ("1-in.json 2-in.json input7.txt", ["8-in.json", "8-out.json"]),
        ("input007.json", ["input008.json", "output008.json"]),
        ("input1_team40.txt", ["input2_team40.txt", "output2_team40.txt"]),
    ] {
        let root = folder_with(files);
        assert_eq!(next_pair(root.path()), next.map(|name| root.path().join(name)), "{files}");
    }
}

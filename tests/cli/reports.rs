use crate::support::*;

#[test]
fn the_terminal_shows_control_characters_as_text() {
    let dir = Dir::new();
    dir.scripted("a\nFAIL forged", 1, r"printf 'x\033[2J\rok'; printf '\033]0;t\007' >&2", "1");
    dir.run("run --driver ./fake")
        .exits(1)
        .lacks("\x1b")
        .lacks("\r")
        .lacks("\nFAIL forged")
        .prints("\\u{1b}[2J");
}

#[test]
fn colour_follows_the_flag_and_the_environment() {
    let dir = Dir::new();
    dir.pair(".", 1, "1", "2");
    for (flag, variables, coloured) in [
        ("auto", &[][..], false),
        ("always", &["NO_COLOR"], true),
        ("auto", &["CLICOLOR_FORCE"], true),
        ("auto", &["CLICOLOR_FORCE", "NO_COLOR"], false),
        ("never", &["CLICOLOR_FORCE"], false),
    ] {
        let output = dir
            .command(&format!("run --driver cat --color {flag}"))
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap();
        assert_eq!(output.stdout.contains(&0x1b), coloured, "{flag} {variables:?}");
    }
}

#[test]
fn github_gets_escaped_annotations_and_a_summary() {
    let dir = Dir::new();
    dir.scripted("repo/a,b", 1, "echo [1, 3]; echo ::error::forged 100% >&2", "[1,\n2]")
        .pair("repo/c", 1, "1", "\n\nTrue");
    for (command, annotation, message) in [
        (
            "run --driver ../fake",
            "::error file=repo/a%2Cb/output1.json,line=2,title=mismatch::",
            "::error::forged 100%25%0A",
        ),
        ("verify", "::error file=repo/c/output1.json,line=3,title=bad-json::", "True%0A"),
    ] {
        let mut command = dir.command(command);
        command
            .current_dir(dir.path("repo"))
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", dir.path(""));
        let ran =
            Ran::from(command.env("GITHUB_STEP_SUMMARY", dir.path("summary")).output().unwrap())
                .exits(1)
                .prints(annotation);
        let mut obeyed = &*ran.out;
        while let Some(guarded) = obeyed.strip_prefix("::stop-commands::") {
            let (token, _) = guarded.split_once('\n').unwrap();
            (_, obeyed) = guarded.split_once(&format!("\n::{token}::\n")).unwrap();
        }
        assert!(obeyed.lines().all(|line| line.starts_with("::error file=repo/")), "{obeyed}");
        assert!(obeyed.contains(message), "{obeyed}");
    }
    let summary = dir.read("summary");
    assert_eq!(summary.matches("### testfest: ❌ failed").count(), 2);
    let forged = Vec::from_iter(summary.lines().filter(|line| line.contains("forged")));
    assert!(!forged.is_empty() && forged.iter().all(|line| line.starts_with("    ")), "{summary}");
}

#[test]
fn a_report_that_cannot_be_written_fails_before_the_run() {
    let dir = Dir::new();
    dir.scripted(&hand_in("a"), 1, &format!("touch {}", dir.path("ran").display()), "")
        .program(&format!("{}/run", hand_in("a")), FAKE);
    for flag in ["--json nowhere/r", "--junit class", "--html fake/r"] {
        dir.run(&format!("run --driver ./fake {flag}")).refuses("cannot write");
    }
    dir.run("fest class --no-sandbox --out fake/out").refuses("cannot write");
    assert!(!dir.has("ran"));
}

#[test]
fn a_report_replaces_the_old_one_only_when_it_is_whole() {
    let dir = Dir::new();
    dir.scripted(".", 1, "cat r.json", "\"old\"")
        .write("r.json", "\"old\"")
        .link("link.json", "r.json");
    // A write in place would reach the old file's second name too.
    std::fs::hard_link(dir.path("r.json"), dir.path("old.json")).unwrap();
    dir.run("run --driver ./fake --json link.json --junit /dev/null").exits(0);
    assert!(dir.json("r.json")["format"] == 1 && dir.path("link.json").is_symlink());
    assert_eq!(dir.read("old.json"), "\"old\"");
}

#[test]
fn every_command_has_help_with_examples_a_man_page_and_completions() {
    let dir = Dir::new();
    dir.run("man --dir man").exits(0);
    let completions = dir.run("completions bash").exits(0).prints("--known-failures");
    for command in [
        "run",
        "verify",
        "fest",
        "list",
        "diff",
        "driver",
        "new",
        "bless",
        "pool",
        "merge",
        "fuzz",
        "gradebook",
    ] {
        let help = dir.run(&format!("{command} --help")).exits(0).out;
        assert!(
            help.split_once("\nExamples:\n").unwrap().1.contains(&format!("testfest {command}"))
        );
        assert!(dir.read(&format!("man/testfest-{command}.1")).contains(".SH"));
        assert!(completions.out.contains(&format!("testfest,{command})")));
    }
}

/// Jenkins xUnit rejects a file with an attribute that its junit-10.xsd does not declare.
#[test]
fn junit_has_only_the_attributes_that_xunit_allows() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1").pair("s", 2, "2", "0").pair("s", 3, "3", "0");
    dir.write("known", "s/input3.json");
    let xml = dir.run("run --driver cat --known-failures known --junit -").exits(1).out;
    let attributes = |element: &str| {
        let (_, tag) = xml.split_once(&format!("<{element} ")).unwrap();
        let names_and_values = tag.split_once('>').unwrap().0.split('"');
        let names = names_and_values.step_by(2).filter_map(|name| name.trim().strip_suffix('='));
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(attributes("testsuites"), "name tests failures errors time");
    assert_eq!(attributes("testsuite"), "name tests skipped errors failures");
    assert_eq!(attributes("testcase"), "name classname time");
    assert_eq!(attributes("failure"), "message type");
    assert_eq!(attributes("skipped"), "message");
}

fn on_github(dir: &Dir, arguments: &str) -> Ran {
    dir.command(arguments).env("GITHUB_ACTIONS", "true").output().unwrap().into()
}

#[test]
fn a_fest_annotates_teams_that_need_attention_and_disputes() {
    let dir = Dir::new();
    for team in ["a", "b", "c", "d"] {
        dir.team(team, "cat").pair(
            &hand_in(team),
            1,
            &format!("\"{team}\""),
            &format!("\"{team}\""),
        );
    }
    dir.pair(&hand_in("a"), 2, "2", "0").team("e,f", "exit 127");
    on_github(&dir, "fest class --no-sandbox")
        .exits(0)
        .prints("\n::warning title=e%2Cf needs attention::")
        .prints("\n::notice title=class/a/Deliverables/3/3.1/input2.json is disputed::")
        .lacks("::error");
}

#[test]
fn output_that_is_data_gains_no_workflow_commands() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "2");
    for command in ["list", "diff s/input1.json s/output1.json", "completions bash", "man"] {
        assert_eq!(on_github(&dir, command).out, dir.run(command).out, "{command}");
    }
    on_github(&dir, "list --json -").json();

    dir.pair(" ::error::forged", 1, "1", "1").pair("##[error]forged", 1, "1", "1");
    let listed = on_github(&dir, "list").prints("error::forged").lacks("##[").out;
    assert!(listed.lines().all(|line| !line.trim_start().starts_with("::")), "{listed}");
}

#[test]
fn the_long_help_has_the_rarer_flags_too() {
    let dir = Dir::new();
    dir.run("run --help").exits(0).prints("--driver").prints("--max-fixture");
}

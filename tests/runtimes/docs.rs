//! The docs' commands and recipes are run as they stand.

use crate::support::*;

/// Times are all that may differ.
fn without_times(text: &str) -> String {
    let line = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        let is_time =
            |index: usize| words.get(index + 1).is_some_and(|unit| ["s", "ms"].contains(unit));
        (0..words.len())
            .filter(|&index| !is_time(index))
            .map(|index| words[index])
            .collect::<Vec<_>>()
            .join(" ")
    };
    text.trim().lines().map(line).collect::<Vec<_>>().join("\n")
}

/// Saves each block that has a title as that file, and runs each `$` line of a console block.
pub fn follow(dir: &Dir, page: &str) -> usize {
    let (text, mut commands) = (dir.read(&format!("{REPO}/{page}")), 0);
    for (info, body) in
        text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if let Some((_, name)) = info.split_once(" title=") {
            dir.write(name.trim_matches('"'), body);
        }
        for step in format!("\n{body}").split("\n$ ").skip(1).filter(|_| info == "console") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            assert_eq!(
                without_times(&dir.shell(&format!("exec 2>&1; {command}")).out),
                without_times(shown),
                "{command}"
            );
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_tutorial_goes_as_it_says() {
    assert!(follow(&Dir::new(), "docs/tutorial.md") >= 6);
}

#[test]
fn the_readmes_failure_is_real() {
    let dir = Dir::new();
    dir.link("suites", format!("{REPO}/suites")).link("tests", format!("{REPO}/tests"));
    assert_eq!(follow(&dir, "README.md"), 1);
}

#[test]
fn the_gnu_parallel_recipe_gates_as_one_run_would() {
    let dir = Dir::new();
    (1..=9).for_each(|id| _ = dir.pair("tests", id, &id.to_string(), &id.to_string()));
    let recipe = format!("HOME=$PWD sh '{REPO}/docs/recipes/parallel.sh'");
    dir.script("run", "cat").shell(&recipe).exits(0).prints("9 passed, 0 failed");
    dir.script("run", "sed s/7/0/").shell(&recipe).exits(1).prints("8 passed, 1 failed");
}

#[test]
fn the_actions_step_passes_its_inputs_as_words() {
    let dir = Dir::new();
    dir.pair("my tests", 1, "1", "2");
    let step = |driver| {
        dir.shell(&format!("INPUT_PATH='my tests' INPUT_DRIVER='{driver}' INPUT_ARGS='--junit\n j;k' '{REPO}/ci/action'"))
    };
    step("echo 2").exits(0);
    step("echo 3").exits(1);
    assert!(dir.has("j;k"));
}

fn action_step(dir: &Dir, inputs: &[(&str, &str)]) -> Ran {
    dir.tool(&format!("{REPO}/ci/action")).envs(inputs.iter().copied()).output().unwrap().into()
}

#[test]
fn the_actions_args_may_be_quoted_but_are_not_shell_code() {
    let dir = Dir::new();
    dir.pair("s", 1, "[1, 2]", "[2, 1]");
    let with = |args| action_step(&dir, &[("INPUT_DRIVER", "cat"), ("INPUT_ARGS", args)]);
    with(" \n").exits(1);
    with("--unordered ''").exits(0);
    with("--unordered \"\"\n--junit \"$(touch ran) *\"").exits(0);
    assert!(dir.has("$(touch ran) *") && !dir.has("ran"));
    with("--junit 'open").exits(2).warns("cannot split args");
}

#[test]
fn the_action_gives_a_fest_its_driver() {
    let dir = Dir::new();
    dir.team("a", "exit 1").pair(&hand_in("a"), 1, "1", "1");
    let inputs = [
        ("INPUT_COMMAND", "fest"),
        ("INPUT_PATH", "class"),
        ("INPUT_DRIVER", "cat"),
        ("INPUT_ARGS", "--json -"),
    ];
    assert_eq!(verdicts(&action_step(&dir, &inputs).exits(0).json()), ["pass"]);
}

#[test]
fn the_maintainers_loop_goes_as_it_says() {
    assert_eq!(follow(&Dir::new(), "docs/implementations.md"), 5);
}

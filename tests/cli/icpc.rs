//! Validators of the ICPC problem package format, with no wrapper.

use crate::support::*;

fn package() -> Dir {
    let dir = Dir::new();
    dir.write("data/1.in", "3\n").write("data/1.ans", "4\n");
    dir
}

#[test]
fn an_output_validator_reads_stdin_and_has_its_flags_after_the_paths() {
    let dir = package();
    let accepts =
        "[ \"$4 $(cat $2)\" = 'strict 4' ] || exit 1; [ $(cat) -gt $(cat $1) ] && exit 42";
    dir.script(
        "v",
        &format!("{accepts}\necho low > $3teammessage.txt; echo why > $3judgemessage.txt; exit 43"),
    );
    let with = |driver| {
        dir.run(&format!("run data --checker 'icpc:./v {{paths}} strict' --driver '{driver}'"))
    };
    with("echo 9").exits(0);
    with("echo 2").exits(1).prints("the checker rejects the replies: low\n  why");
    let failed = dir.report("run data --checker icpc:true --driver 'echo 9'", 1);
    assert_eq!(verdicts(&failed), ["bad-fixture"]);
    dir.shell(failed["results"][0]["detail"]["rerun"].as_str().unwrap())
        .exits(1)
        .prints("the checker exited with code 0");
    dir.script("v", "echo > $3nextpass.in; exit 42");
    with("echo 9").exits(1).prints("asks for another pass");
}

#[test]
fn an_input_validator_gets_no_path_and_must_exit_with_42() {
    let dir = package();
    dir.script("v", "[ \"$*\" = '--max 5' ] && [ $(cat) -le $2 ] && exit 42; exit 0");
    dir.run("verify data --validator 'icpc:./v --max 5'").exits(0);
    dir.write("data/1.in", "6\n");
    assert_eq!(
        kinds(&dir.report("verify data --validator 'icpc:./v --max 5'", 1)),
        ["invalid-input"]
    );
}

#[test]
fn a_referee_that_asks_for_another_pass_gets_it() {
    let dir = package();
    // It counts down from the input, and each pass must echo its number.
    let pass =
        "n=$(cat $1); echo $n; read m; [ $m = $n ] || exit 43; [ ! -e $3nextpass.in ] || exit 1";
    dir.script("v", &format!("{pass}\n[ $n = 1 ] || echo $((n - 1)) > $3nextpass.in; exit 42"));
    dir.run("run data --referee icpc:./v --driver 'head -n 1'").exits(0);
    dir.script("three", "read n; echo 3");
    dir.run("run data --referee ./v --driver ./three")
        .exits(1)
        .prints("in pass 2, the referee rejects");
    dir.script("v", "echo > $3nextpass.in; exit 42");
    dir.run("run data --referee ./v --driver true").exits(1).prints("more than 100 passes");
}

//! In a fest, nothing but the team's own work decides what an execution sees.

use crate::support::*;

/// What a driver prints in a fest that is started by `before`, with these flags.
fn printed(dir: &Dir, commands: &str, before: &str, flags: &str) -> String {
    dir.team("a", &format!("echo \"\\\"$({commands})\\\"\"")).pair("staff", 1, "0", "0");
    let fest = format!("{before} testfest fest class --cases staff --json - {flags}");
    column(&dir.shell(&fest).exits(0).json(), "results", "stdout").remove(0).trim().replace('"', "")
}

#[test]
fn the_graders_shell_sets_no_locale_zone_umask_or_stack() {
    let dir = Dir::new();
    let commands =
        "echo $(locale charmap) $(date +%Z) $(umask) $(ulimit -s) $(ls -l run | cut -c-10)";
    let shell = "umask 077; ulimit -Ss 2048; LC_ALL=C LANG=C TZ=EST5";
    for flags in ["", "--no-sandbox"] {
        assert_eq!(printed(&dir, commands, shell, flags), "UTF-8 UTC 0022 8192 -rwxr-xr-x");
    }
    let regional = "echo $LC_ALL $LANG $(date +%Z)";
    assert_eq!(printed(&dir, regional, shell, "--pass-env LC_ALL --pass-env TZ"), "C C.UTF-8 EST");
    dir.write("testfest.toml", "teams.a.env = { LANG = 'POSIX', TZ = 'CET-1' }");
    assert_eq!(printed(&dir, regional, shell, ""), "POSIX CET");
}

#[test]
fn the_next_fest_removes_the_scratch_space_of_one_that_was_killed_and_no_other() {
    let dir = Dir::new();
    let scratch_folders = || dir.path(".tmp").read_dir().unwrap().count();
    dir.team("a", "cat").pair("staff", 1, "1", "1").write("shared/.keep", "");
    dir.run("fest class --cases staff --keep").exits(0);

    let pid = dir.path("shared/pid").display().to_string();
    let daemon = format!("setsid sleep 100 & echo $! > {pid}.new; mv {pid}.new {pid}; wait");
    dir.script("slow/a/Deliverables/3/3.1/run", &format!("mkdir -p x/y; chmod 0 x; {daemon}"));
    let mut slow =
        dir.command("fest slow --cases staff --allow-write shared --timeout 90").spawn().unwrap();
    eventually(|| dir.has("shared/pid"));
    dir.run("fest class --cases staff").exits(0);
    assert_eq!(scratch_folders(), 2, "one is kept, and one is in use");

    slow.kill().and_then(|()| slow.wait()).unwrap();
    dir.assert_gone("shared/pid");
    dir.run("fest class --cases staff").exits(0);
    assert_eq!(scratch_folders(), 1);
}

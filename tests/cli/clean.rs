//! In a fest, nothing but the team's own work decides what an execution sees.

use std::os::unix::process::CommandExt;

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

/// Drivers that keep state, each with the mark that it earns on five cases.
const STATEFUL: [(&str, f64); 9] = [
    (r#"cat > "$HOME/request"; sleep 0.02; cat "$HOME/request""#, 50.0),
    ("mkdir lock || exit 1; read -r n; [ $n = 2 ] && exit 1; rmdir lock; echo $n", 40.0),
    ("read -r n; [ $n = 1 ] && echo x >> notes; [ -s notes ] && echo $n", 10.0),
    (
        r#"read -r n; [ $n = 3 ] && touch "$TMPDIR/x" ../x; [ -e "$TMPDIR/x" -o -e ../x ] && echo $n"#,
        10.0,
    ),
    (
        r#"[ "$(locale charmap) $(date +%Z) $(umask) $(ulimit -s)" = "UTF-8 UTC 0022 8192" ] && cat"#,
        50.0,
    ),
    ("rm notes run && cat", 50.0),
    ("mv ../3.1 ../moved && cat", 50.0),
    ("cat notes && chmod 0 notes .. . && cat", 50.0),
    (r#"[ "$(cat "$HOME/built")" = 1 ] && echo 2 > "$HOME/built" && cat"#, 50.0),
];

fn stateful_class() -> Dir {
    let dir = Dir::new();
    for (number, (driver, _)) in STATEFUL.iter().enumerate() {
        let name = format!("team{number}");
        dir.team(&name, driver);
        dir.write(hand_in(&name) + "/Makefile", "all:\n\ttouch notes; echo 1 > \"$$HOME/built\"\n");
    }
    dir
}

#[test]
fn a_refereed_driver_starts_clean_too() {
    let dir = stateful_class();
    dir.staff_echoes(5).script(
        "referee",
        r#"cat "$1"; exec >&-; [ "$(cat)" = "$(cat "$2")" ] && exit 42; exit 43"#,
    );
    assert_eq!(
        dir.scores("--cases staff --referee ./referee -j 3"),
        STATEFUL.map(|(_, mark)| mark)
    );
}

#[test]
fn a_server_keeps_its_files_only_while_its_process_lives() {
    let dir = Dir::new();
    let serve = r#"mkdir lock || exit 1
        while read -r request; do
            seq=${request#*:}; n=${request##*:\"}; n=${n%%\\*}
            [ $n = 2 ] && exit 1
            echo $n >> log
            echo "{\"seq\": ${seq%%,*}, \"output\": \"$((n + 10 * $(wc -l < log) - 10 * ${seq%%,*}))\"}"
        done"#;
    dir.team("a", serve).staff_echoes(5);
    assert_eq!(dir.scores("--cases staff --run serve: -j 1"), [40.0]);
}

#[test]
fn files_that_name_the_path_of_their_build_work_at_any_number_of_jobs() {
    let dir = Dir::new();
    let recipe = "echo 'cd $(CURDIR) && cat > request && sleep 0.05 && cat request' > inner";
    dir.team("a", "sh inner").write(hand_in("a") + "/Makefile", format!("all:\n\t{recipe}\n"));
    dir.staff_echoes(12);
    for before in ["", "TESTFEST_NO_NAMESPACES=1"] {
        dir.shell(&format!("{before} testfest fest class --cases staff -j 4"))
            .exits(0)
            .prints("12/12");
    }
}

#[test]
fn marks_are_the_same_whatever_the_jobs_the_order_the_shards_and_the_shell() {
    let expected = STATEFUL.map(|(_, mark)| format!("{mark:?}"));
    let mut random = fastrand::Rng::with_seed(22);
    for round in 0..6 {
        let dir = stateful_class();
        let mut numbers = [1, 2, 3, 4, 5];
        random.shuffle(&mut numbers);
        for (id, number) in numbers.iter().enumerate() {
            dir.pair("staff", id, &format!("{number}\n"), &number.to_string());
        }
        let shards = random.usize(1..=3);
        let mut commands = String::new();
        for shard in 1..=shards {
            let mut any = |choices: &[&'static str]| choices[random.usize(..choices.len())];
            commands += &format!(
                "(umask {}; ulimit -Ss {}; LC_ALL={} TZ={} {} testfest fest class --cases staff -j {} --shard {shard}/{shards} --json {shard}.json > /dev/null)\n",
                any(&["022", "077", "002"]),
                any(&["2048", "8192"]),
                any(&["C", "C.UTF-8", "POSIX"]),
                any(&["UTC", "EST5", "JST-9"]),
                ["", "TESTFEST_NO_NAMESPACES=1"][round % 2],
                any(&["1", "2", "4", "16"]),
            );
        }
        commands += "testfest merge ?.json --json -";
        let report = dir.shell(&commands).exits(0).json();
        assert_eq!(column(&report, "teams", "score"), expected, "{numbers:?}\n{commands}");
    }
}

#[test]
fn temporary_folders_and_terminals_are_each_executions_own() {
    if lacks_namespaces() {
        return;
    }
    let dir = Dir::new();
    let name = dir.path("").file_name().unwrap().to_str().unwrap().to_owned() + ".request";
    for (team, folder) in [("a", "/tmp"), ("b", "/tmp"), ("c", "/dev/shm")] {
        let file = format!("{folder}/{name}");
        dir.team(team, &format!("mkdir {file} && cat > {file}/n && sleep 0.02 && cat {file}/n && chmod 0 {file} {folder}"));
    }
    dir.team(
        "terminal",
        r#"exec 3<> /dev/ptmx && [ "$(echo /dev/pts/[0-9]*)" = /dev/pts/0 ] && cat"#,
    );
    dir.team("system-v", "perl -e 'defined shmget(22, 1, 03600) or die' && cat");
    assert_eq!(dir.staff_echoes(6).scores("--cases staff -j 4"), [50.0; 5]);
    assert!(!std::path::Path::new("/tmp").join(&name).exists());

    dir.team("a", "head -c 700000 /dev/zero | tee /tmp/a > /dev/shm/b; cat");
    let report = dir.report("fest class --cases staff --team a --oracle cat --max-disk 1M", 0);
    assert_eq!(report["results"][0]["detail"]["limit"], "max-disk");
}

#[test]
fn what_is_granted_under_tmp_stays_visible_and_read_only() {
    if lacks_namespaces() {
        return;
    }
    let dir = Dir::within("/tmp");
    let root = dir.path("").display().to_string();
    dir.script("sdk/bin/tool", "echo tool").link("current", "sdk").write("data/file", "data");
    let commands = format!(
        "echo $(tool) $(cat {root}data/file) $(rm -rf {root}data {root}sdk; touch {root}data/new {root}new; cat {root}data/*)"
    );
    for flags in
        ["--allow-read data", "--allow-read data --allow-write /dev/shm --allow-write /dev/pts"]
    {
        assert_eq!(
            printed(&dir, &commands, "PATH=$PWD/current/bin:$PATH", flags),
            "tool data data"
        );
    }
    assert!(!dir.has("data/new") && !dir.has("new"));
}

#[test]
fn without_namespaces_a_team_that_needs_tmp_is_named_with_that_cause() {
    let dir = Dir::new();
    dir.team("a", "cat > /tmp/request && cat /tmp/request").team("b", "exec 3<> /dev/ptmx; cat");
    dir.team("c", "cat > ../../../../../../request").staff_echoes(2);
    let report =
        dir.shell(&format!("{NO_NAMESPACES} testfest fest class --cases staff --json -")).json();
    let is_named = |name| {
        team(&report, name)["attention"]
            .to_string()
            .contains("on 2 cases (this machine refuses the user namespace")
    };
    assert_eq!(["a", "b", "c"].map(is_named), [true, true, false], "{report:#}");
}

#[test]
fn a_driver_that_compiles_itself_does_so_once_and_gains_nothing_else() {
    let compile = "[ -e built ] || { sleep 1.5; touch built; }";
    let drivers = [
        (format!("{compile}; cat"), 50.0),
        (
            "for part in 1 2 3 4; do [ -e $part ] || { sleep 1; touch $part; }; done; cat".into(),
            50.0,
        ),
        (format!("{compile}; {}", STATEFUL[2].0), 10.0),
        // What its first run leaves would make it pass, and fail.
        ("[ -e tried ] || { touch tried; sleep 0.3; exit 1; }; cat".into(), 0.0),
        (
            r#"mkdir lock || exit 1; sleep 0.3; read -r n; [ "$n" ] && rmdir lock && echo $n"#
                .into(),
            50.0,
        ),
    ];
    let dir = Dir::new();
    for (number, (driver, _)) in drivers.iter().enumerate() {
        dir.team(&format!("team{number}"), driver)
            .write(hand_in(&format!("team{number}")) + "/notes", "");
    }
    assert_eq!(
        dir.staff_echoes(5).scores("--cases staff --timeout 1.2 -j 5"),
        drivers.map(|(_, mark)| mark)
    );
}

/// As any other user, every test here shows this.
#[test]
fn all_of_it_holds_for_a_user_who_is_not_root() {
    if !rustix::process::geteuid().is_root() {
        return;
    }
    let dir = stateful_class();
    dir.team("unread", "[ ! -r sealed/file ] && chmod 700 sealed && cat sealed/file && cat");
    dir.write(
        hand_in("unread") + "/Makefile",
        "all:\n\tmkdir sealed; touch sealed/file; chmod 0 sealed\n",
    );
    dir.team("writer", "head -c 3000000 /dev/zero > file; cat").staff_echoes(5);
    dir.team("x-tmp", "mkdir /tmp/lock && chmod 0 /tmp/lock && cat");
    dir.shell(&format!("cp {TESTFEST} testfest; chown -R 65534:65534 .")).exits(0);
    let as_nobody = |commands: &str| {
        let mut shell = dir.tool("sh");
        shell.uid(65534).gid(65534).env("PATH", "/usr/bin:/bin").env("HOME", dir.path(".tmp"));
        Ran::from(shell.args(["-ec", commands]).output().unwrap())
    };
    let has_namespaces = as_nobody("unshare -rm mount -t tmpfs none /tmp").code == 0;
    let mut systems = vec![(NO_NAMESPACES, 0.0)];
    if has_namespaces {
        systems.extend([("", 50.0), ("TESTFEST_LANDLOCK_ABI=1", 50.0)]);
    }
    for (system, for_tmp) in systems {
        let fest =
            format!("{system} ./testfest fest class --cases staff -j 4 --max-disk 2M --json -");
        let report = as_nobody(&fest).exits(0).json();
        let marks = STATEFUL.iter().map(|(_, mark)| *mark).chain([50.0, 0.0, for_tmp]);
        let expected: Vec<String> = marks.map(|mark| format!("{mark:?}")).collect();
        assert_eq!(column(&report, "teams", "score"), expected, "{system} {report:#}");
        assert_eq!(dir.path(".tmp").read_dir().unwrap().count(), 0, "scratch space is left");
    }
}

#[test]
fn so_does_one_that_reads_a_file_that_never_exits_or_whose_compiler_is_large() {
    let compile = "[ -e built ] || { sleep 1.5; touch built; }";
    let large =
        "[ -e built ] || { touch part; perl -e '$x = 1; $x x= 40 << 20' && touch built; }; cat";
    let dir = Dir::new();
    dir.script("referee", "read -r move; exit 42").staff_echoes(2);
    for (driver, flags) in [
        (format!("[ -f \"$1\" ] || exit 1; {compile}; cat \"$1\""), "--run './run {input}'"),
        (format!("{compile}; echo move; sleep 60"), "--referee ./referee --stop-driver"),
        (large.into(), "--memory 16M"),
    ] {
        assert_eq!(
            dir.team("a", &driver).scores(&format!("--cases staff --timeout 1 {flags}")),
            [50.0],
            "{driver}"
        );
    }
}

#[test]
fn without_namespaces_a_timer_makes_no_ordinary_call_fail() {
    let dir = Dir::new();
    let busy = "$SIG{ALRM} = sub {}; ualarm 200, 200; for (1..3000) { open F, q(>f) or die; unlink q(f) or die $! } ualarm 0";
    dir.team("a", &format!("perl -MTime::HiRes=ualarm -e '{busy}' && cat")).staff_echoes(2);
    dir.shell(&format!("{NO_NAMESPACES} testfest fest class --cases staff")).exits(0).prints("2/2");
}

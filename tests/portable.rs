//! What must work on every system, with no shell. `ci/check-windows` runs it under Wine.
//!
//! This program is also the drivers and the referee of its own checks.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio, exit};
use std::time::Duration;
use std::{env, fs, io, thread};

use serde_json::{Value, json};

type Check = fn(&Dir);

fn main() {
    let words: Vec<String> = env::args().skip(1).collect();
    if words.first().is_some_and(|word| word == "as") {
        return act(&words[1], &words[2..]);
    }
    let checks: [(&str, Check); 8] = [
        ("verdicts", each_ending_has_its_verdict),
        ("trees", a_timeout_ends_the_whole_tree),
        ("streams", large_and_dribbled_inputs_arrive),
        ("serving", a_server_and_a_referee_talk_over_pipes),
        ("ids", ids_have_slashes_in_lists_baselines_and_shards),
        ("fixtures", fixtures_are_written_checked_and_fuzzed),
        ("fest", a_class_is_graded_with_no_sandbox),
        ("programs", programs_get_their_arguments_and_files),
    ];
    let on_windows = cfg!(windows).then_some(("scripts", scripts_start_as_on_windows as Check));
    let mut has_failed = false;
    for (name, check) in checks.into_iter().chain(on_windows) {
        let is_ok = std::panic::catch_unwind(|| check(&Dir::new())).is_ok();
        println!("portable: {name} {}", if is_ok { "ok" } else { "FAILED" });
        has_failed |= !is_ok;
    }
    exit(has_failed.into())
}

fn act(role: &str, arguments: &[String]) {
    let lines = || io::stdin().lines().map(Result::unwrap);
    match role {
        "echo" => _ = io::copy(&mut io::stdin(), &mut io::stdout()).unwrap(),
        "crlf" => lines().for_each(|line| print!("{line}\r\n")),
        "one" => println!("1"),
        "words" => println!("{}", json!(arguments)),
        "fail" => exit(3),
        "flood" => while io::stdout().write_all(&[b'1'; 4096]).is_ok() {},
        "copy" => {
            fs::copy("d/a", "b").unwrap();
            eprintln!("copied");
            exit(4)
        }
        "litter" => {
            println!(
                "{}",
                if Path::new("litter").exists() { "0".into() } else { lines().collect::<String>() }
            );
            fs::write("litter", "").unwrap();
        }
        "parent" => _ = Command::new(env::current_exe().unwrap()).args(["as", "tick"]).status(),
        "tick" => {
            for count in 0..600 {
                fs::write("ticks", "x".repeat(count + 1)).unwrap();
                thread::sleep(Duration::from_millis(50));
            }
        }
        "serve" => {
            for line in lines() {
                let request: Value = serde_json::from_str(&line).unwrap();
                println!("{}", json!({"seq": request["seq"], "output": request["input"]}));
            }
        }
        "player" => println!("{}", lines().next().unwrap()),
        "referee" => {
            let number = fs::read_to_string(&arguments[0]).unwrap();
            println!("{number}");
            exit(if lines().next() == Some(number) { 42 } else { 43 })
        }
        _ => panic!("no role {role}"),
    }
}

/// Has three cases in `s/t`, whose replies are their inputs, and this program as `bin/act`.
struct Dir(tempfile::TempDir);

impl Dir {
    fn new() -> Self {
        let dir = Self(tempfile::Builder::new().prefix("a b").tempdir().unwrap());
        for number in 1..=3 {
            dir.write(&format!("s/t/input{number}.json"), &number.to_string());
            dir.write(&format!("s/t/output{number}.json"), &format!("{number}\r\n"));
        }
        dir.install("bin/act");
        dir
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn install(&self, name: &str) {
        fs::copy(
            env::current_exe().unwrap(),
            self.path(&(name.to_owned() + env::consts::EXE_SUFFIX)),
        )
        .unwrap();
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are parted by `|`, and a `/` in them is typed as this system has it.
    #[track_caller]
    fn run(&self, arguments: &str, input: &str, code: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_testfest"));
        let typed = |word: &str| {
            if word.ends_with("/2") {
                word.into()
            } else {
                word.replace('/', std::path::MAIN_SEPARATOR_STR)
            }
        };
        command.args(arguments.split('|').map(typed)).current_dir(self.0.path());
        let path = env::var_os("PATH").unwrap_or_default();
        let path = [self.path("tools")].into_iter().chain(env::split_paths(&path));
        command.env("PATH", env::join_paths(path).unwrap());
        let (mut reader, writer) = io::pipe().unwrap();
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let mut child = command.spawn().unwrap();
        drop(command);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let mut said = String::new();
        reader.read_to_string(&mut said).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(code), "{arguments}\n{said}");
        said
    }

    #[track_caller]
    fn column(&self, arguments: &str, code: i32, list: &str, key: &str) -> Vec<Value> {
        self.run(&format!("{arguments}|--json|report.json"), "", code);
        let report: Value = serde_json::from_str(&self.read("report.json")).unwrap();
        report[list].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
    }

    #[track_caller]
    fn verdicts(&self, arguments: &str, code: i32) -> Vec<Value> {
        self.column(arguments, code, "results", "verdict")
    }
}

fn each_ending_has_its_verdict(dir: &Dir) {
    assert_eq!(dir.verdicts("run|s|--driver|bin/act as echo", 0), ["pass"; 3]);
    assert_eq!(dir.verdicts("run|s|--driver|bin/act as crlf|--compare|text", 0), ["pass"; 3]);
    assert_eq!(dir.verdicts("run|s|--driver|bin/act as one", 1), ["pass", "mismatch", "mismatch"]);
    assert_eq!(dir.verdicts("run|s|--driver|bin/act as fail", 1), ["crash"; 3]);
    assert_eq!(
        dir.verdicts("run|s|--driver|bin/act as flood|--max-output|100000", 1),
        ["output-limit"; 3]
    );
    assert!(dir.run("run|s|--driver|bin/none", "", 2).contains("does not exist"));
    dir.run("run|s|--driver|bin/act as echo|--warm", "", 0);
}

fn a_timeout_ends_the_whole_tree(dir: &Dir) {
    assert_eq!(
        dir.verdicts("run|s/t/input1.json|--driver|bin/act as parent|--timeout|3", 1),
        ["timeout"]
    );
    let ticks = dir.read("ticks");
    thread::sleep(Duration::from_millis(300));
    assert_eq!(dir.read("ticks"), ticks);
}

fn large_and_dribbled_inputs_arrive(dir: &Dir) {
    let large = json!(vec![12345; 200_000]).to_string();
    dir.write("s/t/input3.json", &large);
    dir.write("s/t/output3.json", &large);
    for feed in ["verbatim", "dribble"] {
        assert_eq!(
            dir.verdicts(&format!("run|s|--driver|bin/act as echo|--feed|{feed}"), 0),
            ["pass"; 3]
        );
    }
    assert_eq!(dir.verdicts("run|s|--driver|bin/act as one", 1)[2], "mismatch");
}

fn a_server_and_a_referee_talk_over_pipes(dir: &Dir) {
    assert_eq!(dir.verdicts("run|s|--driver|serve:bin/act as serve", 0), ["pass"; 3]);
    assert!(dir.run("run|s|--driver|serve:bin/act as fail", "", 2).contains("before it read"));
    let refereed = "run|s|--referee|bin/act as referee|--driver|bin/act as";
    assert_eq!(dir.verdicts(&format!("{refereed} player"), 0), ["pass"; 3]);
    assert_eq!(dir.verdicts(&format!("{refereed} one"), 1), ["pass", "mismatch", "mismatch"]);
    assert_eq!(dir.verdicts(&format!("{refereed} fail"), 1), ["crash"; 3]);
}

fn ids_have_slashes_in_lists_baselines_and_shards(dir: &Dir) {
    let ids = ["s/t/input1.json", "s/t/input2.json", "s/t/input3.json"];
    let run = "run|./s/t|--driver|bin/act as one";
    assert_eq!(dir.column(run, 1, "results", "case"), ids);
    fs::rename(dir.path("report.json"), dir.path("before.json")).unwrap();
    dir.run(&format!("{run}|--baseline|before.json"), "", 0);
    dir.write("known.txt", "s/t/input2.json\r\ns/*/input3.json\r\n");
    dir.run(&format!("{run}|--known-failures|known.txt"), "", 0);
    let absolute = format!("run|{}|--driver|bin/act as echo", dir.path("s").display());
    assert_eq!(dir.column(&absolute, 0, "results", "case"), ids);
    dir.run(&format!("{run}|--filter|t/input1"), "", 0);
    dir.run(&format!("{run}|--exclude|s/t/input[23].json"), "", 0);
    assert!(dir.run("list|--files|s/*/input*.json|--unpaired|run", "", 0).contains(ids[2]));
    for shard in 1..=2 {
        dir.run(
            &format!("run|s|--driver|bin/act as echo|--shard|{shard}/2|--json|{shard}.json"),
            "",
            0,
        );
    }
    assert_eq!(dir.column("merge|1.json|2.json", 0, "results", "case"), ids);
}

fn fixtures_are_written_checked_and_fuzzed(dir: &Dir) {
    dir.write("testfest.toml", "oracle = 'bin/act as echo'");
    dir.run("new|s/t", "[4]\r\n", 0);
    dir.run("diff|s/t/input4.json|s/t/output4.json", "", 0);
    dir.write("s/t/output2.json", "7");
    dir.run("diff|s/t/input2.json|s/t/output2.json", "", 1);
    assert!(dir.run("verify|s", "", 1).contains("s/t/output2.json"));
    dir.run("bless|s", "", 0);
    dir.run("verify|s", "", 0);
    dir.run("fuzz|--driver|bin/act as one|--from|s|--seed|1", "", 1);
}

fn a_class_is_graded_with_no_sandbox(dir: &Dir) {
    for team in ["a", "b", "c"] {
        dir.install(&format!("class/{team}/Deliverables/3/3.1/act"));
    }
    let keys = "cases = ['s']\noracle = 'bin/act as echo'\nout = 'out'\ncache = 'cache'";
    let teams = ["echo", "one", "litter"].iter().zip(["a", "b", "c"]);
    let teams: String =
        teams.map(|(role, team)| format!("\nteams.{team}.run = './act as {role}'")).collect();
    dir.write("testfest.toml", &format!("{keys}{teams}"));
    for _ in 0..2 {
        assert_eq!(
            dir.column("fest|class|--no-sandbox|-j|1", 0, "teams", "score"),
            [50.0, 16.67, 50.0]
        );
    }
    assert!(dir.read("out/teams/b/feedback.html").contains("s/t/input2.json"));
    assert!(dir.run("gradebook|out|--csv|-", "", 0).contains("b,16.67"));
}

fn programs_get_their_arguments_and_files(dir: &Dir) {
    let words = ["a b", "", "\"%PATH%\" & ^", "C:\\d\\"];
    let args = [&["words"], &words[..]].concat();
    let copying = json!({
        "args": ["copy"], "files": {"d/a": "x"},
        "expect_exit": 4, "expect_stderr": "copied", "expect_files": {"b": "x"},
    });
    dir.write("t.json", &json!([{"args": args, "expect": words}, copying]).to_string());
    assert_eq!(dir.verdicts("run|t.json|--each|.[]|--driver|bin/act as", 0), ["pass"; 2]);
}

/// Each interpreter is a batch file that stands in for the real one.
fn scripts_start_as_on_windows(dir: &Dir) {
    dir.write("one.bat", "@echo 1\r\n");
    dir.write("tools/py.bat", "@if exist %1 echo %PYTHONUTF8%\r\n");
    dir.write("tools/lua.bat", "@if exist %1 echo 1\r\n");
    dir.write("my.py", "print(1)\r\n");
    dir.write("script", "#!/usr/bin/env lua\r\nprint(1)\r\n");
    for driver in ["./one.bat", "./one", "./my.py", "./script", "bin/act.exe as one"] {
        dir.run(&format!("run|s/t/input1.json|--driver|{driver}"), "", 0);
    }
    dir.write("script", "#!/usr/bin/none\n");
    assert!(dir.run("run|s|--driver|./script", "", 2).contains("needs none"));
    let rerun = r"rerun: testfest run s\t\input2.json --driver 'bin\act as one'";
    assert!(dir.run("run|s|--driver|bin/act as one", "", 1).contains(rerun));
    dir.install("class/a/Deliverables/3/3.1/act");
    dir.write("class/a/Deliverables/3/3.1/run.bat", "@.\\act as echo\r\n");
    dir.write("class/b/Deliverables/3/3.1/run.py", "print(1)");
    let rooted = "fest|class|--cases|s|--no-sandbox|--team|a|--run|{root}/act as echo";
    assert_eq!(dir.column(rooted, 0, "teams", "score"), [50.0]);
    assert!(dir.run("fest|class|--cases|s", "", 2).contains("--no-sandbox"));
    assert_eq!(dir.column("fest|class|--cases|s|--no-sandbox", 0, "teams", "score"), [50.0, 16.67]);
}

//! Runs the real binary in a scratch folder.
#![allow(dead_code)] // Each test program uses a part.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use regex_lite::Regex;
use serde_json::{Value, json};
use snapbox::IntoData;

/// `TESTFEST_BINARY` names another build to test, such as a package's.
pub const TESTFEST: &str = match option_env!("TESTFEST_BINARY") {
    Some(binary) => binary,
    None => env!("CARGO_BIN_EXE_testfest"),
};
pub const REPO: &str = env!("CARGO_MANIFEST_DIR");
pub const FAKE: &str = include_str!("../drivers/fake.sh");
pub const NO_NAMESPACES: &str = "TESTFEST_NO_NAMESPACES=1";
pub const BLACK: &str = r#"[1,1,2,2,3,3,4,4,5,5,6,6,"home","home","home"]"#;
pub const WHITE: &str = r#"["bar","bar",12,15,15,15,16,18,18,20,20,20,22,24,24]"#;

/// A Backgammon request on the reference example's board.
pub fn request(kind: &str, steps: &str) -> String {
    format!("{{\"ends-with-{kind}\": [\n{{\"black\": {BLACK},\n\"white\": {WHITE}}},\n{steps}]}}\n")
}

pub struct Dir(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Dir {
    /// Holds `./fake`, the scriptable driver.
    pub fn new() -> Self {
        Self::within(std::env::temp_dir())
    }

    pub fn within(parent: impl AsRef<Path>) -> Self {
        let dir = Self(tempfile::Builder::new().prefix("suite-").tempdir_in(parent).unwrap());
        dir.program("fake", FAKE);
        fs::create_dir(dir.path(".tmp")).unwrap();
        dir
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn chmod(&self, name: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
        self
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self
    }

    pub fn program(&self, name: &str, content: &str) -> &Self {
        self.write(name, content).chmod(name, 0o755)
    }

    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.program(name, &format!("#!/bin/sh\n{body}\n"))
    }

    pub fn pair(
        &self,
        folder: &str,
        id: impl std::fmt::Display,
        input: &str,
        output: &str,
    ) -> &Self {
        self.write(format!("{folder}/input{id}.json"), input)
            .write(format!("{folder}/output{id}.json"), output)
    }

    /// A case that tells the fake driver what to do.
    pub fn scripted(
        &self,
        folder: &str,
        id: impl std::fmt::Display,
        commands: &str,
        output: &str,
    ) -> &Self {
        self.pair(folder, id, &format!("{}\n", json!(commands)), output)
    }

    /// A team in `class` whose driver is a shell script.
    pub fn team(&self, name: &str, driver: &str) -> &Self {
        self.script(&format!("{}/run", hand_in(name)), driver)
    }

    /// Cases of a team that expect their own input back.
    pub fn echoes(&self, team: &str, numbers: &[u32]) -> &Self {
        for (id, number) in (1..).zip(numbers) {
            self.pair(&hand_in(team), id, &number.to_string(), &number.to_string());
        }
        self
    }

    /// Cases in `staff` that expect their own input back, from 1 to `count`.
    pub fn staff_echoes(&self, count: u32) -> &Self {
        for number in 1..=count {
            self.pair("staff", number, &format!("{number}\n"), &number.to_string());
        }
        self
    }

    /// Commits all of a team's checkout, and gives the commit.
    pub fn commit(&self, team: &str) -> String {
        self.commit_on(team, "")
    }

    /// The same with this date. An empty one is the present.
    pub fn commit_on(&self, team: &str, time: &str) -> String {
        let commands = format!(
            "export GIT_AUTHOR_DATE={time} GIT_COMMITTER_DATE={time}; cd class/{team}; git init -q; git add -A
            git -c user.name=t -c user.email=t@example.com commit -qm. --allow-empty
            git rev-parse HEAD"
        );
        self.shell(&commands).exits(0).out.trim().into()
    }

    /// Every team's score in a fest of `class`.
    #[track_caller]
    pub fn scores(&self, flags: &str) -> Vec<f64> {
        let report = self.report(&format!("fest class {flags}"), 0);
        column(&report, "teams", "score").iter().map(|score| score.parse().unwrap()).collect()
    }

    /// Another program, with the binary first on its PATH.
    pub fn tool(&self, program: &str) -> Command {
        let bin = Path::new(TESTFEST).parent().unwrap().display();
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("TMPDIR", self.path(".tmp"));
        command.env("PATH", format!("{bin}:{}", std::env::var("PATH").unwrap()));
        for name in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "COLUMNS",
            "MAKEFLAGS",
            "MAKELEVEL",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.tool(TESTFEST);
        command.args(shlex::split(arguments).unwrap());
        if is_portable()
            && ["fest ", "pool "].iter().any(|job| arguments.starts_with(job))
            && !arguments.contains("-sandbox")
        {
            command.arg("--no-sandbox");
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn feed(&self, arguments: &str, stdin: &str) -> Ran {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    pub fn shell(&self, commands: &str) -> Ran {
        self.tool("sh").args(["-ec", commands]).output().unwrap().into()
    }

    /// The JSON report of a command that must exit with `code`.
    #[track_caller]
    pub fn report(&self, arguments: &str, code: i32) -> Value {
        self.run(&format!("{arguments} --json -")).exits(code).json()
    }

    /// Requires the same report of a command with `--warm` and without. Gives how many results came
    /// from a fork, and what it said of that.
    #[track_caller]
    pub fn warm_as_cold(&self, arguments: &str) -> (usize, String) {
        let [mut warm, cold] = [" --warm", ""]
            .map(|flag| timeless(self.run(&format!("{arguments}{flag} --json -")).json()));
        let results = warm["results"].as_array_mut().unwrap().iter_mut();
        let forks = results.filter_map(|result| result.as_object_mut()?.remove("warm")).count();
        let is_ours = |notice: &mut Value| notice.as_str().unwrap().starts_with("--warm");
        let said: Vec<Value> =
            warm["notices"].as_array_mut().unwrap().extract_if(.., is_ours).collect();
        snapbox::assert_data_eq!(format!("{warm:#}"), format!("{cold:#}").raw());
        (forks, said.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"))
    }

    /// The process whose id a driver wrote to this file has ended.
    #[track_caller]
    pub fn assert_gone(&self, pid_file: &str) {
        let pid = self.read(pid_file);
        assert!(pid.trim().parse::<u32>().is_ok(), "{pid_file} holds no process id: {pid:?}");
        eventually(|| {
            let state =
                Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap();
            matches!(state.stdout.trim_ascii().first(), None | Some(b'Z'))
        });
    }
}

/// Programs are started as on a system other than Linux, where only their group ends with them.
pub fn is_portable() -> bool {
    cfg!(not(target_os = "linux")) || std::env::var_os("TESTFEST_PORTABLE").is_some()
}

/// Says that a test is skipped, past the test harness's capture, so that it is seen.
pub fn skip(reason: &str) {
    let notice = format!("SKIPPED {}: {reason}\n", std::thread::current().name().unwrap());
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
}

/// Docker's default profile refuses them, which is no fault of the code.
pub fn lacks_namespaces() -> bool {
    let mut mount = Command::new("unshare");
    mount.args(["--map-root-user", "--mount", "mount", "-t", "tmpfs", "none", "/tmp"]);
    let lacks = !mount.output().is_ok_and(|output| output.status.success());
    if lacks {
        skip("this system refuses user namespaces");
    }
    lacks
}

pub fn hand_in(team: &str) -> String {
    format!("class/{team}/Deliverables/3/3.1")
}

#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "--- stdout\n{}--- stderr\n{}", self.out, self.err)
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{self}");
        self
    }

    /// The whole of both streams, with no wildcards.
    #[track_caller]
    pub fn shows(self, stdout: impl IntoData, stderr: impl IntoData) -> Self {
        snapbox::assert_data_eq!(redacted(&self.out), stdout.raw());
        snapbox::assert_data_eq!(redacted(&self.err), stderr.raw());
        self
    }

    /// On stdout.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} on stdout\n{self}");
        self
    }

    /// On stderr.
    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} on stderr\n{self}");
        self
    }

    /// On neither stream.
    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.out.contains(text) && !self.err.contains(text), "{text:?} is there\n{self}");
        self
    }

    /// Exit 2, with one message.
    #[track_caller]
    pub fn refuses(self, text: &str) {
        let ran = self.exits(2).warns(text);
        assert_eq!((ran.out.as_str(), ran.err.matches("error:").count()), ("", 1), "{}", ran.err);
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// With `[TIME]` for each time that was measured, and `[CR]`, since snapbox would drop that.
pub fn redacted(text: &str) -> String {
    let in_text = Regex::new(r"(  |\bin )[0-9.]+ m?s\b").unwrap();
    let in_xml = Regex::new(r#"( time=")[0-9.]+"#).unwrap();
    let of_portable =
        "warning: only time and output were limited, since the other limits take Linux 5.3\n";
    let text = if is_portable() { text.replace(of_portable, "") } else { text.into() };
    let text = in_text.replace_all(&text, "$1[TIME]");
    in_xml.replace_all(&text, "$1[TIME]").replace('\r', "[CR]")
}

/// One field of each row of one of a report's arrays, as text.
pub fn column(report: &Value, array: &str, field: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    report[array].as_array().unwrap().iter().map(|row| text(&row[field])).collect()
}

pub fn verdicts(report: &Value) -> Vec<String> {
    column(report, "results", "verdict")
}

pub fn kinds(report: &Value) -> Vec<String> {
    column(report, "findings", "kind")
}

pub fn team<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["teams"].as_array().unwrap().iter().find(|team| team["name"] == name).unwrap()
}

/// A report without what differs from run to run.
pub fn timeless(mut report: Value) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(members) => {
                let measured = ["seconds", "cpu_seconds", "peak_bytes", "reused", "directory"];
                members.retain(|key, _| !measured.contains(&key.as_str()));
                members.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    strip(&mut report);
    report
}

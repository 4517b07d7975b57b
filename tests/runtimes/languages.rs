//! Teams in each language build and run inside the sandbox, and under a memory limit.

use crate::support::*;

const JAVA: &str = r#"public class Main { public static void main(String[] words) throws Exception {
    java.io.File.createTempFile("scratch", null);
    byte[] input = System.in.readAllBytes();
    byte[] hog = new byte[input[0] == '2' ? 600_000_000 : 1];
    System.out.print(new String(input)); } }"#;
const NODE: &str = r#"#!/usr/bin/env node
const fs = require("fs"), input = fs.readFileSync("/dev/stdin", "utf8");
fs.writeFileSync(require("os").tmpdir() + "/scratch", String(process.memoryUsage().rss));
Buffer.alloc(input == 2 ? 6e8 : 1, 1);
console.log(input);"#;
const PYTHON: &str = "import sys, tempfile\ntempfile.mkstemp()\nn = int(sys.stdin.read())\nbytearray(600_000_000 if n == 2 else 1)\nprint(n)";
const RUST: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    std::hint::black_box(vec![1_u8; if input == "2" { 600_000_000 } else { 1 }]);
    print!("{input}"); }"#;

#[test]
fn each_language_works_and_only_a_hog_is_stopped() {
    let dir = Dir::new();
    let file = |team: &str, name: &str| format!("{}/{name}", hand_in(team));
    let make = |team: &str, recipe: &str| {
        _ = dir.write(file(team, "Makefile"), format!("all:\n\t{recipe}\n"))
    };
    dir.team("java", "exec java Main").write(file("java", "Main.java"), JAVA);
    make("java", "javac Main.java");
    dir.program(&file("node", "run"), NODE).write(file("node", "package.json"), "{}");
    make("node", "npm install --offline --no-audit");
    dir.team("python", "exec env/bin/python main.py").write(file("python", "main.py"), PYTHON);
    let pyenv_install =
        r#"case $$(command -v python3) in */shims/*) python3 -m pip install --no-index pip; esac"#;
    make("python", &format!("python3 -m venv --without-pip env && {pyenv_install}"));
    dir.write(file("rust", "src/main.rs"), RUST)
        .write(file("rust", "Cargo.toml"), "[package]\nname = 'run'\nedition = '2021'");
    make("rust", "cargo build --offline && cp target/debug/run .");
    dir.program(&file("shell", "run"), "#!/usr/bin/env bash\ncat <(cat <<< \"$(cat)\") > \"$(mktemp)\"; cat \"$TMPDIR\"/*; rm \"$TMPDIR\"/*");
    dir.pair("staff", 1, "1", "1").pair("staff", 2, "2", "2");

    let report = dir.report(
        "fest class --cases staff --require-sandbox --strict-stderr --memory 256M --timeout 60",
        0,
    );
    assert_eq!(
        verdicts(&report),
        [["pass", "crash"].repeat(4), vec!["pass"; 2]].concat(),
        "{report:#}"
    );
    assert_eq!(column(&report, "teams", "needs_attention"), ["false"; 5], "{report:#}");
}

#[test]
fn a_toolchain_under_the_home_folder_is_readable_and_the_rest_of_it_is_not() {
    let dir = Dir::new();
    let home = dir.path("home").display().to_string();
    dir.script("home/sdk/bin/tool", r#"cat "$(dirname "$(readlink -f "$0")")/../lib/reply""#)
        .write("home/sdk/lib/reply", "1");
    dir.write("home/.local/bin/other", "").link("home/.local/bin/tool", "../../sdk/bin/tool");
    dir.write("home/.cargo/bin/other", "")
        .write("home/.cargo/credentials.toml", "2")
        .write("home/.local/share/keys", "3");
    dir.team(
        "a",
        &format!("tool; cat {home}/.cargo/credentials.toml {home}/.local/share/keys; true"),
    )
    .pair("staff", 1, "0", "1");
    let fest = format!(
        "HOME={home} PATH={home}/.local/bin:{home}/.cargo/bin:$PATH testfest fest class --cases staff --require-sandbox --json -"
    );
    assert_eq!(verdicts(&dir.shell(&fest).exits(0).json()), ["pass"]);
}

/// Uses semaphores and shared memory, and leaves a segment that a later execution must not find.
const MULTIPROCESSING: &str = r#"#!/usr/bin/env python3
import multiprocessing, os, sys
from multiprocessing import shared_memory
if __name__ == "__main__":
    context = multiprocessing.get_context("METHOD")
    left = shared_memory.SharedMemory("testfest-left", create=True, size=1)
    left.buf[0] = context.Pool(2).apply(int, [input()])
    again = shared_memory.SharedMemory("testfest-left")
    cell = context.Value("i", again.buf[0])
    print(cell.value)
    multiprocessing.resource_tracker.unregister("/testfest-left", "shared_memory")
"#;

#[test]
fn multiprocessing_works_with_and_without_namespaces_and_leaves_nothing() {
    let dir = Dir::new();
    for method in ["fork", "spawn", "forkserver"] {
        dir.program(&(hand_in(method) + "/run"), &MULTIPROCESSING.replace("METHOD", method));
    }
    dir.staff_echoes(3);
    for system in ["", NO_NAMESPACES] {
        let report =
            dir.shell(&format!("{system} testfest fest class --cases staff --json -")).json();
        assert_eq!(verdicts(&report), ["pass"; 9], "{system} {report:#}");
    }
    assert!(!std::path::Path::new("/dev/shm/testfest-left").exists());
}

#[test]
fn drivers_that_compile_themselves_keep_their_marks() {
    let dir = Dir::new();
    let file = |team: &str, name: &str| format!("{}/{name}", hand_in(team));
    // Its compilation takes longer than a case may.
    dir.team("cargo", "exec cargo run --quiet --offline")
        .write(file("cargo", "src/main.rs"), RUST.replace("\"2\"", "\"hog\""))
        .write(
            file("cargo", "build.rs"),
            "fn main() { std::thread::sleep(std::time::Duration::from_secs(4)) }",
        )
        .write(file("cargo", "Cargo.toml"), "[package]\nname = 'run'\nedition = '2021'");
    dir.team("java", "javac Main.java && java Main")
        .write(file("java", "Main.java"), JAVA.replace("'2'", "'h'"));
    dir.write("testfest.toml", "teams.cargo.timeout = 3").staff_echoes(4);
    for system in ["", NO_NAMESPACES] {
        let fest = format!("{system} testfest fest class --cases staff --timeout 60 --json -");
        let report = dir.shell(&fest).json();
        assert_eq!(verdicts(&report), ["pass"; 8], "{system} {report:#}");
    }
}

#[test]
fn a_program_with_address_sanitizer_runs_under_a_small_limit() {
    let dir = Dir::new();
    let source = "#include <stdio.h>\nint main(void) { putchar(getchar()); }";
    dir.write(hand_in("c") + "/run.c", source)
        .write(hand_in("c") + "/Makefile", "CFLAGS = -fsanitize=address\nrun:");
    assert_eq!(dir.staff_echoes(1).scores("--cases staff --memory 128M"), [50.0]);
}
